// Package files reads files within limits and remembers what it looked at, so
// that a result can be reused for as long as none of that has changed.
package files

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"strings"
	"syscall"
	"time"

	"github.com/sweepd/sweepd/internal/text/source"
)

// The most that is read of one file.
const (
	MaxMarkdown = 4 << 20
	MaxStore    = 256 << 20
)

// TooLargeError reports input past a limit.
type TooLargeError struct{ What string }

func (e *TooLargeError) Error() string { return e.What }

// Overlay holds files that are read in place of what is on disk, by absolute path.
type Overlay map[string][]byte

// Tracker reads files and records their stamps. It serves one goroutine.
type Tracker struct {
	overlay Overlay
	seen    []seen
	// racy is set when a file was read so soon after a write that another write might leave the same stamp.
	racy bool
}

type seen struct {
	path  string
	stamp Stamp
	// listed marks a folder whose entries were read. Of any other folder, only its identity counts.
	isDir, listed bool
}

// NewTracker returns a Tracker. overlay may be nil.
func NewTracker(overlay Overlay) *Tracker { return &Tracker{overlay: overlay} }

// Unchanged reports whether everything that was looked at is still as it was.
func (t *Tracker) Unchanged() bool {
	for _, s := range t.seen {
		if now := StampAt(s.path); now != s.stamp && (s.listed || !s.isDir || now.ID != s.stamp.ID) {
			return false
		}
	}
	return !t.racy
}

// Paths yields the files that were looked at and are there.
func (t *Tracker) Paths() iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, s := range t.seen {
			if s.stamp != (Stamp{}) && !yield(s.path) {
				return
			}
		}
	}
}

// Sought yields every path that was looked at, there or not, and whether it is a folder that was listed.
func (t *Tracker) Sought() iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		for _, s := range t.seen {
			if !yield(s.path, s.listed) {
				return
			}
		}
	}
}

// Stat follows symlinks.
func (t *Tracker) Stat(path string) (fs.FileInfo, error) {
	if content, ok := t.overlay[path]; ok {
		t.racy = true
		return overlaid{path, content}, nil
	}
	info, err := os.Stat(path)
	s := StampOf(info)
	if last := len(t.seen) - 1; last < 0 || t.seen[last].path != path || t.seen[last].stamp != s {
		t.seen = append(t.seen, seen{path: path, stamp: s, isDir: err == nil && info.IsDir()})
	}
	tick := 20 * time.Millisecond
	if s.changed%1e9 == 0 {
		tick = 2 * time.Second // the file system keeps whole seconds
	}
	t.racy = t.racy || time.Since(time.Unix(0, s.changed)).Abs() < tick
	return info, err
}

// Exists reports whether there is a file or folder at path.
func (t *Tracker) Exists(path string) bool {
	_, err := t.Stat(path)
	return err == nil
}

// Read decodes a whole regular file of at most limit bytes.
func (t *Tracker) Read(path string, limit int64) (*source.File, error) {
	raw, size, err := t.bytes(path, func(size int64) (int64, int64) {
		if size > limit {
			return 0, 0
		}
		return 0, size
	})
	if err != nil {
		return nil, err
	}
	if size > limit {
		return nil, &TooLargeError{fmt.Sprintf("it has %.1f MiB, over the limit of %d MiB", float64(size)/(1<<20), limit>>20)}
	}
	return source.Decode(raw)
}

// Head decodes the first size bytes of a file, to see what it is.
func (t *Tracker) Head(path string, size int64) (string, error) {
	raw, _, err := t.bytes(path, func(total int64) (int64, int64) { return 0, min(total, size) })
	if err != nil {
		return "", err
	}
	file, err := source.Decode(raw)
	if err != nil {
		return "", err
	}
	return file.Text, nil
}

// Tail returns the whole lines among the last size bytes of a log, and whether that is all of it.
func (t *Tracker) Tail(path string, size int64) (text string, whole bool, err error) {
	raw, total, err := t.bytes(path, func(total int64) (int64, int64) { return max(total-size, 0), min(total, size) })
	if err != nil {
		return "", false, err
	}
	if total > size {
		_, text, _ = strings.Cut(string(raw), "\n")
		return text, false, nil
	}
	if file, err := source.Decode(raw); err == nil {
		return file.Text, true, nil
	}
	return string(raw), true, nil // a crash can leave zero bytes in a log whose other lines are sound
}

// ErrNotRegular reports a folder, pipe, socket or device.
var ErrNotRegular = errors.New("it is not a regular file")

func (t *Tracker) bytes(path string, choose func(size int64) (offset, length int64)) (raw []byte, size int64, err error) {
	info, err := t.Stat(path)
	if err != nil {
		return nil, 0, Cause(err)
	}
	if !info.Mode().IsRegular() {
		return nil, 0, ErrNotRegular
	}
	offset, length := choose(info.Size())
	if content, ok := t.overlay[path]; ok {
		return content[offset : offset+length], info.Size(), nil
	}
	// Without O_NONBLOCK, a pipe swapped in since the Stat would hang the sweep.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, 0, Cause(err)
	}
	defer file.Close()
	raw = make([]byte, length)
	n, err := file.ReadAt(raw, offset)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, 0, Cause(err)
	}
	return raw[:n], info.Size(), nil
}

// Cause strips the operation and the path from a file system error.
func Cause(err error) error {
	var withPath *fs.PathError
	if errors.As(err, &withPath) {
		return withPath.Err
	}
	return err
}
