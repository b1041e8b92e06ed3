package openclaw

import (
	"cmp"
	"slices"
	"time"

	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/workspace"
)

func readState(item reader.Item, state *tree.Node, path string) {
	runs := &item.Job.Runs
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
	// A heartbeat with nothing to do is skipped on purpose. Any other job that is skipped for a reason does no work.
	if skips := reader.CountOf(state.Get("consecutiveSkipped")); status == "skipped" && runs.Error != "" && !item.Job.HasWork {
		runs.Failures = max(runs.Failures, skips, 1)
	}
	runs.Denial = reader.DenialIn(state.Get("lastError").String(), state.Get("lastDiagnosticSummary").String())
	runs.DeliveryError = workspace.Clip(state.Get("lastDeliveryError").String(), 300)
	if reason := state.Get("autoDisabled.reason"); !item.Enabled {
		runs.DisabledBecause = workspace.Clip(reason.String(), 200)
	}
}

// readLog adds what the last runs, oldest first, show beyond the job's state.
func readLog(item reader.Item, lines []reader.LogLine) {
	lines = slices.DeleteFunc(lines, func(line reader.LogLine) bool {
		return line.Get("status") == nil || line.Get("status").Lower() == "skipped" && (line.Get("error") == nil || item.Job.HasWork)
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
	reader.SetOutput(runs, last.Get("summary").String(), last.PlaceOf(last.Get("summary", "status")))
	// A command may print nothing, and a run that delivered its message need not repeat it.
	quiet := item.Job.HasWork || last.Get("summary") == nil || last.Get("delivered").Bool(false) || last.Get("deliveryStatus").Lower() == "delivered"
	runs.HasOutput = runs.HasOutput && (runs.Output != "" || !quiet)
}
