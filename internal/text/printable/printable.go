// Package printable keeps users' text from acting on a terminal.
package printable

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Line spells out control characters, invisible characters and invalid bytes. Tabs become blanks.
func Line(text string) string { return escape(strings.ReplaceAll(text, "\t", " "), "") }

// Lines is Line that keeps line ends and tabs, for diffs.
func Lines(text string) string { return escape(text, "\n\t") }

func escape(text, kept string) string {
	var out strings.Builder
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&out, `\x%02x`, text[i])
		case strings.ContainsRune(kept, r), r == '\r' && kept != "" && strings.HasPrefix(text[i:], "\r\n"):
			out.WriteRune(r)
		case unicode.IsControl(r), r >= 0x200B && unicode.In(r, unicode.Cf, unicode.Zl, unicode.Zp) && !joinsEmoji(text, i, r):
			fmt.Fprintf(&out, "<%U>", r)
		default:
			out.WriteRune(r)
		}
		i += size
	}
	return out.String()
}

func joinsEmoji(text string, i int, r rune) bool {
	return (r == 0x200C || r == 0x200D) && i > 0 && text[i-1] >= utf8.RuneSelf
}
