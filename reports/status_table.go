package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/text/printable"
)

const (
	nameColumn = iota
	healthColumn
	nextColumn
	usageColumn

	gutter = 2
	// A name is cut no shorter than leastName. With less than leastFinding left, a finding gets a line of its own.
	leastName, leastFinding = 14, 44
)

// jobTable fits the terminal's width, if that is known.
func (t *terminal) jobTable(jobs []JobStatus) {
	if len(jobs) == 0 {
		t.line("No jobs.\n")
		return
	}
	rows := t.jobCells(jobs)
	widths, used := t.columnWidths(rows)
	isStacked := t.Width > 0 && t.Width-used < leastFinding
	for n, row := range rows {
		colours := [4]string{dim, dim, dim, dim}
		if n > 0 {
			colours = [4]string{healthColumn: severityColours[jobs[n-1].Health.severity()]}
		}
		var line strings.Builder
		for i, width := range widths {
			cell := fit(row[i], width)
			line.WriteString(t.paint(colours[i], cell) + strings.Repeat(" ", width-cells(cell)+gutter))
		}
		switch {
		case isStacked:
			t.line("%s", strings.TrimRight(line.String(), " "))
			if n > 0 {
				t.underRow(&jobs[n-1])
			}
		case n == 0:
			t.line("%s%s", &line, t.paint(dim, "WORST FINDING"))
		default:
			t.line("%s%s", &line, cmp.Or(jobs[n-1].worstText(t.Width-used), "-"))
			t.gapsUnderRow(&jobs[n-1])
		}
	}
	t.line("")
}

func (t *terminal) jobCells(jobs []JobStatus) [][4]string {
	rows := [][4]string{{"JOB", "HEALTH", "NEXT RUN", "LAST 7 DAYS"}}
	namesakes := map[string]int{}
	for _, job := range jobs {
		namesakes[cmp.Or(job.Name, job.ID)]++
	}
	for _, job := range jobs {
		name := shorten(cmp.Or(job.Name, job.ID), 36)
		if namesakes[cmp.Or(job.Name, job.ID)] > 1 {
			name += " (" + shorten(job.Path, 60) + ")"
		}
		health := string(job.Health)
		if t.Width == 0 && job.Enabled {
			health += around(" (", job.Unchecked, " not checked)")
		}
		rows = append(rows, [4]string{name, health, job.nextRunText(), cmp.Or(job.Usage.brief(), "-")})
	}
	return rows
}

// columnWidths leaves out usage if no job has any. To fit, it narrows the names and then drops columns from the right.
func (t *terminal) columnWidths(rows [][4]string) (widths []int, used int) {
	widths = make([]int, usageColumn)
	if slices.ContainsFunc(rows[1:], func(row [4]string) bool { return row[usageColumn] != "-" }) {
		widths = append(widths, 0)
	}
	for i := range widths {
		for _, row := range rows {
			widths[i] = max(widths[i], cells(row[i]))
		}
		used += widths[i] + gutter
	}
	if t.Width == 0 {
		return widths, used
	}
	spare := max(widths[nameColumn]-leastName, 0)
	for used-gutter-spare > t.Width && len(widths) > nextColumn {
		used, widths = used-widths[len(widths)-1]-gutter, widths[:len(widths)-1]
	}
	cut := min(max(used-gutter-t.Width, 0), spare)
	widths[nameColumn] -= cut
	return widths, used - cut
}

func (t *terminal) underRow(job *JobStatus) {
	if worst := job.worstText(t.Width - gutter); worst != "" {
		t.line("  %s", t.paint(dim, worst))
	}
	t.gapsUnderRow(job)
}

func (t *terminal) gapsUnderRow(job *JobStatus) {
	if t.Width > 0 && job.Enabled && job.Unchecked != "" {
		t.line("  %s", t.paint(dim, fit(job.Unchecked+" not checked", t.Width-gutter)))
	}
}

// worstText cuts the message before the rule. A room of 0 or less is an unknown one.
func (job *JobStatus) worstText(room int) string {
	f := job.WorstFinding
	if f == nil {
		return ""
	}
	rule := printable.Line(" [" + f.Rule + "]")
	if job.Findings > 1 {
		rule += fmt.Sprintf(" +%d", job.Findings-1)
	}
	if room <= 0 {
		return shorten(f.Message, 60) + rule
	}
	return fit(fit(f.Message, room-cells(rule))+rule, room)
}

// fit cuts text to that many columns of a terminal.
func fit(text string, columns int) string {
	if text = printable.Line(text); cells(text) <= columns {
		return text
	}
	used := 0
	for i, r := range text {
		if used += cells(string(r)); used >= columns {
			return text[:i] + "…"
		}
	}
	return text
}
