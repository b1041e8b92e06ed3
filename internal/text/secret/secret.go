// Package secret finds literal credentials in text and masks them. Finding is strict, since a finding
// costs a person's time. Masking is generous, since a miss gives a credential away.
package secret

import (
	"slices"
	"strings"
)

// Span is a credential at Start to End of the text searched.
type Span struct {
	Start, End int
	// Kind says what it is, such as "GitHub token".
	Kind string
	// Likely is false for what looks like a placeholder or a made-up sample.
	// Such values are masked all the same.
	Likely bool
}

// Find returns the credentials in text, in order and without overlaps. It uses
// no regular expression, since it reads every byte of a sweep.
func Find(text string) (spans []Span) {
	for start := 0; start < len(text); {
		end := len(text)
		if size := strings.IndexByte(text[start:], '\n'); size >= 0 {
			end = start + size + 1
		}
		if mayHoldCredential(text[start:end]) {
			spans, end = findInLine(spans, text, start, end)
		}
		start = end
	}
	return spans
}

// mayHoldCredential passes a line with a digit, an @, a very long word or a key's header. Its loop has no branch to mispredict.
func mayHoldCredential(line string) bool {
	var run, signs uint8
	for i := range len(line) {
		run = (run + 1) & runMask[line[i]]
		signs |= run&0xF0 | isSign[line[i]]
	}
	return signs != 0 || strings.Contains(line, "-----BEGIN")
}

// findInLine returns where it stopped, which is past the line's end after a private key.
func findInLine(spans []Span, text string, i, end int) ([]Span, int) {
	for i < end {
		if !isTokenByte[text[i]] {
			i++
			continue
		}
		start := i
		for i < len(text) && isTokenByte[text[i]] {
			i++
		}
		// Nearly every word is short and followed by another word, and so can neither be a credential nor introduce one.
		if size := i - start; size < 3 || size < shortestToken && !mayIntroduce(text, start, i) {
			continue
		}
		if span, ok := credentialAt(text, start, i); ok {
			span.Likely = span.Likely && !strings.HasPrefix(text[span.End:], "...") // a sample, cut short
			spans = append(spans, span)
			i = max(i, span.End)
		}
	}
	return spans, i
}

func mayIntroduce(text string, start, end int) bool {
	if end+1 >= len(text) {
		return false
	}
	if text[end] != ' ' {
		return text[end] != '\n' && text[end] != ',' && text[end] != '.' && text[end] != '/' && text[end] != '('
	}
	last, next := text[end-1], text[end+1]
	return !isTokenByte[next] || text[start] == '-' || last == 'r' && end-start == len("Bearer") || last == 'd' && end-start == len("password") ||
		next == 'i' && strings.HasPrefix(text[end:], " is ")
}

// credentialAt looks at the word text[start:end], which may be a credential or introduce one.
func credentialAt(text string, start, end int) (Span, bool) {
	word, rest := text[start:end], text[end:]
	if len(word) >= shortestToken {
		if span, ok := vendorToken(text, start, end); ok {
			return span, true
		}
	}
	switch {
	case word == "-----BEGIN":
		return privateKey(text, start)
	case strings.HasPrefix(rest, "://"):
		return inURL(text, end+len("://"))
	case word == "Bearer" || word == "bearer":
		return valueAt(text, end, "bearer token", false)
	}
	if strings.IndexByte("dyntse", word[len(word)-1]|0x20) < 0 {
		return Span{}, false
	}
	if kind, isPassword := secretName(word); kind != "" {
		if at, ok := afterAssignment(text, start, end); ok {
			span, ok := valueAt(text, at, kind, isPassword)
			if span.Likely && span.Kind == kind && namesAThing(text, start, end) {
				span.Likely = false
			}
			return span, ok
		}
	}
	return Span{}, false
}

func secretName(word string) (kind string, isPassword bool) {
	endsWith := func(suffix string) bool {
		return len(word) >= len(suffix) && word[len(word)-2]|0x20 == suffix[len(suffix)-2] && strings.EqualFold(word[len(word)-len(suffix):], suffix)
	}
	switch {
	case slices.ContainsFunc([]string{"password", "passwd", "passphrase", "_pass", "_pwd"}, endsWith):
		return "password", true
	case slices.ContainsFunc([]string{"secret", "token", "apikey", "api_key", "api-key", "access_key", "secret_key", "secretkey", "private_key", "auth_key"}, endsWith):
		return "key or token", false
	}
	return "", false
}

