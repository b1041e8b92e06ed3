package formats

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/text/source"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/reports"
)

// stateNames are the names that queues give each state. There is no standard.
var stateNames = map[workspace.State]string{
	workspace.Pending: "pending queued todo to_do new ready waiting inbox incoming scheduled retry open",
	workspace.Active:  "active processing running claimed in_progress inprogress working doing started inflight in_flight",
	workspace.Failed:  "failed error errors errored dead dead_letter deadletter dlq denied refused rejected",
	workspace.Blocked: "blocked escalated",
	workspace.Backlog: "backlog paused deferred",
	workspace.Done:    "completed complete done finished succeeded success processed archive archived _archive cancelled canceled closed",
}

func stateNamed(name string) workspace.State {
	name = strings.NewReplacer("-", "_", " ", "_").Replace(strings.ToLower(name))
	for state, names := range stateNames {
		if slices.Contains(strings.Fields(names), name) {
			return state
		}
	}
	return ""
}

func isQueueFile(e Entry) bool {
	if !e.hasExtension(".json", ".md") || strings.HasPrefix(filepath.Base(e.Path), ".") {
		return false
	}
	dir := e.ancestor("queue")
	return e.nearRoot(dir, 1) && (dir == up(e.Path, 2) || dir == up(e.Path, 3) && stateNamed(e.parent(2)) != "")
}

func readQueueFile(r *reading) bool {
	dir := r.ancestor("queue")
	folder, _, _ := strings.Cut(r.Path[len(dir)+1:], "/")
	state := stateNamed(folder)
	switch {
	case state == "" && r.SkillDir != "":
		return false
	case state == "":
		return r.skip("queue/" + folder + "/ is no queue state that sweepd knows")
	case strings.HasSuffix(strings.ToLower(r.stem()), ".meta") || strings.HasSuffix(strings.ToLower(r.stem()), ".session") || r.name() == "readme.md":
		return true
	}
	item := r.newItem(workspace.KindQueue, "queue", r.stem())
	item.Editable = true
	item.Queue = &workspace.Queue{State: state, Store: dir, Touched: item.Modified, Refused: soundsRefused(folder)}
	file := r.open(item, files.MaxMarkdown)
	if file != nil {
		readQueueRecord(item, r.queueRecord(item, file))
	}
	switch state {
	case workspace.Done:
		item.Texts, item.Problems, item.References = nil, nil, nil
	case workspace.Active, workspace.Failed:
		item.Queue.PendingDir = r.pendingDir(dir)
	}
	return true
}

func (r *reading) pendingDir(queue string) string {
	entries := r.files.List(queue)
	for name := range strings.FieldsSeq(stateNames[workspace.Pending]) {
		for _, entry := range entries {
			if entry.IsDir() && strings.EqualFold(entry.Name(), name) {
				return filepath.Join(queue, entry.Name())
			}
		}
	}
	return filepath.Join(queue, "pending")
}

func (r *reading) queueRecord(item *workspace.Item, file *source.File) *tree.Node {
	if isMarkdown(r.Entry) {
		p := parsePage(r.Path, file)
		if item.Texts = p.texts(workspace.Prompt); p.fault != nil {
			item.Problems = append(item.Problems, p.faultFinding("queue/invalid"))
		}
		for _, text := range item.Texts {
			item.Queue.Refused = item.Queue.Refused || soundsRefused(appendedOutcome(text.Content))
		}
		return p.keys
	}
	record, lax, fault := tree.JSON(file.Whole())
	item.Texts = append(item.Texts, workspace.Text{Text: file.Whole(), Path: r.Path, Role: workspace.Data})
	switch fault = cmp.Or(fault, lax); {
	case fault != nil && fault.OverLimit:
		addProblem(item, "file/too-large", reports.Error, faultPlace(r.Path, file.Whole(), fault), "Was not fully checked: "+fault.Message)
	case fault != nil:
		addProblem(item, "queue/invalid", reports.Error, faultPlace(r.Path, file.Whole(), fault), "The item is not valid JSON: "+workspace.Clip(fault.Message, 200))
	case !record.Is(tree.Map):
		addProblem(item, "queue/invalid", reports.Error, item.Place, "The item is not a JSON object")
	}
	return record
}

var (
	promptKeys = []string{"prompt", "description", "instructions", "body", "content", "task", "message", "text", "payload"}
	timeKeys   = []string{
		"created_at", "created", "enqueued_at", "queued_at", "submitted_at", "started_at", "started", "processing_started_at", "claimed_at",
		"updated_at", "updated", "heartbeat_at", "last_heartbeat", "heartbeat", "last_activity", "failed_at", "timestamp",
	}
)

func readQueueRecord(item *workspace.Item, record *tree.Node) {
	q := item.Queue
	item.ID = cmp.Or(record.Get("task_id", "id", "job_id").String(), item.ID)
	item.Name = record.Get("title", "name").String()
	item.Model = record.Get("model", "spawn_params.model").String()
	item.Labels = record.Get("labels", "tags").Strings()
	item.Attended = record.Get("attended").Bool(false)
	declare(item, record.Get("skills", "skill"), workspace.ToSkill)
	q.RunAt = timeOf(record.Get("run_at", "not_before", "scheduled_at", "scheduled_for", "next_attempt_at"))
	q.Assignee = record.Get("assignee", "claimed_by", "worker").String()

	var touched time.Time
	var outcome []string
	for _, part := range []*tree.Node{record, record.Get("context"), record.Get("spawn_params"), record.Get("payload"), record.Get("constraints")} {
		for _, key := range promptKeys {
			role := workspace.Note
			if !slices.ContainsFunc(item.Texts, func(text workspace.Text) bool { return text.Role == workspace.Prompt }) {
				role = workspace.Prompt
			}
			addText(item, part.Get(key), role)
		}
		addText(item, part.Get("command"), workspace.Note)
		for _, key := range timeKeys {
			if moment := timeOf(part.Get(key, key+"_ms")); moment.After(touched) {
				touched = moment
			}
		}
		for _, key := range []string{"error", "last_error", "error_message", "failure_reason", "failure_type", "reason", "note", "result", "status"} {
			if text := flatten(part.Get(key)); text != "" {
				outcome = append(outcome, text)
			}
		}
		for _, key := range []string{"stderr", "stdout", "output", "errors", "outcome", "response", "detail", "details", "log", "notes", "stop_reason", "permission_denials",
			"history", "events", "review", "decision", "comments", "feedback"} {
			q.Refused = q.Refused || soundsRefused(flatten(part.Get(key)))
		}
		q.Timeout = cmp.Or(q.Timeout, timeoutOf(part))
		q.MaxAge = cmp.Or(q.MaxAge, durationOf(part.Get("max_age_minutes"), time.Minute))
		q.Attempts = max(q.Attempts, countOf(part.Get("attempts", "retry_count", "retries")))
		if limit := part.Get("max_retries", "max_attempts"); limit != nil {
			q.MaxAttempts = cmp.Or(countOf(limit), -1)
		}
	}
	addText(item, record.Get("title"), workspace.Note)
	q.Finished = stateNamed(record.Get("status", "state").String()) == workspace.Done
	if !touched.IsZero() {
		q.Touched = touched
	}
	if len(outcome) > 0 && stateNamed(outcome[0]) == "" {
		q.Error = workspace.Clip(outcome[0], 200)
	}
	q.Refused = q.Refused || soundsRefused(strings.Join(outcome, "\n"))
}
