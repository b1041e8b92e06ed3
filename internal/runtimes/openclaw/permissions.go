package openclaw

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/disk/paths"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/text/words"
	"github.com/sweepd/sweepd/internal/wording/english"
	"github.com/sweepd/sweepd/internal/wording/shell"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
)

// tools are the settings that decide whether an agent may run a command.
type tools struct {
	filters toolFilters
	exec    execRules
	// unsure says why the files cannot decide.
	unsure string
}

// execRules are one layer of exec policy. Each level is an index into securities or asks, where a higher one is stricter.
type execRules struct {
	security, ask         int
	securityFrom, askFrom origin
}

var (
	securities = []string{"full", "allowlist", "deny"}
	asks       = []string{"off", "on-miss", "always"}
	// modes maps tools.exec.mode to the older pair of security and ask.
	modes = map[string][2]int{"full": {0, 0}, "allowlist": {1, 0}, "ask": {1, 1}, "auto": {1, 1}, "deny": {2, 0}}
)

func (t tools) with(c config, scope *tree.Node, name string) tools {
	t.filters = append(slices.Clip(t.filters), readToolFilter(c, scope, name))
	if level, from := c.at(scope, name, "tools.exec.security"); level != nil {
		t.exec.security, t.exec.securityFrom = max(slices.Index(securities, level.Lower()), 0), from
	}
	if level, from := c.at(scope, name, "tools.exec.ask"); level != nil {
		t.exec.ask, t.exec.askFrom = max(slices.Index(asks, level.Lower()), 0), from
	}
	if mode, from := c.at(scope, name, "tools.exec.mode"); mode != nil {
		t.exec = execRules{modes[mode.Lower()][0], modes[mode.Lower()][1], from, from}
		if t.unsure = ""; mode.Lower() == "auto" {
			t.unsure = from.name + " leaves it to a reviewer"
		}
	}
	if mode, from := c.at(scope, name, "sandbox.mode"); mode != nil && mode.Lower() != "off" {
		t.unsure = from.name + " may have it run in a sandbox, where the host's rules do not apply"
	}
	return t
}

// approvals is the host's own exec policy for one agent. Its store also holds a socket token, which is not read.
type approvals struct {
	execRules
	name      string
	allowlist []allowed
	// lapses is the place of an askFallback under which an unanswered request is let through.
	lapses       *workspace.Place
	trustsSkills bool
}

type allowed struct {
	pattern string
	// hasArgs marks an entry that holds for some arguments only.
	hasArgs bool
}

func readApprovals(r *reader.Reading, s *settings, agent string) approvals {
	var root *tree.Node
	path := s.database()
	if rows, _ := r.QueryStore(path, "SELECT raw_json FROM exec_approvals_config"); len(rows) > 0 {
		root, _, _ = tree.JSON(reader.TextOf(rows[0]["raw_json"]))
	} else if file, err := r.Files.Read(filepath.Join(s.dir, "exec-approvals.json"), files.MaxMarkdown); err == nil {
		path = filepath.Join(s.dir, "exec-approvals.json")
		root, _, _ = tree.JSON(file.Whole())
	}
	a := approvals{name: "the exec approvals in " + workspace.Relative(r.Root, path)}
	from := origin{name: a.name}
	for _, scope := range []*tree.Node{root.Get("defaults"), root.Get("agents").Child("*"), root.Get("agents").Child(agent)} {
		if level := slices.Index(securities, scope.Get("security").Lower()); level >= 0 {
			a.security, a.securityFrom = level, from
		}
		if level := slices.Index(asks, scope.Get("ask").Lower()); level >= 0 {
			a.ask, a.askFrom = level, from
		}
		if fallback := scope.Get("askFallback"); fallback.Lower() == "full" {
			a.lapses = new(reader.SettingPlace(path, fallback))
		} else if fallback != nil {
			a.lapses = nil
		}
		a.trustsSkills = scope.Get("autoAllowSkills").Bool(a.trustsSkills)
		for _, entry := range scope.Get("allowlist").Items() {
			a.allowlist = append(a.allowlist, allowed{cmp.Or(entry.Get("pattern").Lower(), entry.Lower()), entry.Get("argPattern") != nil})
		}
	}
	return a
}

// policy is the stricter of the settings and the approvals.
type policy struct {
	tools
	approvals approvals
}

