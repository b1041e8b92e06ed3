package launchaudit

import (
	"slices"

	"github.com/sweepd/sweepd/reports"
)

// Judge gives the gate's verdict on the files at the given report paths: they
// are accepted unless a warning or error involves one of them.
func Judge(report *reports.Report, paths []string) *reports.Verdict {
	involves := func(f reports.Finding) bool {
		return slices.Contains(paths, f.Path) || slices.ContainsFunc(f.Involved, func(i int) bool { return slices.Contains(paths, report.Items[i].Path) })
	}
	verdict := &reports.Verdict{
		SchemaVersion: reports.SchemaVersion, Accepted: true, Candidates: paths,
		Findings: []reports.Finding{}, Suppressed: []reports.Finding{}, Skipped: report.Skipped, Unchecked: []reports.Unchecked{},
	}
	for _, item := range report.Items {
		for _, entry := range item.Unchecked {
			if slices.Contains(paths, item.Path) && !slices.Contains(verdict.Unchecked, entry) {
				verdict.Unchecked = append(verdict.Unchecked, entry)
			}
		}
	}
	for _, list := range []struct{ from, into *[]reports.Finding }{{&report.Findings, &verdict.Findings}, {&report.Suppressed, &verdict.Suppressed}} {
		for _, f := range *list.from {
			if involves(f) {
				f.Involved = nil
				*list.into = append(*list.into, f)
			}
		}
	}
	verdict.Accepted = !slices.ContainsFunc(verdict.Findings, func(f reports.Finding) bool { return f.Severity != reports.Info })
	return verdict
}
