package daemon

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/disk/state"
)

const lockName = "daemon"

var (
	errOtherDaemon = errors.New("another sweepd daemon is already running on this state directory")
	errRootMissing = errors.New("the root does not exist yet; waiting for it")
)

// holdLock takes the state directory's lock, again if the directory has been replaced since.
func (d *daemon) holdLock() error {
	if err := d.cfg.CheckPath(d.cfg.StateDir); err != nil {
		return fmt.Errorf("state directory %s: %w", d.cfg.StateDir, err)
	}
	path := filepath.Join(d.cfg.StateDir, lockName+".lock")
	if d.lock != nil && d.lock.Path() == path {
		if held, err := d.lock.Stat(); err == nil && files.IDOf(held) == files.StampAt(path).ID {
			return nil
		}
	}
	// Making the state directory must not bring into being the root that the daemon waits for.
	if first := d.cfg.Roots[0]; strings.HasPrefix(d.cfg.StateDir, first+"/") && isAbsent(first) {
		return fmt.Errorf("%s: %w", first, errRootMissing)
	}
	root, err := state.Open(d.cfg.StateDir)
	if err != nil {
		return err
	}
	defer root.Close()
	// IsRunning holds the lock for an instant, so one failure is no proof of another daemon.
	lock, err := state.Lock(root, lockName, 200*time.Millisecond)
	if errors.Is(err, state.ErrLocked) {
		return fmt.Errorf("%s: %w", d.cfg.StateDir, errOtherDaemon)
	} else if err != nil {
		return err
	}
	d.unlock()
	d.lock, d.lastDigest = lock, ""
	return nil
}

func isAbsent(path string) bool { return files.StampAt(path) == files.Stamp{} }

func (d *daemon) unlock() {
	if d.lock != nil {
		_ = d.lock.Close() // the system frees it in any case
	}
}

// IsRunning reports whether a daemon is using a state directory. It writes nothing.
func IsRunning(stateDir string) bool { return isHeld(stateDir, lockName) }

// isHeld waits a moment, since another process may have the lock only to ask the same.
func isHeld(stateDir, name string) bool {
	root, err := os.OpenRoot(stateDir)
	if err != nil {
		return false
	}
	defer root.Close()
	if _, err := root.Stat(name + ".lock"); err != nil {
		return false
	}
	lock, err := state.Lock(root, name, 50*time.Millisecond)
	if err == nil {
		_ = lock.Close()
	}
	return errors.Is(err, state.ErrLocked)
}
