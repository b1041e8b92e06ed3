package state

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/disk/stored"
)

const (
	// MemoryFile is the name of the memory in a state directory.
	MemoryFile    = "memory.json"
	memoryVersion = 1
)

// Memory is what sweeps and repairs remember. Paths are as in reports.
type Memory struct {
	SchemaVersion int `json:"schema_version"`
	// Directives are the directive texts seen so far, by which old copies are recognised.
	Directives []string `json:"directives"`
	// Unconfirmed maps a repaired job that may be a copy to the modification time that the repair gave it.
	Unconfirmed map[string]time.Time `json:"unconfirmed"`
	// Undone maps the real, absolute path of a file whose repair was undone to its hash then.
	Undone map[string]string `json:"undone"`
	// Requeues counts how often each queue item was requeued.
	Requeues map[string]int `json:"requeues"`

	// Loss is why some of the past is unknown, if it is. It lasts until the owner removes the file that was set aside.
	Loss error `json:"-"`
	// Damaged is true until the file is set aside, which the next Remember does.
	Damaged bool `json:"-"`
}

// Recall reads the memory of a state directory, which need not exist. It writes nothing.
// A file that cannot be used gives an empty memory with a Loss; only a newer release's is an error.
func Recall(dir string) (*Memory, error) {
	memory := &Memory{SchemaVersion: memoryVersion}
	content, err := files.ReadIn(dir, MemoryFile, files.MaxStore)
	// A fault of the system says nothing of the content, which may be sound.
	isUnread := errors.As(err, new(syscall.Errno)) && !errors.Is(err, syscall.ELOOP)
	if err == nil {
		err = stored.Decode(content, memory, &memory.SchemaVersion, memoryVersion)
	}
	switch {
	case errors.Is(err, stored.ErrNewer):
		return nil, fmt.Errorf("%s: %w", filepath.Join(dir, MemoryFile), err)
	case err == nil, errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		if kept := SetAsideSoFar(dir, MemoryFile); len(kept) > 0 {
			memory.Loss = fmt.Errorf("it was damaged, and is set aside as %s/%s", DamagedDir, filepath.Base(kept[len(kept)-1]))
		}
	case isUnread:
		memory = &Memory{Loss: fmt.Errorf("%w: %w", ErrUnread, err)}
	default:
		memory = &Memory{SchemaVersion: memoryVersion, Damaged: true, Loss: fmt.Errorf("it is damaged (%w), and goes to %s/", err, DamagedDir)}
	}
	memory.Unconfirmed, memory.Undone, memory.Requeues = orEmpty(memory.Unconfirmed), orEmpty(memory.Undone), orEmpty(memory.Requeues)
	return memory, nil
}

// ErrUnread is the Loss of a memory that may be sound, and so is never written over.
var ErrUnread = errors.New("it cannot be read")

func orEmpty[V any](m map[string]V) map[string]V {
	if m == nil {
		return map[string]V{}
	}
	return m
}

// Remember changes the memory under a lock, so that a manual run and the daemon lose nothing of each other's.
func Remember(root *os.Root, change func(*Memory)) error {
	lock, err := Lock(root, "memory", 10*time.Second)
	if err != nil {
		return err
	}
	defer lock.Close()
	memory, err := Recall(root.Name())
	switch {
	case err != nil:
		return err
	case errors.Is(memory.Loss, ErrUnread):
		return fmt.Errorf("%s: %w", MemoryFile, memory.Loss)
	case memory.Damaged:
		if _, err := SetAside(root, MemoryFile); err != nil {
			return err
		}
	}
	change(memory)
	return stored.Write(root, MemoryFile, memory, 0o644)
}
