package cron

import (
	"regexp"
	"strings"
	"sync"

	"github.com/sweepd/sweepd/internal/runtimes/reader"
)

var candidate = reader.Candidate{Place: "crontabs/new-job", After: "\n", Fits: holdsOnlyCronLines}

const nicknames = "@reboot @yearly @annually @monthly @weekly @daily @midnight @hourly"

var (
	jobLine = sync.OnceValue(func() *regexp.Regexp {
		const number, named = `[\d*][\d*,/-]*\s+`, `(?:[\d*,/?#LW-]|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mon|tue|wed|thu|fri|sat|sun)+\s+`
		const tooFew = number + number + `\*\s+\*\s+`
		word := `(?:` + strings.ReplaceAll(nicknames, " ", "|") + `)\s+`
		return regexp.MustCompile(`(?i)^(?:` + word + `|` + number + number + `(?:` + named + `){3}|` + tooFew + `)\S`)
	})
	settingLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\w+\s*=`) })
)

// holdsOnlyCronLines is strict, since prose that was taken for a crontab would go unread.
func holdsOnlyCronLines(name, content string) (hasJob bool) {
	for line := range strings.FieldsFuncSeq(content, func(r rune) bool { return r == '\n' || r == '\r' }) {
		// A line that was pasted from a web page may have blanks that cron does not know.
		switch line = strings.Join(strings.Fields(line), " "); {
		case line == "", line[0] == '#':
		case jobLine().MatchString(line), isMisspeltNickname(line):
			hasJob = true
		case !settingLine().MatchString(line):
			return false
		}
	}
	return hasJob && !strings.HasSuffix(name, ".md")
}

func isMisspeltNickname(line string) bool {
	first, _, hasCommand := strings.Cut(line, " ")
	return hasCommand && first[0] == '@' && reader.Misspelt(first, nicknames) != ""
}
