package secret

import (
	"slices"
	"strings"
)

// flag is the short option with which a program takes a password.
type flag struct {
	name string
	// joined is set if the password must follow without a blank; alone, the flag then asks for one.
	joined bool
}

var passwordFlags = func() map[string]flag {
	flags := map[string]flag{}
	for f, programs := range map[flag]string{
		{"-p", true}:  "mysql mysqldump mysqladmin mysqlimport mysqlcheck mysqlsh mariadb mariadb-dump mariadb-admin 7z 7za rar unrar",
		{"-p", false}: "sshpass mongo mongosh mongodump mongorestore mongoexport mongoimport cqlsh cypher-shell",
		{"-P", false}: "sqlcmd bcp ipmitool mosquitto_pub mosquitto_sub zip unzip", //nolint:misspell // the programs' own names
		{"-a", false}: "redis-cli valkey-cli",
		{"-w", false}: "ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami add-generic-password",
		{"-k", false}: "enc",
	} {
		for program := range strings.FieldsSeq(programs) {
			flags[program] = f
		}
	}
	return flags
}()

var (
	// loginPrograms take -p after "login".
	loginPrograms = []string{"docker", "podman", "buildah", "skopeo", "registry", "az", "oc", "cf"}
	// userFlags take a user and a password in one word, whatever the program.
	userFlags = []string{"-u", "-U", "--user", "--proxy-user", "--auth", "--creds"}
)

// passMark ends a program's arguments at the end of its command, which may go on over several lines.
func (s *search) passMark(at int) {
	switch s.text[at] {
	case '\n':
		isContinued := strings.HasSuffix(strings.TrimSuffix(s.text[:at], "\r"), `\`)
		if isContinued || strings.HasPrefix(s.text[s.skip(at+1, at+longestValue, isBlank):], "-") {
			return
		}
		s.passwordFlag = flag{}
	case '|', '&':
		s.passwordFlag = flag{}
	case '<':
		const reach = 200
		if strings.HasPrefix(s.text[at:], "<<<") && readsPassword(s.text[max(at-reach, 0):at]) {
			s.maskValue(s.valueAt(at+len("<<<"), endsPassword))
		}
	}
}

// atCommand masks a password among a program's arguments.
func (s *search) atCommand(start, end int) {
	word := s.text[start:end]
	switch f, isClient := passwordFlags[word]; {
	case isClient:
		s.passwordFlag = f
	case word == "login" && slices.Contains(loginPrograms, s.previous):
		s.passwordFlag = flag{name: "-p"}
	case s.passwordFlag.name != "" && strings.HasPrefix(word, s.passwordFlag.name):
		s.afterPasswordFlag(start + len(s.passwordFlag.name))
	case slices.Contains(userFlags, word):
		s.afterUserFlag(s.skip(end, end+1, func(c byte) bool { return c == '=' }))
	case strings.HasPrefix(word, "-u"):
		s.afterUserFlag(start + len("-u"))
	case isShortFlags(word) && strings.HasSuffix(word, "u"):
		s.afterUserFlag(end)
	case word == "-b": // curl's cookies
		if v := s.valueAt(end, endsPassword); strings.Contains(v.text, "=") {
			s.maskValue(v)
		}
	case word == "set" && (s.previous == "config" || s.previous == "configure"):
		s.afterSet(end)
	case word == "echo" || word == "printf":
		s.afterEcho(end)
	case strings.EqualFold(word, "by") && strings.EqualFold(s.previous, "identified"):
		if v := s.valueAt(end, endsPassword); v.quoted {
			s.maskValue(v)
		}
	case word == "pass" && strings.HasPrefix(s.previous, "-") && strings.HasPrefix(s.text[end:], ":"): // openssl -passin pass:…
		s.maskValue(s.valueAt(end+1, endsPassword))
	}
}

// isShortFlags reports a cluster such as -sSu.
func isShortFlags(word string) bool {
	return len(word) > 2 && len(word) < 8 && word[0] == '-' && word[1] != '-'
}

func (s *search) afterPasswordFlag(at int) {
	v := s.valueAt(at, endsPassword)
	isApart := at < len(s.text) && isBlank(s.text[at])
	if !isApart || !s.passwordFlag.joined && (v.quoted || !strings.HasPrefix(v.text, "-")) {
		s.maskValue(v)
	}
	s.passwordFlag = flag{} // in "sshpass -p … ssh -p 22" the second is a port
}

func (s *search) afterUserFlag(at int) {
	v := s.valueAt(at, endsPassword)
	cut := strings.IndexAny(v.text, ":%,")
	if cut < 0 || strings.ContainsAny(v.text[:cut], " +()") || strings.HasPrefix(v.text[cut:], "://") {
		return
	}
	user, rest := v.text[:cut], value{v.text[cut+1:], v.start + cut + 1, v.quoted}
	switch {
	case strings.Trim(v.text, digits+":") == "": // a user's and a group's number
	case (rest.text == "" || len(rest.text) == 1) && isOpaque(user): // some services take their key as the user
		s.maskValue(value{text: user, start: v.start})
	case hasPrefix(rest.text, `"`, `'`):
		s.maskValue(s.valueAt(rest.start, endsPassword))
	default:
		s.maskValue(rest)
	}
}

// afterEcho masks what is piped to a program that reads a password.
func (s *search) afterEcho(at int) {
	v := s.valueAt(at, endsPassword+"|")
	if v.text == "-n" || v.text == "-e" {
		v = s.valueAt(v.end(), endsPassword+"|")
	}
	reader, isPiped := strings.CutPrefix(strings.TrimLeft(s.ahead(v.end()), `"'\ `), "|")
	if isPiped && readsPassword(reader) {
		s.maskValue(v)
	}
}

func readsPassword(command string) bool {
	return hasAny(command, "sudo -S", "-stdin", "chpasswd", "--with-token")
}

// afterSet masks the value in "config set NAME VALUE".
func (s *search) afterSet(at int) {
	name := s.valueAt(at, endsPassword)
	role := roleOf(name.text[strings.LastIndexAny(name.text, ":/")+1:])
	if v := s.valueAt(name.end(), endsPassword); role >= key && v.text != "" && s.isCredential(v, role, byFlag) {
		s.maskValue(v)
	}
}
