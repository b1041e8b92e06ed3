package secret

import (
	"slices"
	"strings"
)

var keyFolders = []string{"key", "token", "apikey"}

// atAddress masks the credentials before an address's host and in its path. Those in its query are atName's.
func (s *search) atAddress(schemeEnd int) {
	if !strings.HasPrefix(s.text[schemeEnd:], "://") {
		return
	}
	start := schemeEnd + len("://")
	// An address within this one gets its own turn.
	address, _, _ := strings.Cut(s.text[start:min(start+longestValue, len(s.text))], "://")
	address = address[:strings.IndexAny(address+" ", " \t\r\n\"'`<>\\")]
	if s.maskLogin(start, address) {
		return
	}
	address, _, _ = strings.Cut(address, "?")
	const shortestPart = 16
	isPrivate := false
	for part := range strings.SplitSeq(address, "/") {
		size := s.skip(start, start+len(part), isToken) - start
		if isPrivate && size >= shortestPart && strings.ContainsAny(part, digits) {
			s.mask(start, start+size)
		}
		// An address that is itself the key to a service says so in its host or path.
		isPrivate = isPrivate || hasAny(part, "hook", "hc-ping.", "infura.io", "alchemy.com") || slices.Contains(keyFolders, part)
		start += len(part) + 1
	}
}

// maskLogin reports whether the address has a password or a key before its host. A password may hold a slash or an @.
func (s *search) maskLogin(start int, address string) bool {
	userEnd := strings.IndexAny(address, ":@/")
	if userEnd < 0 || address[userEnd] == '/' {
		return false
	}
	user, rest := address[:userEnd], address[userEnd+1:]
	hasPort := strings.Trim(rest[:strings.IndexAny(rest+"/", "/?#),")], digits) == ""
	at := strings.IndexByte(rest, '@')
	if address[userEnd] == ':' && (at < 0 || hasPort) {
		return false
	}
	const shortestKey = 16
	if len(user) >= shortestKey && isOpaque(user) {
		s.maskValue(value{text: user, start: start})
	}
	if address[userEnd] == ':' {
		host, _, _ := strings.Cut(rest[at:], "/")
		s.maskValue(value{text: rest[:at+strings.LastIndexByte(host, '@')], start: start + userEnd + 1})
	}
	return true
}
