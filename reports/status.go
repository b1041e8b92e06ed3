package reports

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// Overview is a stored report, seen job by job at some later time.
type Overview struct {
	SchemaVersion int       `json:"schema_version"`
	Roots         []string  `json:"roots"`
	SweptAt       time.Time `json:"swept_at"`
	AgeSeconds    int64     `json:"age_seconds"`
	// AheadSeconds is how far in the future the report is dated. Its age is then unknown.
	AheadSeconds int64 `json:"ahead_seconds,omitzero"`
	// Stale is true when the schedule has called for a newer report, or its age is unknown.
	Stale         bool `json:"stale"`
	Complete      bool `json:"complete"`
	DaemonRunning bool `json:"daemon_running"`
	// DaemonFailure is why the running daemon's last sweep failed, if it did.
	DaemonFailure string      `json:"daemon_failure,omitempty"`
	Summary       Summary     `json:"summary"`
	Jobs          []JobStatus `json:"jobs"`
	// Queue counts queue items by state, and QueueStuck those of any state that are stuck.
	Queue      map[string]int `json:"queue"`
	QueueStuck int            `json:"queue_stuck"`
	OpenCards  int            `json:"open_cards"`
	// Accepted counts the findings that a waiver or the baseline keeps out of Summary.
	Accepted int `json:"accepted"`
	// OffPath counts the errors and warnings in Summary that are on no job's path.
	OffPath int `json:"off_path"`
	// Changes is nil unless jobs were added or removed since the report before.
	Changes *JobChanges `json:"changes,omitempty"`
	// Emptied lists the stores and job folders that have lost all their jobs.
	Emptied []string `json:"emptied,omitempty"`

	// heaviest names the jobs that use most.
	heaviest []string
}

// JobStatus is one row of an overview.
type JobStatus struct {
	ID       string `json:"id"`
	Name     string `json:"name,omitempty"`
	Path     string `json:"path"`
	Enabled  bool   `json:"enabled"`
	Schedule string `json:"schedule,omitempty"`
	Health   Health `json:"health"`
	// NextRun is nil if there is none, or if all that the report lists have passed.
	NextRun *time.Time `json:"next_run"`
	// NextRunHour then begins the first hour, not yet over, in which the job fires.
	NextRunHour  time.Time `json:"next_run_hour,omitzero"`
	Findings     int       `json:"findings"`
	WorstFinding *Finding  `json:"worst_finding"`
	// Unchecked names what could not be judged, such as "wording, schedule". The report has the reasons.
	Unchecked string `json:"unchecked,omitempty"`
	Usage     Usage  `json:"usage,omitzero"`

	outlived bool
}

// NewOverview fills in all that a report can tell. Jobs come worst first.
func NewOverview(report *Report, now time.Time) *Overview {
	o := &Overview{
		SchemaVersion: SchemaVersion, Roots: report.Roots, SweptAt: report.StartedAt, AgeSeconds: int64(max(now.Sub(report.StartedAt), 0).Seconds()),
		Complete: report.Complete, Summary: report.Summary, Queue: map[string]int{}, Changes: report.Changes,
	}
	if heaviest := report.Heaviest(); len(heaviest) > 1 {
		for _, i := range heaviest[:min(len(heaviest), 3)] {
			o.heaviest = append(o.heaviest, shorten(report.Items[i].title(), 36)+" ("+report.Items[i].Usage.brief()+")")
		}
	}
	for i := range report.Findings {
		if f := &report.Findings[i]; f.Rule == "store/emptied" {
			o.Emptied = append(o.Emptied, f.Path)
		}
	}
	if ahead := report.StartedAt.Sub(now); ahead > clockSlack {
		o.AheadSeconds, o.Stale = int64(ahead.Seconds()), true
	}
	for _, f := range report.Suppressed {
		if f.isAccepted() {
			o.Accepted++
		}
	}
	// A report from before findings were marked has no item with a list of what went unchecked.
	isMarked := len(report.Items) > 0 && report.Items[0].Unchecked != nil
	for i := 0; isMarked && i < len(report.Findings); i++ {
		if f := &report.Findings[i]; f.Severity != Info && f.Folds() {
			o.OffPath++
		}
	}
	for _, row := range itemsWorstFirst(report) {
		switch row.Kind {
		case "queue":
			if o.Queue[row.State]++; row.Health == Stuck {
				o.QueueStuck++
			}
		case "job":
			job := JobStatus{
				ID: row.ID, Name: row.Name, Path: row.Path, Enabled: row.Enabled, Schedule: row.Schedule,
				Health: row.Health, Findings: row.Findings, WorstFinding: row.Worst, Unchecked: Gaps(row.Unchecked), Usage: row.Usage,
			}
			if i := slices.IndexFunc(row.NextRuns, func(at time.Time) bool { return !at.Before(now) }); i >= 0 {
				job.NextRun = &row.NextRuns[i]
			} else if job.outlived = len(row.NextRuns) > 0; job.outlived {
				job.NextRunHour = nextBusyHour(row.Item, report.StartedAt, now)
			}
			o.Jobs = append(o.Jobs, job)
		}
	}
	return o
}

