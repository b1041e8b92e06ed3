package detectors

import (
	"strings"

	"github.com/sweepd/sweepd/internal/workspace/rule"
)

// detectDuplicateSkills finds skills that compete for one name.
func detectDuplicateSkills(in *Input, found *findings) {
	for _, same := range groups(in.Items, skillIdentity) {
		for i, item := range same[1:] {
			// One skill installed for several runtimes is no clash while the copies agree.
			var rivals []*Item
			for _, other := range same[:min(i+1, 10)] {
				if other.Skill.Scope == item.Skill.Scope || other.Prompt().Digest != item.Prompt().Digest {
					rivals = append(rivals, other)
				}
			}
			if len(rivals) > 0 {
				found.add(item, rule.SkillDuplicate, item.Skill.NamePlace,
					"A different skill has the same name, in %s; which of them a job gets depends on its runtime, and some refuse both", in.whereabouts(rivals),
				).Items = append([]*Item{item}, rivals...)
			}
		}
	}
}

// skillIdentity joins the skill folders that one job can be served from.
func skillIdentity(item *Item) string {
	if item.Skill == nil || item.Prompt() == nil {
		return ""
	}
	return item.Skill.Home + "\x00" + strings.ToLower(item.ID)
}
