package queue

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/workspace"
)

// workerKeys hold whatever else a worker may write of an outcome.
const workerKeys = `stderr stdout output errors outcome response detail details log notes stop_reason permission_denials
	history events review decision comments feedback`

var (
	timeKeys = []string{
		"created_at", "created", "enqueued_at", "queued_at", "submitted_at", "started_at", "started", "processing_started_at", "claimed_at",
		"updated_at", "updated", "heartbeat_at", "last_heartbeat", "heartbeat", "last_activity", "failed_at", "timestamp",
	}
)

func readQueueRecord(item reader.Item, record *tree.Node) {
	q := item.Queue
	item.ID = cmp.Or(record.Get("task_id", "id", "job_id").String(), item.ID)
	item.Name = record.Get("title", "name").String()
	if q.Touched = cmp.Or(newestTime(record), q.Touched); q.State == workspace.Done {
		return // it is listed, and not checked
	}
	item.Model = record.Get("model", "spawn_params.model").String()
	item.Labels = record.Get("labels", "tags").Strings()
	item.Attended = record.Get("attended").Bool(false)
	item.Declare(record.Get("skills", "skill"), workspace.ToSkill)
	q.RunAt = reader.TimeOf(record.Get("run_at", "not_before", "scheduled_at", "scheduled_for", "next_attempt_at"))
	q.Assignee = record.Get("assignee", "claimed_by", "worker").String()

	var outcome []string
	for _, part := range workspace.QueueParts(record) {
		for _, key := range workspace.PromptKeys {
			role := workspace.Note
			if !slices.ContainsFunc(item.Texts, func(text workspace.Text) bool { return text.Role == workspace.Prompt }) {
				role = workspace.Prompt
			}
			item.AddText(part.Get(key), role)
		}
		item.AddText(part.Get("command"), workspace.Note)
		for _, key := range []string{"error", "last_error", "error_message", "failure_reason", "failure_type", "reason", "note", "result", "status"} {
			if text := reader.Flatten(part.Get(key)); text != "" {
				outcome = append(outcome, text)
			}
		}
		for key := range strings.FieldsSeq(workerKeys) {
			q.Refused = q.Refused || soundsRefused(reader.Flatten(part.Get(key)))
		}
		q.Timeout = cmp.Or(q.Timeout, reader.TimeoutOf(part))
		q.MaxAge = cmp.Or(q.MaxAge, reader.DurationOf(part.Get("max_age_minutes"), time.Minute))
		q.Attempts = max(q.Attempts, reader.CountOf(part.Get("attempts", "retry_count", "retries")))
		if limit := part.Get("max_retries", "max_attempts"); limit != nil {
			q.MaxAttempts = cmp.Or(reader.CountOf(limit), -1)
		}
	}
	item.AddText(record.Get("title"), workspace.Note)
	q.Finished = StateNamed(record.Get("status", "state").String()) == workspace.Done
	if len(outcome) > 0 && StateNamed(outcome[0]) == "" {
		q.Error = workspace.Clip(outcome[0], 200)
	}
	q.Refused = q.Refused || soundsRefused(strings.Join(outcome, "\n"))
}

func newestTime(record *tree.Node) (newest time.Time) {
	for _, part := range workspace.QueueParts(record) {
		for i := 0; part != nil && i < len(timeKeys); i++ {
			if moment := reader.TimeOf(part.Get(timeKeys[i], timeKeys[i]+"_ms")); moment.After(newest) {
				newest = moment
			}
		}
	}
	return newest
}