func nextBusyHour(item *Item, swept, now time.Time) time.Time {
	lastListed := item.NextRuns[len(item.NextRuns)-1]
	for i, mark := range item.Timeline {
		hour := swept.Truncate(time.Hour).Add(time.Duration(i) * time.Hour)
		// The hour of the last listed run may hold no other, unless later hours show that the job goes on.
		isSpent := !hour.After(lastListed) && !strings.Contains(item.Timeline[i+1:], "1")
		if mark == '1' && hour.Add(time.Hour).After(now) && !isSpent {
			return hour
		}
	}
	return time.Time{}
}

// itemRow is an item with the findings that involve it.
type itemRow struct {
	*Item
	Index    int
	Findings int
	Worst    *Finding
}

// WorstFirst returns the indexes of the items: jobs and queue items before the rest, and each by health.
func (r *Report) WorstFirst() (indexes []int) {
	for _, row := range itemsWorstFirst(r) {
		indexes = append(indexes, row.Index)
	}
	return indexes
}

func itemsWorstFirst(report *Report) []itemRow {
	rows := make([]itemRow, len(report.Items))
	for i := range rows {
		rows[i].Item, rows[i].Index = &report.Items[i], i
	}
	for i := range report.Findings {
		f := &report.Findings[i]
		for _, index := range f.Involved {
			if index < 0 || index >= len(rows) {
				continue
			}
			row := &rows[index]
			if row.Findings++; row.Worst == nil || weight(f, row.Health) > weight(row.Worst, row.Health) {
				row.Worst = f
			}
		}
	}
	slices.SortStableFunc(rows, func(a, b itemRow) int {
		return cmp.Or(a.standing()-b.standing(), slices.Index(healthOrder, a.Health)-slices.Index(healthOrder, b.Health), strings.Compare(a.Kind, b.Kind))
	})
	return rows
}

// standing puts jobs and queue items before skills and goals, and what is switched off or finished last.
func (row itemRow) standing() int {
	switch {
	case row.Health == Disabled, row.State == "done":
		return 2
	case row.isWork():
		return 0
	}
	return 1
}

var healthOrder = []Health{WontStart, Failing, Stuck, WillStall, Risky, Unknown, Attention, Healthy, Disabled}

// weight prefers, among findings of one severity, a family of rules that explains the item's health.
func weight(f *Finding, health Health) int {
	var explains bool
	switch family, _, _ := strings.Cut(f.Rule, "/"); family {
	case "schedule", "store", "launch", "skill":
		explains = health == WontStart
	case "run", "queue":
		explains = health != Risky
	case "stall":
		explains = health == WillStall
	case "trigger":
		explains = health == Risky
	}
	if explains {
		return 2*f.Severity.Rank() + 1
	}
	return 2 * f.Severity.Rank()
}

// severity is how alarming a state of health should look. It is empty for one that needs nobody.
func (h Health) severity() Severity {
	switch h {
	case Healthy, Disabled:
		return ""
	case Unknown, Attention:
		return Warning
	}
	return Error
}
