package capability

import (
	"regexp"
	"strings"
	"sync"
)

const (
	lacksDescription = "a description"
	lacksWhat        = "what to change"
	lacksDone        = "how to tell it is done"
)

var acmeAddress = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\.\w+:(\d|#\d|/[^/\n]+/)`) })

// missing is the clarity check. The lint is only evidence for it: almost no real task passes every rule.
func (e *evidence) missing(task Task, strict bool) []string {
	switch {
	case strings.TrimSpace(task.Description) == "":
		return []string{lacksDescription}
	case strict:
		return e.coldCompletion(task)
	}
	missing := []string{}
	const fewestWords, fewestWordsWithoutCode = 4, 6
	namesCode := e.namesCode && e.words >= fewestWords
	namesWork := (e.seen[order] || e.seen[chore] || e.seen[routine]) && e.words >= fewestWordsWithoutCode && !e.seen[vague]
	if !namesCode && !namesWork {
		missing = append(missing, lacksWhat)
	}
	if !e.seen[outcome] && strings.TrimSpace(task.Acceptance) == "" {
		missing = append(missing, lacksDone)
	}
	return missing
}

// coldCompletion asks whether a bot that has never seen the code could finish from the description alone.
func (e *evidence) coldCompletion(task Task) []string {
	d := newDescription(task.Description)
	missing := []string{}
	for _, question := range []struct {
		holds bool
		lacks string
	}{
		{d.hasPath() || e.files > 0, "a file path"},
		{d.hasLocation(), "the function or place to change"},
		{d.hasPattern() || e.seen[precedent], "a pattern to follow"},
		{d.hasAcceptance() || strings.TrimSpace(task.Acceptance) != "", "observable acceptance criteria"},
		{!d.isShort() && !d.isVague() && !d.isEmptyOrder() && !e.seen[exploration], "enough detail to finish without exploring the code"},
		{acmeAddress().MatchString(d.text) && !d.hasHyphenRange(), "locations in Acme form, like f.go:123,125 or f.go:/name/"},
	} {
		if !question.holds {
			missing = append(missing, question.lacks)
		}
	}
	return missing
}
