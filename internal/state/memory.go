package state

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/sweepd/sweepd/internal/atomicfile"
	"github.com/sweepd/sweepd/internal/files"
	"github.com/sweepd/sweepd/internal/source"
)

const (
	memoryFile    = "memory.json"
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
}

// Recall reads the memory of a state directory, which need not exist. It writes nothing.
func Recall(dir string) (*Memory, error) {
	path := filepath.Join(dir, memoryFile)
	memory := &Memory{SchemaVersion: memoryVersion}
	content, err := files.ReadIn(dir, memoryFile, files.MaxStore)
	var file *source.File
	if err == nil {
		file, err = source.Decode(content)
	}
	if err == nil {
		err = json.Unmarshal([]byte(file.Text), memory)
	}
	switch {
	case memory.SchemaVersion > memoryVersion:
		return nil, fmt.Errorf("%s: schema_version %d is from a newer sweepd", path, memory.SchemaVersion)
	case err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR):
		return nil, fmt.Errorf("%s: %w; mend it, or delete it and sweepd will forget earlier directives and undone repairs", path, err)
	}
	memory.Unconfirmed, memory.Undone, memory.Requeues = orEmpty(memory.Unconfirmed), orEmpty(memory.Undone), orEmpty(memory.Requeues)
	return memory, nil
}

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
	if err != nil {
		return err
	}
	change(memory)
	data, err := json.MarshalIndent(memory, "", "  ")
	if err != nil {
		return err
	}
	return atomicfile.Write(root, memoryFile, append(data, '\n'), 0o644)
}
