package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Quote writes a command so that a POSIX shell takes each argument as plain text.
func Quote(args []string) string {
	words := make([]string, len(args))
	for i, arg := range args {
		quoted, err := syntax.Quote(arg, syntax.LangPOSIX)
		if err != nil {
			// The library will not put a line break in quotes, but every shell takes one there.
			quoted = "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
		}
		words[i] = quoted
	}
	return strings.Join(words, " ")
}
