package secret

import (
	"encoding/base64"
	"path"
	"slices"
	"strings"
)

// This file tells a credential that is worth a finding from what only stands in a credential's place.

func looksRandom(value string) bool {
	var seen [256]bool
	distinct := 0
	for i := range len(value) {
		if !seen[value[i]] {
			seen[value[i]] = true
			distinct++
		}
	}
	return distinct >= 8 && !hasAny(strings.ToLower(value), "example", "xxxx", "your", "placeholder", "redacted", "00000000", "-here", "_here",
		"abcdefgh", "0123456789", "1234567890")
}

// isSampleToken recognises the signed tokens that manuals print, by what they claim.
func isSampleToken(token string) bool {
	claims, _ := base64.RawURLEncoding.DecodeString(strings.Split(token, ".")[1])
	return hasAny(string(claims), `"John Doe"`, `"1234567890"`, `"supabase-demo"`)
}

var unLeet = strings.NewReplacer("@", "a", "$", "s", "0", "o", "3", "e")

func isPlaceholder(value string) bool {
	lower := strings.ToLower(value)
	return isStockPassword(value) || hasAny(unLeet.Replace(lower), "password", "changeme") ||
		hasAny(lower, "example", "xxx", "your", "placeholder", "redacted", "change-me", "change_me", "sample", "dummy",
			"test", "fake", "pass1", "p@ss", "pass!", "secret", "token", "12345", "abc123", "abcdef", "...", "***", "here")
}

var stockWords = []string{"admin", "owner", "user", "root", "guest", "demo", "default", "secure", "strong", "mypass", "letmein", "qwerty"}

// isStockPassword recognises the likes of admin123, also in base64 as a Kubernetes manifest holds them.
func isStockPassword(value string) bool {
	if decoded, err := base64.StdEncoding.DecodeString(value); err == nil && slices.Contains(stockWords, string(decoded)) {
		return true
	}
	word := strings.TrimRight(strings.ToLower(value), "!")
	return slices.ContainsFunc([]string{"123", "1234", "456"}, func(count string) bool {
		return slices.Contains(stockWords, strings.TrimSuffix(word, count))
	})
}

// isCodeName tells a variable, such as config.oauth2_value or DB_PASS_2, from a value.
func isCodeName(value string) bool {
	oneCase := strings.ToLower(value) == value || strings.ToUpper(value) == value
	isMember := strings.Contains(value, ".") && !strings.ContainsAny(value, "!#@") && len(value) < 40
	return isMember || oneCase && strings.Contains(value, "_") || hasPrefix(value, lookups...)
}

// lookups open an expression that says where a value is kept.
var lookups = []string{"process.env.", "import.meta.env.", "os.environ", "os.getenv", "secrets.", "self.", "env:", "vault:", "arn:aws:"}

// isVariable reports a name such as oauth2ClientValue on the right of a program's assignment, where a literal would be in quotes.
func isVariable(before, value string) bool {
	if !strings.HasSuffix(before, " = ") || !isLower(value[0]) {
		return false
	}
	words := nameParts(value)
	return len(words) > 1 && !slices.ContainsFunc(words, func(word string) bool { return len(word) < 4 || strings.Trim(word, letters) != "" })
}

// handles are the things whose "token" names them or marks a place in them, and opens nothing.
var handles = []string{
	"file", "folder", "doc", "document", "node", "obj", "sheet", "spreadsheet", "image", "page", "next", "continuation", "sync",
}

// namesAThing reports whether the word text[start:end] introduces an id rather than a credential.
func namesAThing(text string, start, end int) bool {
	words := nameParts(text[start:end])
	if len(words) == 0 || words[len(words)-1] != "token" {
		return false
	}
	if len(words) > 1 {
		return slices.Contains(handles, words[len(words)-2])
	}
	const longestAddress = 1 << 10
	before := text[max(start-longestAddress, 0):start]
	return isFileAddress(before[strings.LastIndexAny(before, " \t\n\"'(<")+1:])
}

var fileExtensions = []string{".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg", ".avif", ".ico", ".mp4", ".webm", ".mov", ".mp3", ".wav", ".pdf"}

// isFileAddress takes an address that is cut off within its query.
func isFileAddress(address string) bool {
	file, query, hasQuery := strings.Cut(address, "?")
	return hasQuery && (strings.Contains(query, "alt=media") || slices.Contains(fileExtensions, strings.ToLower(path.Ext(file))))
}
