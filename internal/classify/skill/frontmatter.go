package skill

import "strings"

// frontMatter is read by line and not as YAML: the signals are literal keys,
// and a skill whose YAML is broken still has a runtime.
type frontMatter string

func splitFrontMatter(text string) (front frontMatter, body string) {
	first, rest, _ := strings.Cut(strings.TrimLeft(text, " \t\r\n"), "\n")
	if strings.TrimSpace(first) != "---" {
		return "", text
	}
	length := 0
	for line := range strings.Lines(rest) {
		if strings.TrimRight(line, " \t\r\n") == "---" {
			return frontMatter(rest[:length]), rest[length+len(line):]
		}
		length += len(line)
	}
	return "", text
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
