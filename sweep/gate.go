package sweep

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/repair"
	"github.com/sweepd/sweepd/internal/runtimes"
	"github.com/sweepd/sweepd/internal/text/source"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/launchaudit"
	"github.com/sweepd/sweepd/reports"
)

// Candidate is a task body for the gate to judge.
type Candidate struct {
	// File is where the content was read from, "-" for standard input.
	File    string
	Content []byte
	// As is the place in the workspace at which to judge it. Empty means its own, if it is an item already, and else that of a new job.
	As string
}

// Gate gives the findings that a sweep would give the candidates once they are in place. It writes nothing.
func (s *Sweeper) Gate(ctx context.Context, request Request, candidates []Candidate) (*reports.Verdict, error) {
	base := s.cfg.Base()
	request.candidates, request.fresh, request.lone = files.Overlay{}, map[string]bool{}, map[string]int{}
	var paths []string
	shownAs := map[string]string{}
	for _, candidate := range candidates {
		path, fresh, err := s.place(&candidate, &request)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", candidate.File, err)
		}
		request.candidates[path], request.fresh[path] = candidate.Content, fresh
		if paths = append(paths, workspace.Relative(base, path)); fresh {
			shownAs[paths[len(paths)-1]] = candidate.File
		}
	}
	result, err := s.Run(ctx, request)
	if err != nil {
		return nil, err
	}
	if err := request.checkLoneJobs(result.Report, base, shownAs); err != nil {
		return nil, err
	}
	verdict := launchaudit.Judge(result.Report, paths)
	verdict.Unchecked = append(verdict.Unchecked, slices.Compact(request.unsettled)...)
	if verdict.Accepted && result.Unreviewed != nil {
		return nil, result.Unreviewed
	}
	for _, f := range slices.Concat(verdict.Findings, verdict.Suppressed) {
		if f.Rule == rule.FileTooLarge.ID && f.Severity == reports.Error && slices.Contains(paths, f.Path) {
			return nil, fmt.Errorf("%s: %s", shown(shownAs, f.Path), f.Message)
		}
	}
	directivePath := workspace.Relative(base, s.cfg.Directive.File)
	if i := slices.IndexFunc(result.Report.Findings, func(f reports.Finding) bool { return f.Path == directivePath }); i >= 0 && s.directive == nil {
		return nil, fmt.Errorf("%s: %s", directivePath, result.Report.Findings[i].Message)
	}
	verdict.Skipped = slices.DeleteFunc(verdict.Skipped, func(skipped reports.Skipped) bool {
		return !slices.Contains(paths, skipped.Path) && skipped.Path != directivePath
	})
	for i, f := range verdict.Findings {
		// No repair can reach a job that is not in the workspace yet.
		if _, isNew := shownAs[f.Path]; isNew && strings.HasPrefix(f.Rule, "directive/") {
			verdict.Findings[i].Help = "Start the body with the text of " + directivePath + ", once."
		}
	}
	rename(verdict, shownAs)
	return verdict, nil
}

// place decides at which path a candidate is judged, and whether that is the made-up place of a new job.
// It makes a whole file of a runtime's lone job.
func (s *Sweeper) place(candidate *Candidate, request *Request) (path string, fresh bool, err error) {
	file, err := source.Decode(candidate.Content)
	if err != nil {
		return "", false, err
	}
	base := s.cfg.Base()
	if path = candidate.As; path != "" {
		// The place may be given from the working directory or from the root.
		if fromHere := s.throughRoot(path); s.inRoots(fromHere) || filepath.IsAbs(path) {
			path = fromHere
		} else {
			path = filepath.Join(base, path)
		}
		if !s.inRoots(path) || !s.isChecked(path, candidate.Content) {
			return "", false, fmt.Errorf("a sweep would read no job, goal, queue item or skill at %s", candidate.As)
		}
		return path, false, nil
	}
	if path = s.throughRoot(candidate.File); candidate.File != "-" && s.inRoots(path) && s.isChecked(path, candidate.Content) {
		return path, false, nil
	}
	name := filepath.Base(candidate.File)
	if candidate.File == "-" {
		name = "stdin"
	}
	placed := runtimes.PlaceCandidate(base, s.cfg.Roots, name, file.Text)
	if placed.Fault != "" {
		return "", false, errors.New(placed.Fault)
	}
	path = freePath(placed, request.candidates)
	if placed.Lacks != "" {
		request.unsettled = append(request.unsettled, reports.Unchecked{
			What: reports.Permissions, Reason: "no root holds " + placed.Lacks + ", whose settings decide its steps and its delivery",
		})
	}
	if placed.IsJob {
		candidate.Content, request.lone[path] = []byte(placed.Before+file.Text+placed.After), strings.Count(placed.Before, "\n")
	}
	return path, true, nil
}

