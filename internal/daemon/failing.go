package daemon

import (
	"cmp"
	"os"
	"strings"
	"time"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/disk/state"
)

// A daemon holds this lock while its sweeps fail, and writes the reason into the lock's file.
// A lock needs no room on a full disk, and does not outlive the daemon.
const failingLock = "failing"

// showFailure tells sweepd status how the last sweep went.
func (d *daemon) showFailure(failure error) {
	if d.failing != nil {
		_ = d.failing.Close()
		d.failing = nil
	}
	if d.lock == nil || d.cfg.CheckPath(d.cfg.StateDir) != nil {
		return
	}
	root, err := os.OpenRoot(d.cfg.StateDir)
	if err != nil {
		return
	}
	defer root.Close()
	// The file is made after a good sweep too, so that it is there when the disk fills.
	lock, err := state.Lock(root, failingLock, 200*time.Millisecond)
	if err != nil {
		return
	}
	if failure == nil {
		_ = lock.Close()
		return
	}
	d.failing = lock
	_ = root.WriteFile(failingLock+".lock", []byte(failure.Error()), 0o644) // the log has it too
}

// Failure says why the last sweep of a state directory's daemon failed. It is empty if that went well, or if no daemon runs.
func Failure(stateDir string) string {
	const longestReason = 64 << 10
	if !isHeld(stateDir, failingLock) {
		return ""
	}
	reason, _ := files.ReadIn(stateDir, failingLock+".lock", longestReason)
	return cmp.Or(strings.TrimSpace(string(reason)), "its log says why")
}
