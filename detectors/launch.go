package detectors

import (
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

// detectHITL finds work that is set to run alone although it is classed as needing a person.
func detectHITL(in *Input, found *findings) {
	for _, item := range in.Items {
		autonomy := item.Classification.Autonomy
		if isClassed := autonomy != nil && autonomy.Classification != nil; !isClassed || *autonomy.Classification != "hitl" || !item.Unattended() {
			continue
		}
		f := found.add(item, rule.LaunchNeedsPerson, item.Place,
			"Is set to run alone, but is classed as needing a person: %s", workspace.Clip(autonomy.Reason, 200))
		// The phrase tier is blind to negation by design, so it proves nothing.
		if *autonomy.Source == "heuristic" {
			f.As(reports.Info)
		}
	}
}