func (j job) setPolicy() {
	s := j.settings
	if _, isRead := s.approvals[j.agent.id]; !isRead {
		s.approvals[j.agent.id] = readApprovals(j.r, s, j.agent.id)
	}
	p := policy{j.agent.tools, s.approvals[j.agent.id]}
	if host := p.approvals; host.security > p.exec.security {
		p.exec.security, p.exec.securityFrom = host.security, host.securityFrom
	}
	if host := p.approvals; host.ask > p.exec.ask {
		p.exec.ask, p.exec.askFrom = host.ask, host.askFrom
	}
	if own := j.record.Get("payload.toolsAllow", "toolsAllow"); own.Is(tree.List) {
		p.filters = append(slices.Clip(p.filters), toolFilter{allow: own.Strings(), allowFrom: origin{name: "the job's toolsAllow"}})
	}
	if s.granted[j.ID] {
		p.unsure = "the job has saved grants, which sweepd cannot match to commands"
	}
	canAsk := p.exec.ask == 2 || p.exec.ask == 1 && p.exec.security == 1
	if canAsk && p.approvals.lapses != nil && j.Enabled {
		j.Report(rule.PermissionBypass, *p.approvals.lapses, "A command that needs approval runs anyway when nobody answers")
	}
	j.Job.Policy = p
}

// Rule implements workspace.Policy.
func (p policy) Rule(step workspace.Step) workspace.Ruling {
	const decide = "If the job should run commands at all, that is the setting to change."
	if from := p.filters.withhold("exec"); from.isSet() {
		return workspace.Ruling{Outcome: workspace.Denied, Because: from.name + " leaves it without the exec tool", Grant: decide}
	}
	var missed string
	if p.exec.security == 1 {
		missed = p.firstMiss(step.Command)
	}
	grant := "To allow it, add the program's full path for this agent with openclaw approvals allowlist add."
	if missed == unlistable {
		grant = "No entry of the allowlist can cover it, so approve it for this job yourself."
	}
	switch {
	case p.exec.security < 2 && p.exec.ask < 2 && missed == "":
		return workspace.Ruling{}
	case p.unsure != "":
		return workspace.Ruling{Outcome: workspace.Uncertain, Because: p.unsure}
	case p.exec.security == 2:
		return workspace.Ruling{Outcome: workspace.Denied, Because: "every command is refused by " + p.exec.securityFrom.name, Grant: decide}
	case p.exec.ask == 2:
		return workspace.Ruling{Outcome: workspace.Waits, Because: "every command needs approval by " + p.exec.askFrom.name, Grant: "Run this job attended."}
	case missed == undecided || p.approvals.trustsSkills && step.Skill != nil:
		return workspace.Ruling{Outcome: workspace.Uncertain, Because: "it depends on the program's place or arguments under " + p.approvals.name}
	}
	because := fmt.Sprintf("%s is not on the allowlist that %s puts in force", missed, p.exec.securityFrom.name)
	if p.exec.ask == 1 {
		return workspace.Ruling{Outcome: workspace.Waits, Because: because, Grant: grant}
	}
	return workspace.Ruling{Outcome: workspace.Denied, Because: because, Grant: grant}
}

const (
	unlistable = "a redirection or substitution"
	undecided  = "?"
)

// firstMiss returns the first part of a command that the allowlist does not cover, or "".
func (p policy) firstMiss(command string) (missed string) {
	for _, c := range shell.Parse(command) {
		isFilter := words.Listed("cut uniq head tail tr wc", c.Program) && len(c.FedBy) > 0
		switch {
		case len(c.Writes)+len(c.Reads) > 0 || strings.Contains(command, "$("):
			return unlistable
		case isFilter || c.Program == "" || c.Program == "cd":
		case !slices.ContainsFunc(p.approvals.allowlist, func(entry allowed) bool { return entry.mayCover(c) }):
			return workspace.Clip(c.Program, 60)
		case !slices.ContainsFunc(p.approvals.allowlist, func(entry allowed) bool { return entry.covers(c) }):
			missed = undecided
		}
	}
	return missed
}

// mayCover goes by the last part of the pattern, since where the gateway finds a bare name is not known.
func (a allowed) mayCover(c *shell.Command) bool {
	return english.Glob(filepath.Base(a.pattern), c.Program)
}

func (a allowed) covers(c *shell.Command) bool {
	name := strings.ToLower(c.Name.Text)
	isByName := filepath.Base(a.pattern) == c.Program && !strings.Contains(name, "/")
	return !a.hasArgs && (isByName || english.Glob(a.pattern, name) || english.Glob(paths.Expand(a.pattern, "/"), name))
}
