package reports

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/text/printable"
)

func onTerminal(w io.Writer, v *View, write func(*terminal)) error {
	return buffered(w, func(w *bufio.Writer) error {
		write(&terminal{Writer: w, View: v, explained: map[string]bool{}})
		return nil
	})
}

func writeText(w io.Writer, v *View) error {
	return onTerminal(w, v, func(t *terminal) {
		report := v.Report
		t.jobsFirst()
		t.setAside(report.Suppressed, report.Skipped)
		t.outcomes(v.Plan.Actions)
		if len(report.Items)+len(report.Findings)+len(report.Suppressed) == 0 {
			t.line("Nothing to sweep in %s.", t.paint("", strings.Join(report.Roots, ", ")))
			t.labelled("", "Looked for:", strings.Join(v.LookedFor, "; ")+".")
		} else {
			t.summary()
		}
		if v.ReportPath != "" {
			t.line("Report: %s", t.paint("", v.ReportPath))
		}
	})
}

// setAside writes, with Verbose, what was suppressed or skipped.
func (t *terminal) setAside(suppressed []Finding, skipped []Skipped) {
	if !t.Verbose {
		return
	}
	t.findings(suppressed, func(*Finding) bool { return true })
	for _, s := range skipped {
		t.line("%s %s: %s", t.paint(dim, "skipped"), t.paint("", s.Path), t.paint("", s.Reason))
	}
	if len(skipped) > 0 {
		t.line("")
	}
}

func (t *terminal) summary() {
	report, summary := t.Report, t.Report.Summary
	kinds := map[string]int{}
	for i := range report.Items {
		kinds[report.Items[i].Kind]++
	}
	var swept []string
	for _, kind := range [][2]string{{"job", "job"}, {"goal", "goal"}, {"queue", "queue item"}, {"skill", "skill"}} {
		if count := kinds[kind[0]]; count > 0 {
			swept = append(swept, plural(count, kind[1]))
		}
	}
	if swept == nil {
		swept = []string{"0 items"}
	}
	result := t.paint(green, "no errors or warnings")
	if summary.Errors+summary.Warnings > 0 {
		result = t.paint(red, plural(summary.Errors, "error")) + ", " + t.paint(yellow, plural(summary.Warnings, "warning"))
	}
	t.line("Swept %s: %s.", strings.Join(swept, ", "), result)
	t.changes(report.Changes)
	t.uncheckedItems()
	if !report.Complete {
		t.line("%s Some files could not be fully checked.", t.paint(red, "The sweep is incomplete."))
	}
	if !t.Verbose && summary.Infos+summary.Suppressed+len(report.Skipped) > 0 {
		t.line("Also %d info, %d suppressed, %d skipped; --verbose lists them.", summary.Infos, summary.Suppressed, len(report.Skipped))
	}
	planned := map[Safety]int{}
	for _, action := range t.Plan.Actions {
		if action.Status == StatusPlanned {
			planned[action.Safety]++
		}
	}
	t.blockedRepairs()
	if planned[Safe] > 0 {
		t.line("--repair would make %s; see the diffs: %s", plural(planned[Safe], "safe change"), t.Command("--repair", "--dry-run"))
	}
	if planned[Review] > 0 {
		t.line("%s can be applied after review; --repair --dry-run shows how.", plural(planned[Review], "more change"))
	}
	if summary.Errors+summary.Warnings > 0 {
		t.line("To accept a finding: %s", t.waiveCommand("FINGERPRINT"))
		t.line("To accept all of today's: %s", t.Command("baseline"))
	}
}

// blockedRepairs says, once for each cause, why --repair will leave a directive finding as it is.
func (t *terminal) blockedRepairs() {
	said := map[string]bool{}
	for _, action := range t.Plan.Actions {
		_, why, _ := strings.Cut(action.Reason, ". ")
		isBlocked := action.Safety == Manual && strings.HasSuffix(action.Kind, "-directive")
		if isBlocked && why != "" && !said[why] {
			said[why] = true
			t.line("--repair leaves %s to you. %s", t.paint("", action.Path), t.paint("", why))
		}
	}
}

