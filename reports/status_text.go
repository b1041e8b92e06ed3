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
		t.labelled("", "Emptied: ", strings.Join(o.Emptied, ", "))
		t.changes(o.Changes)
		t.labelled("", "Heaviest:", strings.Join(o.heaviest, ", "))
		t.labelled("", "Queue:   ", queueCounts(o))
		if o.OpenCards > 0 {
			t.line("Cards:    %s; see %s", t.paint(yellow, fmt.Sprint(o.OpenCards, " open")), t.inboxCommand())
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
		t.labelled("", "Findings:", counts)
		dated := age(time.Duration(o.AgeSeconds)*time.Second) + " old"
		if o.AheadSeconds > 0 {
			dated = "dated " + age(time.Duration(o.AheadSeconds)*time.Second) + " in the future (check the clock)"
		}
		report := dated + ", of " + strings.Join(o.Roots, ", ")
		if t.Width > 0 {
			report = fit(report, t.Width-len("Report:   ; stale; incomplete"))
		}
		report = t.paint("", report)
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
