package repair

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/sweepd/sweepd/internal/disk/atomicfile"
	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/disk/state"
	"github.com/sweepd/sweepd/reports"
)

// Repairer applies and undoes changes inside Roots, with its journals in State.
type Repairer struct {
	Roots []string
	State *os.Root
	// TrustJournals lets an undo work in the roots that a journal names. It must
	// be false for a state directory that was merely found in a root.
	TrustJournals bool

	// Progress, if set, is told of each file that a repair comes to.
	Progress func(done, total int)
	// BeforeUndo, if set, is given the hash of each original, by path, before any is put back.
	BeforeUndo func(originals map[string]string) error

	// before, in tests, is called ahead of each write, and can fail it or kill the process.
	before func(step string) error
}

// Outcome is what became of a change or of a file's undo.
type Outcome struct {
	Status reports.Status
	Detail string
}

const lockPatience = 30 * time.Second

// skipError is a reason to leave a file alone, as opposed to a failure to write it.
type skipError struct{ reason string }

func (e skipError) Error() string { return e.reason }

var errChanged = skipError{"the file has changed since the plan was made"}

// BeingWritten is the detail of an action that is worth trying again soon.
const BeingWritten = "another program has the file open for writing"

func outcomeOf(err error) Outcome {
	switch {
	case err == nil:
		return Outcome{Status: reports.StatusApplied}
	case errors.As(err, new(skipError)), errors.Is(err, ErrOutsideRoots):
		return Outcome{reports.StatusSkipped, err.Error()}
	case errors.Is(err, fs.ErrExist):
		return Outcome{reports.StatusSkipped, "a file of the new name is already there, and nothing is ever overwritten"}
	}
	return Outcome{reports.StatusFailed, state.Explain(files.Cause(err)).Error()}
}

func (r *Repairer) step(name string) error {
	if r.before == nil {
		return nil
	}
	return r.before(name)
}

// fileWork is all the changes to one file.
type fileWork struct {
	entry
	content []byte
	indexes []int
}

// Apply makes the changes and returns the outcome of each. An error means that no file was touched.
func (r *Repairer) Apply(changes []Change) ([]Outcome, error) {
	lock, err := state.Lock(r.State, lockName, lockPatience)
	if err != nil {
		return nil, err
	}
	defer lock.Close()
	j, err := lastJournal(r.State)
	for errors.As(err, new(*damagedError)) {
		j, err = lastJournal(r.State)
	}
	if err != nil {
		return nil, err
	}
	// An interrupted repair goes on in its own journal, so that one undo reverts all of it.
	if j != nil && !j.Finished {
		r.recover(j)
		j.Undoing = false
	} else {
		j = newJournal(r.State, r.firstRoot())
	}
	outcomes := make([]Outcome, len(changes))
	record := func(indexes []int, err error) {
		for _, i := range indexes {
			outcomes[i] = outcomeOf(err)
		}
	}
	done := len(j.Entries)
	var work []fileWork
	for _, indexes := range byFile(changes) {
		w, err := r.prepare(changes, indexes)
		if record(indexes, err); err == nil {
			work, j.Entries = append(work, w), append(j.Entries, w.entry)
		}
	}
	if err = r.step("journal"); err == nil {
		err = j.save(r.State)
	}
	if err != nil {
		return nil, fmt.Errorf("no file was changed, because the undo journal could not be written in %s: %w", r.State.Name(), state.Explain(files.Cause(err)))
	}
	j.Entries = j.Entries[:done:done]
	for i, w := range work {
		if r.Progress != nil {
			r.Progress(i+1, len(work))
		}
		touched, err := r.perform(w)
		if record(w.indexes, err); touched {
			j.Entries = append(j.Entries, w.entry)
		}
	}
	if j.Finished = true; r.step("finish") == nil {
		_ = j.save(r.State) // left unfinished, the journal is recovered by the next run
	}
	pruneJournals(r.State)
	return outcomes, nil
}

func (r *Repairer) firstRoot() string {
	root := resolve(r.Roots[0])
	if info, err := os.Stat(root); err == nil && !info.IsDir() {
		return filepath.Dir(root)
	}
	return root
}

