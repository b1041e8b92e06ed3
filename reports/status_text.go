package reports

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/sweepd/sweepd/internal/text/printable"
)

// WriteOverview writes an overview as a table, in local time.
func WriteOverview(w io.Writer, v *View, o *Overview) error {
	return onTerminal(w, v, func(t *terminal) {
		t.jobTable(o.Jobs)
		t.line("Queue:    %s", t.paint("", queueCounts(o)))
		if o.OpenCards > 0 {
			t.line("Cards:    %s; see sweepd inbox list", t.paint(yellow, fmt.Sprint(o.OpenCards, " open")))
		} else {
			t.line("Cards:    none open")
		}
		counts := plural(o.Summary.Errors, "error") + ", " + plural(o.Summary.Warnings, "warning")
		if o.OffPath > 0 && len(o.Jobs) > 0 {
			counts += fmt.Sprintf(", of which %d on no job's path", o.OffPath)
		}
		if o.Accepted > 0 {
			counts += fmt.Sprintf("; %d accepted by waiver or baseline, which health leaves out", o.Accepted)
		}
		t.line("Findings: %s", counts)
		dated := age(time.Duration(o.AgeSeconds)*time.Second) + " old"
		if o.AheadSeconds > 0 {
			dated = "dated " + age(time.Duration(o.AheadSeconds)*time.Second) + " in the future (check the clock)"
		}
		report := t.paint("", dated+", of "+strings.Join(o.Roots, ", "))
		if o.Stale {
			report += "; " + t.paint(red, "stale")
		}
		if !o.Complete {
			report += "; " + t.paint(red, "incomplete")
		}
		t.line("Report:   %s", report)
		switch {
		case o.DaemonFailure != "":
			t.line("Daemon:   %s", t.paint(red, "running, but its sweeps are failing: "+o.DaemonFailure))
		case o.DaemonRunning:
			t.line("Daemon:   %s", t.paint(green, "running"))
		default:
			t.line("Daemon:   %s", t.paint(yellow, "not running"))
		}
	})
}

func (t *terminal) jobTable(jobs []JobStatus) {
	if len(jobs) == 0 {
		t.line("No jobs.\n")
		return
	}
	rows := [][4]string{{"JOB", "HEALTH", "NEXT RUN", "WORST FINDING"}}
	namesakes := map[string]int{}
	for _, job := range jobs {
		namesakes[cmp.Or(job.Name, job.ID)]++
	}
	for _, job := range jobs {
		name := shorten(cmp.Or(job.Name, job.ID), 36)
		if namesakes[cmp.Or(job.Name, job.ID)] > 1 {
			name += " (" + shorten(job.Path, 60) + ")"
		}
		worst := "-"
		if f := job.WorstFinding; f != nil {
			if worst = shorten(f.Message, 60) + " [" + f.Rule + "]"; job.Findings > 1 {
				worst += fmt.Sprintf(" +%d", job.Findings-1)
			}
		}
		health := string(job.Health)
		if gaps := job.Unchecked; gaps != "" && job.Enabled {
			health += " (" + gaps + " not checked)"
		}
		rows = append(rows, [4]string{name, health, job.nextRunText(), worst})
	}
	var widths [3]int
	for _, row := range rows {
		for i := range widths {
			widths[i] = max(widths[i], cells(row[i]))
		}
	}
	for n, row := range rows {
		colours := [4]string{dim, dim, dim, dim}
		if n > 0 {
			colours = [4]string{1: severityColours[jobs[n-1].Health.severity()]}
		}
		for i, width := range widths {
			fmt.Fprint(t, t.paint(colours[i], row[i]), strings.Repeat(" ", width-cells(row[i])+2))
		}
		t.line("%s", t.paint(colours[3], row[3]))
	}
	t.line("")
}

const runLayout = "Mon 2 Jan 15:04"

func (job *JobStatus) nextRunText() string {
	switch {
	case job.NextRun != nil:
		return runTime(*job.NextRun)
	case !job.NextRunHour.IsZero():
		return job.NextRunHour.Local().Format(runLayout) + job.NextRunHour.Add(time.Hour).Local().Format("-15:04")
	case job.outlived:
		return "unknown"
	}
	return "-"
}

// runTime gives the year only for a time so far off that it is in doubt.
func runTime(at time.Time) string {
	if time.Until(at) > 300*24*time.Hour {
		return at.Local().Format("2 Jan 2006 15:04")
	}
	return at.Local().Format(runLayout)
}

func queueCounts(o *Overview) string {
	var counts []string
	for _, state := range slices.Sorted(maps.Keys(o.Queue)) {
		counts = append(counts, fmt.Sprint(o.Queue[state], " ", state))
	}
	text := cmp.Or(strings.Join(counts, ", "), "empty")
	if o.QueueStuck > 0 {
		text += fmt.Sprintf("; %d stuck", o.QueueStuck)
	}
	return text
}

func age(d time.Duration) string {
	switch {
	case d < 2*time.Minute:
		return plural(int(d.Seconds()), "second")
	case d < 2*time.Hour:
		return plural(int(d.Minutes()), "minute")
	case d < 48*time.Hour:
		return plural(int(d.Hours()), "hour")
	}
	return plural(int(d.Hours()/24), "day")
}

func shorten(text string, most int) string {
	runes := []rune(printable.Line(text))
	if len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return string(runes)
}
