package capability

import (
	"math"
	"slices"
)

// Cues weigh 1 to 3, and more in the lead: the title and the description up to its first order.
const (
	// highBar is one strong cue in the lead, or a few lesser ones.
	highBar = 4
	// margin is the lead under which a rating counts as doubtful.
	margin = 2
	// topicCap keeps a long text from winning by its vocabulary alone.
	topicCap = 5
)

// rate goes by what the task does before what it is about: renaming a field of a lock-free queue is a rename.
func (e *evidence) rate() Verdict {
	verdict := Verdict{Source: FromEvidence, neverHigh: e.isChoreOrWriting()}
	hardness, bar := e.score(hard, hardTopic), e.barForHigh()
	if !verdict.neverHigh && hardness >= bar {
		verdict.Difficulty, verdict.Reason = High, "new design or hard reasoning: "+e.cite(hard, hardTopic)
		return verdict
	}
	ease, effort := e.score(chore, small)+min(e.score(smallTopic), topicCap), e.score(routine, writing)+min(e.score(routineTopic), topicCap)+e.breadth()
	if ease > 0 {
		ease += e.narrowness()
	}
	if !verdict.neverHigh {
		effort += hardness / 2
	}
	verdict.doubtful = math.Abs(ease-effort) < margin || ease > effort && ease < e.barForLow() || !verdict.neverHigh && hardness >= highBar
	switch {
	case ease >= max(effort, e.barForLow()):
		verdict.Difficulty, verdict.Reason = Low, "mechanical and bounded: "+e.cite(chore, small, smallTopic)
	case e.score(routine, writing, routineTopic, hard, hardTopic) > 0:
		verdict.Difficulty, verdict.Reason = Standard, "known kind of work with some judgement: "+e.cite(routine, writing, routineTopic, hard, hardTopic)
	case e.breadth() > 0:
		verdict.Difficulty, verdict.Reason = Standard, "it has several steps, parts or files"
	default:
		verdict.Difficulty, verdict.Source, verdict.Reason = Standard, FromDefault, "no evidence either way"
	}
	return verdict
}

// isChoreOrWriting is true when the lead names a chore or documentation before any
// larger undertaking, or the description opens with a chore.
func (e *evidence) isChoreOrWriting() bool {
	light, isLight := e.leads(chore, writing)
	heavy, isHeavy := e.leads(undertaking)
	opensBody := slices.ContainsFunc(e.signs, func(s sign) bool { return s.kind == chore && s.start == e.bodyStart })
	return opensBody || isLight && (!isHeavy || light <= heavy)
}

// barForLow keeps a stray word in a long text from making it low.
func (e *evidence) barForLow() float64 { return 1 + float64(min(e.words/20, 5))*0.75 }

// barForHigh rises with each sign that hard words are only the task's surroundings.
func (e *evidence) barForHigh() float64 {
	ease := e.score(small, chore) + min(e.score(smallTopic), topicCap)
	bar := highBar + min(e.score(precedent), 6) + ease*0.75 + min(e.score(routineTopic), topicCap)/4 + float64(min(e.words/80, 4))
	if _, found := e.leads(undertaking); !found {
		bar += ease
	}
	// Two slight words, such as "scale" and "replicas", must not be enough.
	if count := e.count(hard, hardTopic); ease == 0 && count > 1 && (count > 2 || e.score(hard, hardTopic) > strong) {
		bar--
	}
	if light, found := e.leads(accessory); found {
		if heavy, found := e.leads(undertaking); !found || light <= heavy {
			bar += 6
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
	return float64(steps+files+min(e.words/100, 4)) + 0.75*float64(min(max(e.listed-1, 0), 4))
}

// narrowness weighs how exactly a short text points at its target.
func (e *evidence) narrowness() float64 {
	const short = 45
	if e.words > short {
		return 0
	}
	return 0.5 * float64(min(e.literals, 3))
}
