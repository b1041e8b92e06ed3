package rule

import "github.com/sweepd/sweepd/reports"

// The rules about the directive, waivers and sweepd's own state.
var (
	DirectiveMissing = define(Rule{
		ID: "directive/missing", Severity: reports.Warning, Health: reports.Attention,
		Title: "The job does not carry the directive",
		Why:   "The directive is your standing policy. A job without it runs without being told that nobody is present or what to do when denied.",
		Help:  "Let --repair insert it, or list the job under directive.exempt.",
	})
	DirectiveOutdated = define(Rule{
		ID: "directive/outdated", Severity: reports.Warning, Health: reports.Attention,
		Title: "The job carries an old directive",
		Why:   "The job follows a policy that you have since changed.",
		Help:  "Let --repair replace it with the current text.",
	})
	DirectiveDuplicate = define(Rule{
		ID: "directive/duplicate", Severity: reports.Warning, Health: reports.Attention,
		Title: "The job carries the directive more than once",
		Why:   "Stacked copies cost tokens on every run and contradict each other as soon as one is edited.",
		Help:  "Let --repair keep one current copy.",
	})
	DirectiveUnconfirmed = define(Rule{
		ID: "directive/unconfirmed", Severity: reports.Info, Health: reports.Attention,
		Title: "A repaired job may not have reached its scheduler",
		Why:   "Files named id__kind@spec.md may be copies of a scheduler's records, so editing one may change nothing.",
		Help:  "Give the scheduler the new body, which is in the plan. If your scheduler reads the files, set directive.files_are_live.",
	})
	StateDamaged = define(Rule{
		ID: "state/damaged", Severity: reports.Warning, Health: reports.Attention,
		Title: "One of sweepd's own files is damaged",
		Why:   "Sweeps go on. Without its memory sweepd holds back the repairs that depend on it; without a journal one repair cannot be undone.",
		Help:  "The file is kept in damaged/ in the state directory. Fix it and move it back, or delete it to accept the loss.",
	})
	WaiverExpired = define(Rule{
		ID: "waiver/expired", Severity: reports.Warning, Health: reports.Attention,
		Title: "A waiver has expired",
		Why:   "The findings that it covered are open again.",
		Help:  "Deal with them, or renew the waiver if the reason still holds.",
	})
	WaiverUnused = define(Rule{
		ID: "waiver/unused", Severity: reports.Warning, Health: reports.Attention,
		Title: "A waiver matches no finding",
		Why:   "A forgotten waiver will hide the next real finding that fits it.",
		Help:  "Remove the waiver, or correct its rule or path.",
	})
)
