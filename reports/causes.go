package reports

import (
	"fmt"
	"slices"
)

// causeOf names what a finding may share with those of other jobs, or is empty.
func (t *terminal) causeOf(f *Finding) string {
	switch {
	case len(t.jobsOf(f)) == 0:
	case f.Rule == "launch/missing-reference":
		return f.Message
	case f.Diagnosis != Undiagnosed && f.Diagnosis != ScriptFailed: // those each fail in their own way
		return string(f.Diagnosis)
	}
	return ""
}

// byCause takes out the failures whose cause several jobs share, and returns a group for each such cause.
func (t *terminal) byCause(findings []*Finding) (groups []group, rest []*Finding) {
	shared := map[string][]*Finding{}
	for _, f := range findings {
		if cause := t.causeOf(f); cause != "" {
			shared[cause] = append(shared[cause], f)
		}
	}
	for _, f := range findings {
		same := shared[t.causeOf(f)]
		if len(same) < 2 {
			rest = append(rest, f)
		} else if f == same[0] {
			worstFirst := slices.SortedStableFunc(slices.Values(same), func(a, b *Finding) int { return b.Severity.Rank() - a.Severity.Rank() })
			groups = append(groups, group{cause: t.causeOf(f), findings: worstFirst})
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
		if f.Message != g.cause {
			level += " " + t.paint("", f.Message)
		}
		t.line("  %s: %s %s", t.paint("", shorten(t.jobsOf(f)[0].title(), 60)), level, t.paint(dim, place+t.fingerprint(f)))
	}
	t.explainOnce("    ", "why:", t.rule(first.Rule).Why)
	t.explainOnce("    ", "do: ", first.Help)
	t.line("")
}
