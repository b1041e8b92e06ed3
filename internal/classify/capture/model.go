package capture

import (
	"context"
	"fmt"

	"github.com/sweepd/sweepd/internal/llm"
)

const rubric = `You route a capture: a note or request that someone jotted down or dictated for an agent to handle.
tier: S for one quick step, M for a protocol of several steps, L for a whole project.
intent: action (something to do), note (something to keep), proposal (an idea to weigh) or other.
confidence: 0 to 1, how sure you are of what is wanted. Give less than 0.35 if the text is too vague to act on.
A short capture can be perfectly clear.
requires_decision: true only if a person must choose first, or if acting would be costly or hard to undo.`

// Judge scores a batch, with the model if there is one. A batch with no text, or only
// a template's, is never sent: it gets confidence 0, so that it cannot fire.
func Judge(ctx context.Context, model *llm.Client, batch Batch) (Answer, error) {
	if model == nil || batch.Blank() || isOnlyPlaceholders(batch.Body()) {
		return Score(batch.Body()), nil
	}
	question := llm.Question{Name: "capture_route", Instructions: rubric, Fields: []llm.Field{
		llm.Choice("tier", Small, Medium, Large),
		llm.Choice("intent", Action, Note, Proposal, Other),
		llm.Fraction("confidence"),
		llm.Flag("requires_decision"),
		llm.Reason(),
	}}
	answer := Answer{Source: "model"}
	data := fmt.Sprintf("format: %s\nwords: %d\nsource: %s\n\n%s", batch.ContentFormat, batch.WordCount, batch.Source, batch.Text)
	err := model.Ask(ctx, question, data, &answer)
	return answer, err
}
