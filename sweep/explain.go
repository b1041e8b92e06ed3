package sweep

import (
	"slices"
	"time"

	"github.com/sweepd/sweepd/internal/text/secret"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/schedule"
	"github.com/sweepd/sweepd/launchaudit"
	"github.com/sweepd/sweepd/reports"
)

// Explain tells everything known of the item at that index of the report. Call it before the Sweeper's next sweep.
func (r *Result) Explain(index int) *reports.Explanation {
	return reports.Explain(r.Report, index, r.lib.trace(r.lib.reported[index]))
}

// Details gives the page what the report leaves out. Call it before the Sweeper's next sweep.
func (r *Result) Details() *reports.Details {
	// Past this many jobs, worst first, the page sends its reader to sweepd explain.
	const mostTraced = 300
	details := &reports.Details{Traces: map[int]*reports.Trace{}}
	for _, index := range r.Report.WorstFirst() {
		if item := r.lib.reported[index]; len(details.Traces) < mostTraced && (item.Job != nil || item.Launches()) {
			details.Traces[index] = r.lib.trace(item)
		}
	}
	schedules := make([]*schedule.Schedule, len(r.Report.Items))
	for i, item := range r.lib.reported {
		if len(r.Report.Items[i].NextRuns) > 0 {
			schedules[i] = effectiveSchedule(item.Job, r.Report.StartedAt)
		}
	}
	details.Upcoming = func(item int, after time.Time, limit int) []time.Time {
		if schedules[item] == nil {
			return nil
		}
		return schedules[item].Upcoming(after.Local(), limit)
	}
	return details
}

var outcomes = map[workspace.Outcome]string{
	workspace.Allowed: "allowed", workspace.Denied: "denied", workspace.Waits: "waits", workspace.Uncertain: "unknown",
}

func (l *library) trace(item *workspace.Item) *reports.Trace {
	trace := &reports.Trace{}
	if item.Job == nil && item.Queue == nil {
		return trace
	}
	chains, steps := launchaudit.Trace(l.ws, item, l)
	for _, chain := range chains {
		via := slices.Clone(chain)
		for i := range via {
			via[i] = workspace.Relative(l.base, via[i])
		}
		trace.Reaches = append(trace.Reaches, reports.Reached{Path: via[len(via)-1], Via: via})
	}
	for _, ruled := range steps {
		step := reports.Step{
			Command: "(outside the roots, so not shown)", Outcome: outcomes[ruled.Outcome],
			Path: workspace.Relative(l.base, ruled.Place.Path), Line: ruled.Place.Line,
		}
		if !l.bounds.excludes(ruled.Place.Path) {
			step.Command, step.Because, step.Grant = quotable(ruled.Command), secret.Redact(ruled.Because), secret.Redact(ruled.Grant)
		}
		trace.Steps = append(trace.Steps, step)
	}
	if item.Job != nil {
		runs := &item.Job.Runs
		trace.LastRuns = reports.LastRuns{
			At: printableTime(runs.LastAt), RunningSince: printableTime(runs.RunningSince), OK: runs.LastOK, Failures: runs.Failures, Delivered: runs.Delivered,
		}
		if !l.bounds.excludes(item.Place.Path) && !l.bounds.excludes(runs.Place.Path) {
			trace.LastRuns.Error, trace.LastRuns.DeliveryError = quotable(runs.Error), quotable(runs.DeliveryError)
		}
	}
	return trace
}

func quotable(text string) string { return workspace.Clip(secret.Redact(text), 200) }

// printableTime drops a recorded time that JSON cannot hold.
func printableTime(at time.Time) time.Time {
	if at.Year() < 1970 || at.Year() > 9999 {
		return time.Time{}
	}
	return at.UTC()
}
