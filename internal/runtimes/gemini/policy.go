package gemini

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/runtimes/permit"
	"github.com/sweepd/sweepd/internal/text/words"
	"github.com/sweepd/sweepd/internal/wording/order"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
)

const shellTool = "run_shell_command"

// Priorities count in thousandths of a tier. Lists in settings rank within the user's tier.
const (
	yoloPriority     = 1998
	userTier         = 4000
	allowedPriority  = userTier + 300
	excludedPriority = userTier + 400
	adminTier        = 5000
)

// policyRule is a [[rule]] of a policy file, or a setting in that form.
type policyRule struct {
	Tools             oneOrMore `toml:"toolName"`
	Prefixes          oneOrMore `toml:"commandPrefix"`
	CommandRegex      string    `toml:"commandRegex"`
	ArgsPattern       string    `toml:"argsPattern"`
	Decision          string    `toml:"decision"`
	Priority          int       `toml:"priority"`
	Modes             []string  `toml:"modes"`
	Interactive       bool      `toml:"interactive"`
	Server            string    `toml:"mcpName"`
	Subagent          string    `toml:"subagent"`
	AllowRedirection  bool      `toml:"allowRedirection"`
	AllowSubstitution bool      `toml:"allowCommandSubstitution"`
	source            string
}

type oneOrMore []string

// UnmarshalTOML implements unstable.Unmarshaler.
func (list *oneOrMore) UnmarshalTOML(raw []byte) error {
	var one struct{ Value string }
	var more struct{ Value []string }
	pair := append([]byte("Value = "), raw...)
	if toml.Unmarshal(pair, &one) == nil {
		*list = oneOrMore{one.Value}
		return nil
	}
	err := toml.Unmarshal(pair, &more)
	*list = more.Value
	return err
}

var _ unstable.Unmarshaler = (*oneOrMore)(nil)

func (r policyRule) isAbout(tool string) bool {
	isForShell := len(r.Tools) == 0 && (len(r.Prefixes) > 0 || r.CommandRegex != "")
	return slices.Contains(r.Tools, tool) || slices.Contains(r.Tools, "*") || isForShell && tool == shellTool
}

func (r policyRule) isUnconditional() bool {
	return len(r.Prefixes) == 0 && r.CommandRegex+r.ArgsPattern == ""
}

// matches takes the one argument that decides: a command, or a skill's name.
func (r policyRule) matches(key, value string) bool {
	if len(r.Prefixes) > 0 {
		return slices.ContainsFunc(r.Prefixes, func(prefix string) bool { return strings.HasPrefix(value+" ", prefix+" ") })
	}
	pattern := r.ArgsPattern
	if r.CommandRegex != "" {
		pattern = `"command":"(?:` + r.CommandRegex + ")"
	}
	quoted, _ := json.Marshal(value)
	found, _ := regexp.MatchString(pattern, fmt.Sprintf("{\x00%q:%s\x00}", key, quoted))
	return found
}

// policy is what a headless Gemini does with a job's commands. A call that needs approval is denied.
type policy struct {
	// rules are those in force, the highest priority first.
	rules []policyRule
	// unknown says why rules may be missing, and noShell why there is no shell tool.
	unknown, noShell string
	doubtful         bool
	// editsFreely marks the mode that approves writing and fetching.
	editsFreely bool
}

func (s *setup) policy() *policy {
	p := &policy{doubtful: !s.homeSeen && !s.Item.Job.Disposable}
	mode := cmp.Or(strings.Replace(s.Value("--approval-mode"), "auto_edit", "autoEdit", 1), "default")
	p.editsFreely = mode == "autoEdit"
	if s.Has("-y --yolo") || mode == "yolo" {
		mode = "yolo"
		p.rules = append(p.rules, policyRule{Tools: oneOrMore{"*"}, Decision: "allow", Priority: yoloPriority, AllowRedirection: true, AllowSubstitution: true})
	}
	for _, list := range s.Values("--allowed-tools") {
		p.addList(strings.Split(list, ","), "allow", allowedPriority, "--allowed-tools")
	}
	for _, l := range s.layers {
		p.addList(l.Allowed, "allow", allowedPriority, "tools.allowed in "+l.path)
		p.addList(l.Core, "allow", allowedPriority, "tools.core in "+l.path)
		p.addList(l.Excluded, "deny", excludedPriority, "tools.exclude in "+l.path)
		if len(l.Core) > 0 && !slices.ContainsFunc(l.Core, func(entry string) bool { return toolOf(entry) == shellTool }) {
			p.noShell = "tools.core in " + l.path + " leaves out the shell tool"
		}
		if l.ForbidsYolo && mode == "yolo" {
			s.Forecast(s.Item, rule.LaunchRefused, s.Place(), "The settings forbid the approval mode that the job asks for, so gemini exits", l.path).
				Help = "Remove the flag, and grant the job the steps that it needs."
		}
	}
	s.addPolicies(p, s.policyFiles("--policy", permit.Join(s.own, "policies")), userTier, mode)
	s.addPolicies(p, s.policyFiles("--admin-policy", filepath.Join(systemHome, "policies")), adminTier, mode)
	if project := filepath.Join(s.Folder, ".gemini"); project != s.own && !s.Has("--policy") {
		for _, path := range permit.FilesIn(s.Files, filepath.Join(project, "policies"), ".toml") {
			s.Item.Report(rule.LaunchSettingIgnored, workspace.FileStart(path), "Gemini does not load a project's own policies")
		}
	}
	if p.doubtful && len(p.rules) == 0 {
		p.unknown = "none of Gemini's settings were found"
	}
	slices.SortStableFunc(p.rules, func(a, b policyRule) int { return b.Priority - a.Priority })
	return p
}

