package detectors

import (
	"cmp"
	"time"

	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
)

// lateStart is how long after its time a one-shot may still be about to run.
const lateStart = 30 * time.Minute

// detectSchedules finds schedules that are valid but will not do what their owner expects.
func detectSchedules(in *Input, found *findings) {
	siblingZones := map[string]*time.Location{}
	for item := range in.jobs {
		if s := item.Job.Schedule; s != nil && s.Zone != nil && !s.Once && item.Enabled && differsFromHost(s.Zone, in.Now) {
			siblingZones[item.Job.Store] = cmp.Or(siblingZones[item.Job.Store], s.Zone)
		}
	}
	for item := range in.jobs {
		if item.Job.Schedule == nil || !item.Enabled || in.detectNever(item, found) {
			continue
		}
		job, s := item.Job, item.Job.Schedule
		if s.EitherDay && !job.ChecksDay {
			found.add(item, rule.ScheduleEitherDay, job.SchedulePlace,
				"Both day fields of %q are set, so it fires when either matches: about %.0f times a month", s.Text, s.RunsPerDay(in.Now)*30)
		}
		if zone := siblingZones[job.Store]; zone != nil && job.ZoneOmitted && s.Every == 0 && !s.Next(in.Now).Equal(s.In(zone).Next(in.Now)) {
			found.add(item, rule.ScheduleZone, job.SchedulePlace,
				"Names no time zone, though jobs beside it use %s: it next runs at %s in the host's zone, and would at %s in theirs",
				zone, stamp(s.Next(in.Now)), stamp(s.In(zone).Next(in.Now)))
		}
		if change, ok := s.NextClockChange(in.Now); ok {
			effect := "comes twice"
			if change.Skipped {
				effect = "does not exist"
			}
			found.add(item, rule.ScheduleClockChange, job.SchedulePlace,
				"%s %s on %s, when the clocks change", change.Wall.Format("15:04"), effect, change.Wall.Format(time.DateOnly))
		}
	}
}

func differsFromHost(zone *time.Location, now time.Time) bool {
	for _, at := range []time.Time{now, now.AddDate(0, 6, 0)} {
		_, host := at.Zone()
		if _, there := at.In(zone).Zone(); there != host {
			return true
		}
	}
	return false
}

// detectNever reports whether the job has no run ahead of it.
func (in *Input) detectNever(item *Item, found *findings) bool {
	job, s := item.Job, item.Job.Schedule
	add := func(format string, args ...any) *Finding {
		return found.add(item, rule.ScheduleNever, job.SchedulePlace, format, args...)
	}
	switch runs := job.Runs; {
	case !job.Ends.IsZero() && job.Ends.Before(in.Now):
		add("Expired on %s and will not fire again", stamp(job.Ends)).Fix = workspace.DisableJob
	case !s.Next(in.Now).IsZero():
		return false
	case !s.Once:
		add("%q names no date that is still to come, so the job never fires", s.Text)
	case !runs.LastAt.IsZero() || runs.Running || !runs.RunningSince.IsZero() || !s.Next(in.Now.Add(-lateStart)).IsZero():
	case runs.Recorded:
		add("Was to run %s, never did, and cannot fire again", s.Text)
	default:
		add("Was to run %s and cannot fire again, yet is still enabled; no record here says that it ran", s.Text).Fix = workspace.DisableJob
	}
	return true
}
