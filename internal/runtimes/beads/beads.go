// Package beads reads exports of the Beads tracker as queues.
package beads

import (
	"slices"
	"strings"

	tracker "github.com/sweepd/sweepd/internal/classify/beads"
	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/runtimes/queue"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/source"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
)

// Runtime is Beads.
var Runtime = reader.Runtime{Formats: []reader.Format{{What: "Beads exports", Fits: isJSONLines, Read: readBeads}}}

func isJSONLines(e reader.Entry) bool {
	// Transcripts and run logs are read with their jobs. There can be thousands, and none is an export.
	return e.HasExtension(".jsonl") && e.Parent(2) != "projects" && e.Parent(1) != "runs" && e.Ancestor("sessions", "subagents") == ""
}

func isBeadsExport(r *reader.Reading) bool {
	if r.Parent(1) == ".beads" {
		return r.Name() == "issues.jsonl" || r.Name() == "beads.jsonl"
	}
	head, _ := r.Files.Head(r.Path, 32<<10)
	first, _, _ := strings.Cut(strings.TrimSpace(head), "\n")
	record, _, _ := tree.JSON(source.FromString(first).Whole())
	return record.Get("id") != nil && record.Get("title") != nil && record.Get("status") != nil &&
		(record.Get("issue_type", "_type") != nil || r.Name() == "issues.jsonl" || strings.Contains(r.Name(), "beads"))
}

func readBeads(r *reader.Reading) bool {
	if !isBeadsExport(r) {
		return false
	}
	if r.InBackup() {
		return r.Skip("a backup, not a live store")
	}
	file := r.Open(files.MaxStore)
	if file == nil {
		return true
	}
	blocked := map[string][]string{}
	for record := range tracker.Records(file) {
		if fault := record.Fault; fault != nil {
			r.Report(rule.QueueInvalid, reader.FaultPlace(r.Path, record.Line, fault), "The line is not valid JSON: "+workspace.Clip(fault.Message, 200))
		}
		if record.Get("id") == nil || !record.IsIssue() {
			continue
		}
		if item := readBead(r, record.Node); item.Queue.State != workspace.Done {
			item.Texts = append(item.Texts, workspace.Text{Text: record.Line, Path: r.Path, Role: workspace.Data})
			for _, edge := range record.Get("dependencies").Items() {
				if blocker := edge.Get("depends_on_id").String(); edge.Get("type").Lower() == "blocks" {
					blocked[blocker] = append(blocked[blocker], item.ID)
				}
			}
		}
	}
	for _, item := range r.Items {
		item.Queue.Blocks = blocked[item.ID]
	}
	return true
}

func readBead(r *reader.Reading, record *tree.Node) reader.Item {
	item := r.NewItem(workspace.KindQueue, "beads", record.Get("id").String())
	item.Place = item.At(record.Get("id"))
	item.Name, item.Labels = record.Get("title").String(), record.Get("labels").Strings()
	q := &workspace.Queue{State: workspace.Backlog, Store: r.Path, Claim: true,
		Assignee: record.Get("assignee").String(), Inspect: []string{"bd", "show", "--", item.ID}}
	item.Queue = q
	for _, key := range []string{"created_at", "updated_at", "started_at", "last_activity"} {
		if moment := reader.TimeOf(record.Get(key)); moment.After(q.Touched) {
			q.Touched = moment
		}
	}
	if q.Touched.IsZero() {
		q.Touched = item.Modified
	}
	switch status := record.Get("status").Lower(); {
	case queue.StateNamed(status) == workspace.Done:
		q.State = workspace.Done
		return item
	case slices.Contains([]string{"in_progress", "in-progress", "hooked"}, status):
		q.State = workspace.Active
	}
	item.AddText(record.Get("description"), workspace.Prompt)
	for _, key := range []string{"title", "design", "acceptance_criteria", "notes"} {
		item.AddText(record.Get(key), workspace.Note)
	}
	return item
}
