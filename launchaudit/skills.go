package launchaudit

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/reports"
)

func (w *walk) resolveSkill(at step, ref workspace.Reference) []Document {
	name := ref.Name[strings.LastIndexByte(ref.Name, ':')+1:] // plugin:skill
	if !filepath.IsLocal(name) || strings.HasSuffix(strings.ToLower(name), ".md") {
		ref.Target, ref.Name = workspace.ToFile, filepath.Join(strings.TrimSuffix(name, "SKILL.md"), "SKILL.md")
		return w.resolve(at, ref)
	}
	found, refusal := w.findSkill(ref, name)
	// Skills name each other loosely, so only the job's own word counts as a need.
	isNeeded := ref.Declared || ref.Required && at.owner == w.from
	isBuiltIn := slices.Contains(w.ws.BuiltInCommands, name) || strings.Contains(ref.Name, ":") || slices.Contains(w.job.Skills.Bundled, name)
	switch {
	case refusal != "" && isNeeded:
		w.missing(at, ref, "%s", refusal)
	case found != nil || !isNeeded:
	case isBuiltIn && !ref.Declared:
		w.isWithheld(at, workspace.SkillUse{Reference: ref})
	default:
		w.missingSkill(at, ref, name)
	}
	var all []Document
	for _, path := range found {
		documents, _ := w.library.Open(path)
		use := workspace.SkillUse{Reference: ref, Path: path}
		if len(documents) > 0 && documents[0].Owner != nil && documents[0].Owner.Skill != nil {
			use.Skill = documents[0].Owner
		}
		if w.isWithheld(at, use) {
			continue
		}
		if use.Skill != nil {
			w.checkInvocable(at, ref, use.Skill)
			w.skillDirs = append(w.skillDirs, use.Skill.Skill.Dir)
		}
		all = append(all, documents...)
	}
	return all
}

// isWithheld reports whether the runtime is sure not to load a skill. It adds a finding if the job's own prompt asks for the skill.
func (w *walk) isWithheld(at step, use workspace.SkillUse) bool {
	if w.job.Skills.Withholds == nil {
		return false
	}
	use.SkillIndex = w.library
	obstacle := w.job.Skills.Withholds(use)
	if obstacle != nil && at.owner == w.from {
		w.add(at, use.Reference, obstacle.Rule, obstacle.Message).As(obstacle.Severity).Help = obstacle.Help
	}
	return obstacle != nil && obstacle.Severity == reports.Error
}

// findSkill returns the files that the job's runtime would load for a reference. A skill beats a command file.
func (w *walk) findSkill(ref workspace.Reference, name string) (files []string, refusal string) {
	if w.job.Skills.Find != nil {
		return w.job.Skills.Find(ref, w.library)
	}
	for _, name := range append([]string{name}, ref.Aliases...) {
		if path := w.inSkillDirs(name); path != "" {
			return []string{path}, ""
		}
	}
	for i := 0; i < len(w.job.Skills.CommandDirs) && ref.Target == workspace.ToSlash; i++ {
		top := w.job.Skills.CommandDirs[i]
		for _, dir := range append([]string{top}, w.library.Folders(top)...) {
			if path := filepath.Join(dir, strings.ReplaceAll(ref.Name, ":", "/")+".md"); w.library.Exists(path) {
				return []string{path}, ""
			}
		}
	}
	for _, name := range append([]string{name}, ref.Aliases...) {
		if anywhere, _ := w.library.Skills(filepath.Base(name)); len(anywhere) > 0 && !w.job.Skills.Closed {
			return anywhere[:1], ""
		}
	}
	return nil, ""
}

// inSkillDirs returns the skill of that name in the first of the runtime's folders that has one, looking outside the roots if need be.
func (w *walk) inSkillDirs(name string) string {
	inRoots, _ := w.library.Skills(filepath.Base(name))
	for _, dir := range w.job.Skills.Dirs {
		if i := slices.IndexFunc(inRoots, func(path string) bool { return strings.HasPrefix(path, dir+"/") }); dir != "" && i >= 0 {
			return inRoots[i]
		}
		if path := filepath.Join(dir, name, "SKILL.md"); dir != "" && w.library.Exists(path) {
			return path
		}
	}
	return ""
}

