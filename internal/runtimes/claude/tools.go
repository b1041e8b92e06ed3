package claude

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/disk/paths"
	"github.com/sweepd/sweepd/internal/runtimes/permit"
	"github.com/sweepd/sweepd/internal/text/words"
	"github.com/sweepd/sweepd/internal/wording/order"
	"github.com/sweepd/sweepd/internal/workspace"
)

// RuleOnTool implements workspace.ToolPolicy.
func (p *policy) RuleOnTool(step workspace.Step) workspace.Ruling {
	switch step.Kind {
	case order.Write:
		return p.ruleOnWrite(step)
	case order.Read:
		return p.ruleOnRead(step)
	default:
		return p.ruleOnNamedTool(step)
	}
}

// ruleOnWrite goes by the rules for paths, which cover the Write tool as they do a redirection.
func (p *policy) ruleOnWrite(step workspace.Step) workspace.Ruling {
	// Any of these tools can write, if it is granted whole.
	if allow, _ := p.withSkills(step); cmp.Or(allow.whole("Write"), allow.whole("Edit"), allow.whole("Bash")) != nil {
		return workspace.Ruling{}
	}
	isOfShell := func(rule permission) bool { return rule.tool == "Bash" }
	ofFiles := *p
	ofFiles.noShell, ofFiles.ask, ofFiles.deny = "", slices.DeleteFunc(slices.Clone(p.ask), isOfShell), slices.DeleteFunc(slices.Clone(p.deny), isOfShell)
	step.Command = "echo > " + step.Command
	return ofFiles.Rule(step)
}

func (p *policy) ruleOnRead(step workspace.Step) workspace.Ruling {
	path := paths.Expand(step.Command, p.dir)
	if step.Skill != nil {
		path = paths.Expand(step.Command, step.Skill.Skill.Dir)
	}
	if p.dir == "" || permit.IsInside(path, p.folders) {
		return workspace.Ruling{}
	}
	allow, approver := p.withSkills(step)
	if cmp.Or(allow.whole("Read"), allow.whole("Bash"), allow.forPath("Read", path, p.dir)) != nil {
		return workspace.Ruling{}
	}
	return p.needsApproval(approver, permit.Denied("it lies outside the job's working folders, and no Read rule covers it",
		"A Read rule for that folder in "+p.grantIn+" would allow it."))
}

func (p *policy) ruleOnNamedTool(step workspace.Step) workspace.Ruling {
	tool := step.Command
	if !words.Listed("WebSearch WebFetch", tool) && !strings.HasPrefix(tool, "mcp__") {
		return workspace.UnknownTool(step)
	}
	if found := p.deny.forTool(tool); found != nil && found.pattern == "" {
		return deniedBy(found)
	}
	allow, approver := p.withSkills(step)
	if allow.forTool(tool) != nil {
		return workspace.Ruling{}
	}
	return p.needsApproval(approver, permit.Denied("no allow rule names the tool", fmt.Sprintf("%s in %s would allow it.", tool, p.grantIn)))
}

func (p *policy) needsApproval(approver string, denial workspace.Ruling) workspace.Ruling {
	switch {
	case p.mode == bypassMode:
		return workspace.Ruling{}
	case approver != "":
		return permit.Uncertain(approver)
	}
	return p.asked(denial)
}

// forTool also finds a rule for all of a server's tools.
func (all permissions) forTool(tool string) *permission {
	covers := func(rule permission) bool {
		return rule.flaw() == "" && (matchesWildcards(rule.tool, tool) || strings.HasPrefix(tool, rule.tool+"__"))
	}
	if i := slices.IndexFunc(all, covers); i >= 0 {
		return &all[i]
	}
	return nil
}
