package sweep

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/llm"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/reports"
)

// Reviewer is a model that reads a prompt for stalls and triggers.
type Reviewer interface {
	Review(ctx context.Context, body string) ([]Concern, error)
}

// Concern is a passage of a prompt that a Reviewer holds against a rule.
type Concern = llm.Concern

// review adds what a model finds in the prompts of launching items. It removes and changes nothing.
func (s *Sweeper) review(ctx context.Context, reviewer Reviewer, launchers []*workspace.Item, lib *library) {
	readPrompt := lib.promptReader()
	for _, item := range launchers {
		prompt, ok := workspace.Text{}, item.Prompt() != nil && !item.Prompt().Blank
		if ok {
			prompt, ok = readPrompt(item)
		}
		if !ok {
			continue
		}
		concerns, err := reviewer.Review(ctx, prompt.Content)
		if err != nil {
			reason := "the model's review of " + item.ID + " failed: " + workspace.Clip(err.Error(), 300)
			lib.skipped = append(lib.skipped, reports.Skipped{Path: item.Place.Path, Reason: reason})
			lib.unreviewed = cmp.Or(lib.unreviewed, errors.New(reason))
		}
		added := &workspace.Scan{Path: prompt.Path, Role: workspace.Note}
		for _, concern := range concerns {
			place := workspace.PlaceIn(prompt.Path, prompt.Text, concern.Start, concern.End)
			broken, last := rule.Wording(concern.Rule), prompt.Position(concern.End).Line
			known := slices.ContainsFunc(item.Prompt().Matches, func(m workspace.Match) bool {
				return m.Reason == "" && m.Rule.Family() == broken.Family() && m.Place.Line >= place.Line && m.Place.Line <= last &&
					strings.Contains(place.Excerpt.Before+place.Excerpt.Marked+place.Excerpt.After, m.Place.Excerpt.Marked)
			})
			if !known {
				added.Matches = append(added.Matches, workspace.Match{Finding: workspace.Finding{
					Rule: broken, Place: place, Source: "model", Key: "model " + sentenceKey(prompt.Content[concern.Start:concern.End]),
					Message: s.rules[concern.Rule].Title + ", in the model's reading: " + workspace.Clip(concern.Reason, 300),
				}})
			}
		}
		lib.ws.Documents = append(lib.ws.Documents, workspace.Document{Scan: added, Owner: item})
	}
}
