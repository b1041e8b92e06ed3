package autonomy

import (
	"cmp"
	"context"

	"github.com/sweepd/sweepd/internal/llm"
)

const rubric = `You decide whether an AI agent can finish a task alone. Answer "hitl" if at least one of these is true:
1. An agent cannot check the result: it takes a look at a design, a stakeholder's approval or a UX call.
2. A step needs a person's hands: setting up credentials, managing secrets, configuring an outside service,
   provisioning beyond the repository.
3. A decision is not the agent's to take: a pick among equally good architectures, legal or regulatory approval.
Otherwise answer "afk": an agent can build, check and close it, and a machine can test every acceptance criterion.
Difficulty is no criterion. Do not answer "hitl" to be safe: people's time is the scarce thing.`

// ApplyRubric is the last tier: the model reads the whole task.
func ApplyRubric(ctx context.Context, model *llm.Client, text string) (Verdict, error) {
	var reply struct {
		Classification Class
		Reason         string
	}
	question := llm.Question{Name: "afk_or_hitl", Instructions: rubric, Fields: []llm.Field{
		llm.Choice("classification", AFK, HITL), llm.Reason(),
	}}
	if err := model.Ask(ctx, question, text, &reply); err != nil {
		return Verdict{}, err
	}
	return Verdict{Class: reply.Classification, Source: FromRubric, Reason: cmp.Or(reply.Reason, "the model applied the rubric")}, nil
}
