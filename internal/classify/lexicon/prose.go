package lexicon

import (
	"strings"
	"unicode"

	"github.com/sweepd/sweepd/internal/text/markdown"
	"github.com/sweepd/sweepd/internal/text/secret"
)

// The words that Prose puts in place of code, for patterns to use.
const (
	NameWord = "xname"
	PathWord = "xfile"
	// QuoteWord is put in by MaskQuotes.
	QuoteWord = "xquote"
)

// Prose returns up to about limit bytes of text's sentences. Code fences are
// left out, and code spans, identifiers and paths become NameWord or PathWord,
// so that a file called race.go says nothing about races.
func Prose(text string, limit int) string {
	var prose strings.Builder
	prose.Grow(min(len(text), limit) + 16)
	for line := range markdown.Lines(text) {
		if line.Fenced {
			continue
		}
		for rest := line.Text; rest != "" && prose.Len() < limit; {
			var token string
			token, rest = nextToken(rest)
			prose.WriteString(token)
		}
		prose.WriteByte('\n')
		if prose.Len() >= limit {
			break
		}
	}
	return prose.String()
}

// MaskQuotes replaces each short quotation with QuoteWord: it is a value to use, not something that the text says.
func MaskQuotes(prose string) string {
	const longest = 120
	var masked strings.Builder
	from := 0
	for i := 0; i < len(prose); i++ {
		opening, closing := prose[i:i+1], prose[i:i+1]
		switch {
		case strings.HasPrefix(prose[i:], "“"):
			opening, closing = "“", "”"
		case prose[i] != '"' && prose[i] != '\'' || i > 0 && codes[prose[i-1]] != 0:
			continue
		}
		quote, _, closed := strings.Cut(prose[i+len(opening):min(len(prose), i+len(opening)+longest)], closing)
		if closed && !strings.Contains(quote, "\n") {
			masked.WriteString(prose[from:i] + QuoteWord)
			from = i + len(opening) + len(quote) + len(closing)
			i = from - 1
		}
	}
	if from == 0 {
		return prose
	}
	return masked.String() + prose[from:]
}

func nextToken(text string) (token, rest string) {
	if text[0] == '`' {
		if code, after, closed := strings.Cut(text[1:], "`"); closed && code != "" {
			return standIn(code, NameWord), after
		}
	}
	if plain := plainPrefix(text); plain > 0 {
		return text[:plain], text[plain:]
	}
	end := strings.IndexAny(text, " `")
	if end < 0 {
		end = len(text)
	}
	if end == 0 {
		return text[:1], text[1:]
	}
	start := len(text[:end]) - len(strings.TrimLeft(text[:end], `("'*[`))
	if start > 0 {
		return text[:start], text[start:]
	}
	end = max(1, len(strings.TrimRight(text[:end], `.,;:!?)"'*]`)))
	return standIn(text[:end], text[:end]), text[end:]
}

// plainPrefix measures the run of ordinary words that opens text, which needs no closer look.
func plainPrefix(text string) (length int) {
	for i := range len(text) {
		switch b := text[i]; {
		case b == ' ':
			length = i + 1
		case !isLower(b):
			return length
		}
	}
	return len(text)
}

// standIn returns the word that stands for token if that is code, and otherwise plain.
func standIn(token, plain string) string {
	switch {
	case isDigit(token[0]) && !strings.Contains(token, " "):
		return token
	case IsPath(token):
		return PathWord
	case IsIdentifier(token):
		return NameWord
	}
	return plain
}

// IsPath reports whether token looks like a file, a folder or a URL.
func IsPath(token string) bool {
	if len(token) < 3 || !strings.ContainsAny(token, "./") && !strings.HasSuffix(token, "file") || strings.Contains(token, " ") {
		return false
	}
	if token == "Makefile" || token == "Dockerfile" || token == "Gemfile" || token == "Justfile" {
		return true
	}
	name, _, _ := strings.Cut(token, ":")
	if dot := strings.LastIndexByte(name, '.'); dot >= 0 && isExtension(name[dot+1:]) {
		return name != "Node.js" && name != "Next.js" && name != "Vue.js"
	}
	first, _, nested := strings.Cut(token, "/")
	switch first {
	case "", ".", "..", "~", "cmd", "internal", "src", "pkg", "lib", "docs", "app", "tests", "scripts", "http:", "https:":
		return nested
	}
	return nested && (strings.HasSuffix(token, "/") || token[0] == '.')
}

func isExtension(suffix string) bool {
	switch suffix {
	case "go", "mod", "py", "ts", "tsx", "js", "jsx", "mjs", "rs", "java", "kt", "swift", "c", "h", "cc", "cpp", "hpp", "cs",
		"rb", "php", "ex", "exs", "scala", "dart", "lua", "zig", "vue", "svelte", "sh", "sql", "proto", "tf", "md", "rst", "txt",
		"json", "jsonl", "yaml", "yml", "toml", "ini", "conf", "cfg", "env", "xml", "html", "css", "scss", "csv", "xlsx", "pdf",
		"log", "gradle", "properties", "gitignore":
		return true
	}
	return false
}

// IsIdentifier reports whether token is spelt as only code is: snake_case, camelCase, call() or --flag.
func IsIdentifier(token string) bool {
	if len(token) < 3 {
		return false
	}
	if strings.HasPrefix(token, "--") && isLower(token[2]) {
		return true
	}
	for i := 1; i < len(token); i++ {
		b, isLast := token[i], i == len(token)-1
		isCall := b == '(' && (isLast || token[i+1] == ')')
		isHump := isLower(token[i-1]) && 'A' <= b && b <= 'Z'
		if isCall || b == '_' && !isLast || isHump && !isBrand(token) {
			return true
		}
	}
	return false
}

func isBrand(token string) bool {
	switch token {
	case "GitHub", "GitLab", "LinkedIn", "YouTube", "WhatsApp", "JavaScript", "TypeScript", "PostgreSQL", "MySQL",
		"GraphQL", "WebSocket", "iPhone", "iOS", "macOS", "gRPC", "PagerDuty", "OpenAPI":
		return true
	}
	return false
}

func isLower(b byte) bool { return 'a' <= b && b <= 'z' }

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

// Quote renders a matched piece of Prose for a message: one line, with no credential,
// sharing no memory with the text.
func Quote(match string) string {
	const longestWord = 24
	words := strings.FieldsFunc(strings.ToLower(secret.Redact(match)), func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) })
	for i, word := range words {
		if strings.Contains(word, NameWord) || strings.Contains(word, PathWord) || strings.Contains(word, QuoteWord) || len(word) > longestWord {
			words[i] = "…"
		}
	}
	return strings.Clone(strings.Join(words, " "))
}
