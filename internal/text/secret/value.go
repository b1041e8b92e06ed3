package secret

import (
	"slices"
	"strings"
)

// value is what follows a name or a flag, without its quotes.
type value struct {
	text   string
	start  int
	quoted bool
}

func (v value) end() int { return v.start + len(v.text) }

// Besides a blank, these end a value that has no quotes. A password can hold nearly anything.
const (
	endsPassword = "`"
	endsKey      = "`\"'\\,;&<>()[]{}"
	endsInQuery  = "`\"'\\&#<>)"
)

// valueAt reads the value at an offset, or after the blanks there.
func (s *search) valueAt(at int, stops string) value {
	at = s.skip(at, at+longestValue, isBlank)
	for _, quote := range []string{`"`, `'`, "`", `\"`, "**"} {
		if !strings.HasPrefix(s.text[at:], quote) {
			continue
		}
		at += len(quote)
		line := s.ahead(at)
		if line == "" || isBlank(line[0]) {
			return value{start: at} // the quote closes what came before
		}
		if size := closingQuote(line, quote); size >= 0 {
			return value{line[:size], at, true}
		}
		break
	}
	end := s.skip(at, at+longestValue, func(c byte) bool { return c > ' ' && strings.IndexByte(stops, c) < 0 })
	return value{text: strings.TrimRight(s.text[at:end], `"'\,.;`), start: at}
}

func closingQuote(line, quote string) int {
	for i := 0; i < len(line); i++ {
		if strings.HasPrefix(line[i:], quote) {
			return i
		}
		if line[i] == '\\' && quote == `"` {
			i++
		}
	}
	return -1
}

func (s *search) maskValue(v value) {
	end := v.end()
	if !v.quoted && len(v.text) > longestValue/2 {
		end = s.skip(end, len(s.text), func(c byte) bool { return c > ' ' })
	}
	if v.text != "" && !isReference(v.text) {
		s.mask(v.start, end)
	}
}

// isReference reports a variable, a blank to fill in or a path, which the reader needs to see.
func isReference(text string) bool {
	if name, ok := strings.CutPrefix(text, "$"); ok && name != "" {
		name = strings.TrimRight(name, `"')`)
		return strings.Trim(name, capitals+digits+"_") == "" || strings.Trim(name, letters+"_") == "" || hasPrefix(name, "{", "(", "env:")
	}
	isPath := hasPrefix(text, "~/", "./", "../") || text[0] == '/' && strings.Trim(text, letters+digits+"/._-") == ""
	isEnclosed := slices.Contains([]string{"<>", "{}", "%%"}, text[:1]+text[len(text)-1:])
	return isPath || isEnclosed || hasPrefix(text, "{{") || hasPrefix(text, lookups...)
}

// isPlainWord reports letters that could be a word of a sentence.
func isPlainWord(text string) bool {
	text = strings.Trim(text, "()*:!?")
	return text == "" || strings.Trim(text[:1], letters+capitals) == "" && strings.Trim(text[1:], letters+"-") == ""
}

// isOpaque reports a value that is neither a word nor a name made of words.
func isOpaque(text string) bool {
	const shortest = 8
	if len(text) < shortest || strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r > '~' }) || strings.Contains(text, "://") {
		return false
	}
	const longestWord, shortestWords = 16, 3
	words := nameParts(text)
	isRun := func(word string) bool { return len(word) >= longestWord }
	return strings.ContainsAny(text, digits) || slices.ContainsFunc(words, isRun) || len(text) < shortestWords*len(words)
}
