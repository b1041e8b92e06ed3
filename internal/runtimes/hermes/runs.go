package hermes

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sweepd/sweepd/internal/disk/paths"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/source"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/schedule"
)

func readRuns(r *reader.Reading, item reader.Item, record *tree.Node) {
	runs, status := &item.Job.Runs, record.Get("last_status").Lower()
	runs.Recorded = true
	runs.Place = item.At(record.Get("last_error", "last_delivery_error", "failure_streak", "last_status", "next_run_at"))
	runs.NextAt, runs.LastAt = reader.TimeOf(record.Get("next_run_at")), reader.TimeOf(record.Get("last_run_at"))
	if runs.LastAt.IsZero() && record.Get("repeat.completed").Number() > 0 {
		runs.LastAt = item.Modified
	}
	runs.RunningSince = reader.TimeOf(record.Get("fire_claim.at"))
	runs.Running = record.Get("state").Lower() == "running"
	runs.Grace = graceOf(item.Job.Schedule, runs.NextAt)
	runs.LastOK = status == "ok" || status == "delivery_queued"
	runs.Error = workspace.Clip(record.Get("last_error").String(), 300)
	runs.DeliveryError = workspace.Clip(record.Get("last_delivery_error").String(), 300)
	runs.Failures = reader.CountOf(record.Get("failure_streak"))
	switch {
	case status == "delivery_failed":
		runs.DeliveryError = cmp.Or(runs.DeliveryError, status)
	case status == "blocked_config" || record.Get("state").Lower() == "error":
		runs.DisabledBecause = cmp.Or(runs.Error, status, "error")
	case status == "error":
		runs.Failures = max(runs.Failures, 1)
	}
	runs.Untold = record.Get("deliver").Lower() == "local"
	runs.Denial = reader.DenialIn(runs.Error)

	heartbeat := filepath.Join(r.Dir(), "ticker_heartbeat")
	if beat, err := r.Files.Head(heartbeat, 64); err == nil {
		runs.SchedulerSeen, _ = schedule.Time(beat, time.UTC)
		runs.SchedulerPlace = workspace.FileStart(heartbeat)
	}
	if runs.LastOK && paths.IsFileName(item.ID) {
		readOutput(r, item)
	}
}

// graceOf is half the period, kept between five minutes and two hours.
func graceOf(s *schedule.Schedule, from time.Time) time.Duration {
	var period time.Duration
	if s != nil {
		if runs := s.Upcoming(from, 2); len(runs) == 2 {
			period = runs[1].Sub(runs[0])
		}
	}
	return min(max(period/2, 5*time.Minute), 2*time.Hour)
}

func readOutput(r *reader.Reading, item reader.Item) {
	dir := filepath.Join(r.Dir(), "output", item.ID)
	outputs := slices.DeleteFunc(r.Files.List(dir), func(entry fs.DirEntry) bool { return filepath.Ext(entry.Name()) != ".md" })
	if len(outputs) == 0 {
		return
	}
	path := filepath.Join(dir, outputs[len(outputs)-1].Name())
	text, _, err := r.Files.Tail(path, reader.TailSize)
	if errors.Is(err, fs.ErrNotExist) {
		return
	} else if err != nil {
		r.Problems.Add(reader.Unreadable(path, err))
		return
	}
	// The file repeats the prompt before the reply.
	start := 0
	if heading := strings.LastIndex(text, "## Response"); heading >= 0 {
		_, start = source.LineEnd(text, heading)
	}
	start = len(text) - len(strings.TrimLeft(text[start:], " \r\n"))
	end, _ := source.LineEnd(text, start)
	runs := &item.Job.Runs
	reader.SetOutput(runs, text[start:], workspace.PlaceIn(path, source.FromString(text).Whole(), start, end))
	runs.HasOutput = runs.HasOutput && !item.Job.Exempt
}
