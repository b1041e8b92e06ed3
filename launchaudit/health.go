package launchaudit

import (
	"cmp"
	"slices"

	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/reports"
)

// ailments are the healths that findings give, the worst first.
var ailments = []reports.Health{reports.WontStart, reports.Failing, reports.Stuck, reports.WillStall, reports.Risky, reports.Unknown, reports.Attention}

// Health returns the health of each item, given the open findings.
func Health(items []*Item, findings []Finding) []reports.Health {
	worst := map[*Item]int{}
	for i := range findings {
		f := &findings[i]
		if f.Severity == reports.Info {
			continue
		}
		implied := cmp.Or(f.Health, f.Rule.Health)
		rank := slices.Index(ailments, implied)
		if implied == reports.WontStart && f.Severity != reports.Error {
			rank = len(ailments) - 1 // a suspicion is no proof that it will not start
		}
		for _, item := range f.Involved() {
			if known, ok := worst[item]; !ok || rank < known {
				worst[item] = rank
			}
		}
	}
	health := make([]reports.Health, len(items))
	for i, item := range items {
		switch rank, ails := worst[item]; {
		case ails:
			health[i] = ailments[rank]
		case !item.Enabled:
			health[i] = reports.Disabled
		case item.Unread:
			health[i] = reports.Unknown
		default:
			health[i] = reports.Healthy
		}
	}
	return health
}

// Halted returns the jobs that their scheduler will not fire, whatever their schedule says.
func Halted(findings []Finding) map[*Item]bool {
	halted := map[*Item]bool{}
	for i := range findings {
		f := &findings[i]
		stopsFiring := f.Rule == rule.ScheduleNever || f.Rule == rule.StoreStale || f.WholeStore
		if stopsFiring && f.Severity == reports.Error {
			for _, item := range f.Involved() {
				halted[item] = true
			}
		} else if f.Rule == rule.RunFailing && f.Owner != nil && f.Owner.Job.Runs.DisabledBecause != "" {
			halted[f.Owner] = true
		}
	}
	return halted
}