// afterAssignment steps over the "=", ":" or " is " that follows a name, or the blank after a flag.
func afterAssignment(text string, start, end int) (int, bool) {
	rest := strings.TrimLeft(text[end:], "\"'`*\\ ")
	switch {
	case strings.HasPrefix(rest, "="), strings.HasPrefix(rest, ":"):
		return len(text) - len(rest) + 1, true
	case strings.HasPrefix(rest, "is "):
		return len(text) - len(rest) + len("is "), true
	}
	return end, strings.HasPrefix(text[end:], " ") && (strings.HasPrefix(text[start:], "--") || strings.EqualFold(text[start:end], "password"))
}

func valueAt(text string, at int, kind string, isPassword bool) (Span, bool) {
	start := len(text) - len(strings.TrimLeft(text[at:], " \t\"'`\\"))
	end := start
	for end < len(text) && text[end] > ' ' && text[end] < 0x7F && strings.IndexByte("\"'`\\,;", text[end]) < 0 {
		end++
	}
	value := strings.TrimRight(text[start:end], ".)")
	if value == "" || strings.ContainsAny(value, "<>{}[]()") || strings.IndexByte("$%/~.-*", value[0]) >= 0 || strings.Contains(value, "://") {
		return Span{}, false
	}
	shortest := 16
	if isPassword {
		shortest = 6
	}
	if len(value) < shortest || !strings.ContainsAny(value, digits) || !strings.ContainsAny(strings.ToLower(value), letters) {
		return Span{}, false
	}
	if span, ok := vendorToken(text, start, start+len(value)); ok {
		return span, true
	}
	isCode := isCodeName(value) || !isPassword && isVariable(text[:start], value)
	return Span{start, start + len(value), kind, len(value) >= 8 && !isPlaceholder(value) && !isCode}, true
}

func privateKey(text string, start int) (Span, bool) {
	const label = "PRIVATE KEY"
	head := text[start:min(len(text), start+60)]
	at := strings.Index(head, label)
	if at < 0 {
		return Span{}, false
	}
	bodyStart := len(text) - len(strings.TrimLeft(strings.TrimPrefix(text[start+at+len(label):], " BLOCK"), "-"))
	end := bodyStart
	for end < len(text) && (isTokenByte[text[end]] || strings.IndexByte("+/=\\\r\n >", text[end]) >= 0) && !strings.HasPrefix(text[end:], "-----END") {
		end++
	}
	longest := 0
	for field := range strings.FieldsSeq(text[bodyStart:end]) {
		longest = max(longest, len(field))
	}
	return Span{bodyStart, end, "private key", longest >= 32}, longest >= 16
}

// inURL finds a password before the host, or the secret path of a chat webhook.
func inURL(text string, start int) (Span, bool) {
	end := start
	for end < len(text) && end < start+300 && text[end] > ' ' && strings.IndexByte("\"'`<>)\\", text[end]) < 0 {
		end++
	}
	url := text[start:end]
	for _, hook := range []string{"hooks.slack.com/services/", "discord.com/api/webhooks/", "discordapp.com/api/webhooks/"} {
		if path, ok := strings.CutPrefix(url, hook); ok && len(path) >= 24 {
			return Span{end - len(path), end, "webhook URL", looksRandom(path)}, true
		}
	}
	authority, _, _ := strings.Cut(url, "/")
	at, colon := strings.LastIndexByte(authority, '@'), strings.IndexByte(authority, ':')
	if colon < 0 || at <= colon+1 {
		return Span{}, false
	}
	password := authority[colon+1 : at]
	if strings.ContainsAny(password[:1], "$%*[{") {
		return Span{}, false
	}
	likely := len(password) >= 6 && strings.ContainsAny(password, digits) && !isPlaceholder(password)
	return Span{start + colon + 1, start + at, "password in a URL", likely}, true
}
