package skill

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

const (
	agentSkills = "agent_skills_std"
	langGraph   = "langgraph"
	letta       = "letta"
	hybrid      = "hybrid"
	unknown     = "unknown"

	hybridThreshold  = 1.0
	generatedWarning = "SKILL.md at skill root appears to be a melleafy-generated file — excluded from source runtime detection."
)

// Runtimes lists the values that the source runtime can take.
func Runtimes() []string {
	var names []string
	for _, runtime := range runtimes() {
		names = append(names, runtime.name)
	}
	return append(names, hybrid, unknown)
}

type runtimeAxis struct {
	name string
	// lead is the runtime whose dialect applies: name, except for a hybrid.
	lead       string
	overridden bool
	// ranking holds the runtimes that scored, best first.
	ranking  []runtimeScore
	warnings []string
}

type runtimeScore struct {
	name    string
	score   float64
	signals []*signal
}

func detectRuntime(source *Source, override string) runtimeAxis {
	found := runtimeAxis{name: cmp.Or(override, unknown), lead: override, overridden: override != ""}
	for _, problem := range source.problems {
		found.warnings = append(found.warnings, "not read: "+problem.Error())
	}
	if found.overridden {
		return found
	}
	scored := *source
	if slices.ContainsFunc(source.files, file.isGenerated) {
		scored.files = slices.DeleteFunc(slices.Clone(source.files), file.isGenerated)
		found.warnings = append(found.warnings, generatedWarning)
	}
	var inPrecedence []runtimeScore
	for _, runtime := range runtimes() {
		if result := runtime.score(&scored); result.score > 0 {
			inPrecedence = append(inPrecedence, result)
		}
	}
	if len(inPrecedence) == 0 {
		return found
	}
	found.ranking = slices.SortedStableFunc(slices.Values(inPrecedence), func(a, b runtimeScore) int { return cmp.Compare(b.score, a.score) })
	top := found.ranking[0]
	contenders := slices.DeleteFunc(inPrecedence, func(r runtimeScore) bool { return top.score-r.score > hybridThreshold })
	found.name, found.lead = top.name, contenders[0].name
	if len(contenders) > 1 {
		found.name = hybrid
		var scores []string
		for _, contender := range contenders {
			scores = append(scores, fmt.Sprintf("%s %.1f", contender.name, contender.score))
		}
		found.warnings = append(found.warnings, fmt.Sprintf(
			"Hybrid source runtime (%s); the lead runtime is %s — review by hand, or set --source-runtime", strings.Join(scores, ", "), found.lead))
	}
	return found
}

func (r runtime) score(source *Source) runtimeScore {
	result := runtimeScore{name: r.name}
	for i := range r.signals {
		// A supporting signal is last in its list, so the others have been tried.
		if signal := &r.signals[i]; (!signal.supporting || result.score > 0) && signal.present(source) {
			result.score += signal.weight
			result.signals = append(result.signals, signal)
		}
	}
	return result
}

func (a runtimeAxis) scores() map[string]float64 {
	scores := make(map[string]float64, len(a.ranking))
	for _, runtime := range a.ranking {
		scores[runtime.name] = runtime.score
	}
	return scores
}
