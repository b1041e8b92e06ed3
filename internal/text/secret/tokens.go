package secret

import (
	"slices"
	"strings"
)

const (
	digits        = "0123456789"
	letters       = "abcdefghijklmnopqrstuvwxyz"
	capitals      = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	shortestToken = 17
)

var isTokenByte = func() (table [256]bool) {
	for _, c := range digits + letters + capitals + "_-" {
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
		return Span{start + len(prefix), end, vendor.kind, looksRandom(body) && (prefix != "eyJ" || !isSampleToken(word))}, true
	}
	return Span{}, false
}

func hasAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func hasPrefix(text string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if text != "" && text[0] == prefix[0] && strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}

func isToken(c byte) bool { return isTokenByte[c] }
func isBlank(c byte) bool { return c == ' ' || c == '\t' }
func isLower(c byte) bool { return c >= 'a' && c <= 'z' }
func isUpper(c byte) bool { return c >= 'A' && c <= 'Z' }
