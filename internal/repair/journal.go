package repair

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/sweepd/sweepd/internal/disk/atomicfile"
	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/disk/state"
	"github.com/sweepd/sweepd/internal/disk/stored"
)

// JournalPrefix opens the name of each journal.
const JournalPrefix = "repair-"

const (
	journalDir     = "undo"
	journalVersion = 1
	// keptJournals is how many repairs can be undone.
	keptJournals = 200
)

// journal records one repair, with the originals of its files.
type journal struct {
	SchemaVersion int       `json:"schema_version"`
	CreatedAt     time.Time `json:"created_at"`
	// FirstRoot lets a workspace that has been moved be undone where it is now.
	FirstRoot string `json:"first_root"`
	// Finished is false while files are being changed, and after a crash.
	Finished bool `json:"finished"`
	// Undoing is true while an undo is under way, and after a crash in one.
	Undoing bool `json:"undoing"`
	// UndoTried is set once an undo has had to leave entries behind.
	UndoTried bool    `json:"undo_tried"`
	Entries   []entry `json:"entries"`

	name string
}

// entry is one file. It is first rewritten, if Before and After differ, and then moved, if MovedTo is set.
type entry struct {
	Root     string `json:"root"`
	Name     string `json:"name"`
	MovedTo  string `json:"moved_to,omitempty"`
	Before   string `json:"sha256_before"`
	After    string `json:"sha256_after"`
	Original []byte `json:"original"`
	// MadeDir marks a move into a folder that the repair made.
	MadeDir bool `json:"made_dir,omitempty"`
}

// journalNames lists the journals that can still be undone, oldest first.
func journalNames(dir *os.Root) (names []string) {
	entries, _ := fs.ReadDir(dir.FS(), journalDir)
	for _, e := range entries {
		if strings.HasPrefix(e.Name(), JournalPrefix) && strings.HasSuffix(e.Name(), ".json") {
			names = append(names, path.Join(journalDir, e.Name()))
		}
	}
	return names
}

// damagedError reports a journal that could not be used and has been set aside.
type damagedError struct {
	path  string
	cause error
}

func (e *damagedError) Error() string {
	return fmt.Sprintf("the last repair cannot be undone, because its journal is damaged (%v). It is set aside as %s, "+
		"and the next undo reverts the repair before it", e.cause, e.path)
}

// lastJournal returns the newest journal, or nil. It sets a damaged one aside, so the caller must hold the lock.
func lastJournal(dir *os.Root) (*journal, error) {
	names := journalNames(dir)
	if len(names) == 0 {
		return nil, nil
	}
	j := &journal{name: names[len(names)-1]}
	data, err := files.ReadInRoot(dir, j.name)
	if err == nil {
		err = stored.Decode(data, j, &j.SchemaVersion, journalVersion)
	}
	switch {
	case err == nil:
		return j, nil
	case errors.Is(err, stored.ErrNewer), errors.As(err, new(syscall.Errno)): // neither shows that the content is damaged
	default:
		damaged := &damagedError{cause: files.Cause(err)}
		if damaged.path, err = state.SetAside(dir, j.name); err == nil {
			return nil, damaged
		}
	}
	return nil, fmt.Errorf("%s: %w", filepath.Join(dir.Name(), j.name), err)
}

// newJournal numbers journals, since the clock can step back.
func newJournal(dir *os.Root, firstRoot string) *journal {
	number := 0
	if names := journalNames(dir); len(names) > 0 {
		_, _ = fmt.Sscanf(path.Base(names[len(names)-1]), "repair-%d", &number)
	}
	now := time.Now().UTC()
	name := fmt.Sprintf("%s/repair-%08d-%s.json", journalDir, number+1, now.Format("20060102T150405Z"))
	return &journal{SchemaVersion: journalVersion, CreatedAt: now, FirstRoot: firstRoot, name: name}
}

// save stores the journal, or removes it if it has no entries.
func (j *journal) save(dir *os.Root) error {
	if len(j.Entries) == 0 {
		if err := dir.Remove(j.name); !os.IsNotExist(err) {
			return err
		}
		return nil
	}
	// Originals can hold credentials.
	if err := dir.MkdirAll(journalDir, 0o700); err != nil {
		return err
	}
	return stored.Write(dir, j.name, j, 0o600)
}

func pruneJournals(dir *os.Root) {
	names := journalNames(dir)
	for _, name := range names[:max(len(names)-keptJournals, 0)] {
		_ = dir.Remove(name) // the next repair tries again
	}
	atomicfile.RemoveStale(dir, journalDir, 0)
}

// recover drops the entries of an interrupted repair that it never got to, and what it left lying about.
func (r *Repairer) recover(j *journal) {
	j.Entries = slices.DeleteFunc(j.Entries, func(e entry) bool {
		root, err := r.openRoot(j, e)
		if err != nil {
			return false
		}
		defer root.Close()
		atomicfile.RemoveStale(root, filepath.Dir(e.Name), 0)
		return holds(root, e.Name, e.Before)
	})
}
