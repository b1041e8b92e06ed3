package hermes

import (
	"cmp"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/disk/paths"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/frontmatter"
	"github.com/sweepd/sweepd/internal/text/source"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/reports"
)

type skillSettings struct {
	dirs, trustedProjects []string
	// disabled maps a skill's name to the setting that switches it off.
	disabled map[string]string
	bundles  map[string][]string
}

func readSkillSettings(r *reader.Reading, p *profile, settings *tree.Node) skillSettings {
	s := skillSettings{dirs: []string{filepath.Join(p.dir, "skills")}, disabled: map[string]string{}, bundles: map[string][]string{}}
	for _, dir := range settings.Get("skills.external_dirs").Strings() {
		s.dirs = append(s.dirs, paths.Expand(dir, p.dir))
	}
	for _, dir := range settings.Get("skills.trusted_project_dirs").Strings() {
		s.trustedProjects = append(s.trustedProjects, paths.Expand(dir, p.dir))
	}
	for _, key := range []string{"skills.platform_disabled.cron", "skills.disabled"} {
		for _, name := range settings.Get(key).Strings() {
			s.disabled[name] = key + " in " + p.shown
		}
	}
	bundles := filepath.Join(p.dir, "skill-bundles")
	for _, entry := range r.Files.List(bundles) {
		if file := (reader.Entry{Path: filepath.Join(bundles, entry.Name())}); file.HasExtension(".yaml", ".yml") {
			bundle, _ := readYAML(r, file.Path)
			s.bundles[file.Stem()] = bundle.Get("skills").Strings()
			s.bundles[cmp.Or(bundle.Get("name").Lower(), file.Stem())] = s.bundles[file.Stem()]
		}
	}
	return s
}

// skillFinder finds the skills of one job.
type skillFinder struct {
	*profile
	// project holds the skill folders of the trusted checkout that the job works in. They beat the profile's.
	project  []string
	toolsets toolsets
}

func (p *profile) skillsOf(workdir string, tools toolsets) workspace.Skills {
	f := skillFinder{profile: p, toolsets: tools}
	for _, trusted := range p.skills.trustedProjects {
		if strings.HasPrefix(workdir+"/", trusted+"/") {
			f.project = append(f.project, filepath.Join(trusted, ".hermes", "skills"), filepath.Join(trusted, ".agents", "skills"))
		}
	}
	return workspace.Skills{Find: f.find, Withholds: f.withholds}
}

func (f skillFinder) find(ref workspace.Reference, index workspace.SkillIndex) (found []string, refusal string) {
	if members, isBundle := f.skills.bundles[strings.TrimPrefix(ref.Name, "/")]; isBundle {
		for _, member := range members {
			if candidates := f.named(member, true, index); candidates != nil {
				found = append(found, candidates[0])
			}
		}
		return found, ""
	}
	for _, name := range append([]string{ref.Name}, ref.Aliases...) {
		// Hermes compares a listed name exactly. One in prose is the agent's to look up.
		if found = f.named(strings.ReplaceAll(name, ":", "/"), ref.Declared, index); len(found) > 1 && ref.Declared {
			show := func(path string) string { return workspace.Relative(filepath.Dir(f.dir), path) }
			return found[:1], fmt.Sprintf("The skill %q is in both %s and %s, and Hermes refuses such a name", name, show(found[0]), show(found[1]))
		} else if found != nil {
			return found[:1], ""
		}
	}
	return nil, ""
}

// named returns every skill that a name or a path below a skill folder can mean.
func (f skillFinder) named(name string, isExact bool, index workspace.SkillIndex) []string {
	if found := namedIn(f.project, name, isExact, index); found != nil {
		return found[:1]
	}
	return namedIn(f.skills.dirs, name, isExact, index)
}

