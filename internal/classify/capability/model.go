package capability

import (
	"context"
	"slices"

	"github.com/sweepd/sweepd/internal/llm"
)

const rubric = `You judge a task for an AI agent on two separate counts.

Clarity. gate_passed is true if an agent with no other context could start and would know when it is done: the
task names the file or thing to change, the place in it, a pattern to follow where one is needed, and an
observable result. If it is false, list what is lacking in missing; otherwise leave missing empty.

Difficulty, rated even if the gate fails:
low: mechanical and bounded. A tracker chore, a rename however wide, one field, constant or switch case, a typo,
a short copy of an existing function, a simple errand.
standard: several steps and some judgement along known patterns, in a few files. A parameter passed through
layers, another endpoint or flag, unit tests, a refactor that keeps the API, a bug of unclear cause, a report.
high: new design, or reasoning about concurrency, invariants, performance or many components.
In doubt take the lower level. Documentation, tracker chores and work that follows an evident pattern are never
high, and priority or urgency says nothing about difficulty.`

// AskModel asks the model about text, the whole task, if the offline verdict left
// its clarity or the level open. A strict check's verdict stands: the model can only add to it.
func AskModel(ctx context.Context, model *llm.Client, text string, offline Verdict, strict bool) (Verdict, error) {
	clarityIsOpen := !offline.Passed() && !strict
	if model == nil || slices.Contains(offline.Missing, lacksDescription) || !offline.doubtful && !clarityIsOpen {
		return offline, nil
	}
	var reply struct {
		GatePassed bool `json:"gate_passed"`
		Missing    []string
		Difficulty Level
		Reason     string
	}
	question := llm.Question{Name: "capability_level", Instructions: rubric, Fields: []llm.Field{
		llm.Flag("gate_passed"), llm.Phrases("missing"), llm.Choice("difficulty", levels...), llm.Reason(),
	}}
	if err := model.Ask(ctx, question, text, &reply); err != nil {
		return offline, err
	}
	verdict := Verdict{Missing: []string{}, Difficulty: reply.Difficulty, Source: FromModel, Reason: reply.Reason}
	if strict {
		verdict.Missing = append(verdict.Missing, offline.Missing...)
	}
	if !reply.GatePassed {
		if verdict.Missing = append(verdict.Missing, reply.Missing...); verdict.Passed() {
			verdict.Missing = append(verdict.Missing, "enough detail, in the model's view")
		}
	}
	if offline.neverHigh && verdict.Difficulty == High {
		verdict.Difficulty = offline.Difficulty
		verdict.Reason += " (lowered: chores and documentation are never high)"
	}
	return verdict, nil
}
