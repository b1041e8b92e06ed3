package files

import (
	"errors"

	"golang.org/x/sys/unix"
)

// IsOpenForWriting catches a writer that has paused
// halfway: the kernel refuses a read lease on a file that is open for writing. It
// answers only to the file's owner or root; for anyone else this is false.
func IsOpenForWriting(path string) bool {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return false
	}
	defer unix.Close(fd) //nolint:errcheck // closing only ends the lease
	// Network file systems refuse leases in the same way for reasons of their own.
	var system unix.Statfs_t
	if unix.Fstatfs(fd, &system) != nil {
		return false
	}
	switch uint32(system.Type) {
	case unix.NFS_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC:
		return false
	}
	_, err = unix.FcntlInt(uintptr(fd), unix.F_SETLEASE, unix.F_RDLCK)
	return errors.Is(err, unix.EAGAIN)
}
