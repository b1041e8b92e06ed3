package detectors

import (
	"slices"
	"time"

	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
)

// detectStoppedSchedulers gives one finding for each store whose scheduler has stopped, and returns the jobs that it speaks for.
func (in *Input) detectStoppedSchedulers(found *findings) map[*Item]bool {
	var order []string
	stores := map[string][]*Item{}
	for item := range in.jobs {
		if stores[item.Job.Store] == nil {
			order = append(order, item.Job.Store)
		}
		stores[item.Job.Store] = append(stores[item.Job.Store], item)
	}
	stopped := map[*Item]bool{}
	for _, store := range order {
		for _, item := range in.detectStopped(stores[store], found) {
			stopped[item] = true
		}
	}
	return stopped
}

func (in *Input) detectStopped(jobs []*Item, found *findings) []*Item {
	var lastSign time.Time
	for _, item := range jobs {
		lastSign = slices.MaxFunc([]time.Time{lastSign, item.Job.Runs.LastAt, item.Job.Runs.RunningSince}, time.Time.Compare)
	}
	jobs = slices.DeleteFunc(slices.Clone(jobs), func(item *Item) bool { return !item.Enabled || item.Job.Runs.DisabledBecause != "" })
	if len(jobs) == 0 {
		return nil
	}
	if runs := &jobs[0].Job.Runs; !runs.SchedulerSeen.IsZero() {
		isAlive := in.Now.Sub(runs.SchedulerSeen) <= heartbeatLimit
		hasWorked := !runs.SchedulerWorked.IsZero()
		if isAlive && (hasWorked || runs.SchedulerFault != "") && in.Now.Sub(runs.SchedulerWorked) > heartbeatLimit {
			found.add(nil, rule.RunMissed, runs.SchedulerPlace, "The scheduler is alive, but its every tick fails, so no job fires%s", because(runs.SchedulerFault)).
				Items = jobs
			return jobs
		} else if isAlive {
			return nil
		}
		found.add(nil, rule.RunMissed, runs.SchedulerPlace,
			"The scheduler has shown no sign of life for %s, so none of its jobs is running", in.ago(runs.SchedulerSeen)).Items = jobs
		return jobs
	}
	// With no heartbeat to go by, it has stopped if several jobs are overdue and nothing has run since one of them was due.
	var overdue, hung []*Item
	for _, item := range jobs {
		switch since := item.Job.Runs.RunningSince; {
		case !since.IsZero() && in.Now.Sub(since) > runLimit(item.Job):
			hung = append(hung, item)
		case since.IsZero() && !item.Job.Runs.Running && in.isOverdue(item):
			overdue = append(overdue, item)
		}
	}
	if len(hung) > 1 && in.Now.Sub(lastSign) > runLimit(hung[0].Job) {
		all := slices.Concat(hung, overdue)
		found.add(nil, rule.RunStuck, workspace.FileStart(hung[0].Job.Store),
			"The scheduler seems to have stopped %s ago, in the middle of a run: %d jobs are still marked as running", in.ago(lastSign), len(hung)).Items = all
		return all
	}
	isDueSince := func(item *Item) bool {
		return !item.Job.Runs.NextAt.Add(item.Job.Runs.Grace).Before(lastSign)
	}
	if len(overdue) < 2 || !slices.ContainsFunc(overdue, isDueSince) {
		return nil
	}
	first := slices.MinFunc(overdue, func(a, b *Item) int { return a.Job.Runs.NextAt.Compare(b.Job.Runs.NextAt) }).Job.Runs.NextAt
	found.add(nil, rule.RunMissed, workspace.FileStart(overdue[0].Job.Store),
		"The scheduler seems to have stopped: %d jobs are overdue, the first since %s (%s ago)", len(overdue), stamp(first), in.ago(first)).Items = overdue
	return overdue
}
