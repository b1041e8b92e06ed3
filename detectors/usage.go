package detectors

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sweepd/sweepd/internal/wording/shell"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/reports"
)

// Runs a day. From often, a top-tier model is a cost worth a look; below seldom, a model that nobody chose for the job is not.
const (
	seldom           = 4
	often            = 12
	everyFiveMinutes = 288
)

// load is how much a job runs, by its records if it has any and else by its schedule.
type load struct {
	perDay float64
	usage  reports.Usage
}

func (in *Input) loadOf(job *Job) (l load) {
	if job == nil {
		return l
	}
	if l.usage = job.Runs.Usage(in.Now); job.Schedule != nil {
		l.perDay = job.Schedule.RunsPerDay(in.Now)
	}
	// A condition or quiet hours can leave most slots without a run. A day of records shows that.
	if recent := job.Runs.Recent(in.Now); len(recent) > 0 && in.Now.Sub(recent[0].At) >= 24*time.Hour {
		recorded := float64(len(recent)) / (in.Now.Sub(recent[0].At).Hours() / 24)
		l.perDay = min(recorded, cmp.Or(l.perDay, recorded))
	}
	return l
}

func (l load) runs() string {
	switch {
	case l.perDay >= 1.5:
		return fmt.Sprintf("%.0f runs a day", l.perDay)
	case l.perDay >= 0.9:
		return "One run a day"
	}
	return "Runs"
}

func (l load) used() string {
	switch {
	case l.usage.CostUSD > 0:
		return fmt.Sprintf("; $%.2f in the last 7 days", l.usage.CostUSD)
	case l.usage.Tokens >= 1e6:
		return fmt.Sprintf("; %.1f million tokens in the last 7 days", float64(l.usage.Tokens)/1e6)
	case l.usage.Tokens > 0:
		return fmt.Sprintf("; %d tokens in the last 7 days", l.usage.Tokens)
	}
	return ""
}

// detectWaste compares the model that a job really gets with how hard its work is and how often it runs.
func detectWaste(in *Input, found *findings) {
	for _, item := range in.Items {
		tier, isKnown := workspace.ModelTier(item.Model)
		job, work := item.Job, in.CapabilityOf(item)
		usesNoModel := item.Prompt() == nil && !isKnown
		if !item.Launches() || usesNoModel || workspace.IsFreeModel(item.Model) {
			continue
		}
		l := in.loadOf(job)
		cost := l.runs() + " on " + describeModel(item, tier)
		if work != nil && work.RunsScript {
			cost += " to run one script"
		}
		isFrequent := tier == "high" && l.perDay >= often
		if isFrequent {
			found.add(item, rule.LaunchFrequent, job.SchedulePlace, "%s%s", cost, l.used()).Help = savings(job, work)
		} else if !isKnown && l.perDay >= everyFiveMinutes {
			found.add(item, rule.LaunchFrequent, job.SchedulePlace, "Starts an agent about %.0f times a day%s", l.perDay, l.used()).As(reports.Info)
		}
		if !isKnown || work == nil || !work.Rated() || reports.TierRank(tier) <= work.Rank() {
			continue
		}
		f := found.add(item, rule.LaunchOverProvisioned, item.Place,
			"%s, but the work is rated %s: %s%s", cost, work.Difficulty, workspace.Clip(work.Reason, 200), l.used())
		isMinor := job != nil && job.Setup.ModelFrom != "" && l.perDay < seldom
		// launch/frequent has said it already.
		if f.Help = savings(job, work); reports.TierRank(tier)-work.Rank() < 2 || isMinor || isFrequent {
			f.As(reports.Info)
		}
	}
}

func describeModel(item *Item, tier string) string {
	text := fmt.Sprintf("a %s model (%s", map[string]string{"low": "small", "standard": "mid-tier", "high": "top-tier"}[tier], workspace.Clip(item.Model, 80))
	if item.Job != nil && item.Job.Setup.ModelFrom != "" {
		text += ", from " + item.Job.Setup.ModelFrom
	}
	return text + ")"
}

// savings gives the runtime's own ways to spend less on a job, or "" if it has none.
func savings(job *Job, work *reports.Capability) string {
	if job == nil || job.Commands.SetModel == nil {
		return ""
	}
	advice := "Try a smaller model: " + shell.Quote(append(slices.Clone(job.Commands.SetModel), "MODEL"))
	if work != nil && work.RunsScript && job.Commands.WithoutAgent != nil {
		advice += "; or have the script run with no agent: " + shell.Quote(job.Commands.WithoutAgent)
	}
	return advice
}

// detectTightLimits warns before time-outs begin, since they are the commonest failure on record.
func detectTightLimits(in *Input, found *findings) {
	const lastRuns, near = 5, 0.8
	for item := range in.jobs {
		job := item.Job
		// Runs that fail are run/failing.
		if !item.Enabled || job.Timeout == 0 || job.Runs.Failures > 0 {
			continue
		}
		recent := job.Runs.Recent(in.Now)
		recent = recent[max(len(recent)-lastRuns, 0):]
		tight := slices.DeleteFunc(slices.Clone(recent), func(run workspace.Run) bool {
			// A run that took much longer had another limit.
			return run.Duration.Seconds() < near*job.Timeout.Seconds() || run.Duration > job.Timeout+time.Minute
		})
		if len(tight) > 0 {
			longest := slices.MaxFunc(tight, func(a, b workspace.Run) int { return cmp.Compare(a.Duration, b.Duration) }).Duration
			found.add(item, rule.RunNearLimit, item.Place, "%d of its last %d runs came close to its time limit of %s; the longest took %s",
				len(tight), len(recent), exactly(job.Timeout), exactly(longest))
		}
	}
}

func exactly(d time.Duration) string {
	return strings.Replace(d.Round(time.Second).String(), "m0s", "m", 1)
}
