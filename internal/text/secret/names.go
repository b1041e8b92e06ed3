package secret

import (
	"slices"
	"strings"
)

// nameParts splits DB_PASSWORD, x-api-key or clientSecret2 into lower-case words. Digits are left out.
func nameParts(name string) (words []string) {
	start := 0
	for i := 0; i <= len(name); i++ {
		isBreak := i == len(name) || strings.IndexByte("_-."+digits, name[i]) >= 0
		if !isBreak && (i == start || !isUpper(name[i]) || !isLower(name[i-1])) {
			continue
		}
		if i > start {
			words = append(words, strings.ToLower(name[start:i]))
		}
		if start = i; isBreak {
			start++
		}
	}
	return words
}

// role is what a name says of its value.
type role int

const (
	harmless role = iota
	// doubtful names, such as a bare "key" or "pass", often introduce something else.
	doubtful
	key
	password
)

var (
	passwordEndings = []string{"password", "passwd", "passphrase", "passcode", "sshpass"}
	passwordWords   = []string{"pass", "pwd", "pw", "pin"}
	keyEndings      = []string{"secret", "token", "apikey", "accesskey", "secretkey", "authkey", "privatekey", "accountkey", "sessionid"}
	keyWords        = []string{"key", "auth", "credential", "credentials", "cookie", "sig", "signature", "pat", "appid", "jwt", "bearer"}
	// aboutWords end a name that tells of a credential without holding it, as TOKEN_FILE does.
	aboutWords = []string{
		"file", "path", "dir", "env", "var", "name", "id", "url", "uri", "type", "limit", "count", "budget", "ttl", "mode", "user",
	}
)

func roleOf(name string) role {
	words := nameParts(name)
	if len(words) == 0 {
		return harmless
	}
	// In a variable of the environment the telling word can stand anywhere, as in SECRET_KEY_BASE.
	telling := words[len(words)-1:]
	if strings.ToUpper(name) == name && !slices.Contains(aboutWords, telling[0]) {
		telling = words
	}
	found := harmless
	for _, word := range telling {
		endsIn := func(ending string) bool { return strings.HasSuffix(word, ending) }
		isPassword, isKey := slices.Contains(passwordWords, word), slices.Contains(keyWords, word)
		switch {
		case slices.ContainsFunc(passwordEndings, endsIn), isPassword && len(words) > 1:
			return password
		case slices.ContainsFunc(keyEndings, endsIn), isKey && len(words) > 1:
			found = key
		case isPassword && (strings.ToUpper(name) == name || word != "pass" && word != "pin"):
			return password
		case isPassword, isKey:
			found = doubtful
		}
	}
	return found
}

// link is what ties a name to its value.
type link int

const (
	unlinked link = iota
	byQuery
	byEquals
	byColon
	byFlag
	byVerb
	byBlank
)

// linkAfter returns the link that follows the name text[start:end], and where the link ends.
func (s *search) linkAfter(start, end int) (link, int) {
	if strings.HasPrefix(s.text[end:], "=") && start > 0 && strings.IndexByte("?&", s.text[start-1]) >= 0 {
		return byQuery, end + 1
	}
	closed := s.skip(end, end+4, func(c byte) bool { return strings.IndexByte("\"'`*\\]", c) >= 0 })
	at := s.skip(closed, closed+longestValue, isBlank)
	switch rest := s.text[at:]; {
	case at == closed && !hasPrefix(rest, "=", ":", "："):
		return unlinked, at
	case hasPrefix(rest, "==", "://", "::"):
		return unlinked, at
	case hasPrefix(rest, ":=", "=>", ":-"):
		return byEquals, at + 2
	case hasPrefix(rest, "="):
		return byEquals, at + 1
	case hasPrefix(rest, ":** "), hasPrefix(rest, "："):
		return byColon, at + 3
	case hasPrefix(rest, ":"):
		return byColon, at + 1
	case s.text[start] == '-':
		return byFlag, at
	case hasPrefix(rest, "is ", "is:"):
		return byVerb, at + 3
	}
	return byBlank, at
}

