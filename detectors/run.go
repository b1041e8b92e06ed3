package detectors

import (
	"cmp"
	"slices"
	"time"

	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/internal/workspace/schedule"
	"github.com/sweepd/sweepd/reports"
)

const (
	// answerLimit is how long a tool call may go without a result.
	answerLimit = 30 * time.Minute
	// heartbeatLimit is how long a scheduler that ticks every minute may be silent.
	heartbeatLimit = 10 * time.Minute
	// streak is the number of failures in a row that is no longer bad luck.
	streak = 3
)

func runLimit(job *Job) time.Duration { return cmp.Or(job.Runs.StaleAfter, job.Timeout, 2*time.Hour) }

// detectRuns reads what run records show, even when they say "ok". One incident is one finding.
func detectRuns(in *Input, found *findings) {
	stopped, lastRuns := in.detectStoppedSchedulers(found), map[string]time.Time{}
	for item := range in.jobs {
		if job := item.Job; job.Runs.LastAt.After(lastRuns[job.Store]) {
			lastRuns[job.Store] = job.Runs.LastAt
		}
	}
	for item := range in.jobs {
		runs := &item.Job.Runs
		if runs.DisabledBecause != "" {
			found.add(item, rule.RunFailing, runs.Place, "Its runtime has stopped running it: %s%s", runs.DisabledBecause, besides(runs)).Stands = true
			continue
		}
		if !item.Enabled {
			in.detectSpentOneShot(item, found)
			continue
		}
		if stopped[item] {
			in.detectOutcome(item, found)
		} else if !in.detectHang(item, found) && !in.detectOutcome(item, found) {
			in.detectMissed(item, lastRuns[item.Job.Store], found)
		}
	}
}

// detectSpentOneShot finds a one-shot that its runtime switched off after a run that came to nothing. After a while that is history.
func (in *Input) detectSpentOneShot(item *Item, found *findings) {
	const news = 14 * 24 * time.Hour
	job, runs := item.Job, &item.Job.Runs
	isOneShot := job.Schedule != nil && job.Schedule.Once || runs.Spent
	if !isOneShot || runs.Failures == 0 && runs.DeliveryError == "" {
		return
	}
	f := found.add(item, rule.RunFailing, runs.Place, "Its only run failed, and it will not fire again%s", because(runs.Error))
	if runs.Failures == 0 {
		f.As(reports.Warning).Message = "Its only result was not delivered, and it will not fire again" + because(runs.DeliveryError)
	}
	f.Key, f.Stands = item.ID, runs.LastAt.IsZero() || in.Now.Sub(runs.LastAt) < news
}

// detectMissed is given the newest run of any job in the store.
func (in *Input) detectMissed(item *Item, storeRan time.Time, found *findings) {
	runs := &item.Job.Runs
	switch count, first := in.slotsPassedOver(item.Job, storeRan); {
	case runs.Unstarted != "":
		found.add(item, rule.RunMissed, runs.Place, "It came due, but the scheduler could not start it%s", because(runs.Unstarted))
	case in.isOverdue(item):
		found.add(item, rule.RunMissed, runs.Place, "Was due at %s, %s ago, and has not run", stamp(runs.NextAt), in.ago(runs.NextAt))
	case count > 1:
		f := found.add(item, rule.RunMissed, runs.Place, "Its next run keeps moving on, but no slot since %s has had a run or an error", stamp(first))
		f.Key, f.Help = item.ID, "Restart the scheduler, and read its log around that time."
	}
}

// slotsPassedOver counts, up to two, the slots that the scheduler has left behind without a record.
func (in *Input) slotsPassedOver(job *Job, storeRan time.Time) (count int, first time.Time) {
	runs := &job.Runs
	isMovingOn := runs.NextAt.After(in.Now.Add(-runs.Grace)) && runs.Failures == 0
	if job.Schedule == nil || runs.SlotsFrom.IsZero() || !isMovingOn {
		return 0, first
	}
	since := slices.MaxFunc([]time.Time{runs.SlotsFrom, runs.LastAt}, time.Time.Compare)
	slots := job.Schedule.Upcoming(since.Add(time.Minute).In(in.Now.Location()), 2)
	// A machine that was off for the night loses slots without any fault, but then none of its jobs has run long after them.
	slots = slices.DeleteFunc(slots, func(slot time.Time) bool {
		return storeRan.Sub(slot) < max(runs.Grace, time.Hour) && in.Now.Sub(slot) < 24*time.Hour
	})
	if len(slots) > 0 {
		first = slots[0]
	}
	return len(slots), first
}

