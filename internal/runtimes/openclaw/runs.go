package openclaw

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/workspace"
)

// execDenial matches the host's own refusal, which an agent often quotes in a reply.
var execDenial = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\bexec denied(:| \()`) })

func denialIn(texts ...string) string {
	if slices.ContainsFunc(texts, execDenial().MatchString) {
		return "exec denied"
	}
	return reader.DenialIn(texts...)
}

// isSkippedOnPurpose tells a pause that the owner or the scheduler chose from a run that could not be made.
func (j job) isSkippedOnPurpose(reason string) bool {
	const chosen = "quiet-hours empty-heartbeat-file requests-in-flight busy cooldown flood not-due no-tasks-due background-work alerts-disabled"
	mentions := func(word string) bool { return strings.Contains(reason, word) }
	return reason == "" || slices.ContainsFunc(strings.Fields(chosen), mentions) || j.Job.HasWork && !mentions("no-route")
}

// readState reads a job's state. updated is the time of the last change, where that is kept beside the state.
func (j job) readState(state *tree.Node, path string, updated *tree.Node) {
	item, runs := j.Item, &j.Job.Runs
	if runs.Recorded = state != nil; state == nil {
		return
	}
	runs.Place = reader.PlaceOf(path, cmp.Or(state.Get("runningAtMs", "lastError", "lastDeliveryError", "nextRunAtMs"), state), item.Place)
	runs.NextAt, runs.LastAt = reader.TimeOf(state.Get("nextRunAtMs")), reader.TimeOf(state.Get("lastRunAtMs"))
	runs.RunningSince = reader.TimeOf(state.Get("runningAtMs"))
	status := state.Get("lastRunStatus", "lastStatus").Lower()
	runs.LastOK, runs.Failures = status == "ok", reader.CountOf(state.Get("consecutiveErrors"))
	if status == "error" {
		runs.Failures = max(runs.Failures, 1)
	}
	runs.Error = workspace.Clip(state.Get("lastError").String(), 300)
	runs.Reason = state.Get("lastErrorReason").Lower()
	runs.Delivered = state.Get("lastDeliveryStatus").Lower() == "delivered" || state.Get("lastDelivered").Bool(false)
	if skips := reader.CountOf(state.Get("consecutiveSkipped")); status == "skipped" && !j.isSkippedOnPurpose(runs.Error) {
		runs.Failures = max(runs.Failures, skips, 1)
	}
	runs.Denial = denialIn(state.Get("lastError").String(), state.Get("lastDiagnosticSummary").String())
	runs.DeliveryError = workspace.Clip(state.Get("lastDeliveryError").String(), 300)
	if reason := state.Get("autoDisabled.reason"); !item.Enabled {
		runs.DisabledBecause = workspace.Clip(reason.String(), 200)
	}
	// Each run moves the time of the last change too, so only a later one is the owner's.
	changed := reader.TimeOf(cmp.Or(updated, j.record.Get("updatedAtMs")))
	if ended := runs.LastAt.Add(reader.DurationOf(state.Get("lastDurationMs"), time.Millisecond)); changed.After(ended.Add(5 * time.Minute)) {
		j.Job.Edited = changed
	}
	// A condition script and pacing both pass over slots by design.
	if j.record.Get("trigger", "pacing") == nil && !changed.IsZero() {
		runs.SlotsFrom = changed
	}
}

// readLog adds what the last runs, oldest first, show beyond the job's state.
func (j job) readLog(lines []reader.LogLine) {
	item := j.Item
	lines = slices.DeleteFunc(lines, func(line reader.LogLine) bool {
		return line.Get("status") == nil || line.Get("status").Lower() == "skipped" && j.isSkippedOnPurpose(line.Get("error").String())
	})
	if len(lines) == 0 {
		return
	}
	runs, last := &item.Job.Runs, lines[len(lines)-1]
	finished := reader.TimeOf(last.Get("ts", "runAtMs"))
	if !finished.IsZero() && runs.LastAt.After(finished.Add(time.Minute)) {
		return // the log lags behind the state
	}
	failures := 0
	for failures < len(lines) && lines[len(lines)-1-failures].Get("status").Lower() != "ok" {
		failures++
	}
	runs.LastAt, runs.LastOK = cmp.Or(runs.LastAt, finished), failures == 0 && runs.Failures == 0
	runs.Error = cmp.Or(runs.Error, workspace.Clip(last.Get("error").String(), 300))
	if failures > runs.Failures {
		runs.Failures, runs.Place = failures, last.PlaceOf(last.Get("error", "status"))
	}
	if j.session() == "main" {
		return // the summary is the job's own text
	}
	summary := last.Get("summary").String()
	reader.SetOutput(runs, summary, last.PlaceOf(last.Get("summary", "status")))
	runs.Denial = denialIn(summary, runs.Error, last.Get("error").String())
	runs.Delivered = runs.Delivered || last.Get("delivered").Bool(false) || last.Get("deliveryStatus").Lower() == "delivered"
	runs.DeliveryError = cmp.Or(runs.DeliveryError, workspace.Clip(last.Get("deliveryError").String(), 300))
	// A command may print nothing, and a run that delivered its message need not repeat it.
	suppression := last.Get("deliverySuppressionReason").Lower()
	isUnrecorded := last.Get("summary") == nil && suppression != "empty"
	quiet := item.Job.HasWork || isUnrecorded || runs.Delivered || suppression == "silent"
	runs.HasOutput = runs.HasOutput && (runs.Output != "" || !quiet)
}