// freePath varies a place until no file and no other candidate has it, in a way that keeps its meaning to a reader.
func freePath(placed runtimes.Placement, taken files.Overlay) string {
	place := placed.Place
	dir, name := filepath.Split(place)
	for n := 1; ; n++ {
		path := filepath.Join(placed.Dir, place)
		if _, err := os.Lstat(path); err != nil && taken[path] == nil {
			return path
		}
		switch other := fmt.Sprint("new-", n); {
		case placed.IsJob:
			place = strings.Replace(placed.Place, "new-job", other, 1)
		case filepath.Ext(name) == ".json":
			place = filepath.Join(other, dir, name)
		default:
			place = filepath.Join(dir, other, name)
		}
	}
}

// checkLoneJobs makes sure that each lone job was read, and takes out of the report what only its wrapping caused.
func (r *Request) checkLoneJobs(report *reports.Report, base string, shownAs map[string]string) error {
	for path, linesBefore := range r.lone {
		path = workspace.Relative(base, path)
		wasRead := slices.ContainsFunc(report.Items, func(item reports.Item) bool { return item.Path == path })
		for _, list := range [][]reports.Finding{report.Findings, report.Suppressed} {
			for i := range list {
				if list[i].Path == path {
					list[i].Line, wasRead = max(list[i].Line-linesBefore, 1), true
				}
			}
		}
		if !wasRead {
			why := "it looks like one job of a runtime, but could not be read as one"
			if i := slices.IndexFunc(report.Skipped, func(s reports.Skipped) bool { return s.Path == path }); i >= 0 {
				why = report.Skipped[i].Reason
			}
			return fmt.Errorf("%s: %s", shown(shownAs, path), why)
		}
		// A job with the id of a stored one is an edit of it, not a second copy.
		report.Findings = slices.DeleteFunc(report.Findings, func(f reports.Finding) bool {
			return f.Rule == rule.LaunchDuplicate.ID && len(f.Items) == 2 && f.Items[0] == f.Items[1]
		})
	}
	return nil
}

// throughRoot makes a path absolute, spelt as a sweep would spell it even if a symlink leads to it or to its root.
func (s *Sweeper) throughRoot(path string) string {
	if path, _ = filepath.Abs(path); s.inRoots(path) {
		return path
	}
	for _, root := range s.cfg.Roots {
		if _, dir, err := repair.Locate([]string{root}, path); err == nil {
			if info, err := os.Stat(root); err == nil && !info.IsDir() {
				return root
			}
			return filepath.Join(root, dir)
		}
	}
	return path
}

func (s *Sweeper) inRoots(path string) bool {
	return slices.ContainsFunc(s.cfg.Roots, func(root string) bool { return path == root || strings.HasPrefix(path, join(root, "")) })
}

// isChecked reports whether a sweep would check that content at that path.
func (s *Sweeper) isChecked(path string, content []byte) bool {
	d := &discovery{cfg: s.cfg, skillFiles: map[string]string{}}
	for dir := filepath.Dir(path); s.inRoots(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(join(dir, "SKILL.md")); err == nil {
			d.skillFiles[dir] = join(dir, "SKILL.md")
		}
		if len(dir) == 1 {
			break
		}
	}
	tracker := files.NewTracker(files.Overlay{path: content})
	if runtimes.IsPartOfJob(tracker, d.entryFor(path)) {
		return true
	}
	unit := runtimes.Read(tracker, d.entryFor(path))
	return len(unit.Items)+len(unit.Texts)+len(unit.Problems) > 0 || path == s.cfg.Directive.File
}

func shown(shownAs map[string]string, path string) string {
	if name, ok := shownAs[path]; ok {
		return name
	}
	return path
}

// rename lists a new job's findings under the name that the caller knows it by.
func rename(verdict *reports.Verdict, shownAs map[string]string) {
	renameAll := func(paths []string) {
		for i := range paths {
			paths[i] = shown(shownAs, paths[i])
		}
	}
	renameAll(verdict.Candidates)
	for _, list := range [][]reports.Finding{verdict.Findings, verdict.Suppressed} {
		for i := range list {
			list[i].Path = shown(shownAs, list[i].Path)
			renameAll(list[i].Via)
		}
	}
}
