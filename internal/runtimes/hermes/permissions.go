package hermes

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/text/words"
	"github.com/sweepd/sweepd/internal/wording/english"
	"github.com/sweepd/sweepd/internal/wording/order"
	"github.com/sweepd/sweepd/internal/wording/shell"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
)

// approvals are the settings that decide what happens to a job's commands.
type approvals struct {
	shown           string
	deny, allowlist []string
	// bypass is the setting under which dangerous commands run unasked, if there is one.
	bypass *workspace.Place
	// isContained marks a terminal in an isolated container, to which only the deny list applies.
	isContained bool
	toolsets    toolsets
}

// toolsets says which tools a job has. A nil list of enabled ones means all.
type toolsets struct {
	enabled, disabled         []string
	enabledFrom, disabledFrom string
}

func readApprovals(p *profile, settings *tree.Node) approvals {
	a := approvals{
		shown: p.shown, deny: settings.Get("approvals.deny").Strings(), allowlist: settings.Get("command_allowlist").Strings(),
		isContained: words.Listed("docker singularity modal daytona", settings.Get("terminal.backend").Lower()),
		toolsets: toolsets{
			settings.Get("platform_toolsets.cron").Strings(), settings.Get("agent.disabled_toolsets").Strings(),
			"platform_toolsets.cron in " + p.shown, "agent.disabled_toolsets in " + p.shown,
		},
	}
	if mode := settings.Get("approvals.mode"); !mode.Bool(true) {
		a.bypass = new(reader.SettingPlace(p.config, mode))
	} else if mode := settings.Get("approvals.cron_mode"); words.Listed("approve allow off yes", mode.Lower()) {
		a.bypass = new(reader.SettingPlace(p.config, mode))
	} else if p.env.IsOn("HERMES_YOLO_MODE") {
		a.bypass = new(workspace.FileStart(filepath.Join(p.dir, ".env")))
	}
	return a
}

// lacks names the setting that leaves a toolset out, or "".
func (t toolsets) lacks(name string) string {
	// Presets such as hermes-cli hold every basic toolset.
	isPreset := func(entry string) bool {
		return strings.HasPrefix(entry, "hermes-") || words.Listed("all * coding debugging", entry)
	}
	if slices.Contains(t.disabled, name) {
		return t.disabledFrom
	} else if t.enabled != nil && !slices.Contains(t.enabled, name) && !slices.ContainsFunc(t.enabled, isPreset) {
		return t.enabledFrom
	}
	return ""
}

// toolsetsOf lists the toolsets that bring a tool, its own first.
var toolsetsOf = map[string][]string{
	"web_search": {"web", "search", "browser", "safe"}, "web_extract": {"web", "safe"}, "execute_code": {"code_execution"},
}

// lacksTool is lacks for a tool, which may come with any of several toolsets.
func (t toolsets) lacksTool(tool string) string {
	sets := toolsetsOf[tool]
	if sets == nil || slices.ContainsFunc(sets[1:], func(set string) bool { return slices.Contains(t.enabled, set) }) {
		return ""
	}
	return t.lacks(sets[0])
}

// policyOf returns the approvals as they hold for one job, and reports a setting that switches them off.
func (p *profile) policyOf(item reader.Item, record *tree.Node) approvals {
	a := p.approvals
	if own := record.Get("enabled_toolsets").Strings(); own != nil {
		a.toolsets.enabled, a.toolsets.enabledFrom = own, "the job's enabled_toolsets"
	}
	if a.bypass != nil && item.Enabled && a.toolsets.lacks("terminal") == "" {
		item.Report(rule.PermissionBypass, *a.bypass, "Hermes runs the dangerous commands of scheduled jobs without approval")
	}
	return a
}

