package claude

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/runtimes/permit"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/words"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/reports"
)

const (
	bundledSkills = `batch claude-api code-review dataviz debug deep-research fewer-permission-prompts init insights keybindings-help loop pr-comments
		review run run-skill-generator schedule security-review simplify update-config verify`
	// terminalCommands are carried out by the program when a person types them. The model cannot start them.
	terminalCommands = `add-dir agents clear compact config context cost diff effort exit export goal help hooks login logout mcp memory model permissions
		plan plugin rename resume rewind skills status usage`
)

// skills says where Claude Code looks. A personal skill beats a project's.
func (s *setup) skills(tracker *files.Tracker, p *policy) workspace.Skills {
	homes := []string{s.config}
	for _, dir := range append(permit.UpToGitRoot(tracker, s.dir), p.folders[1:]...) {
		homes = append(homes, filepath.Join(dir, ".claude"))
	}
	found := workspace.Skills{Closed: s.dir != "", Bundled: strings.Fields(bundledSkills + " " + terminalCommands)}
	for _, home := range homes {
		if home != "" {
			found.Dirs, found.CommandDirs = append(found.Dirs, filepath.Join(home, "skills")), append(found.CommandDirs, filepath.Join(home, "commands"))
		}
	}
	found.Dirs = append(found.Dirs, permit.Join(s.config, "plugins"))
	gate := skillGate{policy: p, overrides: map[string]override{}}
	for _, l := range s.layers {
		for name, state := range l.SkillOverrides {
			if _, isSet := gate.overrides[name]; !isSet && l.fault == "" {
				gate.overrides[name] = override{state, l.shortName()}
			}
		}
	}
	found.Withholds = gate.withholds
	return found
}

type override struct{ state, source string }

// skillGate knows why a skill that exists will not run.
type skillGate struct {
	*policy
	overrides map[string]override
}

func (g skillGate) withholds(use workspace.SkillUse) *workspace.Finding {
	name := use.Reference.Name
	isSlash := use.Reference.Target == workspace.ToSlash
	isTyped := g.session == headless && isSlash && use.Reference.Opens
	keys, setting := frontMatterOf(use), g.overrides[name]
	switch denial := g.deny.forSkill(name); {
	case setting.state == "off" && g.session == headless:
		return obstacle(rule.LaunchSkillUnavailable, "skillOverrides in %s switches the skill %q off", setting.source, name)
	case isTyped:
	case setting.state == "off" || setting.state == "user-invocable-only":
		return obstacle(rule.LaunchSkillNotInvocable, "skillOverrides in %s withholds the skill %q from the model", setting.source, name)
	case use.Path == "" && use.Reference.Opens && words.Listed(terminalCommands, name):
		found := obstacle(rule.LaunchSkillNotInvocable, "A scheduled run does not carry out /%s; the built-in command reaches the model as plain text", name)
		found.Help = "Say in words what the run should do, or delete the task."
		return found
	case use.Skill == nil && isOn(keys.First("disable-model-invocation")):
		return obstacle(rule.LaunchSkillNotInvocable, "Needs the command /%s, whose file sets disable-model-invocation", name)
	case denial != nil:
		return obstacle(rule.LaunchWillBeDenied, "Loading the skill %q will be denied, because of the deny rule %s", name, denial)
	case len(keys["allowed-tools"]) > 0 && g.asksToLoad(name):
		// As a warning it leaves the skill on the job's path, where the agent may still read it.
		found := obstacle(rule.LaunchWillBeDenied, "Loading the skill %q will be denied, because it has allowed-tools and no rule covers it", name)
		found.Help = fmt.Sprintf("If the job should have the skill and its tools, the owner could add Skill(%s) to %s.", name, g.grantIn)
		return found.As(reports.Warning)
	}
	return nil
}

func (g skillGate) asksToLoad(name string) bool {
	isSettled := g.session == headless && g.approver == ""
	return isSettled && g.mode != bypassMode && g.allow.forSkill(name) == nil
}

func obstacle(broken *rule.Rule, format string, args ...any) *workspace.Finding {
	found := workspace.NewFinding(broken, workspace.Place{}, fmt.Sprintf(format, args...))
	return &found
}

// frontMatterOf also reads a command file, which takes the keys of a skill and is no item.
func frontMatterOf(use workspace.SkillUse) workspace.Keys {
	if use.Skill != nil {
		return use.Skill.Skill.Keys
	}
	file, err := files.NewTracker(nil).Read(use.Path, files.MaxMarkdown)
	if err != nil {
		return nil
	}
	front, keys := reader.ParsePage(use.Path, file).Keys, workspace.Keys{}
	for _, key := range []string{"allowed-tools", "disable-model-invocation"} {
		if value := front.Get(key).String(); value != "" {
			keys[key] = []string{value}
		}
		for _, entry := range front.Get(key).Items() {
			keys[key] = append(keys[key], entry.String())
		}
	}
	return keys
}
