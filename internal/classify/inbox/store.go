package inbox

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/sweepd/sweepd/internal/disk/atomicfile"
	"github.com/sweepd/sweepd/internal/disk/stored"
)

// store is a workspace, locked for one change.
//
// A worker may take a queue item at any moment, so the item's absence proves
// nothing. Delivery is exactly once because of the order of writes:
//
//  1. stage: the delivery is written under a hidden name in its folder;
//  2. commit: the record is written;
//  3. deliver: the staged file is renamed into place.
//
// After a kill, a staged file that its record calls for is delivered, and any other is dropped.
type store struct{ root *os.Root }

const (
	stagedPrefix = ".capture-"
	stagedSuffix = ".tmp"
	fileMode     = 0o644
)

// update runs change on the locked workspace, after finishing what a killed process left.
func update(workspace string, change func(*store) error) error {
	root, err := os.OpenRoot(workspace)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.MkdirAll(recordDir, 0o755); err != nil {
		return fmt.Errorf("%s: %w", workspace, err)
	}
	// Locking the folder itself leaves no lock file among the records.
	lock := flock.New(filepath.Join(workspace, recordDir), flock.SetFlag(os.O_RDONLY))
	if err := lock.Lock(); err != nil {
		return fmt.Errorf("lock %s: %w", lock.Path(), err)
	}
	defer lock.Close()
	s := &store{root}
	if err := s.finishInterrupted(); err != nil {
		return err
	}
	return change(s)
}

func stagedName(dir, id string) string { return dir + "/" + stagedPrefix + id + stagedSuffix }

func (s *store) finishInterrupted() error {
	for _, dir := range []string{pendingDir, holdDir, cardDir, recordDir} {
		atomicfile.RemoveStale(s.root, dir, time.Hour)
		entries, _ := fs.ReadDir(s.root.FS(), dir) // a folder that cannot be listed fails when it is written to
		for _, entry := range entries {
			id, staged := strings.CutPrefix(strings.TrimSuffix(entry.Name(), stagedSuffix), stagedPrefix)
			if !staged {
				continue
			}
			record, err := readRecord(s.root.FS(), id)
			switch {
			case err == nil && path.Dir(record.Path()) == dir:
				err = s.deliver(record)
			case err == nil || errors.Is(err, fs.ErrNotExist):
				err = s.root.Remove(stagedName(dir, id))
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// put stores the record and delivers it as its status demands.
func (s *store) put(record *Record) error {
	for _, step := range []func(*Record) error{s.stage, s.commit, s.deliver} {
		if err := step(record); err != nil {
			return fmt.Errorf("%s: %w", s.root.Name(), err)
		}
	}
	return nil
}

func (s *store) stage(record *Record) error {
	if record.Status == Dismissed {
		return nil
	}
	content, err := record.delivery()
	if err != nil {
		return err
	}
	dir := path.Dir(record.Path())
	if err := s.root.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	return atomicfile.Write(s.root, stagedName(dir, record.ID), content, fileMode)
}

func (s *store) commit(record *Record) error {
	return stored.Write(s.root, recordDir+"/"+record.ID+".json", record, fileMode)
}

func (s *store) deliver(record *Record) error {
	if record.Status != Open {
		if err := s.discard(cardDir + "/" + record.ID + ".json"); err != nil {
			return err
		}
	}
	dir := path.Dir(record.Path())
	switch record.Status {
	case Dismissed:
		return s.discard(stagedName(pendingDir, record.ID))
	case Held:
		if err := s.appendHold(record); err != nil {
			return err
		}
		return s.root.Remove(stagedName(dir, record.ID))
	}
	if err := s.root.Rename(stagedName(dir, record.ID), record.Path()); err != nil {
		return err
	}
	return atomicfile.SyncDir(s.root, dir)
}

// appendHold adds the record's line to the day's file unless it is there. The
// file is replaced whole, so no reader meets half a line.
func (s *store) appendHold(record *Record) error {
	line, err := record.delivery()
	if err != nil {
		return err
	}
	lines, err := s.root.ReadFile(record.Path())
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return err
	case bytes.Contains(lines, line):
		return nil
	case len(lines) > 0 && !bytes.HasSuffix(lines, []byte("\n")):
		lines = append(lines, '\n')
	}
	return atomicfile.Write(s.root, record.Path(), append(lines, line...), fileMode)
}

// withdraw takes a fired capture back out of the queue, in one step that a worker cannot share.
func (s *store) withdraw(record *Record) error {
	err := s.root.Rename(record.Path(), stagedName(pendingDir, record.ID))
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("capture %s has left %s: its work has begun, so submit it again instead", record.ID, pendingDir)
	}
	return err
}

func (s *store) discard(name string) error {
	if err := s.root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func readRecord(workspace fs.FS, id string) (*Record, error) {
	name := recordDir + "/" + id + ".json"
	raw, err := fs.ReadFile(workspace, name)
	if err != nil {
		return nil, err
	}
	var record Record
	switch err := stored.Decode(raw, &record, &record.SchemaVersion, schemaVersion); {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", name, err)
	case record.ID != id || record.Tier.Workflow() == "":
		return nil, fmt.Errorf("%s: it is not the record of capture %s", name, id)
	}
	return &record, nil
}
