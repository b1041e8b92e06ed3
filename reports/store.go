package reports

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sweepd/sweepd/internal/disk/atomicfile"
	"github.com/sweepd/sweepd/internal/disk/files"
)

const (
	storeDir   = "reports"
	latestName = storeDir + "/latest.json"
	// stampLayout sorts by time and has no colon, which some tools cannot take in a name.
	stampLayout = "20060102T150405.000Z"
	// clockSlack is how far ahead a report's time may be without showing that a clock was wrong.
	clockSlack = time.Minute
)

// Store keeps reports and plans in a state directory.
type Store struct {
	Root *os.Root
	// Keep is how many sweeps are kept.
	Keep int
	// KeepBytes, if set, caps the size of the kept reports and plans together.
	KeepBytes int64
}

// Save stores a report and its plan, and returns the report's path. With asLatest it also replaces latest.json.
func (s Store) Save(report *Report, plan *Plan, asLatest bool) (string, error) {
	name, err := s.save(report, plan, asLatest)
	if err != nil {
		return "", fmt.Errorf("cannot store the report in %s: %w", filepath.Join(s.Root.Name(), storeDir), files.Cause(err))
	}
	s.prune(name)
	s.closePlans()
	return filepath.Join(s.Root.Name(), name), nil
}

func (s Store) save(report *Report, plan *Plan, asLatest bool) (name string, err error) {
	if err := s.Root.MkdirAll(storeDir, 0o755); err != nil {
		return "", err
	}
	// It is staged as latest.json, whose owner and mode it so takes over.
	staged, err := atomicfile.Stage(s.Root, latestName, 0o644, func(w io.Writer) error { return WriteJSON(w, report) })
	if err != nil {
		return "", err
	}
	defer staged.Discard()
	// Names go by the real clock, so that a sweep as of another time neither outlives nor evicts the others.
	at := time.Now()
	for {
		name = sweepName(at)
		if err = staged.Create(name); !errors.Is(err, fs.ErrExist) {
			break
		}
		at = at.Add(time.Millisecond)
	}
	if err == nil {
		err = atomicfile.Stream(s.Root, planBeside(name), 0o600, func(w io.Writer) error { return WriteJSON(w, plan) })
	}
	if err != nil || !asLatest {
		return name, err
	}
	if atomicfile.Link(s.Root, name, latestName) == nil {
		return name, nil
	}
	return name, s.SaveLatest(report) // the file system has no hard links
}

// SaveLatest replaces latest.json, and adds nothing to the history.
func (s Store) SaveLatest(report *Report) error {
	return atomicfile.Stream(s.Root, latestName, 0o644, func(w io.Writer) error { return WriteJSON(w, report) })
}

func sweepName(at time.Time) string {
	return path.Join(storeDir, "sweep-"+at.UTC().Format(stampLayout)+".json")
}

func planBeside(reportName string) string { return strings.Replace(reportName, "/sweep-", "/plan-", 1) }

// PlanPath is the path of the plan that was stored with the report at reportPath.
func PlanPath(reportPath string) string {
	return filepath.Join(filepath.Dir(reportPath), strings.Replace(filepath.Base(reportPath), "sweep-", "plan-", 1))
}

// prune deletes the oldest sweeps, but never the one just written. Those dated in the future
// were written before the clock was set back, so they go first.
func (s Store) prune(written string) {
	own := slices.DeleteFunc(s.ownNames("sweep-"), func(name string) bool { return name == written })
	future, _ := slices.BinarySearch(own, sweepName(time.Now().Add(clockSlack)))
	own = slices.Concat(own[future:], own[:future], []string{written})
	for _, name := range own[:len(own)-s.keptOf(own)] {
		_ = s.Root.Remove(planBeside(name)) // what stays is tried again after the next sweep
		_ = s.Root.Remove(name)
	}
	atomicfile.RemoveStale(s.Root, storeDir, time.Hour)
}

// keptOf is how many of the last sweeps fit both limits. The very last always does.
func (s Store) keptOf(names []string) (kept int) {
	var total int64
	for _, name := range slices.Backward(names) {
		for _, file := range []string{name, planBeside(name)} {
			if info, err := s.Root.Lstat(file); err == nil {
				total += info.Size()
			}
		}
		isFull := kept >= s.Keep || s.KeepBytes > 0 && total > s.KeepBytes
		if kept > 0 && isFull {
			break
		}
		kept++
	}
	return kept
}

// closePlans takes from other users the plans that earlier releases left readable. A plan holds whole jobs.
func (s Store) closePlans() {
	for _, name := range s.ownNames("plan-") {
		if info, err := s.Root.Lstat(name); err == nil && info.Mode().Perm()&0o077 != 0 {
			_ = s.Root.Chmod(name, 0o600) // it may be another user's
		}
	}
}

// ownNames lists, in order of time, the regular files that have exactly the names which a Store gives.
func (s Store) ownNames(prefix string) (names []string) {
	entries, _ := fs.ReadDir(s.Root.FS(), storeDir)
	for _, entry := range entries {
		if _, err := time.Parse(prefix+stampLayout+".json", entry.Name()); err == nil && entry.Type().IsRegular() {
			names = append(names, path.Join(storeDir, entry.Name()))
		}
	}
	return names
}

// LatestPath is where a state directory keeps its newest report.
func LatestPath(stateDir string) string { return filepath.Join(stateDir, latestName) }

// Latest reads the newest report of a state directory. Without one the error is fs.ErrNotExist.
func Latest(stateDir string) (*Report, error) {
	name := LatestPath(stateDir)
	content, err := files.ReadIn(stateDir, latestName, 4*files.MaxStore)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	var report Report
	return &report, parseVersioned(name, "report", content, &report, &report.SchemaVersion)
}

func buffered(w io.Writer, write func(*bufio.Writer) error) error {
	buffer := bufio.NewWriterSize(w, 64<<10)
	return errors.Join(write(buffer), buffer.Flush())
}
