package reports

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"
)

// pageRow is an item, as the page's lists and its own view show it.
type pageRow struct {
	itemRow
	// Key names the item in the page's address, and outlives the report.
	Key, Title, When, Used string
	// Marks holds "severity:rule" for its findings, for the filter.
	Marks []string
	Next  []time.Time
	Facts []fact
	Tree  []string
	Steps []Step
	// Explain is the command that tells the rest of a job that was not traced.
	Explain string

	open []*Finding
}

// soon is a job's runs in the next 24 hours.
type soon struct {
	*pageRow
	Times string
}

// chain is how one item comes to a finding.
type chain struct {
	Key, Name string
	Via       []string
}

func (p *page) addRows() {
	p.byIndex = make([]*pageRow, len(p.Report.Items))
	seen := map[string]int{}
	for _, item := range itemsWorstFirst(p.Report) {
		name := item.Path + "#" + item.ID
		seen[name]++
		sum := sha256.Sum256(fmt.Append(nil, name, seen[name]))
		row := &pageRow{
			itemRow: item, Key: fmt.Sprintf("%x", sum[:5]), Title: item.title(), When: cmp.Or(item.ScheduleWords, item.Schedule),
			Used: item.Usage.inFull(), Next: p.upcoming(item.Index),
		}
		trace := p.trace(item.Index)
		if row.Facts = item.facts(row.Next, trace); trace != nil {
			row.Tree, row.Steps = trace.tree(), trace.Steps
		} else if item.Kind == "job" {
			row.Explain = p.Command("explain", name)
		}
		p.Rows, p.byIndex[item.Index] = append(p.Rows, row), row
		p.addSoon(row)
	}
	for i := range p.Report.Findings {
		f := &p.Report.Findings[i]
		p.RuleIDs = withOnce(p.RuleIDs, f.Rule)
		for _, index := range f.Involved {
			row := p.byIndex[index]
			row.Marks, row.open = withOnce(row.Marks, string(f.Severity)+":"+f.Rule), append(row.open, f)
		}
	}
	slices.Sort(p.RuleIDs)
	slices.SortStableFunc(p.Soon, func(a, b soon) int { return a.Next[0].Compare(b.Next[0]) })
	for _, index := range p.Report.Heaviest() {
		p.Heaviest = append(p.Heaviest, p.byIndex[index])
	}
}

func withOnce[T comparable](list []T, value T) []T {
	if slices.Contains(list, value) {
		return list
	}
	return append(list, value)
}

func (p *page) trace(index int) *Trace {
	if p.Details == nil {
		return nil
	}
	return p.Details.Traces[index]
}

const listedRuns = 5

func (p *page) upcoming(index int) []time.Time {
	if p.Details != nil {
		return p.Details.Upcoming(index, p.AsOf, listedRuns)
	}
	return slices.DeleteFunc(slices.Clone(p.Report.Items[index].NextRuns), p.AsOf.After)
}

func (p *page) addSoon(row *pageRow) {
	var times []string
	for _, at := range row.Next {
		if at.Sub(p.AsOf) <= 24*time.Hour {
			times = append(times, at.Local().Format("Mon 15:04"))
		}
	}
	if len(times) == listedRuns {
		times = []string{times[0], "then " + row.When}
	}
	if times != nil {
		p.Soon = append(p.Soon, soon{row, strings.Join(times, ", ")})
	}
}
