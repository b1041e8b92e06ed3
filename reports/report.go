// Package reports defines sweepd's versioned output types, stores them, and
// writes them in each output format.
package reports

import (
	"time"
)

// SchemaVersion is the format of the reports and plans that this release writes.
const SchemaVersion = 1

// Report is the result of one sweep.
type Report struct {
	SchemaVersion int       `json:"schema_version"`
	StartedAt     time.Time `json:"started_at"`
	Cause         Cause     `json:"cause"`
	Roots         []string  `json:"roots"`
	// Complete is false when some file could not be fully checked.
	Complete   bool      `json:"complete"`
	Summary    Summary   `json:"summary"`
	Items      []Item    `json:"items"`
	Findings   []Finding `json:"findings"`
	Suppressed []Finding `json:"suppressed"`
	Skipped    []Skipped `json:"skipped"`
	// Changes is nil unless jobs were added or removed since the report before.
	Changes *JobChanges `json:"changes,omitempty"`
}

// Cause is what started a sweep.
type Cause string

// The causes of a sweep.
const (
	CauseManual   Cause = "manual"
	CauseStart    Cause = "start"
	CauseSchedule Cause = "schedule"
	CauseChange   Cause = "change"
	CauseDeadline Cause = "deadline"
	CauseSignal   Cause = "signal"
)

// Summary counts what a report holds.
type Summary struct {
	Items      int `json:"items"`
	Errors     int `json:"errors"`
	Warnings   int `json:"warnings"`
	Infos      int `json:"infos"`
	Suppressed int `json:"suppressed"`
}

// Item is a job, goal, queue item or skill.
type Item struct {
	ID      string `json:"id"`
	Name    string `json:"name,omitempty"`
	Kind    string `json:"kind"`
	Format  string `json:"format"`
	Path    string `json:"path"`
	Enabled bool   `json:"enabled"`
	// State is a queue item's: pending, active, failed, blocked, backlog or done.
	State    string `json:"state,omitempty"`
	Schedule string `json:"schedule,omitempty"`
	// ScheduleWords says a cron expression or a recurrence rule in words, where that can be done exactly.
	ScheduleWords string      `json:"schedule_words,omitempty"`
	Health        Health      `json:"health"`
	NextRuns      []time.Time `json:"next_runs"`
	// Timeline has a character for each of the 168 hours from the one in which
	// the sweep started: '1' if the job fires in it, else '0'.
	Timeline       string         `json:"timeline,omitempty"`
	Setup          Setup          `json:"setup,omitzero"`
	Usage          Usage          `json:"usage,omitzero"`
	Classification Classification `json:"classification"`
	// Unchecked lists the parts of the item that could not be judged. It changes neither Health nor the report's Complete.
	Unchecked []Unchecked `json:"unchecked"`
}

// Unchecked is a part of an item that could not be judged.
type Unchecked struct {
	What   Aspect `json:"what"`
	Reason string `json:"reason"`
}

// Aspect is a part of an item.
type Aspect string

// The aspects that can go unchecked.
const (
	Wording     Aspect = "wording"
	Schedule    Aspect = "schedule"
	References  Aspect = "references"
	Command     Aspect = "command"
	Permissions Aspect = "permissions"
	Delivery    Aspect = "delivery"
)

// Health answers, for one item, whether it will start, finish alone and stay within bounds.
type Health string

// The states of health, worst first.
const (
	WontStart Health = "wont-start"
	Failing   Health = "failing"
	Stuck     Health = "stuck"
	WillStall Health = "will-stall"
	Risky     Health = "risky"
	Unknown   Health = "unknown"
	Attention Health = "needs-attention"
	Healthy   Health = "ok"
	Disabled  Health = "disabled"
)

// Severity is how much a finding matters.
type Severity string

// The severities.
const (
	Info    Severity = "info"
	Warning Severity = "warning"
	Error   Severity = "error"
)

// Rank orders severities: higher is worse, and 0 is none of them.
func (s Severity) Rank() int {
	switch s {
	case Error:
		return 3
	case Warning:
		return 2
	case Info:
		return 1
	}
	return 0
}

// Finding is one thing that a person should know.
type Finding struct {
	Rule     string   `json:"rule"`
	Severity Severity `json:"severity"`
	Item     string   `json:"item"`
	// Items names every item involved, when there is more than one.
	Items   []string `json:"items,omitempty"`
	Path    string   `json:"path"`
	Line    int      `json:"line"`
	Column  int      `json:"column"`
	Match   string   `json:"match"`
	Excerpt *Excerpt `json:"excerpt,omitempty"`
	Message string   `json:"message"`
	Help    string   `json:"help"`
	// Via is the chain of files from the job to Path. It is empty for an item's own file.
	Via         []string `json:"via"`
	Fingerprint string   `json:"fingerprint"`
	// Unattended is true for a finding about a job or a queue item, or on the path of one that nobody watches.
	Unattended bool `json:"unattended"`
	// Diagnosis is set on run/failing.
	Diagnosis Diagnosis `json:"diagnosis,omitempty"`
	// Source is "model" for a finding that a model added.
	Source string `json:"source,omitempty"`
	// Reason says why a finding is suppressed; Note is a waiver's own reason.
	Reason string `json:"reason,omitempty"`
	Note   string `json:"note,omitempty"`

	// Involved holds the index in Report.Items of each item involved. IDs alone can repeat.
	Involved []int `json:"item_indexes,omitempty"`
}

// Excerpt is the source line of a finding, cut around the match.
type Excerpt struct {
	Before string `json:"before"`
	Marked string `json:"marked"`
	After  string `json:"after"`
}

// Skipped is something that was not checked.
type Skipped struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// Rule documents one rule.
type Rule struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	// Severity describes, in words, which severity the rule gives when.
	Severity string   `json:"severity"`
	Why      string   `json:"why"`
	Help     string   `json:"help"`
	Matches  []string `json:"matches,omitempty"`
	Ignores  []string `json:"ignores,omitempty"`
}

// Recount fills in the summary.
func (r *Report) Recount() {
	counts := map[Severity]int{}
	for i := range r.Findings {
		counts[r.Findings[i].Severity]++
	}
	r.Summary = Summary{len(r.Items), counts[Error], counts[Warning], counts[Info], len(r.Suppressed)}
}
