package sweep

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/config"
	"github.com/sweepd/sweepd/internal/llm"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/reports"
)

// Reviewer is a model that reads for stalls and triggers. A body is a prompt, or the part of a file that lies on a job's path.
type Reviewer interface {
	Review(ctx context.Context, body string) ([]Concern, error)
}

// Concern is a passage of a body that a Reviewer holds against a rule.
type Concern = llm.Concern

// review adds what a model finds on the paths of launching items. It removes no finding and changes none.
func (s *Sweeper) review(ctx context.Context, reviewer Reviewer, launchers []*workspace.Item, lib *library) {
	lib.ws.Reviewed = map[*workspace.Scan]bool{}
	for _, reading := range lib.readings(launchers) {
		var concerns []Concern
		err := reading.fault
		if err == nil && strings.TrimSpace(reading.body) != "" {
			concerns, err = reviewer.Review(ctx, reading.body)
		}
		for _, concern := range concerns {
			s.addConcern(lib.ws, reading, concern)
		}
		if err != nil {
			lib.noteUnreviewed(reading, err)
			continue
		}
		for _, document := range reading.documents {
			lib.ws.Reviewed[document.Scan] = true
		}
	}
	clearWording(lib.ws)
}

func (l *library) noteUnreviewed(r *reading, err error) {
	reason := "the model's review of " + r.name + " failed: " + workspace.Clip(err.Error(), 300)
	if errors.Is(err, llm.ErrNotAsked) {
		reason = "the model has yet to review " + r.name
	}
	l.skipped = append(l.skipped, reports.Skipped{Path: r.documents[0].Path, Reason: reason})
	l.unreviewed = cmp.Or(l.unreviewed, errors.New(reason))
}

// addConcern makes a document of a concern, with the routes of the one that it was found in, so that it is judged as any match is.
func (s *Sweeper) addConcern(ws *workspace.Workspace, r *reading, concern Concern) {
	from, start, end := r.locate(concern)
	if from == nil {
		return
	}
	text, broken := from.text, rule.Wording(concern.Rule)
	place, last := workspace.PlaceIn(text.Path, text.Text, start, end), text.Position(end).Line
	isSame := func(m workspace.Match) bool {
		isOnItsLines := m.Place.Line >= place.Line && m.Place.Line <= last
		isOpenOfFamily := m.Reason == "" && m.Rule.Family() == broken.Family()
		return isOnItsLines && isOpenOfFamily && strings.Contains(place.Excerpt.Before+place.Excerpt.Marked+place.Excerpt.After, m.Place.Excerpt.Marked)
	}
	if slices.ContainsFunc(r.documents, func(d workspace.Document) bool { return slices.ContainsFunc(d.Matches, isSame) }) {
		return
	}
	added := &workspace.Scan{Path: text.Path, Role: workspace.Note, Matches: []workspace.Match{{Spot: from.spot, Finding: workspace.Finding{
		Rule: broken, Place: place, Source: config.SourceModel, Key: "model " + sentenceKey(text.Content[start:end]),
		Message: s.rules[concern.Rule].Title + ", in the model's reading: " + workspace.Clip(concern.Reason, 300),
	}}}}
	ws.Routes[added] = ws.Routes[from.document.Scan]
	ws.Documents = append(ws.Documents, workspace.Document{Scan: added, Owner: from.document.Owner})
}

// clearWording leaves an item's wording unchecked only for the files on its path that the model has not read.
func clearWording(ws *workspace.Workspace) {
	for item, entries := range ws.Unchecked {
		ws.Unchecked[item] = slices.DeleteFunc(entries, func(entry reports.Unchecked) bool { return entry.What == reports.Wording })
	}
	for _, document := range ws.Documents {
		if !document.Foreign || ws.Reviewed[document.Scan] {
			continue
		}
		reason := workspace.Relative(ws.Base, document.Path) + ", which it follows, is not in English, and the model has not read it"
		for _, route := range ws.Routes[document.Scan] {
			ws.Unchecked[route.From] = append(ws.Unchecked[route.From], reports.Unchecked{What: reports.Wording, Reason: reason})
		}
	}
}

// excuseModelWaivers keeps a waiver from being called unused if it may be of a finding that only a whole review brings.
func (s *Sweeper) excuseModelWaivers(accepted *acceptances) {
	for i, waiver := range accepted.waivers {
		isOfWording := waiver.Rule == "" || slices.ContainsFunc(s.WordingRules(), func(r reports.Rule) bool { return matchesRule(waiver.Rule, r.ID) })
		if waiver.Source == config.SourceModel || s.cfg.Model.Provider != "" && isOfWording {
			accepted.used[i] = true
		}
	}
}
