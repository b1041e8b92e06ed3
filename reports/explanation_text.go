package reports

import (
	"fmt"
	"io"
	"slices"
)

// WriteExplanation writes an explanation for a person, in local time.
func WriteExplanation(w io.Writer, v *View, e *Explanation) error {
	return onTerminal(w, v, func(t *terminal) {
		under := group{job: &e.Item, path: e.Item.Path}
		t.heading(under)
		for _, fact := range e.Item.facts(e.Item.NextRuns, &e.Trace) {
			t.labelled("  ", fmt.Sprintf("%-12s", fact.Label+":"), fact.Text)
		}
		if len(e.Reaches) > 0 {
			t.line("\n%s", t.paint(bold, "Runs and follows"))
		}
		for _, line := range e.tree() {
			t.line("  %s", t.paint("", line))
		}
		t.steps(e.Steps)

		if len(e.Findings) == 0 {
			t.line("\nNo findings.")
		} else {
			t.line("\n%s", t.paint(bold, "Findings"))
		}
		hidden := 0
		for _, f := range slices.Concat(e.Findings, e.Suppressed) {
			if f.Reason == "" || f.isAccepted() || t.Verbose {
				t.finding(&f, under)
			} else {
				hidden++
			}
		}
		if hidden > 0 {
			t.line("Also %d suppressed; --verbose lists them.", hidden)
		}
		if len(e.Findings) > 0 && e.Findings[0].Severity != Info {
			t.line("\nTo accept one: %s", t.waiveCommand("FINGERPRINT"))
		}
	})
}

func (f *Finding) isAccepted() bool { return f.Reason == "waiver" || f.Reason == "baseline" }

func (t *terminal) steps(steps []Step) {
	if len(steps) > 0 {
		t.line("\n%s", t.paint(bold, "Permissions that it needs"))
	}
	for _, step := range steps {
		outcome := t.paint(severityColours[step.severity()], fmt.Sprintf("%-7s", step.Outcome))
		t.line("  %s %s %s", outcome, t.paint("", step.Command), t.paint(dim, fmt.Sprintf("(%s:%d)", step.Path, step.Line)))
		t.explainOnce("          ", "because", step.Because)
		t.explainOnce("          ", "grant: ", step.Grant)
	}
}
