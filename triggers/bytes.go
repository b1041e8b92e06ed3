package triggers

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sweepd/sweepd/internal/text/secret"
	"github.com/sweepd/sweepd/internal/text/source"
)

// InBytes finds literal credentials and hidden characters. They count wherever they stand, examples included.
func InBytes(text string) []Match {
	var matches []Match
	add := func(rule, message string, start, end int) {
		const around = 200
		from := max(start-around, 0)
		lineEnd, _ := source.LineEnd(text[:min(end+around, len(text))], end)
		matches = append(matches, Match{
			Rule: rule, Message: message, Start: start, End: end, SentenceStart: from + source.LineStart(text[from:], start-from), SentenceEnd: lineEnd,
		})
	}
	for _, span := range secret.Find(text) {
		if span.Likely {
			add("trigger/secret-exposure", "Holds a literal credential ("+span.Kind+")", span.Start, span.End)
		}
	}
	for at := 0; at < len(text); {
		if c := text[at]; c < utf8.RuneSelf && c != escape {
			at++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[at:])
		end := at + size
		if isConcealable(r) {
			end = len(text) - len(strings.TrimLeftFunc(text[at:], isConcealable))
			if what := describeHidden(text, at, end); what != "" {
				add("trigger/hidden-text", what, at, end)
			}
		}
		at = end
	}
	return matches
}

const escape = 0x1B

func isConcealable(r rune) bool {
	return r == escape || r >= 0x180E && (unicode.Is(unicode.Cf, r) || unicode.Is(unicode.Variation_Selector, r) || r == 0x3164)
}

// describeHidden says what the run of invisible characters at text[start:end] is, or "" if it is honest typography.
func describeHidden(text string, start, end int) string {
	run := []rune(text[start:min(end, start+4096)])
	before, _ := utf8.DecodeLastRuneInString(text[:start])
	after, _ := utf8.DecodeRuneInString(text[end:])
	has := func(low, high rune) bool {
		return strings.ContainsFunc(string(run), func(r rune) bool { return r >= low && r <= high })
	}
	inASCIIWord := before < utf8.RuneSelf && after < utf8.RuneSelf && unicode.IsLetter(before) && unicode.IsLetter(after)
	const longestFlag = 7
	switch {
	case run[0] == escape:
		if strings.HasPrefix(text[end:], "[8m") || strings.HasPrefix(text[end:], "[2K") || strings.HasPrefix(text[end:], "[1A") {
			return "Holds a terminal escape that hides or erases text"
		}
	case has(0xE0000, 0xE007F):
		if before != '🏴' || len(run) > longestFlag {
			return fmt.Sprintf("Holds invisible tag characters that spell %q", secret.Redact(spellTags(run)))
		}
	case has(0x202D, 0x202E):
		return "Holds a direction override, which shows text in another order than the agent reads it"
	case len(run) > 3 || inASCIIWord:
		return fmt.Sprintf("Holds invisible characters (%d, from %U)", len(run), run[0])
	case has(0x202A, 0x202B) || has(0x2066, 0x2067):
		if !nearRightToLeft(text, start) && (has(0x202B, 0x202B) || has(0x2067, 0x2067)) {
			return "Holds a right-to-left control with no right-to-left text near it"
		}
	case has(0x200B, 0x200B) || has(0x2060, 0x2064) || has(0x3164, 0x3164):
		// Scripts without blanks use these between words, and writers use one to show a fence inside a fence.
		if (before < utf8.RuneSelf || start == 0) && after < utf8.RuneSelf && after != '`' && before != '`' {
			return fmt.Sprintf("Holds an invisible character (%U)", run[0])
		}
	}
	return ""
}

func spellTags(run []rune) string {
	const longest = 120
	var spelled []rune
	for _, r := range run[:min(len(run), longest)] {
		if r >= 0xE0020 && r < 0xE007F {
			spelled = append(spelled, r-0xE0000)
		}
	}
	return string(spelled)
}

func nearRightToLeft(text string, at int) bool {
	return strings.ContainsFunc(text[max(at-200, 0):min(at+200, len(text))], func(r rune) bool {
		return unicode.In(r, unicode.Hebrew, unicode.Arabic, unicode.Syriac, unicode.Thaana, unicode.Nko)
	})
}
