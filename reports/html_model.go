package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

const (
	// pageSize is how many entries of a list show before the reader asks for more.
	pageSize      = 50
	mostConcerns  = 8
	timelineHours = 7 * 24
)

// page is a view, arranged for the template.
type page struct {
	*View
	Swept, AsOf time.Time
	// Concerns are the first of ConcernCount things that need a person.
	Concerns                []concern
	ConcernCount            int
	Rows, Heaviest, byIndex []*pageRow
	Soon                    []soon
	RuleIDs                 []string
	// Unread names the files that make the sweep incomplete.
	Unread  string
	Healths []Health
	Lanes   []lane
	Days    []day
	// Midnights is an SVG path with a line between each two days.
	Midnights string
	// Quarters has a line every six hours, and Present one at the time of reading.
	Quarters, Present string
	// Folded are the open findings that are on no job's path.
	Open, Folded, Suppressed []pageFinding
	// PartlyChecked counts the enabled items with something unchecked.
	PartlyChecked int
}

type concern struct {
	Key, Name, Label string
	Tone             Severity
	Finding          *Finding
}

// lane is one job's week. Runs is an SVG path, one unit to the hour.
type lane struct {
	*pageRow
	Runs  string
	Hours int
}

type day struct {
	Name string
	// Left is where the day begins, as a percentage of the week.
	Left string
	// IsSliver marks a day too short for its name, which then ends where the day begins.
	IsSliver bool
}

type pageFinding struct {
	*Finding
	Why     string
	Actions []*Action
	// Commands holds the command that applies each action, by its ID.
	Commands map[string]string
	Waive    string
	Chains   []chain
	// Keys, Kinds and Healths are those of the items involved, for the filter.
	Keys, Kinds, Healths []string
	Expanded             bool
}

func newPage(v *View) *page {
	p := &page{View: v, Swept: v.Report.StartedAt.Local()}
	p.AsOf = cmp.Or(v.Now, v.Report.StartedAt).Local()
	p.addRows()
	p.Unread = unreadFiles(v.Report)
	for _, row := range p.Rows {
		if !slices.Contains(p.Healths, row.Health) {
			p.Healths = append(p.Healths, row.Health)
		}
		if row.Enabled && len(row.Unchecked) > 0 {
			p.PartlyChecked++
		}
		if hours := strings.Count(row.Timeline, "1"); hours > 0 {
			p.Lanes = append(p.Lanes, lane{row, runsPath(row.Timeline), hours})
		}
	}
	p.addConcerns()
	p.addDays()
	hasJobs := v.Report.HasJobs()
	for _, f := range p.describe(v.Report.Findings) {
		if hasJobs && f.Folds() {
			p.Folded = append(p.Folded, f)
		} else {
			p.Open = append(p.Open, f)
		}
	}
	p.Suppressed = p.describe(v.Report.Suppressed)
	for i := range min(len(p.Open), mostConcerns) {
		p.Open[i].Expanded = p.Open[i].Severity != Info
	}
	return p
}

// addConcerns lists each ailing job once, or each skill if there are no jobs, then the findings that belong to no item.
// A cause that jobs share is listed once, and the others among them show their next finding.
func (p *page) addConcerns() {
	var all []concern
	hasJobs, listed := p.Report.HasJobs(), map[*Finding]bool{}
	for _, row := range p.Rows {
		tone := row.Health.severity()
		if hasJobs && !row.isWork() || tone == "" {
			continue
		}
		left := slices.DeleteFunc(slices.Clone(row.open), func(f *Finding) bool { return listed[f] || f.Severity == Info && f != row.Worst })
		if len(left) == 0 {
			continue
		}
		f := slices.MaxFunc(left, func(a, b *Finding) int { return weight(a, row.Health) - weight(b, row.Health) })
		c := concern{row.Key, row.Title, string(row.Health), tone, f}
		if listed[f] = true; f != row.Worst {
			c.Label, c.Tone = string(f.Severity), f.Severity
		}
		others := slices.DeleteFunc(slices.Clone(f.Involved), func(i int) bool { return i == row.Index || !p.byIndex[i].isWork() })
		if len(others) > 0 {
			c.Name += fmt.Sprintf(" and %d more", len(others))
		}
		all = append(all, c)
	}
	for i := range p.Report.Findings {
		f := &p.Report.Findings[i]
		isShown := f.Severity != Info && (!hasJobs || !f.Folds())
		if isShown && len(f.Involved) == 0 {
			all = append(all, concern{"", f.Path, string(f.Severity), f.Severity, f})
		}
	}
	slices.SortStableFunc(all, func(a, b concern) int { return b.Tone.Rank() - a.Tone.Rank() })
	p.Concerns, p.ConcernCount = all[:min(len(all), mostConcerns)], len(all)
}

