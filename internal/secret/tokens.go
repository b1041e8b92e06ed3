package secret

import (
	"slices"
	"strings"
)

const (
	digits        = "0123456789"
	letters       = "abcdefghijklmnopqrstuvwxyz"
	shortestToken = 17
)

var isTokenByte = func() (table [256]bool) {
	for _, c := range digits + letters + strings.ToUpper(letters) + "_-" {
		table[c] = true
	}
	return table
}()

var runMask, isSign = func() (mask, sign [256]uint8) {
	for c, inToken := range isTokenByte {
		if inToken {
			mask[c] = 0xFF
		}
	}
	for _, c := range digits + "@" {
		sign[c] = 1
	}
	return mask, sign
}()

// vendors are the credentials that announce themselves by a prefix.
var vendors = []struct {
	kind     string
	shortest int
	prefixes []string
}{
	{"AWS access key", 20, []string{"AKIA", "ASIA"}},
	{"GitHub token", 24, []string{"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"}},
	{"GitLab token", 24, []string{"glpat-"}},
	{"Slack token", 20, []string{"xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-", "xapp-"}},
	{"Stripe key", 20, []string{"sk_live_", "rk_live_", "sk_test_", "whsec_"}},
	{"model API key", 23, []string{"sk-", "gsk_", "xai-", "pplx-"}},
	{"Google API key", 35, []string{"AIza", "GOCSPX-"}},
	{"package registry token", 36, []string{"npm_", "pypi-", "hf_", "dckr_pat_"}},
	{"service token", 32, []string{"shpat_", "dop_v1_", "lin_api_", "ntn_", "tskey-"}},
	{"signed token", 17, []string{"eyJ"}},
}

func vendorToken(text string, start, end int) (Span, bool) {
	word := text[start:end]
	for _, vendor := range vendors {
		i := slices.IndexFunc(vendor.prefixes, func(prefix string) bool { return strings.HasPrefix(word, prefix) })
		if i < 0 || len(word) < vendor.shortest {
			continue
		}
		prefix := vendor.prefixes[i]
		if prefix == "eyJ" {
			for end < len(text) && (isTokenByte[text[end]] || text[end] == '.') {
				end++
			}
			if word = strings.TrimRight(text[start:end], "."); strings.Count(word, ".") != 2 {
				return Span{}, false
			}
			end = start + len(word)
		}
		body := word[len(prefix):]
		if !strings.ContainsAny(body, digits) && strings.ToLower(body) == body {
			return Span{}, false // words joined by hyphens, such as a package name
		}
		return Span{start + len(prefix), end, vendor.kind, looksRandom(body)}, true
	}
	return Span{}, false
}

func looksRandom(value string) bool {
	var seen [256]bool
	distinct := 0
	for i := range len(value) {
		if !seen[value[i]] {
			seen[value[i]] = true
			distinct++
		}
	}
	return distinct >= 8 && !hasAny(strings.ToLower(value), "example", "xxxx", "your", "placeholder", "redacted", "00000000", "-here", "_here")
}

func isPlaceholder(value string) bool {
	return hasAny(strings.ToLower(value), "example", "xxx", "your", "placeholder", "redacted", "changeme", "change-me", "change_me", "sample", "dummy",
		"test", "fake", "password", "passw0rd", "pass1", "pass!", "secret", "token", "12345", "abc123", "abcdef", "...", "***", "here")
}

// isCodeName tells a variable, such as config.oauth2_value or DB_PASS_2, from a value.
func isCodeName(value string) bool {
	oneCase := strings.ToLower(value) == value || strings.ToUpper(value) == value
	return strings.Contains(value, ".") && !strings.ContainsAny(value, "!#@") && len(value) < 40 || oneCase && strings.Contains(value, "_")
}

func hasAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
