package rule

import "github.com/sweepd/sweepd/reports"

// The rules about when a job fires.
var (
	ScheduleInvalid = define(Rule{
		ID: "schedule/invalid", Severity: reports.Error, Health: reports.WontStart,
		When:  "error or warning",
		Title: "The scheduler cannot read the schedule",
		Why:   "The job never starts, and most schedulers say nothing. In a crontab, one bad line stops the whole file.",
		Help:  "Correct the schedule, in the dialect of the scheduler that runs it.",
	})
	ScheduleNever = define(Rule{
		ID: "schedule/never", Severity: reports.Error, Health: reports.WontStart,
		Title: "The job cannot fire again",
		Why:   "It looks enabled, but its date does not exist, has passed or has expired.",
		Help:  "Give it a date that will come, or disable it.",
	})
	ScheduleMismatch = define(Rule{
		ID: "schedule/mismatch", Severity: reports.Warning, Health: reports.Attention,
		Title: "The file name and the front matter disagree",
		Why:   "Whichever the scheduler goes by, someone who reads the other expects something else.",
		Help:  "Make the name and the front matter agree.",
	})
	ScheduleEitherDay = define(Rule{
		ID: "schedule/either-day", Severity: reports.Warning, Health: reports.Attention,
		Title: "Both day fields are set",
		Why:   "cron fires when the day of the month or the weekday matches, not when both do, so the job runs far more often than it seems to.",
		Help:  "Keep one day field and have the job check the other, or use the scheduler's own form for it, such as 1#2.",
	})
	ScheduleZone = define(Rule{
		ID: "schedule/zone", Severity: reports.Warning, Health: reports.Attention,
		Title: "The job may run in another time zone than you think",
		Why:   "It runs at the wrong hour and succeeds, so nobody notices.",
		Help:  "Name the time zone in the schedule.",
	})
	ScheduleClockChange = define(Rule{
		ID: "schedule/clock-change", Severity: reports.Info, Health: reports.Attention,
		Title: "A clock change skips or repeats the job's time",
		Why:   "Depending on the scheduler, that day's run is dropped, moved or made twice.",
		Help:  "Move the job out of the hour of the change, or schedule it in UTC.",
	})
)
