package capability

import (
	"slices"
	"strings"
)

// Warning is advice on a description. None blocks.
type Warning struct {
	Rule    int    `json:"rule"`
	Message string `json:"message"`
}

type description struct{ text, lower string }

func newDescription(text string) description { return description{text, strings.ToLower(text)} }

// A rule's number is its place in this list, from 1.
var lintRules = []struct {
	warns   func(description) bool
	message string
}{
	{not(description.hasPath), "no file path; name the file to change"},
	{not(description.hasLocation), "no location; name the function or line"},
	{description.isShort, "under 80 bytes; say what, where, how and when it is done"},
	{not(description.hasAcceptance), "no acceptance criterion; say what should be observable afterwards"},
	{description.hasHyphenRange, "a hyphen range; write it in Acme form, like f.go:123,125"},
	{description.opensWeakly, "does not open with an order; start with the verb"},
	{description.isVague, "vague language; state exactly what is wanted"},
	{not(description.hasPattern), "no pointer to a pattern; name the code to follow"},
	{description.isFirstPerson, "first person; write it as an order"},
	{description.isEmptyOrder, "an empty order; say what to change and to what"},
	{func(d description) bool { return d.hasPath() && !strings.Contains(d.text, "`") }, "a path but no backticks; put paths and identifiers in them"},
	{description.lacksReference, "no cross-reference; link a related bead or URL"},
}

// Lint applies the twelve description rules, except to an empty description or an idea.
func Lint(task Task) []Warning {
	warnings := []Warning{}
	if strings.TrimSpace(task.Description) == "" || strings.HasPrefix(strings.ToLower(task.Title), "idea:") {
		return warnings
	}
	d := newDescription(task.Description)
	for i, rule := range lintRules {
		if rule.warns(d) {
			warnings = append(warnings, Warning{i + 1, rule.message})
		}
	}
	return warnings
}

func not(test func(description) bool) func(description) bool {
	return func(d description) bool { return !test(d) }
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// followedBy reports whether some occurrence of mark has a rest that passes test.
func followedBy(text, mark string, test func(rest string) bool) bool {
	for {
		var found bool
		if _, text, found = strings.Cut(text, mark); !found || test(text) {
			return found
		}
	}
}

func startsWithDigit(text string) bool { return text != "" && '0' <= text[0] && text[0] <= '9' }

func (d description) hasPath() bool {
	return containsAny(d.text, ".go", ".py", ".ts", ".js", ".rs", "/cmd/", "/internal/", "/src/", "/pkg/")
}

func (d description) hasLocation() bool {
	betweenSlashes := func(rest string) bool {
		end := strings.IndexAny(rest, "/ \n")
		return end >= 4 && rest[end] == '/'
	}
	return containsAny(d.text, "()", "func ") || containsAny(d.lower, "line ", ":line") || followedBy(d.text, "/", betweenSlashes) ||
		slices.ContainsFunc([]string{"l", ":", "#"}, func(mark string) bool { return followedBy(d.lower, mark, startsWithDigit) })
}

func (d description) isShort() bool { return len(d.text) < 80 }

func (d description) hasAcceptance() bool {
	return containsAny(d.lower, "should", "returns", "displays", "must", "assert", "verify", "accept", "expect")
}

func (d description) hasHyphenRange() bool {
	return followedBy(d.text, ":", func(rest string) bool {
		end, isRange := strings.CutPrefix(strings.TrimLeft(rest, "0123456789"), "-")
		return startsWithDigit(rest) && isRange && startsWithDigit(end)
	})
}

func (d description) opensWeakly() bool {
	return slices.ContainsFunc(
		[]string{"need to ", "needs to ", "should ", "we need", "we want", "we should", "the ", "this ", "looking at", "looking into"},
		func(opening string) bool { return strings.HasPrefix(strings.TrimSpace(d.lower), opening) })
}

func (d description) isVague() bool {
	return containsAny(d.lower, "somehow", " maybe ", "probably ", "try to ", " a bit ", " etc.", " etc,", "and so on", " stuff",
		"some kind of", "whatever", "sort of ", "kind of ")
}

func (d description) hasPattern() bool {
	return containsAny(d.lower, "following ", "pattern from", "same as ", "similar to ", "like in ", "mirrors ", "as in ", "modeled on", "see ", "cf.")
}

func (d description) isFirstPerson() bool {
	return containsAny(d.lower, "i need", "i want", "i think", "i'll ", "i will ", "i should", "we need", "we want", "we should", "we'll ", "we will ")
}

func (d description) isEmptyOrder() bool {
	return containsAny(d.lower, "fix this", "fix it", "update this", "make it work", "clean this up", "refactor this", "look at this",
		"deal with this", "handle this")
}

func (d description) lacksReference() bool {
	startsID := func(rest string) bool { return startsWithDigit(rest) || rest != "" && 'a' <= rest[0] && rest[0] <= 'z' }
	return len(d.text) > 150 && !containsAny(d.lower, "http://", "https://") && !followedBy(d.lower, "bd-", startsID)
}
