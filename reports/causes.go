package reports

import (
	"fmt"
	"slices"
)

// byCause takes out the failures whose cause several jobs share, and returns a group for each such cause.
func (t *terminal) byCause(findings []*Finding) (groups []group, rest []*Finding) {
	shared := map[Diagnosis][]*Finding{}
	for _, f := range findings {
		// Scripts and unknown errors each fail in their own way.
		if f.Diagnosis != "" && f.Diagnosis != Undiagnosed && f.Diagnosis != ScriptFailed && len(t.jobsOf(f)) > 0 {
			shared[f.Diagnosis] = append(shared[f.Diagnosis], f)
		}
	}
	for _, f := range findings {
		same := shared[f.Diagnosis]
		if len(same) < 2 {
			rest = append(rest, f)
		} else if f == same[0] {
			worstFirst := slices.SortedStableFunc(slices.Values(same), func(a, b *Finding) int { return b.Severity.Rank() - a.Severity.Rank() })
			groups = append(groups, group{cause: f.Diagnosis, findings: worstFirst})
		}
	}
	return groups, rest
}

func (t *terminal) sharedCause(g group) {
	const most = 6
	first := g.findings[0]
	t.line("%s %s", t.paint(bold, fmt.Sprintf("%d jobs fail from one cause: %s", len(g.findings), g.cause)), t.paint(dim, "["+first.Rule+"]"))
	for i, f := range g.findings {
		if i == most && !t.listsAll() {
			t.line("  %s", t.paint(dim, "and "+severityCounts(g.findings[i:])+" more; --all lists them"))
			break
		}
		level, place := t.paint(severityColours[f.Severity], string(f.Severity)), fmt.Sprintf("(%s:%d)", f.Path, f.Line)
		t.line("  %s: %s %s %s", t.paint("", shorten(t.jobsOf(f)[0].title(), 60)), level, t.paint("", f.Message), t.paint(dim, place+t.fingerprint(f)))
	}
	t.explainOnce("    ", "why:", t.rule(first.Rule).Why)
	t.explainOnce("    ", "do: ", first.Help)
	t.line("")
}
