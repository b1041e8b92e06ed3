package rule

import "github.com/sweepd/sweepd/reports"

// LaunchSettingIgnored is about a runtime's settings, not the job's own record.
var LaunchSettingIgnored = define(Rule{
	ID: "launch/setting-ignored", Severity: reports.Warning, Health: reports.Attention,
	Title: "A setting that the job runs under has no effect",
	Why:   "The runtime passes over it without a word, so the job has other permissions than its owner thinks.",
	Help:  "Correct the setting or remove it. sweepd never edits a runtime's settings.",
})
