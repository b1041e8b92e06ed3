package claude

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/runtimes/permit"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/words"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/reports"
)

const (
	allowFlags = "--allowedTools --allowed-tools"
	denyFlags  = "--disallowedTools --disallowed-tools"
)

// started works out the setup of a job that a launcher runs with the claude command.
func started(start reader.Start) {
	site := permit.SiteOf(start)
	item, job := site.Item, site.Item.Job
	checkFlags(site)
	site.DoubtIfWritten("settings.json settings.local.json .claude.json .claude")
	if site.IsOpen("--permission-mode --settings --setting-sources --tools " + allowFlags) {
		site.Unknown = cmp.Or(site.Unknown, "some of its permission flags are only known at run time")
	}
	if site.Unknown != "" {
		permit.Adopt(job, site.Unknown, job.Skills)
		return
	}
	s := readSetup(site.Files, headless, site.InHome("CLAUDE_CONFIG_DIR", ".claude"), site.Folder)
	s.applyFlags(site)
	job.Setup.Workspace, job.Setup.Agent = site.Folder, site.Value("--agent")
	permit.InheritModel(item.Item, site.Variable("ANTHROPIC_MODEL"), "ANTHROPIC_MODEL")
	s.inheritModel(item.Item)
	s.audit(item)
	readHeadlessRuns(site, s.config)

	p := s.policy()
	p.applyFlags(site)
	skills := s.skills(site.Files, p)
	for _, dir := range site.Values("--plugin-dir") {
		skills.Dirs = append(skills.Dirs, site.Script.Resolve(dir))
		skills.CommandDirs = append(skills.CommandDirs, permit.Join(site.Script.Resolve(dir), "commands"))
	}
	for _, flag := range []string{"--disable-slash-commands", "--safe-mode"} {
		if site.Has(flag) {
			skills.Withholds = func(use workspace.SkillUse) *workspace.Finding {
				return obstacle(rule.LaunchSkillUnavailable, "%s switches all skills off, %q among them", flag, use.Reference.Name)
			}
		}
	}
	permit.Adopt(job, p, skills)
}

// checkFlags reports the command lines on which claude exits at once.
func checkFlags(site permit.Site) {
	refuse := func(message, help string) {
		site.Forecast(site.Item, rule.LaunchRefused, site.Place(), message).Help = help
	}
	if flag := swallower(site); flag != "" {
		refuse(flag+" takes every word up to the next flag, the prompt included, so claude exits for want of input", "Put the prompt before "+flag+".")
	}
	if mode := site.Value("--permission-mode"); mode != "" && !words.Listed(modes, mode) && !strings.Contains(mode, "$") {
		refuse(fmt.Sprintf("claude has no permission mode %q, and exits", workspace.Clip(mode, 40)), "Correct the mode or remove the flag.")
	}
	bypasses := site.Has("--dangerously-skip-permissions") || site.Value("--permission-mode") == bypassMode
	if bypasses && site.AsRoot && site.Unknown == "" && site.Variable("IS_SANDBOX") == "" {
		site.Forecast(site.Item, rule.LaunchRefused, site.Place(), "Outside a sandbox claude refuses to skip its permission checks as root, and exits").
			As(reports.Warning).Help = "Run the job as an ordinary user, and grant it the steps that it needs."
	}
	if site.Value("--output-format") == "stream-json" && !site.Has("--verbose") && !site.Open {
		site.Forecast(site.Item, rule.LaunchRefused, site.Place(),
			"claude refuses --output-format stream-json without --verbose, unless a setting turns that on").
			As(reports.Warning).Help = "Add --verbose."
	}
}

// swallower returns the flag that takes the prompt for one of its values, or "".
func swallower(site permit.Site) string {
	if len(site.Operands) > 0 || site.Call.HasInput() {
		return ""
	}
	for _, flag := range site.Flags {
		if len(flag.Values) < 2 {
			continue
		}
		last := flag.Values[len(flag.Values)-1]
		isCommand := strings.HasPrefix(last, "/") && words.Listed(allowFlags+" "+denyFlags+" --tools", flag.Name)
		if isCommand || len(site.Call.Prompts) > 0 && (strings.Contains(last, " ") || strings.HasPrefix(last, "$")) {
			return flag.Name
		}
	}
	return ""
}

func (s *setup) applyFlags(site permit.Site) {
	if site.Has("--setting-sources") {
		kept := strings.ReplaceAll(site.Value("--setting-sources"), ",", " ")
		names := map[scope]string{localScope: "local", projectScope: "project", userScope: "user"}
		s.layers = slices.DeleteFunc(s.layers, func(l *layer) bool { return l.scope != managedScope && !words.Listed(kept, names[l.scope]) })
		s.homeSeen = s.homeSeen || !words.Listed(kept, "user")
	}
	if s.ownMode = site.Value("--permission-mode"); site.Has("--dangerously-skip-permissions") {
		s.ownMode = bypassMode
	}
	if site.Has(allowFlags + " " + denyFlags + " --add-dir") {
		flags := &layer{scope: flagScope, name: "its command line", anchor: s.dir, start: site.Place()}
		values := site.Values(allowFlags)
		if swallower(site) != "" {
			values = values[:max(len(values)-1, 0)]
		}
		flags.Permissions.Allow, flags.Permissions.Deny = splitRules(values), splitRules(site.Values(denyFlags))
		for _, dir := range site.Values("--add-dir") {
			flags.Permissions.AdditionalDirectories = append(flags.Permissions.AdditionalDirectories, site.Script.SpellOut(dir))
		}
		s.add(flags)
	}
	if given := site.Value("--settings"); strings.HasPrefix(strings.TrimSpace(given), "{") {
		inline := &layer{scope: flagScope, name: "its --settings", anchor: s.dir, start: site.Place()}
		inline.start.Excerpt = nil
		inline.decode(reader.TextOf(given))
		inline.root, inline.faultPlace = nil, inline.start
		s.add(inline)
	} else if given != "" {
		s.add(readLayer(site.Files, site.Script.Resolve(given), flagScope, s.dir))
	}
	if site.Has("--bare --safe-mode") {
		for _, l := range s.layers {
			l.DisableAllHooks = true
		}
	}
}

func (p *policy) applyFlags(site permit.Site) {
	if site.Has(allowFlags) || site.Item.Job.Disposable {
		p.grantIn = "--allowedTools"
	}
	tools := splitRules(site.Values("--tools"))
	switch {
	case slices.Contains(tools, "Bash"):
	case site.Has("--restricted"):
		p.noShell = "--restricted removes the Bash tool"
	case site.Has("--tools") && !slices.Contains(tools, "default"):
		p.noShell = "--tools leaves out Bash"
	}
	given := site.Value("--settings")
	switch isFile := given != "" && !strings.HasPrefix(strings.TrimSpace(given), "{"); {
	case site.Has("--permission-prompt-tool"):
		p.approver = "its --permission-prompt-tool may approve them"
	case site.Has("--agent"):
		p.approver = "the agent that --agent names may have a mode of its own"
	case isFile && !site.Files.Exists(site.Script.Resolve(given)):
		p.approver = "the file that --settings names was not found"
	}
}