func namedIn(dirs []string, name string, isExact bool, index workspace.SkillIndex) (found []string) {
	inRoots, _ := index.Skills(filepath.Base(name))
	isPath, seen := strings.Contains(name, "/"), map[string]bool{}
	for _, dir := range dirs {
		candidates := []string{filepath.Join(dir, name, "SKILL.md"), filepath.Join(dir, name+".md")}
		for _, category := range index.Folders(dir) {
			if !isPath && !strings.HasPrefix(filepath.Base(category), ".") {
				candidates = append(candidates, filepath.Join(category, name, "SKILL.md"))
			}
		}
		for _, path := range inRoots {
			if !isPath && strings.HasPrefix(path, dir+"/") && (!isExact || isNamed(path, name)) {
				candidates = append(candidates, path)
			}
		}
		for _, path := range candidates {
			if !index.Exists(path) {
				continue
			}
			if target, _ := filepath.EvalSymlinks(path); !seen[cmp.Or(target, path)] {
				found, seen[cmp.Or(target, path)] = append(found, path), true
			}
		}
	}
	return found
}

// isNamed reports whether a skill's folder or front matter has exactly that name.
func isNamed(path, name string) bool {
	if filepath.Base(filepath.Dir(path)) == name {
		return true
	}
	head, _ := files.NewTracker(nil).Head(path, 8<<10)
	_, keys, _ := frontmatter.Parse(source.FromString(head))
	return keys.Get("name").String() == name
}

func (f skillFinder) withholds(use workspace.SkillUse) *workspace.Finding {
	if use.Skill == nil {
		return nil
	}
	name := use.Skill.ID
	finding := workspace.NewFinding(rule.LaunchSkillUnavailable, workspace.Place{}, fmt.Sprintf("Hermes will not load the skill %q: ", name))
	if setting := cmp.Or(f.skills.disabled[name], f.skills.disabled[filepath.Base(use.Skill.Skill.Dir)]); setting != "" {
		finding.Message += setting + " lists it"
		finding.Help = "If the job is meant to have the skill, change that setting. If not, take the skill out of the job."
		return &finding
	}
	if why := f.unmet(use); why != "" {
		finding.Message += why
		return finding.As(reports.Warning)
	}
	return nil
}

// unmet names a requirement that seems not to be met. The gateway may run elsewhere or have more in its environment.
func (f skillFinder) unmet(use workspace.SkillUse) string {
	keys := use.Skill.Skill.Keys
	here := map[string]string{"darwin": "macos"}[runtime.GOOS]
	isHere := func(system string) bool { return system == runtime.GOOS || strings.EqualFold(system, here) }
	if systems := keys["platforms"]; len(systems) > 0 && !slices.ContainsFunc(systems, isHere) {
		return "it is only for " + workspace.Clip(strings.Join(systems, " and "), 60)
	}
	for _, toolset := range keys["metadata.hermes.requires_toolsets"] {
		// This hides a skill from the agent's list, and does not stop one that the job itself names.
		if setting := f.toolsets.lacks(toolset); setting != "" && !use.Reference.Preloaded {
			return fmt.Sprintf("it requires the toolset %s, which %s leaves out", workspace.Clip(toolset, 60), setting)
		}
	}
	for _, tool := range keys["metadata.hermes.requires_tools"] {
		if setting := f.toolsets.lacksTool(tool); setting != "" && !use.Reference.Preloaded {
			return fmt.Sprintf("it requires the tool %s, which %s leaves out", tool, setting)
		}
	}
	variables := slices.Concat(keys["required_environment_variables"], keys["required_environment_variables.name"])
	// The flat keys do not say which entry is the optional one.
	if hasOptional := slices.Contains(keys["required_environment_variables.optional"], "true"); !hasOptional {
		if i := slices.IndexFunc(variables, func(variable string) bool { return !f.env.Has(variable) }); i >= 0 {
			return "it requires the variable " + workspace.Clip(variables[i], 80) + ", which the profile's .env does not set"
		}
	}
	for _, file := range slices.Concat(keys["required_credential_files"], keys["required_credential_files.path"]) {
		if len(f.env) > 0 && !use.Exists(paths.Expand(file, f.dir)) {
			return "it requires the file " + workspace.Clip(file, 80) + ", which is not in the profile"
		}
	}
	return ""
}
