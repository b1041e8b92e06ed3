package formats

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/text/source"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/reports"
)

func isJSONLines(e Entry) bool {
	// Transcripts and run logs are read with their jobs. There can be thousands, and none is an export.
	return e.hasExtension(".jsonl") && e.parent(2) != "projects" && e.parent(1) != "runs" && e.ancestor("sessions", "subagents") == ""
}

// eachLine calls visit with every line of file that is not blank.
func eachLine(file *source.File, visit func(line source.Text)) {
	for start := 0; start < len(file.Text); {
		end, next := source.LineEnd(file.Text, start)
		if strings.TrimSpace(file.Text[start:end]) != "" {
			visit(file.Slice(start, end))
		}
		start = next
	}
}

func (r *reading) isBeadsExport() bool {
	if r.parent(1) == ".beads" {
		return r.name() == "issues.jsonl" || r.name() == "beads.jsonl"
	}
	head, _ := r.files.Head(r.Path, 32<<10)
	first, _, _ := strings.Cut(strings.TrimSpace(head), "\n")
	record, _, _ := tree.JSON(source.FromString(first).Whole())
	return record.Get("id") != nil && record.Get("title") != nil && record.Get("status") != nil &&
		(record.Get("issue_type", "_type") != nil || r.name() == "issues.jsonl" || strings.Contains(r.name(), "beads"))
}

func readBeads(r *reading) bool {
	if !r.isBeadsExport() {
		return false
	}
	if r.inBackup() {
		return r.skip("a backup, not a live store")
	}
	file := r.open(nil, files.MaxStore)
	if file == nil {
		return true
	}
	blocked := map[string][]string{}
	eachLine(file, func(line source.Text) {
		record, lax, fault := tree.JSON(line)
		if fault = cmp.Or(fault, lax); fault != nil {
			r.Problems = append(r.Problems, problem("queue/invalid", reports.Error, faultPlace(r.Path, line, fault), "The line is not valid JSON: "+workspace.Clip(fault.Message, 200)))
		}
		if kind := record.Get("_type").Lower(); record.Get("id") == nil || record.Get("status").Lower() == "tombstone" || kind != "" && kind != "issue" {
			return
		}
		if item := r.readBead(record); item.Queue.State != workspace.Done {
			item.Texts = append(item.Texts, workspace.Text{Text: line, Path: r.Path, Role: workspace.Data})
			for _, edge := range record.Get("dependencies").Items() {
				if blocker := edge.Get("depends_on_id").String(); edge.Get("type").Lower() == "blocks" {
					blocked[blocker] = append(blocked[blocker], item.ID)
				}
			}
		}
	})
	for _, item := range r.Items {
		item.Queue.Blocks = blocked[item.ID]
	}
	return true
}

func (r *reading) readBead(record *tree.Node) *workspace.Item {
	item := r.newItem(workspace.KindQueue, "beads", record.Get("id").String())
	item.Place = at(item, record.Get("id"))
	item.Name, item.Labels = record.Get("title").String(), record.Get("labels").Strings()
	q := &workspace.Queue{State: workspace.Backlog, Store: r.Path, Claim: true, Assignee: record.Get("assignee").String(), Inspect: []string{"bd", "show", "--", item.ID}}
	item.Queue = q
	for _, key := range []string{"created_at", "updated_at", "started_at", "last_activity"} {
		if moment := timeOf(record.Get(key)); moment.After(q.Touched) {
			q.Touched = moment
		}
	}
	if q.Touched.IsZero() {
		q.Touched = item.Modified
	}
	switch status := record.Get("status").Lower(); {
	case stateNamed(status) == workspace.Done:
		q.State = workspace.Done
		return item
	case slices.Contains([]string{"in_progress", "in-progress", "hooked"}, status):
		q.State = workspace.Active
	}
	addText(item, record.Get("description"), workspace.Prompt)
	for _, key := range []string{"title", "design", "acceptance_criteria", "notes"} {
		addText(item, record.Get(key), workspace.Note)
	}
	return item
}
