package sweep

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/sweepd/sweepd/internal/disk/state"
	"github.com/sweepd/sweepd/internal/repair"
	"github.com/sweepd/sweepd/internal/text/secret"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/reports"
)

// Repair sweeps, applies the safe actions, and sweeps again. The result's report
// is what remains; its plan starts with the actions that were tried. With
// respectUndo it leaves alone each file whose repair was undone and that has not changed since.
func (s *Sweeper) Repair(ctx context.Context, request Request, respectUndo bool) (*Result, error) {
	lastRepair := repair.Last(s.cfg.StateDir)
	before, err := s.Run(ctx, request)
	if err != nil {
		return nil, err
	}
	memory, err := state.Recall(s.cfg.StateDir)
	if err != nil {
		return nil, err
	}
	var tried []*reports.Action
	for i := range before.Plan.Actions {
		switch action := &before.Plan.Actions[i]; {
		case action.Safety != reports.Safe:
		case errors.Is(memory.Loss, state.ErrUnread):
			action.Status, action.Detail = reports.StatusSkipped, "sweepd cannot read its memory, in which it would record the repair"
		case respectUndo && memory.Loss != nil:
			action.Status, action.Detail = reports.StatusSkipped, "sweepd has lost its record of undone repairs; a sweep by hand with --repair applies it"
		case respectUndo && memory.Undone[s.resolved(action.Path)] == action.SHA256:
			action.Status, action.Detail = reports.StatusSkipped, "its repair was undone, and the file has not changed since"
		default:
			tried = append(tried, action)
		}
	}
	if err := s.apply(before, tried, request.Progress); err != nil {
		return nil, err
	}
	// Whether this repair or another's has changed files, what was read before it is no longer true.
	if repair.Await(s.cfg.StateDir); len(tried) == 0 && repair.Last(s.cfg.StateDir) == lastRepair {
		return before, nil
	}
	// The files have changed, so the report must say so even if the caller is stopping.
	after, err := s.Run(context.WithoutCancel(ctx), request)
	if err != nil {
		return nil, err
	}
	stillCalledFor := map[string]bool{}
	for _, action := range after.Plan.Actions {
		stillCalledFor[action.ID] = true
	}
	settled := slices.DeleteFunc(before.Plan.Actions, func(a reports.Action) bool {
		return a.Status == reports.StatusPlanned || a.Status == reports.StatusSkipped && !stillCalledFor[a.ID]
	})
	remaining := slices.DeleteFunc(after.Plan.Actions, func(a reports.Action) bool {
		return slices.ContainsFunc(settled, func(done reports.Action) bool { return done.ID == a.ID && done.Status != reports.StatusApplied })
	})
	after.Plan.Actions = slices.Concat(settled, remaining)
	return after, nil
}

// Apply applies a plan's safe actions, or with only the actions named there,
// and sets each one's status. A plan's own diffs are never trusted: an action
// is applied only if a fresh sweep arrives at the same change to the same bytes.
func (s *Sweeper) Apply(ctx context.Context, plan *reports.Plan, only []string) error {
	chosen, err := s.choose(plan, only)
	if err != nil {
		return err
	}
	current, err := s.Run(ctx, Request{Now: laterOf(plan.CreatedAt, time.Now())})
	if err != nil {
		return err
	}
	var confirmed []*reports.Action
	for _, action := range chosen {
		i := slices.IndexFunc(current.Plan.Actions, func(a reports.Action) bool { return a.ID == action.ID && a.Path == action.Path })
		action.Status = reports.StatusSkipped
		switch fresh := current.Plan.Actions[max(i, 0):]; {
		case !s.stillHolds(action):
			action.Detail = "the file has changed since the plan was made; make a new plan with --plan-out"
		case i < 0:
			action.Detail = "a sweep no longer calls for it"
		case fresh[0].Safety == reports.Manual:
			action.Detail = "it is now a manual action. " + fresh[0].Reason
		case !isSameChange(&fresh[0], action):
			action.Detail = "a sweep would now make a different change; make a new plan"
		default:
			action.Detail, confirmed = "", append(confirmed, action)
		}
	}
	return s.apply(current, confirmed, nil)
}

// isSameChange masks both diffs, since a plan may come from a release that masked less.
func isSameChange(a, b *reports.Action) bool {
	return a.SHA256 == b.SHA256 && a.MoveTo == b.MoveTo && a.Safety == b.Safety && secret.Redact(a.Diff) == secret.Redact(b.Diff)
}

