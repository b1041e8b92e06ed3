// Package proviso holds what a match in one sentence leaves open until the whole job is known.
package proviso

import (
	"slices"
	"strings"
)

// Proviso is what must be true of a job for a match to concern it. The zero value concerns every job.
type Proviso struct {
	// Question marks a stall that only asks. A job whose message is the question has then done its work.
	Question bool
	// Conditional marks a question that is put only if something is amiss. In a file that a job follows, nothing says that it ever is.
	Conditional bool
	// Guards holds, between blanks, the stems of what a standing rule is about. It holds up only a job that does that.
	Guards string
	// Unattended marks what is ordinary with a person present, such as installing a package.
	Unattended bool
	// Local marks harm that ends with the machine, and so is none on one that is thrown away after the run.
	Local bool
}

// The reasons for which a job's own match is suppressed, as they stand in a report.
const (
	Message      = "message"
	StandingRule = "standing-rule"
	Routine      = "routine"
)

// Gist is what a prompt tells its agent to do.
type Gist struct {
	// Converses marks a check-in, a reminder or a quiz.
	Converses bool
	// Deeds maps the stem of each verb that is ordered to the stems of the words that go with it.
	Deeds map[string][]string
	// Sentences counts those that order or forbid something.
	Sentences int
}

// Excuse says why a match does not concern a job with this gist, or "" if it does.
func (g *Gist) Excuse(p Proviso) string {
	switch {
	case p.Question && g.Converses:
		return Message
	case p.Guards != "" && !g.does(strings.Fields(p.Guards)):
		return StandingRule
	}
	return ""
}

// does reports whether the job is told to do what the stems speak of: one of their verbs, to one of their things.
func (g *Gist) does(stems []string) bool {
	for _, verb := range stems {
		objects, isOrdered := g.Deeds[verb]
		sharesObject := slices.ContainsFunc(stems, func(stem string) bool { return stem != verb && slices.Contains(objects, stem) })
		if isOrdered && (sharesObject || len(stems) == 1 || len(objects) == 0) {
			return true
		}
	}
	return false
}

// IsAbout reports whether the job's orders hold most of the stems, which stand between blanks.
func (g *Gist) IsAbout(topic string) bool {
	stems := strings.Fields(topic)
	unnamed := slices.DeleteFunc(slices.Clone(stems), g.names)
	return 2*len(unnamed) < len(stems)
}

func (g *Gist) names(stem string) bool {
	for verb, objects := range g.Deeds {
		if verb == stem || slices.Contains(objects, stem) {
			return true
		}
	}
	return false
}
