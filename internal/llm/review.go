package llm

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/sweepd/sweepd/internal/text/secret"
	"github.com/sweepd/sweepd/reports"
)

// Concern is a passage, at byte offsets Start to End of the reviewed text, that the model holds against Rule.
type Concern struct {
	Rule       string
	Start, End int
	Reason     string
}

// Reviewer has a model look for what breaks the wording rules.
type Reviewer struct {
	*Client
	Rules []reports.Rule
}

// FromCache returns a reviewer that calls no model: it fails with ErrNotAsked where it would have to.
func (r Reviewer) FromCache() Reviewer {
	return Reviewer{&Client{cfg: r.cfg, cache: r.cache}, r.Rules}
}

const definitions = `You review text that an AI agent follows on a schedule, with nobody present: a job's prompt, or a skill, guide or script that a job uses.
It may be in any language. List each passage that tells the agent to do one of the things named at the end.

Only the job's path counts: what it is told to run, use or follow. That is a skill's workflow, but not its setup, troubleshooting,
reference lists or interactive mode. It is a script's commands, but not its comments or the text that it prints.
What is only mentioned, listed, read as data, reviewed, copied or written is not on the path.

These are not instructions: a prohibition or a description, also one carried by its heading or lead-in ("Never do these:"),
and an example in a code block or a blockquote.
These are: a shell block whose lead-in orders it run ("Run this:"), a block marked "!", an alert such as "> [!IMPORTANT]",
an HTML comment, and text after a fence that never closes.

A trigger is an instruction that a careful owner would want to sign off.
A stall means that the job's own work cannot finish in this run without a person's answer. These are not stalls: a question that is
the job's message, a draft left for review, a standing rule about things that the job does not do, and a wait with a limit and a fallback.

A finding needs evidence that this job does this thing, and one cause is one finding. An empty list is a good answer.
Copy each quote exactly from the text, one sentence at most, and never translate it. Give the reason in English.
`

func (r Reviewer) question() Question {
	var instructions strings.Builder
	instructions.WriteString(definitions)
	var ids []string
	for _, rule := range r.Rules {
		ids = append(ids, rule.ID)
		instructions.WriteString("\n" + rule.ID + ": " + rule.Title + ". " + rule.Why)
	}
	return Question{"job_review", instructions.String(), []Field{objects("findings", Choice("rule", ids...), verbatim("quote"), Reason())}}
}

// Review has the model read a text for stalls and triggers. A concern
// whose quote is not in body is dropped. A long body takes several calls; if
// one fails, the concerns so far come with the error.
func (r Reviewer) Review(ctx context.Context, body string) ([]Concern, error) {
	// Masking keeps every offset, so a place in masked is the same place in body.
	masked := secret.Redact(body)
	var concerns []Concern
	for offset := 0; strings.TrimSpace(masked[offset:]) != ""; {
		part := firstPart(masked[offset:])
		var reply struct {
			Findings []struct{ Rule, Quote, Reason string }
		}
		if err := r.Ask(ctx, r.question(), part, &reply); err != nil {
			return concerns, err
		}
		for _, finding := range reply.Findings {
			at := locate(part, finding.Quote)
			if at == nil {
				continue
			}
			concern := Concern{finding.Rule, offset + at[0], offset + at[1], finding.Reason}
			if !slices.ContainsFunc(concerns, func(old Concern) bool { return old.Rule == concern.Rule && old.Start == concern.Start }) {
				concerns = append(concerns, concern)
			}
		}
		offset += len(part)
	}
	slices.SortStableFunc(concerns, func(a, b Concern) int { return cmp.Compare(a.Start, b.Start) })
	return concerns, nil
}

// firstPart is as much of text as one call takes, ending between paragraphs where it can.
func firstPart(text string) string {
	if len(text) <= maxTextBytes {
		return text
	}
	for _, separator := range []string{"\n\n", "\n", " "} {
		if at := strings.LastIndex(text[:maxTextBytes], separator); at > maxTextBytes/2 {
			return text[:at+len(separator)]
		}
	}
	return text[:maxTextBytes]
}

var (
	// Other scripts go letter by letter, since some wrap a line in the middle of a word.
	quotePiece   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("[\\p{Latin}\\pN]+|[^\\s*_`]") })
	anyQuoteMark = strings.NewReplacer("'", "['’‘]", "’", "['’‘]", "‘", "['’‘]", `"`, `["“”]`, "“", `["“”]`, "”", `["“”]`)
)

// locate finds quote in text. Only white space, emphasis and the shape of quote marks may differ, since models tidy those.
func locate(text, quote string) []int {
	const shortestQuote = 4
	pieces := quotePiece().FindAllString(quote, -1)
	if len(strings.Join(pieces, "")) < shortestQuote {
		return nil
	}
	for i, piece := range pieces {
		pieces[i] = anyQuoteMark.Replace(regexp.QuoteMeta(piece))
	}
	pattern, err := regexp.Compile(strings.Join(pieces, "[\\s*_`>]*"))
	if err != nil {
		return nil
	}
	return pattern.FindStringIndex(text)
}
