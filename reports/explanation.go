package reports

import (
	"slices"
	"strings"
	"time"
)

// Explanation is everything known of one item.
type Explanation struct {
	SchemaVersion int  `json:"schema_version"`
	Item          Item `json:"item"`
	Trace
	// Findings are worst first, each with this item's own chain as Via.
	Findings   []Finding `json:"findings"`
	Suppressed []Finding `json:"suppressed"`
}

// Trace is what is too bulky to store for every job, and is worked out on request.
type Trace struct {
	// Reaches is the tree of what the job runs and follows, parents before their children.
	Reaches  []Reached `json:"reaches"`
	Steps    []Step    `json:"permissions"`
	LastRuns LastRuns  `json:"last_runs,omitzero"`
}

// Reached is a file on a job's path.
type Reached struct {
	Path string `json:"path"`
	// Via is the chain of files from the job's own to this one.
	Via []string `json:"via"`
}

// Step is a command on a job's path, and what its runtime will do with it.
type Step struct {
	Command string `json:"command"`
	Path    string `json:"path"`
	Line    int    `json:"line"`
	// Outcome is "allowed", "denied", "waits" or "unknown".
	Outcome string `json:"outcome"`
	Because string `json:"because,omitempty"`
	Grant   string `json:"grant,omitempty"`
}

// LastRuns is what a runtime has on record of a job's newest runs.
type LastRuns struct {
	At time.Time `json:"at,omitzero"`
	OK bool      `json:"ok"`
	// Failures counts the runs in a row that failed.
	Failures      int       `json:"failures,omitzero"`
	Error         string    `json:"error,omitempty"`
	DeliveryError string    `json:"delivery_error,omitempty"`
	Delivered     bool      `json:"delivered,omitzero"`
	RunningSince  time.Time `json:"running_since,omitzero"`
}

// Details add to a report what only the sweep that made it knows. Items go by their index in the report.
type Details struct {
	Traces map[int]*Trace
	// Upcoming gives an item's runs after any time. It may be called from several goroutines.
	Upcoming func(item int, after time.Time, limit int) []time.Time
}

// Explain gathers what a report says of the item at index.
func Explain(report *Report, index int, trace *Trace) *Explanation {
	e := &Explanation{SchemaVersion: SchemaVersion, Item: report.Items[index], Trace: *trace}
	own := func(all []Finding) (list []Finding) {
		for _, f := range all {
			if slices.Contains(f.Involved, index) {
				f.Via, f.Involved = trace.chainTo(&f, index), nil
				list = append(list, f)
			}
		}
		slices.SortStableFunc(list, func(a, b Finding) int { return weight(&b, e.Item.Health) - weight(&a, e.Item.Health) })
		return list
	}
	e.Findings, e.Suppressed = own(report.Findings), own(report.Suppressed)
	return e
}

// chainTo is how the traced item comes to a finding. The finding's own chain is that of its first item.
func (t *Trace) chainTo(f *Finding, index int) []string {
	if f.Involved[0] == index {
		return f.Via
	}
	if t == nil {
		return nil
	}
	if i := slices.IndexFunc(t.Reaches, func(file Reached) bool { return file.Path == f.Path }); i >= 0 {
		return t.Reaches[i].Via
	}
	return nil
}

// Find returns the indexes of the items that name stands for. An exact id, path or name beats a part of one, and jobs beat the rest.
func (r *Report) Find(name string) []int {
	lower := strings.ToLower(name)
	for _, matches := range []func(*Item) bool{
		func(item *Item) bool { return item.ID == name || item.Path == name || item.Path+"#"+item.ID == name },
		func(item *Item) bool { return strings.EqualFold(item.Name, name) || strings.EqualFold(item.ID, name) },
		func(item *Item) bool {
			return strings.Contains(strings.ToLower(item.ID+"\n"+item.Name+"\n"+item.Path), lower)
		},
	} {
		var work, others []int
		for i := range r.Items {
			switch item := &r.Items[i]; {
			case !matches(item):
			case item.isWork():
				work = append(work, i)
			default:
				others = append(others, i)
			}
		}
		if work != nil {
			return work
		} else if others != nil {
			return others
		}
	}
	return nil
}

// NameOf returns the item's id, with its path before it if another item has that id too.
func (r *Report) NameOf(index int) string {
	item := &r.Items[index]
	if len(r.Find(item.ID)) > 1 {
		return item.Path + "#" + item.ID
	}
	return item.ID
}

// fact is one labelled line about an item, the same in the terminal and on the page.
type fact struct{ Label, Text string }

func (item *Item) facts(next []time.Time, trace *Trace) []fact {
	var runs []string
	const mostRuns = 4 // as many as fit on a line
	for _, at := range next[:min(len(next), mostRuns)] {
		runs = append(runs, runTime(at))
	}
	if last := len(runs) - 1; last >= 0 {
		runs[last] += next[last].Local().Format(" MST")
	}
	schedule := item.Schedule
	if item.ScheduleWords != "" {
		schedule = item.ScheduleWords + " (" + item.Schedule + ")"
	}
	facts := []fact{
		{"State", item.State},
		{"Schedule", schedule},
		{"Next runs", strings.Join(runs, ", ")},
		{"Agent", item.Setup.Agent},
		{"Folder", strings.TrimPrefix(around("", item.Setup.Workspace, "/"), "./")},
		{"Model", joinKnown(", ", item.Setup.Model, around("from ", item.Setup.ModelFrom, ""))},
		{"Delivery", item.Setup.Delivery},
		{"Time limit", span(int64(item.Setup.TimeLimitSeconds))},
	}
	if trace != nil && item.Kind == "job" {
		facts = append(facts, fact{"Last run", trace.LastRuns.inWords()})
	}
	facts = append(facts, fact{"Last 7 days", item.Usage.inFull()})
	for _, entry := range item.Unchecked {
		facts = append(facts, fact{"Not checked", "the " + string(entry.What) + ": " + entry.Reason})
	}
	return slices.DeleteFunc(facts, func(f fact) bool { return f.Text == "" })
}

func (r LastRuns) inWords() string {
	if r == (LastRuns{}) {
		return "none on record"
	}
	when := func(at time.Time) string {
		if at.IsZero() {
			return ""
		}
		return at.Local().Format("Mon 2 Jan 2006 15:04 MST")
	}
	var outcome string
	switch {
	case r.Failures > 1:
		outcome = plural(r.Failures, "failure") + " in a row"
	case r.Failures == 1:
		outcome = "failed"
	case r.OK && r.Delivered:
		outcome = "ok, delivered"
	case r.OK:
		outcome = "ok"
	}
	return joinKnown("; ", when(r.At), joinKnown(": ", outcome, r.Error),
		around("not delivered: ", r.DeliveryError, ""), around("running since ", when(r.RunningSince), ""))
}

// tree draws the files that a job reaches, a line to each.
func (t *Trace) tree() (lines []string) {
	for _, file := range t.Reaches {
		lines = append(lines, strings.Repeat("  ", max(len(file.Via)-2, 0))+"└ "+file.Path)
	}
	return lines
}

func (s Step) severity() Severity {
	return map[string]Severity{"denied": Error, "waits": Error, "unknown": Warning}[s.Outcome]
}
