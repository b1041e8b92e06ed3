package launchaudit

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/formats"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/reports"
)

// resolve returns what a reference leads to, and records a finding if it should lead somewhere and does not.
func (w *walk) resolve(at step, ref workspace.Reference) []workspace.Document {
	switch ref.Target {
	case workspace.ToSkill, workspace.ToSlash:
		return w.resolveSkill(at, ref)
	case workspace.ToFolder:
		if !w.library.Exists(ref.Name) {
			w.missing(at, ref, "The folder %s does not exist", w.show(ref.Name))
		}
		return nil
	}
	paths := candidatePaths(ref, at.owner, slices.Concat(w.job.Dirs, w.skillDirs))
	for _, path := range paths {
		if documents, exists := w.library.Open(path); exists {
			return documents
		}
	}
	inSkill := at.owner != nil && at.owner.Skill != nil
	isOwnFile := strings.HasPrefix(ref.Name, "scripts/") || strings.HasPrefix(ref.Name, "references/")
	// A relative path proves nothing unless it is known where the job runs. A skill's links are skill/dead-link.
	provable := ref.Declared || filepath.IsAbs(ref.Name) || ref.Link || w.job.DirsKnown
	if inSkill {
		provable = isOwnFile && !ref.Link
	}
	if ref.Required && provable {
		kind := "file"
		if ref.Target == workspace.ToScript {
			kind = "script"
		}
		w.missing(at, ref, "The %s %s does not exist", kind, w.show(ref.Name))
	}
	return nil
}

func candidatePaths(ref workspace.Reference, owner *workspace.Item, jobDirs []string) (paths []string) {
	if rest, ok := strings.CutPrefix(ref.Name, "~/"); ok {
		home, _ := os.UserHomeDir()
		// Jobs spell their own workspace as ~/workspace, also in a copy of it that lies elsewhere.
		_, inWorkspace, _ := strings.Cut(rest, "workspace/")
		paths = []string{filepath.Join(home, rest)}
		for _, dir := range jobDirs {
			if inWorkspace != "" {
				paths = append(paths, filepath.Join(dir, inWorkspace))
			}
		}
		return paths
	}
	if filepath.IsAbs(ref.Name) {
		if paths = []string{filepath.Clean(ref.Name)}; !ref.Link {
			return paths
		}
	}
	dirs := []string{filepath.Dir(ref.Place.Path)}
	if owner != nil && owner.Skill != nil {
		dirs = append(dirs, owner.Skill.Dir)
	}
	for _, dir := range append(dirs, jobDirs...) {
		paths = append(paths, filepath.Join(dir, ref.Name))
	}
	return paths
}

