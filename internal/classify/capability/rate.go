package capability

import (
	"fmt"
	"math"
)

// Cues weigh 1 to 3, and double in the lead: the title and the first sentence.
const (
	// highBar is one strong cue in the lead, or two further down.
	highBar = 6
	// margin is the lead under which a rating counts as doubtful.
	margin = 2
)

// rate goes by what the task does before what it is about: renaming a field of a lock-free queue is a rename.
func (e *evidence) rate() Verdict {
	verdict := Verdict{Source: FromEvidence, neverHigh: e.isChoreOrWriting()}
	hardness, bar := e.score(hard, hardTopic), e.barForHigh()
	if !verdict.neverHigh && hardness >= bar {
		verdict.Difficulty, verdict.Reason = High, "new design or hard reasoning: "+e.cite(hard, hardTopic)
		return verdict
	}
	ease, effort := e.score(chore, small), e.score(routine, writing)+e.breadth()
	if !verdict.neverHigh {
		effort += hardness / 2
	}
	verdict.doubtful = math.Abs(ease-effort) < margin || !verdict.neverHigh && hardness >= highBar
	switch {
	case ease > 0 && ease >= effort:
		verdict.Difficulty, verdict.Reason = Low, "mechanical and bounded: "+e.cite(chore, small)
	case e.score(routine, writing, hard, hardTopic) > 0:
		verdict.Difficulty, verdict.Reason = Standard, "known kind of work with some judgement: "+e.cite(routine, writing, hard, hardTopic)
	case effort > 0:
		verdict.Difficulty, verdict.Reason = Standard, fmt.Sprintf("several steps or files: %d and %d", e.steps, e.files)
	default:
		verdict.Difficulty, verdict.Source, verdict.Reason = Standard, FromDefault, "no evidence either way"
	}
	return verdict
}

// isChoreOrWriting is true when the lead names a chore or documentation before any larger undertaking.
func (e *evidence) isChoreOrWriting() bool {
	light, isLight := e.leads(chore, writing)
	heavy, isHeavy := e.leads(undertaking)
	return isLight && (!isHeavy || light <= heavy)
}

// barForHigh rises with each sign that hard words are only the task's surroundings.
func (e *evidence) barForHigh() float64 {
	bar := highBar + e.score(precedent) + e.score(small)/2 + e.score(chore)/2
	if _, found := e.leads(undertaking); !found {
		bar += 3
	}
	for _, s := range e.signs {
		if s.kind == routine && s.inLead && s.weight >= 2*strong {
			return bar + 3
		}
	}
	return bar
}

// breadth weighs the count of steps and files, which a search-and-replace may have many of.
func (e *evidence) breadth() float64 {
	steps, files := min(max(e.steps-3, 0), 5), min(max(e.files-2, 0), 3)
	if e.isChoreOrWriting() {
		files = 0
	}
	return float64(steps + files + min(e.words/150, 3))
}
