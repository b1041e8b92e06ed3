// Package queue reads queue/<state>/ folders.
package queue

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/disk/paths"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/source"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/text/words"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
)

// Runtime is a queue of files.
var Runtime = reader.Runtime{Formats: []reader.Format{{What: "queue/<state>/ items", Fits: isQueueFile, Read: readQueueFile}}}

// stateNames are the names that queues give each state. There is no standard.
var stateNames = map[workspace.State]string{
	workspace.Pending: "pending queued todo to_do new ready waiting inbox incoming scheduled retry open",
	workspace.Active:  "active processing running claimed in_progress inprogress working doing started inflight in_flight",
	workspace.Failed:  "failed error errors errored dead dead_letter deadletter dlq denied refused rejected",
	workspace.Blocked: "blocked escalated",
	workspace.Backlog: "backlog paused deferred",
	workspace.Done:    "completed complete done finished succeeded success processed archive archived _archive cancelled canceled closed",
}

var underscored = strings.NewReplacer("-", "_", " ", "_")

// StateNamed returns the state that a folder or a status names, or "".
func StateNamed(name string) workspace.State {
	name = underscored.Replace(strings.ToLower(name))
	for state, names := range stateNames {
		if words.Listed(names, name) {
			return state
		}
	}
	return ""
}

func isQueueFile(e reader.Entry) bool {
	if !e.HasExtension(".json", ".md") || strings.HasPrefix(filepath.Base(e.Path), ".") {
		return false
	}
	dir := e.Ancestor("queue")
	return e.NearRoot(dir, 1) && (dir == paths.Up(e.Path, 2) || dir == paths.Up(e.Path, 3) && StateNamed(e.Parent(2)) != "")
}

func readQueueFile(r *reader.Reading) bool {
	dir := r.Ancestor("queue")
	folder, _, _ := strings.Cut(r.Path[len(dir)+1:], "/")
	state := StateNamed(folder)
	switch {
	case state == "" && r.SkillDir != "":
		return false
	case state == "":
		return r.Skip("queue/" + folder + "/ is no queue state that sweepd knows")
	case strings.HasSuffix(strings.ToLower(r.Stem()), ".meta") || strings.HasSuffix(strings.ToLower(r.Stem()), ".session") || r.Name() == "readme.md":
		return true
	}
	item := r.NewItem(workspace.KindQueue, "queue", r.Stem())
	item.Editable = true
	item.Queue = &workspace.Queue{State: state, Store: dir, Touched: item.Modified, Refused: soundsRefused(folder)}
	file := r.Open(files.MaxMarkdown)
	if file != nil {
		readQueueRecord(item, queueRecord(r, item, file))
	}
	switch state {
	case workspace.Done:
		item.Texts, item.Problems, item.References = nil, nil, nil
	case workspace.Active, workspace.Failed:
		item.Queue.PendingDir = pendingDir(r, dir)
	}
	return true
}

func pendingDir(r *reader.Reading, queue string) string {
	entries := r.Files.List(queue)
	for name := range strings.FieldsSeq(stateNames[workspace.Pending]) {
		for _, entry := range entries {
			if entry.IsDir() && strings.EqualFold(entry.Name(), name) {
				return filepath.Join(queue, entry.Name())
			}
		}
	}
	return filepath.Join(queue, "pending")
}

func queueRecord(r *reader.Reading, item reader.Item, file *source.File) *tree.Node {
	if r.IsMarkdown() {
		p := reader.ParsePage(r.Path, file)
		if item.Texts = p.Texts(workspace.Prompt); p.Fault != nil {
			item.Problems.Add(p.FaultFinding(rule.QueueInvalid))
		}
		for _, text := range item.Texts {
			item.Queue.Refused = item.Queue.Refused || soundsRefused(appendedOutcome(text.Content))
		}
		return p.Keys
	}
	record, lax, fault := tree.JSON(file.Whole())
	item.Texts = append(item.Texts, workspace.Text{Text: file.Whole(), Path: r.Path, Role: workspace.Data})
	switch fault = cmp.Or(fault, lax); {
	case fault != nil && fault.OverLimit:
		item.Report(rule.FileTooLarge, reader.FaultPlace(r.Path, file.Whole(), fault), "Was not fully checked: "+fault.Message)
	case fault != nil:
		item.Report(rule.QueueInvalid, reader.FaultPlace(r.Path, file.Whole(), fault), "The item is not valid JSON: "+workspace.Clip(fault.Message, 200))
	case !record.Is(tree.Map):
		item.Report(rule.QueueInvalid, item.Place, "The item is not a JSON object")
	}
	return record
}
