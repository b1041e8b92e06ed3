package files

import (
	"io/fs"
	"os"
	"syscall"
)

// Stamp changes whenever a file or folder does. It is zero for one that is absent.
type Stamp struct {
	ID      ID
	Content ContentStamp
	changed int64
}

// ID is the identity of a file, whatever its name.
type ID struct{ device, inode uint64 }

// ContentStamp is the part of a Stamp that outlasts a remount or a change of mode, and so can be stored.
type ContentStamp struct {
	Size     int64 `json:"size"`
	Modified int64 `json:"modified_ns"`
}

// StampOf takes the result of a Stat, which is nil if that failed.
func StampOf(info fs.FileInfo) Stamp {
	if info == nil {
		return Stamp{}
	}
	return Stamp{IDOf(info), ContentStamp{info.Size(), info.ModTime().UnixNano()}, changeTime(info.Sys().(*syscall.Stat_t))}
}

// StampAt follows symlinks.
func StampAt(path string) Stamp {
	info, _ := os.Stat(path)
	return StampOf(info)
}

// IDOf returns the identity of the file that info describes.
func IDOf(info fs.FileInfo) ID {
	stat, ok := info.Sys().(*syscall.Stat_t)
	if !ok {
		return ID{}
	}
	return ID{uint64(stat.Dev), stat.Ino} //nolint:unconvert // Dev is narrower on macOS
}
