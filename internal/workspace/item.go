// Package workspace holds what a sweep knows, in a form that is the same for every runtime.
package workspace

import (
	"time"

	"github.com/sweepd/sweepd/internal/text/source"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/workspace/schedule"
	"github.com/sweepd/sweepd/reports"
)

// Kind is the sort of an item.
type Kind string

// The kinds of item.
const (
	KindJob   Kind = "job"
	KindGoal  Kind = "goal"
	KindQueue Kind = "queue"
	KindSkill Kind = "skill"
)

// Item is a job, goal, queue item or skill. Once loaded it is never changed, since sweeps share it.
type Item struct {
	ID, Name string
	Kind     Kind
	Format   string
	Place    Place
	Modified time.Time
	Enabled  bool
	// Attended is the owner's word that a person watches the runs.
	Attended bool
	// Editable marks a file of its own that repairs may change. A runtime's store is never editable.
	Editable bool
	// Unread marks an item whose file could not be read.
	Unread bool
	Model  string
	Labels []string

	Job   *Job
	Queue *Queue
	Skill *Skill

	// Texts is what readers hand over. Loading turns each into a Scan and drops it.
	Texts []Text
	Scans []*Scan
	// References are those that the item's fields make, as opposed to its prose.
	References []Reference
	// Problems are the findings that the reader could tell from the item alone.
	Problems Findings
	// Unchecked is what the reader could not judge.
	Unchecked      []reports.Unchecked
	Classification reports.Classification
}

// Role is what a text is to its item.
type Role uint8

// A Prompt is what the agent is told, a Note is other prose that it will read, a Script is run by a shell and a Program
// by another interpreter. Data is searched only for credentials and hidden characters.
const (
	Prompt Role = iota
	Note
	Script
	Program
	Data
)

// Text is a piece of an item that is to be checked.
type Text struct {
	source.Text
	Path string
	Role Role
	// FrontMatter is that of the page whose body this is, so that a classifier need not parse it again.
	FrontMatter *tree.Node
	// Handed marks a Note that a script hands an agent as its prompt.
	Handed bool
	// References are those that the reader found in a script, beside what its lines name.
	References []Reference
}

// Job is what only a job has.
type Job struct {
	// Schedule is nil for a job with none, or an invalid one.
	Schedule      *schedule.Schedule
	SchedulePlace Place
	// Store names the set of jobs that this one is scheduled with.
	Store string
	// ZoneOmitted marks a job whose format lets it name a time zone, and that names none.
	ZoneOmitted bool
	// ChecksDay marks a command that tests the date itself.
	ChecksDay bool
	// Edited is when the owner last changed the job, if that is known.
	Edited time.Time
	// Ends is when the job stops being scheduled, if ever.
	Ends    time.Time
	Timeout time.Duration
	// Exempt marks a job that needs no directive: one of the runtime's own, or one with no prompt for an agent.
	Exempt bool
	// HasWork marks a job that does something even with a blank prompt.
	HasWork bool
	// MayBeCopy marks a file that a scheduler may keep its own copy of.
	MayBeCopy bool
	// MayBeNote marks a page that may only tell of a job, since nothing but a schedule in its front matter makes it one.
	MayBeNote bool
	// HasEnabledKey marks a file that "enabled: false" switches off.
	HasEnabledKey bool
	// Variant is whatever, beside the prompt, makes two jobs different work: a folder, a script, a recipient.
	Variant string
	// Runner is the agent or goal that the job belongs to. Equal jobs of two runners are different work.
	Runner string
	// Dirs are where relative paths are looked for. With DirsKnown, a path in none of them is missing.
	Dirs      []string
	DirsKnown bool
	Skills    Skills
	// Policy is nil for a job whose runtime is unknown.
	Policy Policy
	// Setup is how the runtime will run the job. The item's Model and the Timeout are added to it in the report.
	Setup reports.Setup
	// Disposable marks a job that runs on a machine which is made for the run.
	Disposable bool
	// OnEvent marks a job that something other than the clock starts.
	OnEvent  bool
	Runs     Runs
	Commands Commands
}

// Commands are the runtime's own ways to change a job, as argument lists. SetPrompt takes the new prompt last.
type Commands struct {
	SetPrompt, Disable, Inspect []string
	// SetModel takes a model last, and WithoutAgent has the runtime run a script by itself.
	SetModel, WithoutAgent []string
	// Advice stands in where the runtime has no command.
	Advice string
	// AfterEdit says what must be done before an edit of the prompt takes effect.
	AfterEdit string
}