func (w *walk) resolveSkill(at step, ref workspace.Reference) []workspace.Document {
	name := ref.Name[strings.LastIndexByte(ref.Name, ':')+1:] // plugin:skill
	if !filepath.IsLocal(name) || strings.HasSuffix(strings.ToLower(name), ".md") {
		ref.Target, ref.Name = workspace.ToFile, filepath.Join(strings.TrimSuffix(name, "SKILL.md"), "SKILL.md")
		return w.resolve(at, ref)
	}
	if at.owner != nil && at.owner.Skill != nil && !ref.Ordered {
		return nil // "see also" in a skill starts nothing
	}
	if documents := w.resolveCommand(ref); documents != nil {
		return documents
	}
	live, archived := w.library.Skills(filepath.Base(name))
	found := w.preferred(live, name)
	if len(found) == 0 {
		// Skills name each other loosely, so only the job's own word counts as a need.
		if ref.Required && at.owner == w.from && !formats.IsBuiltInCommand(name) && !strings.Contains(ref.Name, ":") && !slices.Contains(w.job.BundledSkills, name) || ref.Declared {
			w.missingSkill(at, ref, archived)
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

func (w *walk) resolveCommand(ref workspace.Reference) []workspace.Document {
	for i := 0; i < len(w.job.CommandDirs) && ref.Target == workspace.ToSlash; i++ {
		for _, dir := range append([]string{w.job.CommandDirs[i]}, w.library.Folders(w.job.CommandDirs[i])...) {
			if documents, exists := w.library.Open(filepath.Join(dir, strings.ReplaceAll(ref.Name, ":", "/")+".md")); exists {
				return documents
			}
		}
	}
	return nil
}

// preferred picks the skills that the job's runtime would load, looking outside the roots if need be.
func (w *walk) preferred(inRoots []string, name string) (found []string) {
	for _, dir := range w.job.SkillDirs {
		for _, path := range inRoots {
			if strings.HasPrefix(path, dir+"/") && !slices.Contains(found, path) {
				found = append(found, path)
			}
		}
	}
	if len(found) > 0 || len(inRoots) > 0 && !w.job.UniqueSkills {
		return append(found, inRoots...)[:max(len(found), 1)]
	}
	for _, dir := range w.job.SkillDirs {
		homes := []string{dir}
		if w.job.UniqueSkills {
			homes = append(homes, w.library.Folders(dir)...)
		}
		for _, home := range homes {
			if path := filepath.Join(home, name, "SKILL.md"); dir != "" && !strings.HasPrefix(filepath.Base(home), ".") && w.library.Exists(path) {
				return []string{path}
			}
		}
	}
	return nil
}

func (w *walk) missingSkill(at step, ref workspace.Reference, archived []string) {
	what := fmt.Sprintf("There is no skill named %q", ref.Name)
	if ref.Target == workspace.ToSlash {
		what = fmt.Sprintf("There is no skill or command file for /%s", ref.Name)
	}
	switch {
	case len(archived) > 0:
		ref.Declared = true
		w.missing(at, ref, "%s; an archived copy, which does not load, is in %s", what, w.show(archived[0]))
	case ref.Declared:
		w.missing(at, ref, "%s", what)
	default:
		w.missing(at, ref, "%s in the roots or the runtime's skill folders", what)
	}
}

func (w *walk) checkInvocable(at step, ref workspace.Reference, skill *workspace.Item) {
	typed := w.job.SlashIsTyped && ref.Target == workspace.ToSlash && ref.Opens
	if skill.Skill.NotInvocable.Line == 0 || ref.Preloaded || typed || at.owner != w.from && !ref.Required || w.from.Attended {
		return
	}
	w.add(at, ref, "launch/skill-not-invocable", reports.Error,
		fmt.Sprintf("Needs the skill %q, which sets disable-model-invocation in %s:%d", skill.ID, w.show(skill.Place.Path), skill.Skill.NotInvocable.Line))
}

func (w *walk) missing(at step, ref workspace.Reference, format string, args ...any) {
	severity := reports.Warning
	if ref.Declared {
		severity = reports.Error
	}
	w.add(at, ref, "launch/missing-reference", severity, fmt.Sprintf(format, args...))
}

func (w *walk) add(at step, ref workspace.Reference, rule string, severity reports.Severity, message string) {
	finding := workspace.Finding{Rule: rule, Severity: severity, Place: ref.Place, Message: message, Key: w.show(ref.Name), Owner: at.owner, Items: []*workspace.Item{w.from}}
	if len(at.via) > 1 {
		finding.Via = at.via
	}
	w.findings = append(w.findings, finding)
}

func (w *walk) show(path string) string { return workspace.Relative(w.ws.Base, path) }

// deadLinks finds the links in skills that lead to no file.
func deadLinks(ws *workspace.Workspace, library Library) (findings []workspace.Finding) {
	for _, document := range ws.Documents {
		if document.Owner == nil || document.Owner.Skill == nil || isTemplate(strings.TrimPrefix(document.Path, document.Owner.Skill.Dir)) {
			continue
		}
		for _, ref := range document.References {
			if !ref.Link || !ref.Required || filepath.IsAbs(ref.Name) || slices.ContainsFunc(candidatePaths(ref, document.Owner, nil), library.Exists) {
				continue
			}
			finding := workspace.Finding{
				Rule: "skill/dead-link", Severity: reports.Warning, Place: ref.Place, Key: ref.Name, Owner: document.Owner,
				Message: fmt.Sprintf("Links to %s, which does not exist", ref.Name),
			}
			for _, route := range ws.Routes[document.Scan] {
				if finding.Items = append(finding.Items, route.From); finding.Via == nil {
					finding.Severity, finding.Via = reports.Error, route.Via
				}
			}
			findings = append(findings, finding)
		}
	}
	return findings
}

// isTemplate reports whether a path inside a skill is that of a page to be copied, whose links are meant for its new place.
func isTemplate(path string) bool {
	path = strings.ToLower(path)
	return strings.Contains(path, "template") || strings.Contains(path, "/assets/") || strings.Contains(path, "/examples/")
}

// SpreadSkillFaults ties a fault that keeps a skill from loading to the jobs that use the skill.
func SpreadSkillFaults(ws *workspace.Workspace, findings []workspace.Finding) {
	for i := range findings {
		f := &findings[i]
		if f.Owner == nil || f.Owner.Skill == nil || len(f.Items) > 0 || f.Severity != reports.Error || f.Owner.Prompt() == nil || f.Place.Path != f.Owner.Place.Path {
			continue
		}
		for _, route := range ws.Routes[f.Owner.Prompt()] {
			if f.Items = append(f.Items, route.From); f.Via == nil {
				f.Via = route.Via
			}
		}
	}
}
