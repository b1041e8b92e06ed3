package detectors

import (
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/reports"
)

// detectStalls weighs each wait for a person. It is normal in a skill, and a hang in one that a nightly job uses.
func detectStalls(in *Input, found *findings) {
	in.eachMatch((*rule.Rule).IsStall, func(match *workspace.Match, exposure exposure) {
		switch {
		case exposure == unattended:
			match.Severity = reports.Error
		case exposure == idle && match.Owner != nil && match.Owner.Kind == workspace.KindGoal:
			match.Severity = reports.Warning
		default:
			match.Severity = reports.Info
		}
		*found = append(*found, match.Finding)
	})
}