// Rule implements workspace.Policy.
func (a approvals) Rule(step workspace.Step) workspace.Ruling {
	command := strings.TrimSpace(step.Command)
	matches := func(glob string) bool { return english.Glob(strings.ToLower(glob), strings.ToLower(command)) }
	if setting := a.toolsets.lacks("terminal"); setting != "" {
		const grant = "If the job should run commands at all, that is the setting to change."
		return workspace.Ruling{Outcome: workspace.Denied, Because: setting + " leaves it without a terminal", Grant: grant}
	}
	if slices.ContainsFunc(a.deny, matches) {
		return workspace.Ruling{Outcome: workspace.Denied, Because: "approvals.deny in " + a.shown + " lists it", Grant: "Someone ruled it out on purpose."}
	}
	commands := shell.Parse(command)
	isCompound := strings.ContainsAny(command, "|;&\n`") || strings.Contains(command, "$(")
	if a.isContained {
		return workspace.Ruling{}
	}
	for _, c := range commands {
		if words.Listed("shutdown reboot halt poweroff", c.Program) || strings.HasPrefix(c.Program, "mkfs") {
			return workspace.Ruling{Outcome: workspace.Denied, Because: "Hermes never runs " + c.Program, Grant: "No setting allows it."}
		}
	}
	i := slices.IndexFunc(commands, isDangerous)
	// An approval for good is saved under the name of the pattern, and whether jobs honour those is not known.
	isPatternName := func(entry string) bool { return strings.Contains(entry, " ") && !strings.Contains(entry, "*") }
	switch {
	case i < 0 || a.bypass != nil || !isCompound && slices.ContainsFunc(a.allowlist, matches):
		return workspace.Ruling{}
	case slices.ContainsFunc(a.allowlist, isPatternName):
		return workspace.Ruling{Outcome: workspace.Uncertain, Because: "command_allowlist in " + a.shown + " may cover it"}
	}
	ruling := workspace.Ruling{
		Outcome: workspace.Denied, Grant: "To allow it, add this exact command to command_allowlist.",
		Because: fmt.Sprintf("Hermes counts this use of %s as dangerous, and approvals.cron_mode in %s is deny, its default", commands[i].Program, a.shown),
	}
	if isCompound {
		ruling.Grant = "command_allowlist never covers a compound command, so run this step attended."
	}
	return ruling
}

// RuleOnTool implements workspace.ToolPolicy.
func (a approvals) RuleOnTool(step workspace.Step) workspace.Ruling {
	switch setting := a.toolsets.lacksTool(step.Command); {
	case step.Kind != order.Tool || toolsetsOf[step.Command] == nil:
		return workspace.UnknownTool(step)
	case setting != "":
		const grant = "If the job should have that tool, that is the setting to change."
		return workspace.Ruling{Outcome: workspace.Denied, Because: setting + " leaves out the toolset " + toolsetsOf[step.Command][0], Grant: grant}
	case step.Command == "execute_code" && a.bypass == nil && !a.isContained:
		return workspace.Ruling{
			Outcome: workspace.Denied, Grant: "Run this step attended.",
			Because: "approvals.cron_mode in " + a.shown + " is deny, its default, which blocks that tool",
		}
	}
	return workspace.Ruling{}
}

// isDangerous knows the everyday forms for which Hermes wants approval. It has more.
func isDangerous(c *shell.Command) bool {
	has := func(list string) bool {
		return slices.ContainsFunc(c.Args, func(w shell.Word) bool { return words.Listed(list, w.Text) })
	}
	hasFlag := func(letters string) bool {
		return slices.ContainsFunc(c.Args, func(w shell.Word) bool {
			return strings.HasPrefix(w.Text, "-") && !strings.HasPrefix(w.Text, "--") && strings.ContainsAny(w.Text, letters)
		})
	}
	isFetched := slices.ContainsFunc(c.FedBy, func(feed *shell.Command) bool { return words.Listed("curl wget", feed.Program) && feed.Piped })
	switch program := strings.TrimRight(c.Program, "0123456789."); {
	case slices.Contains(shell.Shells, program):
		return len(c.Args) > 0 && words.Listed("-c -lc", c.Args[0].Text) || isFetched
	case words.Listed("python node perl ruby", program):
		return len(c.Args) > 0 && words.Listed("-c -e", c.Args[0].Text)
	case program == "rm":
		return hasFlag("rR") || has("--recursive")
	case program == "find":
		return has("-delete")
	case program == "xargs":
		return has("rm")
	case program == "chmod":
		return has("777 666")
	case words.Listed("sqlite psql mysql", program):
		return slices.ContainsFunc(c.Args, func(w shell.Word) bool {
			statement := strings.ToUpper(w.Text)
			return strings.Contains(statement, "DROP TABLE") || strings.Contains(statement, "DROP DATABASE")
		})
	case words.Listed("systemctl docker", program):
		return has("stop restart")
	}
	return slices.ContainsFunc(c.Writes, func(w shell.Word) bool { return strings.HasPrefix(w.Text, "/etc/") })
}
