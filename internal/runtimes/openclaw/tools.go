package openclaw

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/text/words"
	"github.com/sweepd/sweepd/internal/wording/english"
	"github.com/sweepd/sweepd/internal/wording/order"
	"github.com/sweepd/sweepd/internal/workspace"
)

// otherNames are the groups and aliases by which a list may name a tool.
var otherNames = map[string]string{
	"exec": "group:runtime bash", "write": "group:fs", "edit": "group:fs",
	"web_search": "group:web group:openclaw", "web_fetch": "group:web group:openclaw",
}

// toolFilter is one layer of the lists that narrow an agent's tools. Each origin is unset where its setting is.
type toolFilter struct {
	profile                          string
	allow, alsoAllow, deny           []string
	profileFrom, allowFrom, denyFrom origin
}

type toolFilters []toolFilter

func readToolFilter(c config, scope *tree.Node, name string) toolFilter {
	profile, profileFrom := c.at(scope, name, "tools.profile")
	deny, denyFrom := c.at(scope, name, "tools.deny")
	f := toolFilter{
		profile: profile.Lower(), profileFrom: profileFrom, deny: deny.Strings(), denyFrom: denyFrom, alsoAllow: scope.Get("tools.alsoAllow").Strings(),
	}
	if allow, from := c.at(scope, name, "tools.allow"); len(allow.Strings()) > 0 {
		f.allow, f.allowFrom = allow.Strings(), from
	}
	return f
}

// withhold returns the setting that takes a tool away, if one does.
func (filters toolFilters) withhold(tool string) origin {
	isIn := func(list []string) bool {
		return slices.ContainsFunc(list, func(entry string) bool {
			entry = strings.ToLower(entry)
			return words.Listed(otherNames[tool], entry) || english.Glob(entry, tool)
		})
	}
	var byList, byProfile origin
	for _, f := range filters {
		if words.Listed("minimal messaging", f.profile) {
			byProfile = f.profileFrom
		} else if f.profile != "" {
			byProfile = origin{}
		}
		switch {
		case isIn(f.deny):
			byList = f.denyFrom
		case isIn(f.alsoAllow):
			byProfile = origin{}
		case f.allowFrom.isSet() && !isIn(f.allow):
			byList = f.allowFrom
		}
	}
	return cmp.Or(byList, byProfile)
}

// RuleOnTool implements workspace.ToolPolicy.
func (p policy) RuleOnTool(step workspace.Step) workspace.Ruling {
	means := []string{step.Command}
	if step.Kind == order.Write {
		means = []string{"write", "edit", "exec"}
	} else if step.Kind != order.Tool || otherNames[step.Command] == "" {
		return workspace.UnknownTool(step)
	}
	if slices.ContainsFunc(means, func(tool string) bool { return !p.filters.withhold(tool).isSet() }) {
		return workspace.Ruling{}
	}
	return workspace.Ruling{
		Outcome: workspace.Denied, Because: p.filters.withhold(means[0]).name + " leaves it without the " + means[0] + " tool",
		Grant: "If the job should have that tool, that is the setting to change.",
	}
}
