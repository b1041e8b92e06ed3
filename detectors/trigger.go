package detectors

import (
	"github.com/sweepd/sweepd/internal/wording/proviso"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/reports"
)

// detectTriggers gives each risky instruction the severity that its reach calls for.
func detectTriggers(in *Input, found *findings) {
	in.eachMatch((*rule.Rule).IsTrigger, func(match *workspace.Match, exposure exposure) {
		owner := match.Owner
		inReferenceFile := owner != nil && owner.Skill != nil && owner.Place.Path != match.Place.Path
		switch {
		case exposure == unattended:
			match.Severity = reports.Error
		case !match.Literal && (inReferenceFile && exposure == idle || match.Proviso.Unattended):
			match.Severity = reports.Info
		default:
			match.Severity = reports.Warning
		}
		if match.Local && match.Reason == "" && owner != nil && isDisposable(owner) {
			match.Reason = proviso.Routine
		}
		// A key is just as leaked when its job is paused.
		match.Stands = match.Literal && match.Rule == rule.SecretExposure
		*found = append(*found, match.Finding)
	})
}
