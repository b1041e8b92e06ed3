package launchaudit

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/reports"
)

// resolve returns what a reference leads to, and records a finding if it should lead somewhere and does not.
func (w *walk) resolve(at step, ref workspace.Reference) []Document {
	if w.isOfAnotherSystem(ref.Name) {
		w.leaveUnchecked(reports.References, workspace.Clip(ref.Name, 120)+" is a path of another system")
		return nil
	}
	switch ref.Target {
	case workspace.ToSkill, workspace.ToSlash:
		return w.resolveSkill(at, ref)
	case workspace.ToFolder:
		if !w.library.Exists(ref.Name) {
			w.missing(at, ref, "The folder %s does not exist", w.show(ref.Name))
		}
		return nil
	}
	if ref.Prompt {
		ref.Name = withArguments(ref.Name, at.route.Args)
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
	// On a machine that is made for the run, earlier steps make the files that lie outside the checkout.
	mayBeMade := w.job.Disposable && filepath.IsAbs(ref.Name)
	isGone := ref.Required && provable && !mayBeMade && !strings.Contains(ref.Name, "$")
	if ref.Prompt && !isGone && at.isScript {
		w.leaveUnchecked(reports.Command, "the prompt that "+w.show(ref.Place.Path)+" hands an agent is only known at run time")
	}
	if isGone {
		kind := "file"
		if ref.Target == workspace.ToScript {
			kind = "script"
		}
		w.missing(at, ref, "The %s %s does not exist", kind, w.show(ref.Name))
	}
	return nil
}

// withArguments fills in the $1 of a name in a script.
func withArguments(name string, args []string) string {
	return os.Expand(name, func(variable string) string {
		if n, err := strconv.Atoi(variable); err == nil && n >= 1 && n <= len(args) {
			return args[n-1]
		}
		return "$" + variable
	})
}

func candidatePaths(ref workspace.Reference, owner *Item, jobDirs []string) (paths []string) {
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

func (w *walk) missing(at step, ref workspace.Reference, format string, args ...any) {
	isSaid := slices.ContainsFunc(w.findings, func(f Finding) bool { return f.Rule == rule.LaunchMissingReference && f.Key == w.show(ref.Name) })
	switch finding := w.add(at, ref, rule.LaunchMissingReference, fmt.Sprintf(format, args...)); {
	case ref.Declared:
	case isSaid && at.owner == w.from:
		finding.As(reports.Info)
	default:
		finding.As(reports.Warning)
	}
}

func (w *walk) add(at step, ref workspace.Reference, broken *rule.Rule, message string) *Finding {
	finding := w.findings.Add(workspace.NewFinding(broken, ref.Place, message))
	finding.Key, finding.Owner, finding.Items = w.show(ref.Name), at.owner, []*Item{w.from}
	if finding.Unattended = w.from.Unattended(); at.route.Via.Before != nil {
		finding.Via = at.route.Via.Paths()
	}
	return finding
}

func (w *walk) show(path string) string { return workspace.Relative(w.ws.Base, path) }