func (p *page) addDays() {
	const hoursForAName = 12
	start := p.Swept.Truncate(time.Hour)
	offset := func(days int) (time.Time, float64) {
		midnight := time.Date(start.Year(), start.Month(), start.Day()+days, 0, 0, 0, 0, start.Location())
		return midnight, min(max(midnight.Sub(start).Hours(), 0), timelineHours)
	}
	p.Present = fmt.Sprintf("M%.2f 0v1", p.AsOf.Sub(start).Hours())
	for days := range 8 {
		midnight, from := offset(days)
		for quarter := 1; quarter < 4; quarter++ {
			p.Quarters += fmt.Sprintf("M%g .8v.2", midnight.Sub(start).Hours()+float64(6*quarter))
		}
		if from > 0 && from < timelineHours {
			p.Midnights += fmt.Sprintf("M%g 0v1", from)
		}
		if _, to := offset(days + 1); midnight.YearDay() == p.AsOf.YearDay() {
			p.Days = append(p.Days, day{"Today", fmt.Sprintf("%.2f%%", 100*from/timelineHours), to-from < hoursForAName})
		} else if to-from >= hoursForAName {
			p.Days = append(p.Days, day{midnight.Format("Mon 2"), fmt.Sprintf("%.2f%%", 100*from/timelineHours), false})
		}
	}
}

func unreadFiles(report *Report) string {
	var paths []string
	for _, f := range slices.Concat(report.Findings, report.Suppressed) {
		if f.Rule == "file/unreadable" || f.Rule == "file/too-large" || f.Rule == "store/invalid" {
			paths = append(paths, f.Path)
		}
	}
	return firstOf(slices.Compact(paths), 5)
}

func runsPath(timeline string) string {
	var path strings.Builder
	for hour := 0; hour < len(timeline); hour++ {
		if length := len(timeline[hour:]) - len(strings.TrimLeft(timeline[hour:], "1")); length > 0 {
			fmt.Fprintf(&path, "M%d .5h%d", hour, length)
			hour += length
		}
	}
	return path.String()
}

// describe joins findings to their rules, items and planned changes, worst first.
func (p *page) describe(findings []Finding) []pageFinding {
	actions := map[string][]*Action{}
	for i := range p.Plan.Actions {
		action := &p.Plan.Actions[i]
		if action.Status == StatusApplied || action.Diff == "" && action.Command == "" {
			continue
		}
		for _, fingerprint := range action.Findings {
			actions[fingerprint] = append(actions[fingerprint], action)
		}
	}
	plan := "PLAN"
	if p.ReportPath != "" {
		plan = PlanPath(p.ReportPath)
	}
	list := make([]pageFinding, len(findings))
	for i := range findings {
		f := pageFinding{Finding: &findings[i], Why: p.rule(findings[i].Rule).Why, Actions: actions[findings[i].Fingerprint], Commands: map[string]string{}}
		for _, action := range f.Actions {
			if action.Safety != Manual {
				f.Commands[action.ID] = p.applyCommand(plan, action.ID)
			}
		}
		if f.Reason == "" && f.Severity != Info {
			f.Waive = p.waiveCommand(f.ShortFingerprint())
		}
		for _, index := range f.Involved {
			row := p.byIndex[index]
			f.Chains = append(f.Chains, chain{row.Key, row.Title, p.trace(index).chainTo(f.Finding, index)})
			f.Keys, f.Kinds, f.Healths = append(f.Keys, row.Key), withOnce(f.Kinds, row.Kind), withOnce(f.Healths, string(row.Health))
		}
		list[i] = f
	}
	slices.SortStableFunc(list, func(a, b pageFinding) int { return b.Severity.Rank() - a.Severity.Rank() })
	return list
}
