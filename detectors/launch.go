package detectors

import (
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/reports"
)

// detectEmptyJobs finds jobs that give their agent nothing to do.
func detectEmptyJobs(in *Input, found *findings) {
	for item := range in.jobs {
		if prompt := item.Prompt(); !item.Job.HasWork && (prompt == nil || prompt.Blank) {
			found.add(item, rule.LaunchEmpty, item.Place, "The job has no instructions")
		}
	}
}

// detectDuplicateJobs reports each group of enabled jobs with the same work and schedule once, at its last member.
func detectDuplicateJobs(in *Input, found *findings) {
	var sets [][]*Item
	for _, same := range groups(in.Items, jobIdentity) {
		runners := map[string]bool{"": true}
		for _, item := range same {
			runners[item.Job.Runner] = true
		}
		// A job that names no runner may well run on the one that its twin names.
		if len(runners) > 2 {
			sets = append(sets, groups(same, func(item *Item) string { return "of " + item.Job.Runner })...)
		} else {
			sets = append(sets, same)
		}
	}
	for _, same := range sets {
		last := len(same) - 1
		finding := found.add(same[last], rule.LaunchDuplicate, same[last].Place,
			"Has the same instructions and schedule as %s, so the work is done %d times", in.whereabouts(same[:last]), len(same))
		finding.Items, finding.Fix = append([]*Item{same[last]}, same[:last]...), workspace.DisableJob
	}
}

func jobIdentity(item *Item) string {
	job := item.Job
	if job == nil || !item.Enabled || job.Schedule == nil {
		return ""
	}
	work := job.Variant
	if prompt := item.Prompt(); prompt != nil && !prompt.Blank {
		work += "\x00" + prompt.Digest
	} else if work == "" {
		return ""
	}
	if job.Schedule.Zone != nil && job.Schedule.Every == 0 && !job.Schedule.Once {
		work += "\x00" + job.Schedule.Zone.String()
	}
	return strings.Join([]string{job.Store, job.Schedule.Key, work}, "\x00")
}

// manyRuns, per day, is where a top-tier model starts to be a cost worth a look.
const manyRuns = 12

var levels = []string{"low", "standard", "high"}

// detectMisfits compares what the classifiers say of the work with how it is launched.
func detectMisfits(in *Input, found *findings) {
	for _, item := range in.Items {
		if !item.Launches() {
			continue
		}
		if autonomy := item.Classification.Autonomy; item.Unattended() && autonomy != nil && autonomy.Classification != nil && *autonomy.Classification == "hitl" {
			// The phrase tier is blind to negation by design, so it proves nothing.
			severity := reports.Error
			if *autonomy.Source == "heuristic" {
				severity = reports.Info
			}
			found.add(item, rule.LaunchNeedsPerson, item.Place, "Is set to run alone, but is classed as needing a person: %s", workspace.Clip(autonomy.Reason, 200)).
				As(severity)
		}
		tier, known := workspace.ModelTier(item.Model)
		if !known {
			in.detectBusyJob(item, found)
			continue
		}
		if capability := item.Classification.Capability; capability != nil && capability.Rated() {
			if excess := slices.Index(levels, tier) - slices.Index(levels, capability.Difficulty); excess > 0 {
				severity := reports.Info
				if excess > 1 {
					severity = reports.Warning
				}
				found.add(item, rule.LaunchOverProvisioned, item.Place,
					"Runs on %s, a %s-tier model, but the work is rated %s: %s", item.Model, tier, capability.Difficulty, workspace.Clip(capability.Reason, 200)).As(severity)
			}
		}
		if job := item.Job; tier == "high" && job != nil && job.Schedule != nil {
			if perDay := job.Schedule.RunsPerDay(in.Now); perDay >= manyRuns {
				found.add(item, rule.LaunchFrequent, job.SchedulePlace, "Runs %s, a top-tier model, about %.0f times a day", item.Model, perDay)
			}
		}
	}
}

// detectBusyJob notes an agent that is started every few minutes on a model that is not known.
func (in *Input) detectBusyJob(item *Item, found *findings) {
	const everyFiveMinutes = 288
	if job := item.Job; job != nil && job.Schedule != nil && item.Prompt() != nil {
		if perDay := job.Schedule.RunsPerDay(in.Now); perDay >= everyFiveMinutes {
			found.add(item, rule.LaunchFrequent, job.SchedulePlace, "Starts an agent about %.0f times a day", perDay).As(reports.Info)
		}
	}
}
