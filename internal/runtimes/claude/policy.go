package claude

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/disk/paths"
	"github.com/sweepd/sweepd/internal/runtimes/permit"
	"github.com/sweepd/sweepd/internal/workspace"
)

// policy is what Claude Code does with a job's commands.
type policy struct {
	session          session
	mode             string
	allow, ask, deny permissions
	// lost are the allow rules of files that are void or not trusted. Their source says which.
	lost permissions
	// dir is where commands start, and folders are all that they may work in.
	dir     string
	folders []string
	// grantIn names where the owner would add a rule.
	grantIn string
	// noShell says why there is no Bash tool, and approver what may approve a call that no rule covers.
	noShell, approver string
	// doubtful marks settings that may not be all there are; ranWell a job that has finished a run since its last change.
	doubtful, ranWell bool
	// managedOnly marks a machine on which only an administrator's rules count.
	managedOnly bool
}

func (s *setup) policy() *policy {
	p := &policy{session: s.session, dir: s.dir, folders: []string{s.dir}, grantIn: "permissions.allow"}
	p.mode, _ = s.mode()
	p.managedOnly = s.any(func(l *layer) bool { return l.scope == managedScope && l.ManagedRulesOnly }) != nil
	for _, l := range s.layers {
		switch granted := l.Permissions.Allow; {
		case l.fault != "":
			p.lost = append(p.lost, parsePermissions(granted, l.name+" "+l.fault+", which voids its rules", l.anchor)...)
			continue
		case p.managedOnly && l.scope != managedScope:
			p.lost = append(p.lost, parsePermissions(granted, "allowManagedPermissionRulesOnly voids the rules in "+l.name, l.anchor)...)
			continue
		case l.untrusted:
			p.lost = append(p.lost, parsePermissions(granted, "the allow rules in "+l.name+" are ignored in a folder that is not trusted", l.anchor)...)
		default:
			p.allow = append(p.allow, parsePermissions(granted, l.name, l.anchor)...)
			for _, dir := range l.Permissions.AdditionalDirectories {
				p.folders = append(p.folders, paths.Expand(dir, s.dir))
			}
		}
		p.ask = append(p.ask, parsePermissions(l.Permissions.Ask, l.name, l.anchor)...)
		p.deny = append(p.deny, parsePermissions(l.Permissions.Deny, l.name, l.anchor)...)
	}
	p.doubtful = !s.homeSeen || s.trust == trustUnknown && len(p.lost) > 0 || s.session != headless && p.mode == ""
	p.approver = s.approver(p.mode)
	return p
}

func (s *setup) approver(mode string) string {
	if mode == "auto" {
		return "in auto mode a classifier judges what no rule decides"
	}
	hooksAreOff := s.any(func(l *layer) bool { return l.DisableAllHooks }) != nil
	if l := s.any((*layer).hasShellHook); l != nil && !hooksAreOff {
		return "a hook in " + l.name + " may approve them"
	}
	isAsked := s.any(func(l *layer) bool { return l.Sandbox.AutoAllow != nil && !*l.Sandbox.AutoAllow }) != nil
	if l := s.any(func(l *layer) bool { return l.Sandbox.Enabled != nil }); l != nil && *l.Sandbox.Enabled && !isAsked {
		return "the sandbox that " + l.name + " enables may approve them"
	}
	switch {
	case s.session == openSession && mode != "dontAsk":
		return "it runs in an open session, whose mode and approvals are on no disk"
	case s.session == desktop && s.dir == "":
		return "the task's mode and folder are in the app's registry, which was not swept or does not give them"
	case !s.homeSeen && len(s.layers) == 0:
		return "none of Claude Code's settings were found"
	}
	return ""
}

// hasShellHook leaves out sweepd's own hook, which never approves.
func (l *layer) hasShellHook() bool {
	for _, group := range slices.Concat(l.Hooks.PreToolUse, l.Hooks.PermissionRequest) {
		matches, err := regexp.MatchString(group.Matcher, "Bash")
		for _, hook := range group.Hooks {
			if (matches || err != nil) && !strings.Contains(hook.Command, "sweepd hook") {
				return true
			}
		}
	}
	return false
}

