package daemon

import (
	"errors"
	"runtime"
	"syscall"

	"github.com/fsnotify/fsnotify"
	"golang.org/x/sys/unix"
)

// backend is what differs between the systems' ways of watching files.
type backend struct {
	add func(events *fsnotify.Watcher, dir string) error
	// noInstance and noWatch say what has run out, and how to get more.
	noInstance, noWatch string
}

var inotify = backend{
	add:        (*fsnotify.Watcher).Add,
	noInstance: "no inotify instance is left; raise the sysctl fs.inotify.max_user_instances",
	noWatch:    "no file watch is left; raise the sysctl fs.inotify.max_user_watches",
}

const noDescriptor = "watching takes a descriptor for each file, and too few are left; exclude large folders, " +
	"or raise ulimit -n and the sysctl kern.maxfilesperproc, and restart"

var kqueue = backend{
	add: func(events *fsnotify.Watcher, dir string) error {
		if err := events.Add(dir); err != nil {
			return err
		}
		return checkSpareDescriptors()
	},
	noInstance: noDescriptor,
	noWatch:    noDescriptor,
}

func systemBackend() backend {
	if runtime.GOOS == "linux" {
		return inotify
	}
	return kqueue
}

// checkSpareDescriptors fails while there is still room for the sweep to read its files.
func checkSpareDescriptors() error {
	const spare = 64
	var limit unix.Rlimit
	if err := unix.Getrlimit(unix.RLIMIT_NOFILE, &limit); err != nil {
		return err
	}
	// The system hands out the lowest number that is free.
	lowest, err := unix.Open("/", unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	_ = unix.Close(lowest)
	if uint64(lowest)+spare > limit.Cur {
		return syscall.EMFILE
	}
	return nil
}

func isOutOfDescriptors(err error) bool {
	return errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.ENFILE)
}
