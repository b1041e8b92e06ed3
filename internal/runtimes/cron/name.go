package cron

import (
	"cmp"
	"regexp"
	"strings"
	"sync"
)

var (
	// preamble is what a crontab line does before its work: it sets variables, changes folder and reads profiles.
	preamble = sync.OnceValue(func() *regexp.Regexp {
		const word, then = `(?:"[^"]*"|'[^']*'|\$\([^)]*\)|[^\s;&"'])`, `\s*(?:&&|;)\s*`
		return regexp.MustCompile(`^(?:(?:export\s+)?\w+=` + word + `*(?:` + then + `|\s+)|(?:cd|source|\.)\s+` + word + `+` + then + `|(?:/usr/bin/)?env\s+)+`)
	})
	folders = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(^|\s)(?:~|\$HOME|\.|/[^\s/"']+)/(?:[^\s/"']+/)*([^\s/])`)
	})
	logging = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:\s+[\d&]?>>?\s*\S+)+\s*$`) })
)

// nameOf names a job by what its command runs.
func nameOf(command string) string {
	work := logging().ReplaceAllString(preamble().ReplaceAllString(command, ""), "")
	return cmp.Or(strings.TrimSpace(folders().ReplaceAllString(work, "$1$2")), command)
}
