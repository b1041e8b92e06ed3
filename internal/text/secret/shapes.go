package secret

import "strings"

// looserPrefixes open keys too, but are not distinct enough for a finding.
var looserPrefixes = []string{
	"re_", "r8_", "sk_", "sbp_", "sb_secret_", "secret_", "fc-", "key-", "pat-", "tvly-", "nvapi-", "apify_api_", "xkeysib-", "sntrys_",
	"glsa_", "dp.st.", "ATATT", "BSA", "EAA", "SG.", "ya29.", "AGE-SECRET-KEY-",
}

// atShape masks a word that opens like a key, or like a Telegram bot's token: a number, a colon and a key.
func (s *search) atShape(start, end int) {
	const shortestBotID, shortestBody = 6, 16
	word := s.text[start:end]
	id, isInAddress := strings.CutPrefix(word, "bot")
	if len(id) >= shortestBotID && strings.HasPrefix(s.text[end:], ":") && strings.Trim(id, digits) == "" {
		if keyEnd := s.skip(end+1, len(s.text), isToken); isInAddress || keyEnd-end > 2*shortestBody {
			s.mask(end+1, keyEnd)
		}
		return
	}
	if len(word) < shortestBody && !strings.HasPrefix(s.text[end:], ".") {
		return
	}
	for _, prefix := range looserPrefixes {
		if prefix[0] != word[0] || !strings.HasPrefix(s.text[start:], prefix) {
			continue
		}
		from := start + len(prefix)
		to := s.skip(from, max(end, from+longestValue), func(c byte) bool { return isToken(c) || c == '.' && strings.HasSuffix(prefix, ".") })
		body := strings.TrimRight(s.text[from:to], ".")
		isName := strings.ToLower(body) == body && strings.ContainsAny(body, "_-") && len(body) < 2*shortestBody
		if len(body) >= shortestBody && isOpaque(body) && !isName {
			s.mask(from, from+len(body))
		}
	}
}
