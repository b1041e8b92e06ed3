package workspace

import (
	"math"
	"slices"
	"time"

	"github.com/sweepd/sweepd/reports"
)

// UsageWindow is how far back usage is counted.
const UsageWindow = 7 * 24 * time.Hour

// Run is what a runtime recorded of one run. What it did not record is zero.
type Run struct {
	At       time.Time
	Duration time.Duration
	Tokens   int64
	CostUSD  float64
}

// SetHistory keeps the runs that can still count, in order of time.
func (r *Runs) SetHistory(runs []Run) {
	slices.SortStableFunc(runs, func(a, b Run) int { return a.At.Compare(b.At) })
	if len(runs) > 0 {
		oldest := runs[len(runs)-1].At.Add(-UsageWindow)
		r.History = slices.Clone(runs[slices.IndexFunc(runs, func(run Run) bool { return !run.At.Before(oldest) }):])
	}
}

// Recent returns the runs of the seven days up to now.
func (r *Runs) Recent(now time.Time) []Run {
	return slices.DeleteFunc(slices.Clone(r.History), func(run Run) bool { return run.At.After(now) || now.Sub(run.At) > UsageWindow })
}

// Usage adds the recent runs up.
func (r *Runs) Usage(now time.Time) (usage reports.Usage) {
	var total, longest time.Duration
	for _, run := range r.Recent(now) {
		usage.Runs, usage.Tokens, usage.CostUSD = usage.Runs+1, usage.Tokens+run.Tokens, usage.CostUSD+run.CostUSD
		total, longest = total+run.Duration, max(longest, run.Duration)
	}
	usage.DurationSeconds, usage.LongestSeconds = int64(total.Round(time.Second).Seconds()), int64(longest.Round(time.Second).Seconds())
	usage.CostUSD = math.Round(usage.CostUSD*1e4) / 1e4
	return usage
}
