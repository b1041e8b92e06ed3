package english

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// Tally weighs the signs that prose is English against the signs that it is not.
type Tally struct{ English, Foreign int }

// markers are short words that are common in English or in another language with Latin letters, and rare in the other.
var markers = sync.OnceValue(func() map[string]bool {
	isEnglish := map[string]bool{}
	for word := range strings.FieldsSeq(`the and to of for with if is are it that this you your from not be any all each then only or on by at
		what when use run check read send should must have has there into than never write new`) {
		isEnglish[word] = true
	}
	for word := range strings.FieldsSeq(`de que para con los las del por una el la y en se su es si sin cada como esta este pero
		uma com dos das pela pelo nao sem ou ao da na em um mais depois seu sua
		le les des et est une dans pour avec sur pas du au aux ce qui vous
		und der die den dem ist nicht mit von zu ein eine einen auf wenn oder bitte alle dann nur aus
		il di che della delle non sono gli nel alla
		het een van niet voor zijn naar dat
		och att inte og ikke det som til av
		nie jest oraz dla jak czy lub
		ve bir bu ile olarak sonra yok ise veya
		yang dan untuk dengan ini itu dari ke jika tidak atau pada ada`) {
		isEnglish[word] = false
	}
	return isEnglish
})

// Add counts the words of some prose. Code, paths and addresses belong to no language.
func (t *Tally) Add(prose string) {
	inCode := false
	for part := range strings.SplitSeq(prose, "`") {
		if inCode = !inCode; !inCode {
			continue
		}
		for field := range strings.FieldsSeq(part) {
			t.addWord(strings.TrimFunc(field, func(r rune) bool { return !unicode.IsLetter(r) }))
		}
	}
}

func (t *Tally) addWord(word string) {
	const longestMarker = 6
	accented, unspaced := false, 0
	for _, r := range word {
		if r >= utf8.RuneSelf && unicode.IsLetter(r) {
			if accented = true; isUnspaced(r) {
				unspaced++
			}
		}
	}
	switch {
	case accented:
		t.Foreign += max(unspaced/2, 1)
	case len(word) <= longestMarker && (len(word) > 1 || word == "y"):
		if isEnglish, known := markers()[strings.ToLower(word)]; isEnglish {
			t.English++
		} else if known {
			t.Foreign++
		}
	}
}

// IsForeign reports whether the prose is mostly in another language. One borrowed word or name does not make it so.
func (t Tally) IsForeign() bool { return t.Foreign >= 2 && t.Foreign > t.English }

// IsPlainlyEnglish reports whether enough has been counted.
func (t Tally) IsPlainlyEnglish() bool { return t.English >= 20 && t.Foreign < 2 }

// isUnspaced reports whether r is of a script that puts no blank between words, or none after a name in Latin letters.
func isUnspaced(r rune) bool {
	return r >= 0x0E00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai)
}

// spaceOut puts blanks around the characters of unspaced scripts, each of which is a token.
func spaceOut(text string) string {
	if !strings.ContainsFunc(text, isUnspaced) {
		return text
	}
	return strings.Join(strings.Split(strings.ReplaceAll(text, " ", ""), ""), " ")
}

// DeniedAbroad reports whether a word of another language forbids, or merely suggests, what stands at token i.
func (s *Sentence) DeniedAbroad(i int) bool {
	const reach = 12
	// "No" denies in Spanish, where it opens its clause. In Portuguese it is a preposition.
	return s.word(s.clause(i).start) == "no" || s.find(s.g.negatorAbroad, i-reach, i) >= 0 || s.find(s.g.lateNegatorAbroad, i, len(s.Tokens)) >= 0
}
