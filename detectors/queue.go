package detectors

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/sweepd/sweepd/config"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/internal/workspace/schedule"
	"github.com/sweepd/sweepd/reports"
)

// detectQueue finds work that has stopped moving.
func detectQueue(in *Input, found *findings) {
	doneAt := map[string]time.Time{}
	for _, item := range in.Items {
		if q := item.Queue; q != nil && q.State == workspace.Done && q.Touched.After(doneAt[q.Store+"\x00"+item.ID]) {
			doneAt[q.Store+"\x00"+item.ID] = q.Touched
		}
	}
	wasDoneSince := func(item *Item) bool {
		done, ok := doneAt[queueIdentity(item)]
		return ok && item.Queue.State == workspace.Failed && !done.Before(item.Queue.Touched)
	}
	for _, item := range in.Items {
		q := item.Queue
		if q == nil || item.Unread || wasDoneSince(item) {
			continue
		}
		switch since, limit := waitOf(q, in.Config.Queue); {
		case q.State == workspace.Failed && q.Refused:
			f := found.add(item, rule.QueueFailed, item.Place, "Was denied or refused%s", because(q.Error))
			f.Key, f.Help = q.Error, "A person should read the refusal and decide. Do not retry or reword the task to get it through."
		case q.State == workspace.Failed:
			f := found.add(item, rule.QueueFailed, item.Place, "Failed%s%s", attempts(q), because(q.Error))
			if f.Key = q.Error; !q.Finished {
				f.Fix = workspace.Requeue
			}
		case q.State == workspace.Blocked:
			found.add(item, rule.QueueStuck, item.Place, "Is blocked until a person acts%s", because(q.Error)).
				As(reports.Warning).Help = "Read why it was set aside, and decide."
		case limit == 0 || in.Now.Sub(since) <= limit:
		case q.Finished:
			found.add(item, rule.QueueStuck, item.Place, "Says that it is finished, but was never moved on").
				As(reports.Warning).Help = "Check the result, and move the item to the finished ones."
		case q.State == workspace.Pending:
			found.add(item, rule.QueueStuck, item.Place, "Has been pending for %s (the limit is %s)",
				schedule.ShortDuration(in.Now.Sub(since)), schedule.ShortDuration(limit)).As(reports.Warning).Help = "Check that a worker is running and reads this queue."
		default:
			found.add(item, rule.QueueStuck, item.Place, "Has been active for %s with no sign of life (the limit is %s)%s",
				schedule.ShortDuration(in.Now.Sub(since)), schedule.ShortDuration(limit), holdsUp(q)).Fix = workspace.Requeue
		}
	}
	for _, same := range groups(slices.DeleteFunc(slices.Clone(in.Items), wasDoneSince), queueIdentity) {
		last := len(same) - 1
		found.add(same[last], rule.QueueDuplicate, same[last].Place, "Has the same id as %s", in.whereabouts(same[:last])).Items =
			append([]*Item{same[last]}, same[:last]...)
	}
}

func queueIdentity(item *Item) string {
	if item.Queue == nil || item.Queue.State == workspace.Done {
		return ""
	}
	return item.Queue.Store + "\x00" + item.ID
}

// waitOf returns since when an item has waited, and how long it may. The limit is 0 for one that cannot be stuck.
func waitOf(q *Queue, settings config.Queue) (since time.Time, limit time.Duration) {
	if since = q.Touched; q.RunAt.After(since) {
		since = q.RunAt
	}
	switch {
	case q.State == workspace.Pending:
		return since, cmp.Or(q.MaxAge, settings.PendingAfter.Duration)
	case q.State == workspace.Active && q.Claim:
		return since, settings.ClaimedAfter.Duration
	case q.State == workspace.Active:
		return since, cmp.Or(q.Timeout, q.MaxAge, settings.StuckAfter.Duration)
	}
	return since, 0
}

func because(cause string) string {
	if cause == "" {
		return ""
	}
	return ": " + cause
}

func attempts(q *Queue) string {
	if q.Attempts < 2 {
		return ""
	}
	return fmt.Sprintf(" after %d attempts", q.Attempts)
}

func holdsUp(q *Queue) (text string) {
	if q.Assignee != "" {
		text = "; claimed by " + q.Assignee
	}
	if len(q.Blocks) > 0 {
		text += "; it blocks " + list(q.Blocks)
	}
	return text
}
