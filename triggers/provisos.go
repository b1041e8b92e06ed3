package triggers

import (
	"cmp"
	"strings"

	"github.com/sweepd/sweepd/internal/wording/english"
	"github.com/sweepd/sweepd/internal/wording/passage"
	"github.com/sweepd/sweepd/internal/wording/pattern"
	"github.com/sweepd/sweepd/internal/wording/proviso"
)

// sortingSpec tells the sentences of a stall rule that hold a job up from those that only seem to.
type sortingSpec struct {
	// Waits decide it: the sentence stands whatever the job is.
	Waits []string `toml:"waits"`
	// Guards make it a standing rule.
	Guards []string `toml:"guards"`
	// NeedsAnswer must be found for a case marked as a question to stand.
	NeedsAnswer []string `toml:"needs_answer"`
	// Conditions show that a question is put only now and then.
	Conditions []string `toml:"conditions"`
	// Converses, anywhere in a prompt, show that its questions are its message.
	Converses []string `toml:"converses"`
}

type sorting struct {
	waits, guards, needsAnswer, conditions, converses []*pattern.Pattern
	// consent are the words of a standing rule that do not say what it guards.
	consent *english.Set
}

func (c compiler) compileSorting(spec sortingSpec) (s sorting, err error) {
	var errs [5]error
	s.waits, errs[0] = c.compileAll(spec.Waits, false)
	s.guards, errs[1] = c.compileAll(spec.Guards, false)
	s.needsAnswer, errs[2] = c.compileAll(spec.NeedsAnswer, false)
	s.converses, errs[3] = c.compileAll(spec.Converses, false)
	s.conditions, errs[4] = c.compileAll(spec.Conditions, false)
	s.consent = c.lexicon.Class("consent_talk")
	c.converses, c.guards = append(c.converses, s.converses...), append(c.guards, s.guards...)
	return s, cmp.Or(errs[:]...)
}

// provisoIn returns what a match of the case leaves open, or why it concerns no job at all.
func (way *ruleCase) provisoIn(s *english.Sentence) (open proviso.Proviso, reason string) {
	open, rule := way.proviso, &way.rule.sorting
	open.Conditional = open.Question && anyFound(rule.conditions, s)
	guardedIn := func(s *english.Sentence) string {
		return cmp.Or(strings.Join(s.Stems(0, len(s.Tokens), rule.consent), " "), "?")
	}
	switch {
	case anyFound(rule.waits, s):
		open.Question = false
	case anyFound(rule.guards, s):
		open.Guards = guardedIn(s)
	case open.Question && s.Previous != nil && anyFound(rule.guards, s.Previous):
		open.Guards = guardedIn(s.Previous) // it says how to ask
	case way.isBareQuestion && !anyFound(rule.needsAnswer, s):
		reason = proviso.Message
	}
	return open, reason
}

// Gist reads what a prompt tells its agent to do. The walk must skip no block.
func (m *Matcher) Gist(walk passage.Walk) *proviso.Gist {
	const mostObjects = 200
	gist := &proviso.Gist{Deeds: map[string][]string{}}
	ownGuards := map[int]bool{}
	for p := range walk {
		if p.IsCode() || p.Judge(english.Order, false) != "" {
			continue
		}
		gist.Converses = gist.Converses || anyFound(m.converses, p.Sentence)
		for again := range p.Reread {
			gist.Converses = gist.Converses || anyFound(m.own.converses, again.Sentence)
			if anyFound(m.own.guards, again.Sentence) {
				ownGuards[again.Range().Start] = true
			}
		}
		if gist.Sentences++; anyFound(m.guards, p.Sentence) || ownGuards[p.Range().Start] {
			continue
		}
		for verb, objects := range p.Orders() {
			if known := gist.Deeds[verb]; len(known) < mostObjects {
				gist.Deeds[verb] = append(known, objects...)
			}
		}
	}
	return gist
}

// Excuse suppresses the matches of a prompt that its own gist shows not to concern it.
func Excuse(matches []Match, gist *proviso.Gist) {
	for i := range matches {
		m := &matches[i]
		// A rule that is all there is to a prompt can only be about that prompt's work.
		if gist.Sentences <= 1 {
			m.Proviso.Guards = ""
		}
		if m.Reason == "" {
			m.Reason = gist.Excuse(m.Proviso)
		}
	}
}

// isFirm reports whether the match is a finding whatever the job.
func (m *Match) isFirm() bool { return m.Reason == "" && m.Proviso == proviso.Proviso{} }

func (m *Match) isFirmerThan(other *Match) bool {
	return m.isFirm() || m.Reason == "" && other.Reason != ""
}
