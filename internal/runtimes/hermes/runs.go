package hermes

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sweepd/sweepd/internal/disk/paths"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/source"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/schedule"
)

// claimLife is how long a run's claim holds without being renewed.
const claimLife = 5 * time.Minute

// blocked matches what Hermes answers a command that it denies, and what it records of a prompt that its scanner stopped.
var blocked = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`BLOCKED( \(\w+\))?: .{0,80}(?i:command|execute_code|dangerous|approv|denied|security scan)|(?i:blocked.{0,40}injection)`)
})

func denialIn(text string) string {
	if blocked().MatchString(text) {
		return "BLOCKED"
	}
	return reader.DenialIn(text)
}

func readRuns(r *reader.Reading, item reader.Item, record *tree.Node, ledger ledger) {
	runs, status := &item.Job.Runs, record.Get("last_status").Lower()
	runs.Recorded = true
	runs.Place = item.At(record.Get("last_error", "last_delivery_error", "failure_streak", "last_status", "next_run_at"))
	runs.NextAt, runs.LastAt = reader.TimeOf(record.Get("next_run_at")), reader.TimeOf(record.Get("last_run_at"))
	if runs.LastAt.IsZero() && record.Get("repeat.completed").Number() > 0 {
		runs.LastAt = item.Modified
	}
	if runs.RunningSince = reader.TimeOf(record.Get("fire_claim.at")); !runs.RunningSince.IsZero() {
		runs.StaleAfter = claimLife
	}
	runs.Spent = record.Get("repeat.times").Number() == 1 && record.Get("repeat.completed").Number() > 0
	runs.Running = record.Get("state").Lower() == "running"
	runs.Grace = graceOf(item.Job.Schedule, runs.NextAt)
	runs.LastOK = status == "ok" || status == "delivery_queued"
	runs.Error = workspace.Clip(record.Get("last_error").String(), 300)
	runs.DeliveryError = workspace.Clip(record.Get("last_delivery_error").String(), 300)
	runs.Failures = reader.CountOf(record.Get("failure_streak"))
	switch {
	case status == "delivery_failed":
		runs.DeliveryError = cmp.Or(runs.DeliveryError, status)
	case strings.HasPrefix(strings.ToLower(record.Get("paused_reason").String()), "auto-paused") && !item.Enabled:
		runs.DisabledBecause = workspace.Clip(record.Get("paused_reason").String(), 300)
	case item.Enabled && status == "blocked_config" || record.Get("state").Lower() == "error":
		runs.DisabledBecause = cmp.Or(runs.Error, status, "error")
	case status == "error":
		runs.Failures = max(runs.Failures, 1)
	}
	runs.Untold = record.Get("deliver").Lower() == "local"
	runs.Denial = denialIn(runs.Error)
	if failure := record.Get("last_fire_error"); reader.TimeOf(failure.Get("at")).After(runs.LastAt) {
		runs.Unstarted, runs.Place = workspace.Clip(cmp.Or(failure.Get("detail").String(), "no reason is recorded"), 300), item.At(failure)
	}
	ledger.addTo(item)
	if runs.LastOK && paths.IsFileName(item.ID) {
		readOutput(r, item, record.Get("script", "monitor_script", "monitor_url").String() != "")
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

func readOutput(r *reader.Reading, item reader.Item, hasScript bool) {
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
	runs.Denial = denialIn(text[start:])
	// When its script prints nothing, Hermes skips the agent on purpose.
	runs.HasOutput = runs.HasOutput && !item.Job.Exempt && (runs.Output != "" || !hasScript)
}
