package sweep

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/disk/state"
	"github.com/sweepd/sweepd/reports"
)

// Store saves a result's report and plan, and returns the report's path. With asLatest it also
// replaces latest.json, unless a sweep that began after this one has done so meanwhile.
func (s *Sweeper) Store(result *Result, asLatest bool) (path string, err error) {
	err = s.withStore(result, func(store reports.Store) (err error) {
		asLatest = asLatest && !s.isOvertaken(result)
		if path, err = store.Save(result.Report, result.Plan, asLatest); err != nil {
			return err
		}
		return result.roll.save(store.Root, asLatest)
	})
	return path, err
}

// StoreLatest is Store for a result that is to replace latest.json, but is not worth a place in the history.
func (s *Sweeper) StoreLatest(result *Result) error {
	return s.withStore(result, func(store reports.Store) error {
		if s.isOvertaken(result) {
			return nil
		}
		return store.SaveLatest(result.Report)
	})
}

func (s *Sweeper) withStore(result *Result, use func(reports.Store) error) error {
	root, err := s.openState()
	if err != nil {
		return err
	}
	defer root.Close()
	if err := rememberDirective(root, result); err != nil {
		return err
	}
	// Without the lock the report is still worth storing.
	if lock, err := state.Lock(root, "reports", 10*time.Second); err == nil {
		defer lock.Close()
	}
	return use(reports.Store{Root: root, Keep: s.cfg.KeepReports, KeepBytes: int64(s.cfg.KeepMegabytes) * 1e6})
}

func (s *Sweeper) isOvertaken(result *Result) bool {
	const headSize = 256
	file, err := files.OpenIn(s.cfg.StateDir, reports.LatestPath(""))
	if err != nil {
		return false
	}
	defer file.Close()
	// The time is a report's second key, and the rest can be large.
	decoder := json.NewDecoder(io.LimitReader(file, headSize))
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		var latest time.Time
		if token == "started_at" && decoder.Decode(&latest) == nil {
			return !result.began.IsZero() && latest.After(result.began) && !latest.After(time.Now())
		}
	}
	return false
}

func (s *Sweeper) openState() (*os.Root, error) {
	if err := s.cfg.CheckPath(s.cfg.StateDir); err != nil {
		return nil, fmt.Errorf("state directory %s: %w", s.cfg.StateDir, err)
	}
	return state.Open(s.cfg.StateDir)
}

// HasNews reports whether the result must be stored even if its report is the same as the last.
func (r *Result) HasNews() bool {
	isApplied := func(a reports.Action) bool { return a.Status == reports.StatusApplied }
	return r.newDirective != "" || r.memory.Damaged || slices.ContainsFunc(r.Plan.Actions, isApplied)
}

// rememberDirective also has a damaged memory set aside.
func rememberDirective(root *os.Root, result *Result) error {
	const mostRemembered = 100
	if result.newDirective == "" && !result.memory.Damaged {
		return nil
	}
	err := state.Remember(root, func(memory *state.Memory) {
		if result.newDirective != "" && !slices.Contains(memory.Directives, result.newDirective) {
			memory.Directives = append(memory.Directives[max(len(memory.Directives)-mostRemembered, 0):], result.newDirective)
		}
	})
	if err != nil {
		return fmt.Errorf("state directory %s: %w", root.Name(), state.Explain(err))
	}
	return nil
}
