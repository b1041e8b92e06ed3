package reports

import (
	"fmt"
	"io"
	"slices"
	"strings"
)

// Verdict is the gate's answer.
type Verdict struct {
	SchemaVersion int  `json:"schema_version"`
	Accepted      bool `json:"accepted"`
	// Candidates are the paths under which the candidates' findings are listed.
	Candidates []string  `json:"candidates"`
	Findings   []Finding `json:"findings"`
	Suppressed []Finding `json:"suppressed"`
	Skipped    []Skipped `json:"skipped"`
	// Unchecked is what could not be judged of the candidates. It does not keep them from being accepted.
	Unchecked []Unchecked `json:"unchecked"`
}

// WriteVerdict writes the gate's answer for a person.
func WriteVerdict(w io.Writer, v *View, verdict *Verdict) error {
	return onTerminal(w, v, func(t *terminal) {
		t.isGate = true
		t.findings(verdict.Findings, func(f *Finding) bool { return t.Verbose || f.Severity != Info })
		t.setAside(verdict.Suppressed, nil)
		for _, entry := range verdict.Unchecked {
			t.labelled("", "Not checked:", fmt.Sprintf("the %s: %s.", entry.What, entry.Reason))
		}
		for _, s := range verdict.Skipped {
			t.line("Skipped %s: %s.", t.paint("", s.Path), t.paint("", s.Reason))
		}
		open := slices.DeleteFunc(slices.Clone(verdict.Findings), func(f Finding) bool { return f.Severity == Info })
		if hidden := len(verdict.Findings) - len(open) + len(verdict.Suppressed); hidden > 0 && !t.Verbose {
			t.line("%d info or suppressed; --verbose lists them.", hidden)
		}
		names := t.paint("", strings.Join(verdict.Candidates, ", "))
		if verdict.Accepted {
			t.line("%s %s", t.paint(green, "Accepted:"), names)
			return
		}
		t.line("%s %s (%s)", t.paint(red, "Rejected:"), names, plural(len(open), "finding"))
		if slices.ContainsFunc(open, func(f Finding) bool {
			return strings.HasPrefix(f.Rule, "trigger/") || strings.HasPrefix(f.Rule, "stall/")
		}) {
			t.line("Change what the task does, or take it to its owner, who can record a waiver. Do not reword it to get past this check.")
		}
	})
}