func toolOf(entry string) string {
	tool, _, _ := strings.Cut(strings.TrimSpace(entry), "(")
	return strings.Replace(tool, "ShellTool", shellTool, 1)
}

func (p *policy) addList(entries []string, decision string, priority int, source string) {
	for _, entry := range entries {
		r := policyRule{Tools: oneOrMore{toolOf(entry)}, Decision: decision, Priority: priority, source: source}
		if _, prefix, ok := strings.Cut(entry, "("); ok {
			r.Prefixes = oneOrMore{strings.TrimSuffix(strings.TrimSpace(prefix), ")")}
		}
		p.rules = append(p.rules, r)
	}
}

func (s *setup) policyFiles(flag, usualDir string) []string {
	found := permit.FilesIn(s.Files, usualDir, ".toml")
	for _, list := range s.Values(flag) {
		for spelt := range strings.SplitSeq(list, ",") {
			if path := s.Script.Resolve(spelt); filepath.Ext(path) == ".toml" {
				found = append(found, path)
			} else {
				found = append(found, permit.FilesIn(s.Files, path, ".toml")...)
			}
		}
	}
	return found
}

func (s *setup) addPolicies(p *policy, policyFiles []string, tier int, mode string) {
	for _, path := range policyFiles {
		file, err := s.Files.Read(path, files.MaxMarkdown)
		if err != nil {
			p.unknown = path + " could not be read"
			continue
		}
		var decoded struct {
			Rules []policyRule `toml:"rule"`
		}
		err = toml.NewDecoder(strings.NewReader(file.Text)).EnableUnmarshalerInterface().Decode(&decoded)
		isInvalid := func(r policyRule) bool { return !words.Listed("allow deny ask_user", r.Decision) || r.Priority > 999 }
		if err != nil || slices.ContainsFunc(decoded.Rules, isInvalid) {
			s.Item.Report(rule.LaunchSettingIgnored, workspace.FileStart(path), "The policy file is not valid, so Gemini loads none of its rules")
			continue
		}
		for _, r := range decoded.Rules {
			isForOthers := r.Interactive || r.Server+r.Subagent != ""
			if isForOthers || len(r.Modes) > 0 && !slices.Contains(r.Modes, mode) {
				continue
			}
			r.Priority, r.source = r.Priority+tier, "a rule in "+path
			p.rules = append(p.rules, r)
			allowsEveryTool := r.Decision == "allow" && slices.Contains(r.Tools, "*")
			if allowsEveryTool && r.isUnconditional() && !strings.Contains(file.Text, "toolAnnotations") {
				s.Item.Report(rule.PermissionBypass, workspace.FileStart(path), "A policy rule approves every call of every tool")
			}
		}
	}
}

// winner returns the rule that decides a call, or nil if Gemini's default does.
func (p *policy) winner(tool, key, value string) *policyRule {
	if i := slices.IndexFunc(p.rules, func(r policyRule) bool { return r.isAbout(tool) && r.matches(key, value) }); i >= 0 {
		return &p.rules[i]
	}
	return nil
}

// Rule implements workspace.Policy.
func (p *policy) Rule(step workspace.Step) workspace.Ruling {
	line, ok := permit.Parse(step.Command)
	switch {
	case p.noShell != "":
		return permit.Denied(p.noShell, "")
	case p.unknown != "":
		return permit.Uncertain(p.unknown)
	case !ok:
		return permit.Uncertain("one of them is not valid shell")
	}
	var rulings []workspace.Ruling
	for _, part := range line.Parts {
		if part.Program() != "" {
			rulings = append(rulings, p.rulePart(line, part))
		}
	}
	ruling := permit.Worst(rulings...)
	ruling.Doubtful = p.doubtful
	return ruling
}

func (p *policy) rulePart(line permit.Line, part permit.Part) workspace.Ruling {
	prefix := workspace.Clip(strings.Join(part.Prefix(), " "), 80)
	switch found := p.winner(shellTool, "command", part.String()); {
	case found == nil:
		return permit.Denied("a headless Gemini runs only what tools.allowed or a policy allows",
			fmt.Sprintf("%s(%s) in tools.allowed would allow it.", shellTool, prefix))
	case found.Decision != "allow":
		return permit.Denied("of "+found.source, "That entry would have to be narrowed.")
	case line.Redirects && !found.AllowRedirection:
		return permit.Denied(found.source+" does not cover a redirection", fmt.Sprintf("A policy rule for %q with allowRedirection would allow it.", prefix))
	case line.Construct == permit.Substitution && !found.AllowSubstitution:
		return permit.Denied(found.source+" does not cover "+permit.Substitution,
			fmt.Sprintf("A policy rule for %q with allowCommandSubstitution would allow it.", prefix))
	}
	return workspace.Ruling{}
}

// RuleOnTool implements workspace.ToolPolicy.
func (p *policy) RuleOnTool(step workspace.Step) workspace.Ruling {
	means := []string{step.Command}
	if step.Kind == order.Write {
		means = []string{"write_file", "replace", "WriteFileTool", "EditTool", shellTool}
	} else if step.Command != "web_fetch" {
		return workspace.UnknownTool(step)
	}
	allows := func(r policyRule) bool { return r.Decision == "allow" && slices.ContainsFunc(means, r.isAbout) }
	switch {
	case p.editsFreely || slices.ContainsFunc(p.rules, allows):
		return workspace.Ruling{}
	case p.unknown != "":
		return permit.Uncertain(p.unknown)
	}
	return permit.Denied("a headless Gemini uses "+means[0]+" only if tools.allowed or a policy allows it", means[0]+" in tools.allowed would allow it.")
}