func byFile(changes []Change) (groups [][]int) {
	index := map[string]int{}
	for i, change := range changes {
		if _, known := index[change.Path]; !known {
			index[change.Path] = len(groups)
			groups = append(groups, nil)
		}
		groups[index[change.Path]] = append(groups[index[change.Path]], i)
	}
	return groups
}

// prepare works out a file's new content without writing anything.
func (r *Repairer) prepare(all []Change, indexes []int) (w fileWork, err error) {
	var changes []Change
	for _, i := range indexes {
		changes = append(changes, all[i])
	}
	w.indexes = indexes
	if w.Root, w.Name, err = Locate(r.Roots, changes[0].Path); err != nil {
		return w, err
	}
	root, err := os.OpenRoot(w.Root)
	if err != nil {
		return w, err
	}
	defer root.Close()
	w.Original, err = files.ReadInRoot(root, w.Name)
	w.Before = Hash(w.Original)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return w, skipError{"the file is gone"}
	case err != nil:
		return w, err
	case slices.ContainsFunc(changes, func(c Change) bool { return c.SHA256 != w.Before }):
		return w, errChanged
	}
	if w.content, err = edited(w.Original, changes); err != nil {
		return w, err
	}
	w.After = Hash(w.content)
	info, err := root.Stat(w.Name)
	if hasOtherLinks := err == nil && info.Sys().(*syscall.Stat_t).Nlink > 1; hasOtherLinks && w.After != w.Before {
		return w, skipError{"the file has other hard links, which a replacement would cut off"}
	}
	for _, change := range changes {
		if change.MoveTo != "" {
			return w, prepareMove(root, &w, change)
		}
	}
	return w, nil
}

func prepareMove(root *os.Root, w *fileWork, change Change) error {
	if info, err := os.Lstat(change.Path); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		return skipError{"the file is a symlink, which a move could break"}
	}
	dir, err := filepath.Rel(w.Root, resolve(filepath.Dir(change.MoveTo)))
	if err != nil || !filepath.IsLocal(dir) {
		return ErrOutsideRoots
	}
	w.MovedTo = filepath.Join(dir, filepath.Base(change.MoveTo))
	_, err = root.Stat(filepath.Dir(w.MovedTo))
	w.MadeDir = errors.Is(err, fs.ErrNotExist)
	return nil
}

// perform reports whether the file was touched, which it can have been even with an error.
func (r *Repairer) perform(w fileWork) (touched bool, err error) {
	root, err := os.OpenRoot(w.Root)
	if err != nil {
		return false, err
	}
	defer root.Close()
	if w.After != w.Before {
		if err := r.replace(root, w.Name, w.Before, w.content); err != nil {
			return holds(root, w.Name, w.After), err
		}
		touched = true
	}
	if w.MovedTo == "" {
		return touched, nil
	}
	err = r.move(root, w.Name, w.MovedTo, w.After)
	return touched || err == nil, err
}

// replace gives a file new content, provided that it still has the expected hash at the last moment.
func (r *Repairer) replace(root *os.Root, name, expected string, content []byte) error {
	staged, err := atomicfile.Stage(root, name, 0o600, func(w io.Writer) error {
		if err := r.step("write"); err != nil {
			return err
		}
		_, err := w.Write(content)
		return err
	})
	if err != nil {
		return err
	}
	defer staged.Discard()
	if err := r.step("replace"); err != nil {
		return err
	}
	// Whatever the writer has yet to write would go to the replaced file.
	if files.IsOpenForWriting(filepath.Join(root.Name(), name)) {
		return skipError{BeingWritten}
	}
	if !holds(root, name, expected) {
		return errChanged
	}
	return staged.Replace()
}

func (r *Repairer) move(root *os.Root, from, to, expected string) error {
	if err := r.step("move"); err != nil {
		return err
	}
	if !holds(root, from, expected) {
		return errChanged
	}
	if err := root.MkdirAll(filepath.Dir(to), 0o755); err != nil {
		return err
	}
	return atomicfile.Move(root, from, to)
}
