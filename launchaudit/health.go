package launchaudit

import (
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/reports"
)

// ailments maps rules, by prefix, to the health that they give an item. The worst comes first.
var ailments = []struct {
	health reports.Health
	rules  []string
}{
	{reports.WontStart, []string{
		"schedule/invalid", "schedule/never", "store/", "queue/invalid", "run/missed", "launch/empty", "launch/missing-reference",
		"launch/skill-not-invocable", "launch/interactive", "skill/front-matter", "skill/description", "skill/file-name",
	}},
	{reports.Failing, []string{"run/failing", "run/denied", "run/empty", "queue/failed"}},
	{reports.Stuck, []string{"queue/stuck", "run/stuck", "run/waiting"}},
	{reports.WillStall, []string{"stall/", "run/ended-on-question", "launch/needs-person"}},
	{reports.Risky, []string{"trigger/"}},
	{reports.Unknown, []string{"file/unreadable", "file/too-large"}},
	{reports.Attention, []string{""}},
}

// Health returns the health of each item, given the open findings.
func Health(items []*workspace.Item, findings []workspace.Finding) []reports.Health {
	worst := map[*workspace.Item]int{}
	for i := range findings {
		f := &findings[i]
		if f.Severity == reports.Info {
			continue
		}
		rank := 0
		for !slices.ContainsFunc(ailments[rank].rules, func(prefix string) bool { return strings.HasPrefix(f.Rule, prefix) }) {
			rank++
		}
		if ailments[rank].health == reports.WontStart && f.Severity != reports.Error {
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
			health[i] = ailments[rank].health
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
