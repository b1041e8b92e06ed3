package capture

import (
	"fmt"
	"math"
	"strings"

	"github.com/sweepd/sweepd/internal/classify/lexicon"
)

// A capture says what it wants near its start; the rest of a long transcript adds only noise.
const scoredBytes = 4 << 10

// evidence is what the scorer saw in a capture.
type evidence struct {
	count [cueCount]int
	// first is the wording of each cue's first hit, and at its offset.
	first [cueCount]string
	at    [cueCount]int
	// words counts all words, and specifics those that are neither filler nor the order's verb.
	words, specifics int
	// unknownOrder is true for text shaped like an order whose verb is in no list: "descale the kettle".
	unknownOrder bool
}

// Score judges a capture with no model. Confidence says how plainly the text
// names something to do or keep; it is an ordering, not a probability.
func Score(text string) Answer {
	answer := Answer{Tier: Small, Intent: Other, Source: "heuristic", Reason: "the capture has no words"}
	if strings.TrimSpace(text) == "" {
		return answer
	}
	if isOnlyPlaceholders(text) {
		answer.Reason = "the capture is only a template's placeholder"
		return answer
	}
	e := gather(lexicon.Prose(text, scoredBytes))
	var size, clarity string
	answer.Intent = e.intent()
	answer.Tier, size = e.tier(answer.Intent)
	answer.Confidence, clarity = e.confidence(answer.Intent)
	answer.Reason = clarity + "; " + size
	if e.has(irreversible) {
		answer.RequiresDecision = true
		answer.Reason += fmt.Sprintf("; %q is hard to undo", e.first[irreversible])
	} else if e.has(choice) {
		answer.RequiresDecision = true
		answer.Reason += fmt.Sprintf("; %q leaves a choice to a person", e.first[choice])
	}
	return answer
}

func gather(prose string) evidence {
	var e evidence
	verbEnds := map[int]bool{}
	cues().Scan(prose, func(hit lexicon.Hit[cue]) {
		if hit.Meaning <= projectVerb {
			if verbEnds[hit.End] {
				return
			}
			verbEnds[hit.End] = true
		}
		if e.count[hit.Meaning]++; e.count[hit.Meaning] == 1 {
			e.first[hit.Meaning], e.at[hit.Meaning] = lexicon.Quote(prose[hit.Start:hit.End]), hit.Start
		}
	})
	e.words = lexicon.CountWords(prose)
	e.specifics = e.words - len(verbEnds)
	filler().Scan(prose, func(hit lexicon.Hit[struct{}]) {
		if !verbEnds[hit.End] {
			e.specifics--
		}
	})
	e.unknownOrder = looksLikeOrder(prose)
	return e
}

func looksLikeOrder(prose string) bool {
	words := strings.SplitN(strings.ToLower(prose), " ", 3)
	if len(words) < 3 || strings.HasSuffix(words[0], "ed") || strings.HasSuffix(words[0], "ing") || lexicon.CountWords(words[0]) != 1 {
		return false
	}
	isFiller := false
	filler().Scan(words[0], func(lexicon.Hit[struct{}]) { isFiller = true })
	switch words[1] {
	case "for", "the", "a", "an", "my", "our", "up", "out", "off", "all":
		return !isFiller
	}
	return false
}

func (e *evidence) has(c cue) bool { return e.count[c] > 0 }

func (e *evidence) orders() int {
	return e.count[quickVerb] + e.count[protocolVerb] + e.count[projectVerb]
}

// opens reports whether the cue comes before any order.
func (e *evidence) opens(c cue) bool {
	for verb := quickVerb; verb <= projectVerb; verb++ {
		if e.has(verb) && e.at[verb] < e.at[c] {
			return false
		}
	}
	return e.has(c)
}

// isPartOfOrder reports whether the cue begins no later than the first verb of that kind ends, as "plan our wedding" does.
func (e *evidence) isPartOfOrder(c, verb cue) bool {
	return e.has(c) && e.has(verb) && e.at[c] < e.at[verb]+len(e.first[verb])
}

func (e *evidence) intent() Intent {
	asks := e.orders() > 0 || e.has(reminder) || e.has(question) || e.has(irreversible)
	switch {
	case e.opens(proposalMark):
		return Proposal
	case e.has(noteMark) && (e.orders() == 0 || e.opens(noteMark) && (e.opens(statement) || e.at[noteMark] > 0)):
		return Note
	case asks, e.has(protocolThing) && !e.has(statement):
		return Action
	case e.has(statement):
		return Note
	case e.unknownOrder || e.has(when) || e.has(projectScale):
		return Action
	}
	return Other
}

func (e *evidence) tier(intent Intent) (Tier, string) {
	// An errand stays small whatever it is about: "email Sam about the new website".
	errand := e.opens(quickVerb) && !e.isPartOfOrder(projectScale, quickVerb) && !e.isPartOfOrder(protocolThing, quickVerb)
	makes := e.has(projectVerb) || intent == Proposal || strings.HasSuffix(e.first[protocolVerb], "create")
	ordersScale := e.isPartOfOrder(projectScale, protocolVerb) || e.isPartOfOrder(projectScale, quickVerb)
	isProjectScale := e.has(projectScale) && (makes || ordersScale || e.count[projectScale] > 1)
	opensAsProtocol := e.has(protocolThing) && e.at[protocolThing] == 0
	isProjectThing := e.has(projectThing) && (!opensAsProtocol || e.has(projectVerb) && e.count[projectThing] > 1)
	switch {
	case intent == Note || intent == Other:
		return Small, "nothing to do but keep it"
	case errand && e.orders() < 3 && !e.has(protocolVerb) && !e.has(projectVerb):
		return Small, "one quick step"
	case !errand && isProjectScale:
		return Large, fmt.Sprintf("%q marks a whole project", e.first[projectScale])
	case !errand && makes && isProjectThing:
		return Large, fmt.Sprintf("a whole %s to deliver", e.first[projectThing])
	case e.orders() >= 3 || e.orders() == 2 && (e.has(sequence) || e.count[quickVerb] < 2):
		return Medium, fmt.Sprintf("%d steps", e.orders())
	case e.has(protocolThing):
		return Medium, fmt.Sprintf("%q takes several steps", e.first[protocolThing])
	case e.has(projectVerb) && !strings.HasSuffix(e.first[projectVerb], "start"):
		return Medium, fmt.Sprintf("%q takes several steps", e.first[projectVerb])
	}
	return Small, "one quick step"
}

func (e *evidence) confidence(intent Intent) (float64, string) {
	var score float64
	var why string
	isPlainOrder := intent == Action && e.orders() > 0 && !e.has(hedge)
	switch {
	case intent == Other:
		return 0.2, "no request, note or idea is recognised"
	case e.specifics < 1, e.specifics < 2 && !isPlainOrder, e.specifics < 2*e.count[hedge]:
		return 0.3, "it does not say what it is about"
	case e.orders() > 0 && intent == Action:
		score, why = 0.6, "an order with an object"
	case e.has(noteMark) && intent == Note:
		score, why = 0.6, "marked as a note"
	case intent == Proposal:
		score, why = 0.5, "put as an idea"
	case intent == Note:
		score, why = 0.4, "a plain statement"
	default:
		score, why = 0.4, "reads like something to do"
	}
	score += 0.05*float64(min(e.specifics, 4)) - 0.1*float64(min(e.count[hedge], 3))
	if e.has(when) && intent == Action {
		score += 0.1
	}
	const rambling = 150
	if e.words > rambling {
		score -= 0.15
	}
	return math.Round(100*max(score, 0.1)) / 100, why
}
