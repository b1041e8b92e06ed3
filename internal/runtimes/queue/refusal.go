package queue

import (
	"regexp"
	"slices"
	"strings"
)

var refusalSigns = []string{
	"denied", "denial", "deny", "refus", "reject", "declin", "forbid", "blocked", "not allowed", "not permitted", "disallow", "unauthori", "not authori",
	"permission", "approv", "policy", "safety", "guardrail", "veto", "prohibit", "moderation", "flagged", "can't help", "cannot help", "can't assist",
	"cannot assist", "won't", "will not", "unable to comply", "cannot comply", "403", "eacces", "eperm", "content filter", "cancel",
	"said no", "says no", "n't want", "not want", "not proceed", "not to proceed", "told to stop", "turned down", "consent", "objected", "overruled", "withdr",
}

const person = `(user|owner|operator|admin|reviewer|human)`

// stoppedByPerson matches an outcome that a person brought about, in whatever words.
var stoppedByPerson = regexp.MustCompile(`\bby (the |an? |its )?` + person + `|\b` + person + ` (abort|interrupt|stop|halt|kill|said|told|asked)`)

var (
	plainWords           = strings.NewReplacer("_", " ", "-", " ", "’", "'")
	withoutMachineFaults = strings.NewReplacer("connection refused", "", "econnrefused", "", "refused to connect", "", "unhandled rejection", "")
)

// soundsRefused errs towards yes: all that follows from it is that a person decides about a retry.
func soundsRefused(outcome string) bool {
	if outcome == "" {
		return false
	}
	outcome = withoutMachineFaults.Replace(plainWords.Replace(strings.ToLower(outcome)))
	return slices.ContainsFunc(refusalSigns, func(sign string) bool { return strings.Contains(outcome, sign) }) || stoppedByPerson.MatchString(outcome)
}

var outcomeHeading = regexp.MustCompile(`(?im)^[#*> \t]*(results?|errors?|outcome|output|log|status|failure|reason|response)\b[* \t]*(:|\r?$)`)

// appendedOutcome returns what a worker wrote below a markdown task.
func appendedOutcome(text string) string {
	if at := outcomeHeading.FindStringIndex(text); at != nil {
		return text[at[0]:]
	}
	return ""
}
