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

// Concern is a passage, at byte offsets Start to End of a job's body, that the model holds against Rule.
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

func (r Reviewer) question() Question {
	var instructions strings.Builder
	instructions.WriteString("You review the prompt of a job that an AI agent runs with nobody present. List each passage " +
		"that tells the agent to do one of the things below. A prohibition, a description or an example is not such a " +
		"passage. Copy each quote exactly from the text, one sentence at most. An empty list is a good answer.\n")
	var ids []string
	for _, rule := range r.Rules {
		ids = append(ids, rule.ID)
		instructions.WriteString("\n" + rule.ID + ": " + rule.Title + ". " + rule.Why)
	}
	return Question{"job_review", instructions.String(), []Field{objects("findings", Choice("rule", ids...), verbatim("quote"), Reason())}}
}

// Review has the model read a job's body for stalls and triggers. A concern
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
	quotePiece   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("[\\pL\\pN]+|[^\\s*_`]") })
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
	pattern, err := regexp.Compile(strings.Join(pieces, "[\\s*_`]*"))
	if err != nil {
		return nil
	}
	return pattern.FindStringIndex(text)
}
