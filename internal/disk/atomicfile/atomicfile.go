// Package atomicfile replaces files so that a reader, or a crash, meets either
// the old content or the new. Every path is confined to an os.Root.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

const tempPrefix = ".sweepd-tmp-"

// IsTemp reports whether a base name is that of an unfinished write.
func IsTemp(name string) bool { return strings.HasPrefix(name, tempPrefix) }

// Write makes data the content of name. A file that exists keeps its mode and
// owner; a new one gets perm.
func Write(root *os.Root, name string, data []byte, perm fs.FileMode) error {
	return Stream(root, name, perm, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// Stream is Write for content that fill produces piece by piece.
func Stream(root *os.Root, name string, perm fs.FileMode, fill func(io.Writer) error) error {
	staged, err := Stage(root, name, perm, fill)
	if err != nil {
		return err
	}
	defer staged.Discard()
	return staged.Replace()
}

// WritePath is Write for a path that the user gave, which no root confines. It
// writes through a symlink, and straight into a device or pipe.
func WritePath(path string, data []byte, perm fs.FileMode) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return os.WriteFile(path, data, perm)
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	return ReplacePath(path, data, perm)
}

// ReplacePath is WritePath that replaces a symlink instead of following it.
func ReplacePath(path string, data []byte, perm fs.FileMode) error {
	root, err := os.OpenRoot(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer root.Close()
	return Write(root, filepath.Base(path), data, perm)
}

// Staged is content that is on disk under a temporary name, beside its target.
type Staged struct {
	root       *os.Root
	name, temp string
}

// Stage writes and syncs the future content of name without touching name.
func Stage(root *os.Root, name string, perm fs.FileMode, fill func(io.Writer) error) (*Staged, error) {
	staged := &Staged{root, name, filepath.Join(filepath.Dir(name), tempPrefix+rand.Text())}
	file, err := root.OpenFile(staged.temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return nil, named(name, err)
	}
	if old, statErr := root.Lstat(name); statErr == nil && old.Mode().IsRegular() {
		err = copyOwnerAndMode(file, old)
	}
	if err == nil {
		err = fill(file)
	}
	if err == nil {
		err = file.Sync()
	}
	if err = errors.Join(err, file.Close()); err != nil {
		staged.Discard()
		return nil, named(name, err)
	}
	return staged, nil
}

// Replace puts the content in place, over any file of that name.
func (s *Staged) Replace() error {
	if err := s.root.Rename(s.temp, s.name); err != nil {
		return named(s.name, err)
	}
	return SyncDir(s.root, filepath.Dir(s.name))
}

// Create puts the content in place under name, or fails with fs.ErrExist.
func (s *Staged) Create(name string) error { return Move(s.root, s.temp, name) }

// Discard removes the temporary file, if it is still there.
func (s *Staged) Discard() { _ = s.root.Remove(s.temp) }

// Move renames from to to in one step, or fails with fs.ErrExist: it never overwrites.
func Move(root *os.Root, from, to string) error {
	fromDir, err := root.Open(filepath.Dir(from))
	if err != nil {
		return err
	}
	defer fromDir.Close()
	toDir, err := root.Open(filepath.Dir(to))
	if err != nil {
		return err
	}
	defer toDir.Close()
	err = renameNoReplace(int(fromDir.Fd()), filepath.Base(from), int(toDir.Fd()), filepath.Base(to))
	if errors.Is(err, syscall.EINVAL) || errors.Is(err, errors.ErrUnsupported) {
		// Some network file systems lack the flag. A hard link refuses to overwrite too.
		if err = root.Link(from, to); err == nil {
			err = root.Remove(from)
		}
	}
	if err != nil {
		return named(to, err)
	}
	return toDir.Sync()
}

// Link makes name a second name of the file at from, in place of any file of that name.
func Link(root *os.Root, from, name string) error {
	staged := &Staged{root, name, filepath.Join(filepath.Dir(name), tempPrefix+rand.Text())}
	defer staged.Discard()
	if err := root.Link(from, staged.temp); err != nil {
		return err
	}
	return staged.Replace()
}

// SyncDir makes a folder's entries durable.
func SyncDir(root *os.Root, name string) error {
	dir, err := root.Open(name)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}

// RemoveStale deletes from dir the temporary files that a killed writer left at least age ago.
func RemoveStale(root *os.Root, dir string, age time.Duration) {
	entries, _ := fs.ReadDir(root.FS(), filepath.ToSlash(dir))
	for _, entry := range entries {
		if !IsTemp(entry.Name()) {
			continue
		}
		name := filepath.Join(dir, entry.Name())
		if info, err := root.Lstat(name); err == nil && time.Since(info.ModTime()) >= age {
			_ = root.Remove(name)
		}
	}
}

func copyOwnerAndMode(file *os.File, old fs.FileInfo) error {
	fresh, err := file.Stat()
	if err != nil {
		return err
	}
	want, have := old.Sys().(*syscall.Stat_t), fresh.Sys().(*syscall.Stat_t)
	if want.Uid != have.Uid || want.Gid != have.Gid {
		if err := file.Chown(int(want.Uid), int(want.Gid)); err != nil {
			return err
		}
	}
	return file.Chmod(old.Mode())
}

// named blames the file that the caller asked for, not the temporary one.
func named(name string, err error) error {
	var errno syscall.Errno
	if errors.As(err, &errno) {
		err = errno
	}
	return &fs.PathError{Op: "write", Path: name, Err: err}
}