// atName masks the value of an assignment, a header, a long flag or a query's parameter.
func (s *search) atName(start, end int) {
	name := s.text[start:end]
	if s.isRunningText(name, end) {
		return
	}
	how, at := s.linkAfter(start, end)
	isProse := how == byBlank && !strings.EqualFold(name, "password") && !strings.EqualFold(name, "bearer")
	if how == unlinked || isProse || s.atHeader(name, how, at) {
		return
	}
	role := roleOf(name)
	if role == harmless || hasPrefix(name, "--no-", "--ask-") {
		return
	}
	stops := endsKey
	if how == byQuery {
		stops = endsInQuery
	} else if role == password || strings.EqualFold(name, "pass") {
		stops = endsPassword
	}
	if v := s.valueAt(at, stops); v.text != "" && s.isCredential(v, role, how) {
		s.maskValue(v)
	}
}

// isRunningText spares most words the search for a link: a plain word with another after it introduces nothing.
func (s *search) isRunningText(name string, end int) bool {
	next := s.text[end:min(end+3, len(s.text))]
	isBeforeWord := len(next) == 3 && next[0] == ' ' && isTokenByte[next[1]] && next != " is"
	return isBeforeWord && name[0] != '-' && !strings.EqualFold(name, "password") && !strings.EqualFold(name, "bearer")
}

// states are the words that say how things stand with a credential.
var states = []string{
	"true", "false", "yes", "no", "none", "null", "nil", "on", "off", "str", "string", "the", "a", "an", "in", "not", "see", "ask", "use",
	"from", "your", "same", "set", "empty", "wrong", "missing", "optional", "required", "correct", "incorrect", "valid", "invalid", "unknown",
	"stored", "needed", "expired", "changed", "rotated", "provided", "saved", "unchanged", "weak", "strong", "is", "to", "and", "or", "value",
}

func (s *search) isCredential(v value, role role, how link) bool {
	const shortestKey = 4
	isSet := how == byEquals || how == byQuery || how == byFlag || how == byColon && v.quoted
	switch {
	case slices.Contains(states, strings.ToLower(v.text)), (how == byFlag || how == byBlank) && v.text[0] == '-':
		return false
	case role != password && isSet && (role == key || how == byQuery):
		return len(v.text) >= shortestKey
	case role != password:
		return isOpaque(v.text)
	case isSet, how == byColon, v.quoted:
		return true
	case how == byVerb && isPlainWord(v.text):
		// "The password is swordfish." ends there; "the password is kept in the vault" goes on.
		return !strings.HasPrefix(s.text[v.end():], " ") || hasPrefix(s.text[v.end():], " and ", " for ")
	}
	return len(v.text) >= shortestKey && !isPlainWord(v.text)
}

var schemes = []string{"basic", "bearer", "token", "bot", "apikey", "api-key", "key", "negotiate", "ntlm", "oauth", "ssws", "digest"}

// atHeader reports whether the name is that of a header whose value has parts.
func (s *search) atHeader(name string, how link, at int) bool {
	endsIn := func(header string) bool { return strings.EqualFold(name[max(len(name)-len(header), 0):], header) }
	isCookie := endsIn("cookie")
	if how != byColon && how != byEquals || !isCookie && !endsIn("authorization") {
		return false
	}
	first := s.valueAt(at, endsKey)
	line := s.ahead(first.start)
	whole := value{text: line[:strings.IndexAny(line+`"`, "\"'`\\")], start: first.start}
	scheme, _, _ := strings.Cut(whole.text, " ")
	switch {
	case isCookie && strings.Contains(scheme, "="):
		s.maskValue(whole)
	case strings.EqualFold(scheme, "digest"), strings.EqualFold(scheme, "oauth"):
		s.mask(first.start+len(scheme)+1, first.start+len(line))
	case slices.Contains(schemes, strings.ToLower(scheme)):
		s.maskValue(s.valueAt(first.start+len(scheme), "`\"'\\"))
	case isOpaque(scheme):
		s.maskValue(whole)
	default:
		// A scheme of the service's own, or else a sentence.
		if second := s.valueAt(first.start+len(scheme), endsKey); isOpaque(second.text) {
			s.maskValue(second)
		}
	}
	return true
}