func (in *Input) ago(t time.Time) string { return schedule.ShortDuration(in.Now.Sub(t)) }

func besides(runs *workspace.Runs) string {
	if runs.Error == runs.DisabledBecause {
		return ""
	}
	return because(runs.Error)
}

// detectHang reports whether a run is under way, and adds a finding if it has been for too long.
func (in *Input) detectHang(item *Item, found *findings) bool {
	runs := &item.Job.Runs
	since := runs.RunningSince
	if runs.Running && since.IsZero() {
		if since = runs.NextAt; since.IsZero() || since.After(in.Now) {
			since = runs.LastAt
		}
	}
	switch {
	case runs.AwaitsApproval:
		found.add(item, rule.RunWaiting, runs.WaitingPlace, "A run has asked for approval to use %s, and nobody has answered", runs.WaitingOn)
	case !runs.WaitingSince.IsZero() && in.Now.Sub(runs.WaitingSince) > answerLimit:
		found.add(item, rule.RunWaiting, runs.WaitingPlace,
			"The last run asked to use %s %s ago and got no result, so it is probably waiting for approval", runs.WaitingOn, in.ago(runs.WaitingSince))
	case !since.IsZero() && in.Now.Sub(since) > runLimit(item.Job):
		found.add(item, rule.RunStuck, runs.Place, "Has been marked as running for %s (the limit is %s)", in.ago(since), schedule.ShortDuration(runLimit(item.Job)))
	default:
		return !since.IsZero() && runs.Failures < streak
	}
	return true
}

// detectOutcome reports whether it found something that needs the owner in how the last runs ended.
func (in *Input) detectOutcome(item *Item, found *findings) bool {
	runs := &item.Job.Runs
	outputPlace := cmp.Or(runs.OutputPlace, runs.Place)
	untold := ""
	if runs.Untold {
		untold = "; nobody is being told"
	}
	switch question := openQuestion(item); {
	case runs.Denial != "" && runs.Failures < streak:
		recorded := "failed"
		if runs.LastOK {
			recorded = `was recorded as "ok"`
		}
		found.add(item, rule.RunDenied, outputPlace, "The last run %s, and the host denied one of its actions (%s)", recorded, runs.Denial)
	case runs.Failures >= streak:
		found.add(item, rule.RunFailing, runs.Place, "Has failed %d times in a row%s%s", runs.Failures, because(runs.Error), untold)
	case runs.Failures > 1:
		found.add(item, rule.RunFailing, runs.Place, "Has failed twice in a row%s", because(runs.Error)).As(reports.Warning)
	case runs.DeliveryError != "":
		found.add(item, rule.RunFailing, runs.Place, "The last result was not delivered%s", because(runs.DeliveryError)).As(reports.Warning)
	case runs.Failures == 1 && item.Job.Schedule != nil && item.Job.Schedule.Next(in.Now).IsZero():
		found.add(item, rule.RunFailing, runs.Place, "Its only run failed, and it will not fire again%s", because(runs.Error))
	case runs.Failures == 1:
		found.add(item, rule.RunFailing, runs.Place, "The last run failed%s", because(runs.Error)).As(reports.Info)
		return false
	case runs.LastOK && runs.HasOutput && runs.Output == "":
		model := ""
		if item.Model != "" {
			model = " (its model is " + item.Model + ")"
		}
		found.add(item, rule.RunEmpty, outputPlace, `The last run was recorded as "ok" but produced nothing%s`, model)
	case question != "":
		found.add(item, rule.RunEndedOnQuestion, outputPlace, `The last run was recorded as "ok" but seems to have stopped to ask: %q`, workspace.Clip(question, 200))
	default:
		return false
	}
	return runs.Failures > 0
}

// isOverdue leaves out a one-shot that was missed, which is schedule/never, and an invalid schedule, which is its own finding.
func (in *Input) isOverdue(item *Item) bool {
	job, runs := item.Job, &item.Job.Runs
	isLate := runs.Recorded && !runs.NextAt.IsZero() && in.Now.Sub(runs.NextAt) > runs.Grace && !runs.LastAt.After(runs.NextAt)
	return isLate && job.Schedule != nil && !job.Schedule.Next(in.Now).IsZero()
}
