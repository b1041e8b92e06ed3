package skill

import (
	"strings"

	"github.com/sweepd/sweepd/internal/text/frontmatter"
)

// frontMatter is read by line and not as YAML: the signals are literal keys,
// and a skill whose YAML is broken still has a runtime.
type frontMatter string

func splitFrontMatter(text string) (front frontMatter, body string) {
	layout := frontmatter.Locate(text)
	if !layout.Found {
		return "", text
	}
	return frontMatter(text[layout.Start:layout.End]), text[:layout.Open] + text[layout.Body:]
}

// value returns a top-level key's value, with the indented lines and list entries under it.
func (f frontMatter) value(key string) (value string, found bool) {
	start, offset := -1, 0
	for line := range strings.Lines(string(f)) {
		switch {
		case start >= 0 && !strings.ContainsAny(line[:1], " \t-\r\n"):
			return strings.TrimSpace(string(f[start:offset])), true
		case start < 0 && strings.HasPrefix(line, key) && strings.HasPrefix(line[len(key):], ":"):
			start = offset + len(key) + len(":")
		}
		offset += len(line)
	}
	if start < 0 {
		return "", false
	}
	return strings.TrimSpace(string(f[start:])), true
}

func (f frontMatter) has(key string) bool {
	_, found := f.value(key)
	return found
}