// Runs is what a store records of a job's runs.
type Runs struct {
	// Recorded is false for a store that keeps no state.
	Recorded bool
	Place    Place

	NextAt, LastAt, RunningSince time.Time
	// Running marks a run in progress, for a store that may not say since when.
	Running bool
	// SlotsFrom, if set, is a time since which the job has been on with this schedule, so that every slot should have had a run.
	SlotsFrom time.Time
	// StaleAfter, if set, is how long RunningSince may stand still, for a runtime that renews it all through a run.
	StaleAfter time.Duration
	// Unstarted says why the last slot never reached a runner.
	Unstarted string
	// Grace is how late a run may start.
	Grace time.Duration
	// SchedulerSeen is the scheduler's last sign of life, and SchedulerPlace where that is kept.
	SchedulerSeen  time.Time
	SchedulerPlace Place
	// SchedulerFault is the error of a scheduler that is alive but has had no good tick since SchedulerWorked.
	SchedulerFault  string
	SchedulerWorked time.Time

	// History holds the last week's runs, where the runtime records what each used.
	History []Run

	LastOK               bool
	Failures             int
	Error, DeliveryError string
	// DisabledBecause is the runtime's reason for switching the job off itself.
	DisabledBecause string
	// Reason is the runtime's own word for the kind of the last error.
	Reason string
	// Spent marks a job that was to run once only, whatever its schedule, and has.
	Spent bool
	// Delivered marks a last run whose result is known to have arrived.
	Delivered bool
	// Untold marks a job whose results go to nobody.
	Untold bool
	// Output is the end of the last run's reply. HasOutput is false if none is kept, or silence is normal.
	Output      string
	HasOutput   bool
	OutputPlace Place
	// Denial is the host's code for a denied action in the last run.
	Denial string

	// WaitingOn is the tool whose call the last run's transcript ends on, unanswered since WaitingSince.
	WaitingOn    string
	WaitingSince time.Time
	WaitingPlace Place
	// AwaitsApproval marks a wait that the runtime has on record as a request for approval.
	AwaitsApproval bool
}

// State is where a queue item stands.
type State string

// Backlog is open work that nobody is due to start.
const (
	Pending State = "pending"
	Active  State = "active"
	Failed  State = "failed"
	Blocked State = "blocked"
	Backlog State = "backlog"
	Done    State = "done"
)

// Queue is what only a queue item has.
type Queue struct {
	State State
	// Store names the queue, and PendingDir is where a requeue would put the item.
	Store, PendingDir string
	// Touched is the item's newest own timestamp, or else its file's.
	Touched, RunAt time.Time
	// Timeout and MaxAge are the item's own limits for being active and pending.
	Timeout, MaxAge time.Duration
	// Claim marks work that a worker holds for hours, not minutes.
	Claim    bool
	Assignee string
	Blocks   []string
	// MaxAttempts is 0 if the item sets none, and negative if it allows no retry.
	Attempts, MaxAttempts int
	Error                 string
	// Refused marks work that was denied or refused. It goes to a person and is never relaunched.
	Refused bool
	// Finished is true if the record says so, whichever folder it is in. A requeue would do its work twice.
	Finished bool
	Inspect  []string
}

// Skill is what only a skill has.
type Skill struct {
	Dir string
	// Scope is the folder of skills that this one is in. Home is equal for scopes that one runtime reads together.
	Scope, Home string
	NamePlace   Place
	Keys        Keys
	// NotInvocable is where the skill forbids the model to start it. Its Line is 0 if it does not.
	NotInvocable Place
}

// Unattended reports whether the item's text will be acted on with nobody present.
func (i *Item) Unattended() bool {
	return i.Launches() && !i.Attended
}

// Launches reports whether the item starts an agent: an enabled job, or a queue item that waits or runs.
func (i *Item) Launches() bool {
	if i.Queue != nil {
		return i.Queue.State == Pending || i.Queue.State == Active
	}
	return i.Job != nil && i.Enabled
}

// Prompt is the scan of the item's prompt, or nil.
func (i *Item) Prompt() *Scan {
	for _, scan := range i.Scans {
		if scan.Role == Prompt {
			return scan
		}
	}
	return nil
}
