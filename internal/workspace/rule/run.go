package rule

import "github.com/sweepd/sweepd/reports"

// The rules about what run records and queues show.
var (
	QueueStuck = define(Rule{
		ID: "queue/stuck", Severity: reports.Error, Health: reports.Stuck,
		When:  "error if active; warning if pending or blocked",
		Title: "A queue item has stopped moving",
		Why:   "Its worker died, hangs or never came, and nothing else will pick the item up.",
		Help:  "Check whether the worker is alive and what it has already done, then requeue the item.",
	})
	QueueFailed = define(Rule{
		ID: "queue/failed", Severity: reports.Error, Health: reports.Failing,
		Title: "A queue item failed",
		Why:   "Nothing retries it, and the work is not done.",
		Help:  "Fix the cause, then requeue the item or move it to the finished ones.",
	})
	QueueInvalid = define(Rule{
		ID: "queue/invalid", Severity: reports.Error, Health: reports.WontStart,
		Title: "A queue item cannot be parsed",
		Why:   "A worker will skip it or crash on it.",
		Help:  "Fix the file at the place shown.",
	})
	QueueDuplicate = define(Rule{
		ID: "queue/duplicate", Severity: reports.Warning, Health: reports.Attention,
		Title: "Two unfinished queue items share an id",
		Why:   "The work may be done twice, or one item may overwrite the other when it moves.",
		Help:  "Remove one, or give it its own id.",
	})
	RunFailing = define(Rule{
		ID: "run/failing", Severity: reports.Error, Health: reports.Failing,
		When:  "error from three in a row; warning for two, or a failed delivery; info for one",
		Title: "Runs are failing",
		Why:   "A job can fail for weeks while its schedule looks healthy.",
		Help:  "Read the last error and fix its cause.",
	})
	RunStuck = define(Rule{
		ID: "run/stuck", Severity: reports.Error, Health: reports.Stuck,
		Title: "A run never finished",
		Why:   "While a job is marked as running, most runtimes start no new run of it.",
		Help:  "Check whether the run is alive. If not, clear it with the runtime's own tools.",
	})
	RunMissed = define(Rule{
		ID: "run/missed", Severity: reports.Error, Health: reports.WontStart,
		Title: "A run did not start",
		Why:   "The scheduler is down or has lost the job.",
		Help:  "Check that the scheduler's service is running, and read its log.",
	})
	RunWaiting = define(Rule{
		ID: "run/waiting", Severity: reports.Error, Health: reports.Stuck,
		Title: "A run is waiting for approval",
		Why:   "The task list shows a fresh last run, but the run stopped at a permission prompt.",
		Help:  "Open the run and decide. If the task needs that tool, approve it for this task alone.",
	})
	RunDenied = define(Rule{
		ID: "run/denied", Severity: reports.Error, Health: reports.Failing,
		Title: "The host denied one of the run's actions",
		Why:   "The job list stays green though the work was not done.",
		Help:  "A person should decide whether the action is wanted: allow that one action, or take it out of the job. Do not just run it again.",
	})
	RunEmpty = define(Rule{
		ID: "run/empty", Severity: reports.Warning, Health: reports.Failing,
		Title: "A run produced nothing",
		Why:   "A misspelt model or an expired key can give empty runs that are recorded as fine.",
		Help:  "Check the model's name and credentials, and run the job once while you watch.",
	})
	RunEndedOnQuestion = define(Rule{
		ID: "run/ended-on-question", Severity: reports.Warning, Health: reports.WillStall,
		Title: "A run ended by asking a question",
		Why:   "Nobody answers, the work stays undone, and the run counts as a success.",
		Help:  "Put the answer in the job's prompt, or say what it should do when in doubt.",
	})
	RunNearLimit = define(Rule{
		ID: "run/near-limit", Severity: reports.Warning, Health: reports.Attention,
		When:  "warning if one of the last five runs took 80% of the limit",
		Title: "Runs come close to the job's time limit",
		Why:   "The next slow run is cut off, with its work half done.",
		Help:  "Raise the time limit, or give the job less to do in one run.",
	})
)