// outcomes writes what became of the actions that were tried.
func (t *terminal) outcomes(actions []Action) {
	tried, copies := 0, 0
	for _, action := range actions {
		if action.Status == StatusPlanned {
			continue
		}
		tried++
		what, _, _ := strings.Cut(action.Reason, ". ")
		if action.Status != StatusApplied {
			what = fmt.Sprintf("%s: %s", action.Kind, action.Detail)
		} else if action.Body != "" {
			copies++
		}
		colour := map[Status]string{StatusApplied: green, StatusSkipped: yellow, StatusFailed: red}[action.Status]
		t.line("%s %s: %s", t.paint(colour, string(action.Status)), t.paint(bold, action.Path), t.paint("", strings.TrimSuffix(what, ".")))
	}
	if copies > 0 {
		t.line("Some schedulers keep their own copy of a job. If yours does, give it the new body from the plan.")
	}
	if slices.ContainsFunc(actions, func(a Action) bool { return a.Status == StatusApplied }) {
		t.line("To revert these changes: %s", t.Command("undo"))
	}
	if tried > 0 {
		t.line("")
	}
}

// WriteOutcomes writes what became of the plan's actions.
func WriteOutcomes(w io.Writer, v *View) error {
	return onTerminal(w, v, func(t *terminal) {
		t.outcomes(v.Plan.Actions)
		counts := map[Status]int{}
		for _, action := range v.Plan.Actions {
			counts[action.Status]++
		}
		t.line("%d applied, %d skipped, %d failed; %s left for review or by hand.",
			counts[StatusApplied], counts[StatusSkipped], counts[StatusFailed], plural(counts[StatusPlanned], "action"))
	})
}

// WriteDiffs writes the plan's changes as unified diffs. The rest of its lines are comments, so that patch can read it.
func WriteDiffs(w io.Writer, v *View, planPath string) error {
	return onTerminal(w, v, func(t *terminal) {
		counts := map[Safety]int{}
		for _, action := range v.Plan.Actions {
			counts[action.Safety]++
			if action.Safety == Manual {
				continue
			}
			t.line("%s", t.paint(dim, fmt.Sprintf("# %s %s: %s", action.Safety, action.ID, action.Reason)))
			if action.Safety == Review {
				t.line("%s", t.paint(dim, "# Not applied by --repair. To apply it: "+t.applyCommand(planPath, action.ID)))
			}
			for line := range strings.Lines(printable.Lines(action.Diff)) {
				colour := map[byte]string{'+': "32", '-': "31", '@': "36"}[line[0]]
				if action.Safety == Review {
					line = "# " + line
				}
				if t.Colour && colour != "" {
					line = "\x1b[" + colour + "m" + strings.TrimRight(line, "\r\n") + "\x1b[0m\n"
				}
				fmt.Fprint(t, line)
			}
		}
		t.line("# Dry run, nothing changed: %d safe, %d for review, %d manual.", counts[Safe], counts[Review], counts[Manual])
	})
}

// WriteRule explains one rule.
func WriteRule(w io.Writer, v *View, rule Rule) error {
	return onTerminal(w, v, func(t *terminal) {
		t.line("%s: %s\n", t.paint(bold, rule.ID), t.paint("", rule.Title))
		t.labelled("", "Severity:", rule.Severity)
		t.labelled("", "Why:     ", rule.Why)
		t.labelled("", "Instead: ", rule.Help)
		for _, examples := range []struct {
			title     string
			sentences []string
		}{{"Finds:", rule.Matches}, {"Leaves alone:", rule.Ignores}} {
			if len(examples.sentences) > 0 {
				t.line("\n%s", t.paint(dim, examples.title))
			}
			for _, sentence := range examples.sentences {
				t.line("  %s", t.paint("", sentence))
			}
		}
	})
}
