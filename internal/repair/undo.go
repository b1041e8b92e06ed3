package repair

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/disk/atomicfile"
	"github.com/sweepd/sweepd/internal/disk/state"
	"github.com/sweepd/sweepd/reports"
)

// Reverted is what an undo did with one file.
type Reverted struct {
	Outcome
	Path string
}

// Undo reverts the last repair that changed something. Files that it has to skip
// stay in the journal for one more try; after that the journal is set aside, and
// its path is returned so that their originals can be had by hand.
func (r *Repairer) Undo() (results []Reverted, setAside string, err error) {
	lock, err := state.Lock(r.State, lockName, lockPatience)
	if err != nil {
		return nil, "", err
	}
	defer lock.Close()
	j, err := r.lastThatChanged()
	if err != nil || j == nil {
		return nil, "", err
	}
	if r.BeforeUndo != nil {
		originals := map[string]string{}
		for _, e := range j.Entries {
			originals[filepath.Join(r.rootOf(j, e), e.Name)] = e.Before
		}
		if err := r.BeforeUndo(originals); err != nil {
			return nil, "", err
		}
	}
	// Marked unfinished, a journal that a crash interrupts is recovered like any other.
	j.Finished, j.Undoing = false, true
	_ = j.save(r.State) // on a full disk, putting files back still matters more
	var left []entry
	failed := false
	for _, e := range slices.Backward(j.Entries) {
		outcome := outcomeOf(r.revert(j, e))
		results = append(results, Reverted{outcome, filepath.Join(r.rootOf(j, e), e.Name)})
		if failed = failed || outcome.Status == reports.StatusFailed; outcome.Status != reports.StatusApplied {
			left = slices.Insert(left, 0, e)
		}
	}
	slices.Reverse(results)
	giveUp := j.UndoTried && len(left) == len(j.Entries) && !failed
	j.Entries, j.Finished, j.Undoing, j.UndoTried = left, true, false, true
	if err = r.step("finish"); err == nil {
		err = j.save(r.State)
	}
	if err == nil && giveUp {
		name := strings.Replace(j.name, "/repair-", "/not-undone-", 1)
		return results, filepath.Join(r.State.Name(), name), atomicfile.Move(r.State, j.name, name)
	}
	return results, "", err
}

// lastThatChanged returns the journal to undo, or nil.
func (r *Repairer) lastThatChanged() (*journal, error) {
	j, err := lastJournal(r.State)
	if err != nil || j == nil || j.Finished {
		return j, err
	}
	if r.recover(j); len(j.Entries) > 0 {
		return j, nil
	}
	if err := j.save(r.State); err != nil || j.Undoing {
		return nil, err // an interrupted undo had already put everything back
	}
	return r.lastThatChanged()
}

func (r *Repairer) rootOf(j *journal, e entry) string {
	if e.Root == j.FirstRoot && !r.TrustJournals {
		return r.firstRoot()
	}
	return e.Root
}

func (r *Repairer) openRoot(j *journal, e entry) (*os.Root, error) {
	dir := r.rootOf(j, e)
	if r.TrustJournals {
		return os.OpenRoot(dir)
	}
	for _, name := range []string{e.Name, e.MovedTo} {
		if _, _, err := Locate(r.Roots, filepath.Join(dir, name)); err != nil && name != "" {
			return nil, skipError{"it lies outside the roots; name its root too"}
		}
	}
	return os.OpenRoot(dir)
}

func (r *Repairer) revert(j *journal, e entry) error {
	root, err := r.openRoot(j, e)
	if err != nil {
		return err
	}
	defer root.Close()
	if Hash(e.Original) != e.Before {
		return errors.New("the journal's copy of the original is damaged")
	}
	if e.MovedTo != "" && holds(root, e.MovedTo, e.After) {
		if err := r.move(root, e.MovedTo, e.Name, e.After); err != nil {
			return err
		}
		if e.MadeDir {
			_ = root.Remove(filepath.Dir(e.MovedTo)) // it stays if something else is in it by now
		}
	}
	switch {
	case holds(root, e.Name, e.Before):
		return nil
	case holds(root, e.Name, e.After):
		return r.replace(root, e.Name, e.After, e.Original)
	}
	return skipError{"the file has been edited, moved or deleted since the repair"}
}
