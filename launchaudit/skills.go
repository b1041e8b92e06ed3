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
	if documents := w.resolveCommand(ref); documents != nil {
		return documents
	}
	var found []string
	for _, name := range append([]string{name}, ref.Aliases...) {
		if found = w.loadable(name); found != nil {
			break
		}
	}
	if found == nil {
		isBuiltIn := slices.Contains(w.ws.BuiltInCommands, name) || strings.Contains(ref.Name, ":") || slices.Contains(w.job.BundledSkills, name)
		// Skills name each other loosely, so only the job's own word counts as a need.
		if ref.Declared || ref.Required && at.owner == w.from && !isBuiltIn {
			w.missingSkill(at, ref, name)
		}
		return nil
	}
	if len(found) > 1 && w.job.UniqueSkills && ref.Declared {
		w.missing(at, ref, "The skill %q is in both %s and %s, and this runtime refuses such a name", name, w.show(found[0]), w.show(found[1]))
	}
	documents, _ := w.library.Open(found[0])
	if len(documents) > 0 && documents[0].Owner != nil && documents[0].Owner.Skill != nil {
		w.checkInvocable(at, ref, documents[0].Owner)
		w.skillDirs = append(w.skillDirs, documents[0].Owner.Skill.Dir)
	}
	return documents
}

func (w *walk) resolveCommand(ref workspace.Reference) []Document {
	for i := 0; i < len(w.job.CommandDirs) && ref.Target == workspace.ToSlash; i++ {
		for _, dir := range append([]string{w.job.CommandDirs[i]}, w.library.Folders(w.job.CommandDirs[i])...) {
			if documents, exists := w.library.Open(filepath.Join(dir, strings.ReplaceAll(ref.Name, ":", "/")+".md")); exists {
				return documents
			}
		}
	}
	return nil
}

// loadable returns the skills of that name that the job's runtime would load, looking outside the roots if need be.
func (w *walk) loadable(name string) (found []string) {
	inRoots, _ := w.library.Skills(filepath.Base(name))
	for _, dir := range w.job.SkillDirs {
		for _, path := range inRoots {
			if strings.HasPrefix(path, dir+"/") && !slices.Contains(found, path) {
				found = append(found, path)
			}
		}
	}
	if found != nil {
		return found
	}
	for _, dir := range w.job.SkillDirs {
		homes := []string{dir}
		if w.job.UniqueSkills {
			homes = append(homes, w.library.Folders(dir)...)
		}
		for _, home := range homes {
			isHidden := home != dir && strings.HasPrefix(filepath.Base(home), ".")
			if path := filepath.Join(home, name, "SKILL.md"); dir != "" && !isHidden && w.library.Exists(path) {
				return []string{path}
			}
		}
	}
	if len(inRoots) > 0 && !w.job.OnlySkillDirs {
		return inRoots[:1]
	}
	return nil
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
	typed := w.job.SlashIsTyped && ref.Target == workspace.ToSlash && ref.Opens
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
		f.Via = route.Via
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
