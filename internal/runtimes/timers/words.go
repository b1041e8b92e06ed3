package timers

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/sweepd/sweepd/internal/text/source"
)

var (
	specifierUse = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`%[%a-zA-Z0-9]`) })
	variableUse  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\$|\$\{\w+\}`) })
)

// knownSpecifiers are the letters that may follow %, up to systemd 257.
const knownSpecifiers = "%aAbBcCdDEfgGhHiIjJlLmMnNopPqrRsStTuUvVwWyY"

// specifiers are the values that can be told from the files.
type specifiers map[byte]string

// specifiers takes the user and the home of the manager, which User= does not change.
func (m manager) specifiers(name unitName, user, home string) specifiers {
	known := specifiers{
		'%': "%", 'n': name.String(), 'N': name.stem(), 'p': name.prefix, 'P': unescapeName(name.prefix), 'i': name.instance, 'I': unescapeName(name.instance),
		'j': name.prefix[strings.LastIndexByte(name.prefix, '-')+1:], 'f': "/" + unescapeName(cmp.Or(name.instance, name.prefix)),
		'u': user, 'h': home, 'T': "/tmp", 'V': "/var/tmp", 'y': m.find(name), 'Y': filepath.Dir(m.find(name)),
		'E': "/etc", 'S': "/var/lib", 'C': "/var/cache", 'L': "/var/log",
	}
	if home != "/root" {
		known['E'], known['S'], known['C'], known['L'] = home+"/.config", home+"/.local/state", home+"/.cache", home+"/.local/state/log"
	}
	if name.isTemplated && name.instance == "" {
		for _, letter := range []byte("iIfnN") {
			delete(known, letter)
		}
	}
	return known
}

func unescapeName(escaped string) string {
	plain, err := strconv.Unquote(`"` + strings.ReplaceAll(escaped, "-", "/") + `"`)
	if err != nil {
		return escaped
	}
	return plain
}

// expand puts a variable in the place of a specifier whose value is unknown, so that nothing is concluded from it.
func (known specifiers) expand(t source.Text) source.Text {
	return t.Replace(specifierUse().FindAllStringIndex(t.Content, -1), func(use string) string {
		if value, ok := known[use[1]]; ok {
			return value
		}
		return "${SYSTEMD_" + use[1:] + "}"
	})
}

// expandVariables fills in ${NAME}. What may be a prompt or a secret is left to be looked up by name.
func expandVariables(t source.Text, env map[string]string) source.Text {
	return t.Replace(variableUse().FindAllStringIndex(t.Content, -1), func(use string) string {
		if use == "$$" {
			return "$"
		} else if value := env[use[2:len(use)-1]]; filepath.IsAbs(value) {
			return value
		}
		return use
	})
}

// splitWords takes quotes and C escapes out. isClosed is false if a quote runs to the end.
func splitWords(t source.Text) (words []source.Text, isClosed bool) {
	var word *source.Builder
	var quote byte
	for i := 0; i < len(t.Content); {
		c, size := t.Content[i], 1
		if isBlank := c == ' ' || c == '\t'; isBlank && quote == 0 {
			if word != nil {
				words, word = append(words, word.Text()), nil
			}
			i++
			continue
		}
		if word == nil {
			word = &source.Builder{}
			word.Copy(t.Cut(i, i))
		}
		switch {
		case c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case c == '\\':
			var plain string
			plain, size = unescape(t.Content[i:])
			word.Put(plain, t, i)
		default:
			size += strings.IndexAny(t.Content[i+1:min(i+256, len(t.Content))]+" ", " \t\"'\\")
			word.Copy(t.Cut(i, i+size))
		}
		i += size
	}
	if word != nil {
		words = append(words, word.Text())
	}
	return words, quote == 0
}

// unescape keeps an escape that it does not know, as systemd does.
func unescape(text string) (plain string, size int) {
	if len(text) < 2 {
		return text, len(text)
	}
	switch text[1] {
	case 's':
		return " ", 2
	case '\'':
		return "'", 2
	}
	r, _, rest, err := strconv.UnquoteChar(text, '"')
	if err != nil {
		return text[:2], 2
	}
	return string(r), len(text) - len(rest)
}
