package repair

import (
	"fmt"
	"os"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/disk/state"
)

const lockName = "repair"

// Last returns a mark that changes whenever any process begins or ends a repair or an undo in a state directory.
func Last(stateDir string) string {
	root, err := os.OpenRoot(stateDir)
	if err != nil {
		return ""
	}
	defer root.Close()
	names := journalNames(root)
	if len(names) == 0 {
		return ""
	}
	last := names[len(names)-1]
	info, _ := root.Lstat(last)
	return fmt.Sprint(last, files.StampOf(info))
}

// Await waits for a repair or an undo that is under way, within the usual patience.
func Await(stateDir string) {
	root, err := os.OpenRoot(stateDir)
	if err != nil {
		return
	}
	defer root.Close()
	if lock, err := state.Lock(root, lockName, lockPatience); err == nil {
		_ = lock.Close()
	}
}