func laterOf(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

func (s *Sweeper) absolute(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(s.cfg.Base(), path)
}

// resolved is the real path of a file, by which journals know it.
func (s *Sweeper) resolved(path string) string {
	root, name, _ := repair.Locate(s.cfg.Roots, s.absolute(path))
	return filepath.Join(root, name)
}

func (s *Sweeper) stillHolds(action *reports.Action) bool {
	return repair.FileHolds(s.cfg.Roots, s.absolute(action.Path), action.SHA256)
}

func (s *Sweeper) choose(plan *reports.Plan, only []string) (chosen []*reports.Action, err error) {
	for _, id := range only {
		if i := slices.IndexFunc(plan.Actions, func(a reports.Action) bool { return a.ID == id }); i < 0 {
			return nil, fmt.Errorf("the plan has no action %q", id)
		} else if plan.Actions[i].Safety == reports.Manual {
			return nil, fmt.Errorf("action %s is manual, and sweepd never applies those: %s", id, plan.Actions[i].Reason)
		}
	}
	for i := range plan.Actions {
		action := &plan.Actions[i]
		action.Status, action.Detail = reports.StatusPlanned, ""
		if len(only) > 0 && !slices.Contains(only, action.ID) || len(only) == 0 && action.Safety != reports.Safe {
			continue
		}
		for _, path := range []string{action.Path, action.MoveTo} {
			if _, _, err := repair.Locate(s.cfg.Roots, s.absolute(path)); err != nil && path != "" {
				return nil, fmt.Errorf("action %s: %s: %w; nothing was changed", action.ID, path, err)
			}
		}
		chosen = append(chosen, action)
	}
	return chosen, nil
}

// apply makes the changes behind actions of result, and sets their status.
func (s *Sweeper) apply(result *Result, actions []*reports.Action, progress func(done, total int)) error {
	if len(actions) == 0 {
		return nil
	}
	if errors.Is(result.memory.Loss, state.ErrUnread) {
		return fmt.Errorf("%s: %w; nothing was changed", filepath.Join(s.cfg.StateDir, state.MemoryFile), result.memory.Loss)
	}
	root, err := s.openState()
	if err != nil {
		return err
	}
	defer root.Close()
	// Remembered first, so that no job ever holds a directive that sweepd cannot recognise later.
	if err := rememberDirective(root, result); err != nil {
		return err
	}
	changes := make([]repair.Change, len(actions))
	for i, action := range actions {
		changes[i] = result.changes[action.ID]
	}
	repairer := s.repairer(root)
	repairer.Progress = progress
	outcomes, err := repairer.Apply(changes)
	if err != nil {
		return err
	}
	for i, outcome := range outcomes {
		actions[i].Status, actions[i].Detail = outcome.Status, outcome.Detail
	}
	if !slices.ContainsFunc(actions, func(a *reports.Action) bool { return a.Status == reports.StatusApplied }) {
		return nil
	}
	return state.Remember(root, func(memory *state.Memory) {
		for i, action := range actions {
			if action.Status != reports.StatusApplied {
				continue
			}
			delete(memory.Undone, s.resolved(action.Path))
			if info, err := os.Stat(changes[i].Path); err == nil && changes[i].MayBeCopy {
				memory.Unconfirmed[action.Path] = info.ModTime().UTC()
			}
			if key := changes[i].Requeues; key != "" {
				memory.Requeues[key]++
			}
		}
	})
}

func (s *Sweeper) repairer(root *os.Root) *repair.Repairer {
	return &repair.Repairer{Roots: s.cfg.Roots, State: root, TrustJournals: !s.inRoots(s.cfg.StateDir)}
}

// Undone is the outcome of an undo.
type Undone struct {
	SchemaVersion int          `json:"schema_version"`
	Files         []UndoneFile `json:"files"`
	// SetAside is the journal that holds the originals which could not be put back, once sweepd has given up on them.
	SetAside string `json:"set_aside,omitempty"`
}

// UndoneFile is what an undo did with one file.
type UndoneFile struct {
	Path   string         `json:"path"`
	Status reports.Status `json:"status"`
	Detail string         `json:"detail,omitempty"`
}

// Undo reverts the last repair that changed something. With none on record the result has no files.
func (s *Sweeper) Undo() (*Undone, error) {
	undone := &Undone{SchemaVersion: reports.SchemaVersion, Files: []UndoneFile{}}
	root, err := os.OpenRoot(s.cfg.StateDir)
	if os.IsNotExist(err) {
		return undone, nil
	} else if err != nil {
		return nil, err
	}
	defer root.Close()
	base, _ := filepath.EvalSymlinks(s.cfg.Base())
	repairer := s.repairer(root)
	// A daemon that repairs must know of the undo before it sees the files change.
	repairer.BeforeUndo = func(originals map[string]string) error {
		return state.Remember(root, func(memory *state.Memory) {
			for path, hash := range originals {
				memory.Undone[path] = hash
			}
		})
	}
	results, setAside, err := repairer.Undo()
	for _, result := range results {
		undone.Files = append(undone.Files, UndoneFile{workspace.Relative(base, result.Path), result.Status, result.Detail})
	}
	undone.SetAside = setAside
	return undone, err
}
