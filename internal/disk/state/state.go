// Package state opens sweepd's state directory and keeps what it remembers between runs.
package state

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"github.com/sweepd/sweepd/internal/disk/atomicfile"
	"github.com/sweepd/sweepd/internal/disk/files"
)

// Open returns the state directory, which it makes if need be. All access goes
// through the root, so a symlink planted in a stranger's .sweepd leads nowhere.
func Open(dir string) (*os.Root, error) {
	err := os.MkdirAll(filepath.Dir(dir), 0o755)
	if err == nil {
		err = os.MkdirAll(dir, 0o700) // one that exists keeps its mode, and so its readers
	}
	var root *os.Root
	if err == nil {
		root, err = os.OpenRoot(dir)
	}
	if err != nil {
		return nil, fmt.Errorf("state directory %s: %w", dir, Explain(files.Cause(err)))
	}
	// Only a folder that is sweepd's alone is hidden from git.
	if entries, _ := fs.ReadDir(root.FS(), "."); len(entries) == 0 || strings.HasPrefix(filepath.Base(dir), ".sweepd") {
		if _, err := root.Lstat(".gitignore"); err != nil {
			_ = atomicfile.Write(root, ".gitignore", []byte("*\n"), 0o644) // a failure will show on the report, which matters more
		}
	}
	return root, nil
}

// Explain adds advice to the errors whose cause is not plain.
func Explain(err error) error {
	if errors.Is(err, syscall.EROFS) {
		return fmt.Errorf("%w (under systemd, list the folder in ReadWritePaths=)", err)
	}
	return err
}

// ErrLocked reports a lock that another process holds.
var ErrLocked = errors.New("another sweepd holds the lock")

// Lock takes a named lock in the state directory, waiting for at most patience. The system frees it if the process dies.
func Lock(root *os.Root, name string, patience time.Duration) (*flock.Flock, error) {
	path := filepath.Join(root.Name(), name+".lock")
	lock := flock.New(path, flock.SetFlag(os.O_CREATE|os.O_RDONLY|syscall.O_NOFOLLOW|syscall.O_NONBLOCK), flock.SetPermissions(0o644))
	locked, err := lock.TryLock()
	if !locked && err == nil && patience > 0 {
		ctx, cancel := context.WithTimeout(context.Background(), patience)
		defer cancel()
		locked, err = lock.TryLockContext(ctx, 20*time.Millisecond)
	}
	switch {
	case locked:
		return lock, nil
	case err == nil || errors.Is(err, context.DeadlineExceeded):
		return nil, fmt.Errorf("%s: %w", path, ErrLocked)
	}
	return nil, fmt.Errorf("%s: %w", path, Explain(files.Cause(err)))
}
