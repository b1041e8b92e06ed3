package secret

import (
	"slices"
	"strings"
)

// atRandomWord masks a value that looks made by a machine if one of the last few words speaks of a credential,
// as in "the key for the till is …", "Incorrect token provided: …" or a value on the line after its name.
func (s *search) atRandomWord(start, end int) {
	const shortest, reach, mostWords = 10, 80, 5
	mayGoOn := end < len(s.text) && strings.IndexByte("/+", s.text[end]) >= 0
	if start == 0 || end-start < shortest && !mayGoOn || strings.IndexByte(" \t\n\r\"'`", s.text[start-1]) < 0 {
		return
	}
	v := s.valueAt(start, endsKey)
	if len(v.text) < shortest || !isJumbled(v.text) {
		return
	}
	before := strings.FieldsFunc(s.text[max(start-reach, 0):start], func(r rune) bool { return r > 0x7f || !isTokenByte[r] })
	if slices.ContainsFunc(before[max(len(before)-mostWords, 0):], func(name string) bool { return roleOf(name) != harmless }) {
		s.maskValue(v)
	}
}

// isJumbled tells a key from a file's name, a date or an id such as stock-report-2.
func isJumbled(text string) bool {
	const longestWord, fewestChanges = 24, 4
	if !strings.ContainsAny(text, digits) || strings.ContainsAny(text, ".:") {
		return false
	}
	changes := 0
	for i := 1; i < len(text); i++ {
		if a, b := text[i-1], text[i]; isLower(a) && isUpper(b) || (isLower(a) || isUpper(a)) && strings.IndexByte(digits, b) >= 0 {
			changes++
		}
	}
	isOfBothCases := strings.ContainsAny(text, capitals) && strings.ContainsAny(text, letters)
	return changes >= fewestChanges && (isOfBothCases || len(text) >= longestWord && !strings.ContainsAny(text, "-/"))
}