func (w *walk) missingSkill(at step, ref workspace.Reference, name string) {
	what := fmt.Sprintf("There is no skill named %q", ref.Name)
	if ref.Target == workspace.ToSlash {
		what = fmt.Sprintf("There is no skill or command file for /%s", ref.Name)
	}
	switch elsewhere, archived := w.library.Skills(filepath.Base(name)); {
	case len(elsewhere) > 0:
		w.missing(at, ref, "%s in the folders that its runtime reads; one lies outside them, in %s", what, w.show(elsewhere[0]))
	case len(archived) > 0:
		ref.Declared = true
		w.missing(at, ref, "%s; an archived copy, which does not load, is in %s", what, w.show(archived[0]))
	case ref.Declared:
		w.missing(at, ref, "%s", what)
	default:
		w.missing(at, ref, "%s in the roots or the runtime's skill folders", what)
	}
}

func (w *walk) checkInvocable(at step, ref workspace.Reference, skill *Item) {
	typed := w.job.Skills.SlashIsTyped && ref.Target == workspace.ToSlash && ref.Opens
	isNeeded := at.owner == w.from || ref.Required
	isModelsChoice := !ref.Preloaded && !typed && !w.from.Attended
	if skill.Skill.NotInvocable.Line == 0 || !isNeeded || !isModelsChoice {
		return
	}
	w.add(at, ref, rule.LaunchSkillNotInvocable,
		fmt.Sprintf("Needs the skill %q, which sets disable-model-invocation in %s:%d", skill.ID, w.show(skill.Place.Path), skill.Skill.NotInvocable.Line))
}

// deadLinks finds the links in skills that lead to no file.
func deadLinks(ws *Workspace, library Library) (findings []Finding) {
	for _, document := range ws.Documents {
		if document.Owner == nil || document.Owner.Skill == nil || isTemplate(strings.TrimPrefix(document.Path, document.Owner.Skill.Dir)) {
			continue
		}
		for _, ref := range document.References {
			if !ref.Link || !ref.Required || filepath.IsAbs(ref.Name) || slices.ContainsFunc(candidatePaths(ref, document.Owner, nil), library.Exists) {
				continue
			}
			finding := workspace.NewFinding(rule.SkillDeadLink, ref.Place, fmt.Sprintf("Links to %s, which does not exist", ref.Name))
			finding.Key, finding.Owner = ref.Name, document.Owner
			for _, route := range ws.Routes[document.Scan] {
				if !ref.Mentioned && route.Passes(ref.Spot) {
					finding.Severity = reports.Error
					tie(&finding, route)
				}
			}
			findings = append(findings, finding)
		}
	}
	return findings
}

// tie makes a finding one of the job that a route leads from.
func tie(f *Finding, route workspace.Route) {
	if f.Items = append(f.Items, route.From); f.Via == nil {
		f.Via = route.Via.Paths()
	}
	f.Unattended = f.Unattended || route.From.Unattended()
}

// isTemplate reports whether a path inside a skill is that of a page to be copied, whose links are meant for its new place.
func isTemplate(path string) bool {
	path = strings.ToLower(path)
	return strings.Contains(path, "template") || strings.Contains(path, "/assets/") || strings.Contains(path, "/examples/")
}

// SpreadSkillFaults ties a fault that keeps a skill from loading to the jobs that use the skill.
func SpreadSkillFaults(ws *Workspace, findings []Finding) {
	for i := range findings {
		f := &findings[i]
		isOnMainFile := f.Owner != nil && f.Owner.Skill != nil && f.Place.Path == f.Owner.Place.Path
		if !isOnMainFile || len(f.Items) > 0 || f.Severity != reports.Error {
			continue
		}
		for _, route := range ws.Routes[f.Owner.Prompt()] {
			tie(f, route)
		}
	}
}
