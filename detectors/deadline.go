package detectors

import (
	"time"
)

// NextDeadline is the first moment at which the clock alone will bring a new finding, or zero if none is in sight.
func NextDeadline(in *Input) (next time.Time) {
	consider := func(since time.Time, limit time.Duration) {
		if due := since.Add(limit); !since.IsZero() && !due.Before(in.Now) && (next.IsZero() || due.Before(next)) {
			next = due
		}
	}
	for _, item := range in.Items {
		if item.Queue != nil {
			if since, limit := waitOf(item.Queue, in.Config.Queue); limit > 0 {
				consider(since, limit)
			}
		}
		if job := item.Job; job != nil && item.Enabled {
			consider(job.Runs.RunningSince, runLimit(job))
			consider(job.Runs.NextAt, job.Runs.Grace)
			consider(job.Runs.WaitingSince, answerLimit)
			consider(job.Runs.SchedulerSeen, heartbeatLimit)
			consider(job.Ends, 0)
			if job.Schedule != nil && job.Schedule.Once {
				consider(job.Schedule.Next(in.Now.Add(-lateStart)), lateStart)
			}
		}
	}
	for _, waiver := range in.Config.Waivers {
		consider(waiver.End(), 0)
	}
	return next
}
