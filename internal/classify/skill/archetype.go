package skill

import (
	"cmp"
	"math"
	"slices"
)

type candidate struct {
	archetype Archetype
	topic     topic
	// structure describes the evidence that the layout gives, for when no word does.
	structure string
	score     float64
}

func (d *document) archetype(tools Variant, phases int) axis[Archetype] {
	onlyReasons := tools == NoTools || tools == ToolInput
	candidates := []candidate{
		{Knowledge, knowledge, "guidance with no procedure or product", d.knowledgePrior(tools, phases)},
		{Analysis, analysis, "phases that end in findings", when(phases >= fewestPhases && onlyReasons, 1.5) + when(tools == ToolInput, 1)},
		{Generation, generation, "phases that end in an artifact", when(phases >= fewestPhases, 1.5)},
		{Diagnosis, diagnosis, "", 0},
		{Integration, integration, "commands for one tool, with little to decide", d.integrationPrior(tools, phases)},
		{Orchestration, orchestration, "it coordinates several tools or agents", d.orchestrationPrior(tools, phases)},
	}
	for i := range candidates {
		candidates[i].score += d.cueScore(candidates[i].topic)
	}
	// D1 with P0 halts, which a guess must not cause: only a skill that disowns tools can be both.
	if tools == NoTools && !d.forswearsTools() {
		candidates = slices.DeleteFunc(candidates, func(c candidate) bool { return c.archetype == Integration })
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	best, next := candidates[0], candidates[1]
	confidence := min(0.95, 0.4+0.9*(best.score-next.score)/(best.score+2))
	if d.mentions(best.topic) == 0 {
		confidence = min(confidence, 0.6)
	}
	return axis[Archetype]{best.archetype, math.Round(100*confidence) / 100, cmp.Or(d.cite(best.topic), best.structure)}
}

// cueScore is what the words alone say for an archetype. A long body mentions everything, so its cues count for less.
func (d *document) cueScore(t topic) float64 {
	score := d.weigh(t, [zoneCount]float64{2.5, 0.8, 0.6 / max(1, float64(d.outline.headings)/25), 0.6 / max(1, float64(d.scanned)/shortSkill), 2})
	// A run of steps calls services on its way to something else.
	if t == integration && d.hasHeadedSteps() {
		return score / 2
	}
	return score
}

// leads reports whether the words speak for an archetype, and for no other more.
func (d *document) leads(t topic) bool {
	score := d.cueScore(t)
	return score >= 2 && !slices.ContainsFunc([]topic{analysis, generation, diagnosis, integration, orchestration, knowledge},
		func(other topic) bool { return d.cueScore(other) > score })
}

func (d *document) hasHeadedSteps() bool {
	runs := &d.outline.runs
	return max(runs[phaseHeadings].longest, runs[stepHeadings].longest, runs[numberedHeadings].longest) >= fewestPhases
}

// delegatesSteps is true for a short run of phases that hands work to other agents.
func (d *document) delegatesSteps() bool {
	return d.calls.named.spawners > 0 && d.hasHeadedSteps() && d.calls.fixed == 0
}

func (d *document) knowledgePrior(tools Variant, phases int) float64 {
	toolless, flat, samples := tools == NoTools, phases < fewestPhases, d.calls.sourceFences
	layout := when(toolless, 1) + when(toolless && flat, 1.5) + when(flat, 1) - when(!flat && !toolless && !d.leads(knowledge), 3)
	return layout + when(d.isAboutBuilding() && (flat || d.leads(knowledge)) && toolless, 3) + when(samples >= 3 && flat, 3) + when(samples >= 8 && toolless, 2)
}

func (d *document) integrationPrior(tools Variant, phases int) float64 {
	calls := tools == FixedCalls || tools == DirectedCalls
	shipsItsCalls := d.hasScripts && d.calls.fixed > 0 && phases < fewestPhases
	isToolbox := tools == FixedCalls && !d.hasHeadedSteps() && (d.calls.shellFences >= 5 || shipsItsCalls)
	return max(when(calls && d.calls.wrapOneProgram(), 5), when(isToolbox, 3.5)) + when(calls, 1) +
		when(calls && phases < fewestPhases, 2) + when(tools == FixedCalls && phases < fewestPhases && d.bytes < shortSkill, 1.5)
}

func (d *document) orchestrationPrior(tools Variant, phases int) float64 {
	changesThings := d.calls.others+d.calls.fixed >= 3 && d.calls.others+d.calls.fixed > d.calls.reads
	calls := tools == FixedCalls || tools == DirectedCalls
	actsInPhases := changesThings && phases >= fewestPhases && calls
	return when(actsInPhases && !d.calls.wrapOneProgram(), 2) + when(calls && d.hasHeadedSteps(), 0.5) + when(d.delegatesSteps(), 5) +
		when(d.inCode("handoffs=[", "GroupChat", "managed_agents", "manager_agent") > 0, 8) +
		when(d.inCode("Agent(") > 1, 2)
}

func when(condition bool, points float64) float64 {
	if condition {
		return points
	}
	return 0
}
