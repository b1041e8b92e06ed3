package gemini

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/runtimes/permit"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/reports"
)

// skills says where Gemini looks: the project, the user, then extensions. It also gives the job the prompt of the command that it starts with.
func (s *setup) skills(p *policy) workspace.Skills {
	found := workspace.Skills{Closed: true, Bundled: []string{"skill-creator"}}
	for _, dir := range []string{s.Folder, s.Home} {
		found.Dirs = append(found.Dirs, permit.Join(dir, ".agents", "skills"), permit.Join(dir, ".gemini", "skills"))
	}
	homes := []string{filepath.Join(s.Folder, ".gemini"), s.own}
	for _, extension := range s.Files.List(permit.Join(s.own, "extensions")) {
		homes = append(homes, filepath.Join(s.own, "extensions", extension.Name()))
	}
	for _, home := range homes {
		found.Dirs = append(found.Dirs, permit.Join(home, "skills"))
		for _, path := range permit.FilesIn(s.Files, permit.Join(home, "commands"), ".toml") {
			found.Bundled = append(found.Bundled, strings.TrimSuffix(filepath.Base(path), ".toml"))
		}
	}
	s.addCommandPrompt(homes)
	gate := skillGate{policy: p}
	for _, l := range s.layers {
		gate.disabled, gate.enabled = append(gate.disabled, l.DisabledSkills...), cmp.Or(gate.enabled, l.SkillsEnabled)
	}
	found.Withholds = gate.withholds
	return found
}

func (s *setup) addCommandPrompt(homes []string) {
	prompt := s.Value("-p --prompt")
	if prompt == "" && len(s.Operands) > 0 {
		prompt = s.Operands[0]
	}
	command, _, _ := strings.Cut(prompt, " ")
	name, isCommand := strings.CutPrefix(strings.ReplaceAll(command, ":", "/"), "/")
	if !isCommand || !filepath.IsLocal(name) {
		return
	}
	for _, home := range homes {
		path := permit.Join(home, "commands", name+".toml")
		if file, err := s.Files.Read(path, files.MaxMarkdown); err == nil {
			if root, fault := tree.TOML(file.Whole()); fault == nil && root.Get("prompt").Is(tree.String) {
				s.Item.Texts = append(s.Item.Texts, workspace.Text{Text: root.Get("prompt").Text(), Path: path, Role: workspace.Note, Handed: true})
			} else {
				s.Item.Report(rule.LaunchSkillUnavailable, workspace.FileStart(path),
					"The command file is not valid TOML with a prompt, so Gemini does not load it")
			}
			return
		}
	}
}

type skillGate struct {
	*policy
	disabled []string
	enabled  *bool
}

func (g skillGate) withholds(use workspace.SkillUse) *workspace.Finding {
	name := use.Reference.Name
	obstacle := func(broken *rule.Rule, format string) *workspace.Finding {
		return new(workspace.NewFinding(broken, workspace.Place{}, fmt.Sprintf(format, name)))
	}
	switch decider := g.winner("activate_skill", "name", name); {
	case use.Skill == nil:
	case g.enabled != nil && !*g.enabled:
		return obstacle(rule.LaunchSkillUnavailable, "skills.enabled in Gemini's settings switches all skills off, %q among them")
	case slices.Contains(g.disabled, name):
		return obstacle(rule.LaunchSkillUnavailable, "skills.disabled in Gemini's settings switches the skill %q off")
	case g.unknown == "" && (decider == nil || decider.Decision != "allow"):
		// As a warning it leaves the skill on the job's path, where the agent may still read it.
		found := obstacle(rule.LaunchWillBeDenied, "Loading the skill %q will be denied, because nothing allows activate_skill in a headless run")
		found.Help = "If the job should have the skill, the owner could add a policy rule that allows activate_skill for that name."
		return found.As(reports.Warning)
	}
	return nil
}