// Rule implements workspace.Policy.
func (p *policy) Rule(step workspace.Step) workspace.Ruling {
	if p.noShell != "" {
		return permit.Denied(p.noShell, "The job needs the Bash tool, with a rule for each of its commands.")
	}
	line, ok := permit.Parse(step.Command)
	if !ok {
		return permit.Uncertain("one of them is not valid shell")
	}
	if found := p.restriction(p.deny, line); found != nil {
		return deniedBy(found)
	}
	if found := p.restriction(p.ask, line); found != nil {
		ruling := permit.Denied(fmt.Sprintf("of the ask rule %s in %s", found, found.source), "An ask rule beats every grant; run this job attended.")
		return p.asked(ruling)
	}
	if p.mode == bypassMode {
		return workspace.Ruling{}
	}
	allow, approver := p.withSkills(step)
	ruling := p.judge(line, allow)
	switch {
	case ruling.Outcome == workspace.Allowed && p.session == desktop:
		return permit.Uncertain("Desktop tasks are reported to ask for approval even where a rule matches")
	case ruling.Outcome != workspace.Denied:
		return ruling
	case approver != "":
		return permit.Uncertain(approver)
	}
	ruling = p.blameLostRules(ruling, line, allow)
	ruling.Doubtful = p.doubtful
	if step.AtLoad {
		ruling.Because += ", and a ! command that is not approved ends the run before the model is called"
		return ruling
	}
	return p.asked(ruling)
}

func deniedBy(found *permission) workspace.Ruling {
	return permit.Denied(fmt.Sprintf("of the deny rule %s in %s", found, found.source), "A deny rule beats every grant, so it would have to be narrowed.")
}

// withSkills adds the grants and the hooks that a step's skills bring.
func (p *policy) withSkills(step workspace.Step) (allow permissions, approver string) {
	allow, approver = p.allow, p.approver
	for _, use := range step.Loaded {
		keys := frontMatterOf(use)
		if !p.managedOnly {
			allow = slices.Concat(allow, parsePermissions(splitRules(keys["allowed-tools"]), use.Path, p.dir))
		}
		for key := range keys {
			if key = strings.ToLower(key); strings.HasPrefix(key, "hooks.pretooluse") || strings.HasPrefix(key, "hooks.permissionrequest") {
				approver = "a hook in " + use.Path + " may approve them"
			}
		}
	}
	return allow, approver
}

// blameLostRules names the file whose rules were meant to allow a line.
func (p *policy) blameLostRules(ruling workspace.Ruling, line permit.Line, allow permissions) workspace.Ruling {
	for i, lost := range p.lost {
		isLastOfFile := i+1 == len(p.lost) || p.lost[i+1].source != lost.source
		if isLastOfFile && p.judge(line, slices.Concat(allow, p.lost[:i+1])).Outcome == workspace.Allowed {
			return permit.Denied(lost.source, "A rule there would cover it, once that file is in force.")
		}
	}
	return ruling
}

// asked says what becomes of a call that needs approval.
func (p *policy) asked(ruling workspace.Ruling) workspace.Ruling {
	if p.session != headless && p.mode != "dontAsk" {
		ruling.Outcome, ruling.Refuted = workspace.Waits, p.ranWell
	}
	return ruling
}

// restriction returns the deny or ask rule that a line meets. Such rules see through more than grants do.
func (p *policy) restriction(rules permissions, line permit.Line) *permission {
	read, written := line.Reads, line.Writes
	for _, part := range line.Parts {
		bare := unwrapped(part.From(0))
		if found := rules.forCommand(part.String(), bare.String(), strings.Join(bare.Words, " ")); found != nil {
			return found
		}
		partReads, partWrites := bare.Files()
		read, written = slices.Concat(read, partReads), slices.Concat(written, partWrites)
	}
	for i, name := range slices.Concat(read, written) {
		tool := "Read"
		if i >= len(read) {
			tool = "Edit"
		}
		if found := rules.forPath(tool, paths.Expand(name, p.dir), p.dir); found != nil {
			return found
		}
	}
	return rules.find("Bash", func(rule permission) bool { return rule.pattern == line.Text })
}
