package files

import (
	"errors"
	"io/fs"
	"path/filepath"
	"time"
)

// overlaid describes a file of the overlay, as if it had just been written.
type overlaid struct {
	path    string
	content []byte
}

func (o overlaid) Name() string       { return filepath.Base(o.path) }
func (o overlaid) Size() int64        { return int64(len(o.content)) }
func (o overlaid) Mode() fs.FileMode  { return 0o644 }
func (o overlaid) ModTime() time.Time { return time.Now() }
func (o overlaid) IsDir() bool        { return false }
func (o overlaid) Sys() any           { return nil }

// Folder shows dir as a file system that serves fs.ReadDir, fs.ReadFile and fs.Stat through the tracker.
func (t *Tracker) Folder(dir string) fs.FS { return folder{t, dir} }

type folder struct {
	tracker *Tracker
	dir     string
}

func (f folder) Open(name string) (fs.File, error) {
	return nil, &fs.PathError{Op: "open", Path: name, Err: errors.ErrUnsupported}
}

func (f folder) Stat(name string) (fs.FileInfo, error) {
	return f.tracker.Stat(filepath.Join(f.dir, name))
}

func (f folder) ReadDir(name string) ([]fs.DirEntry, error) {
	return f.tracker.List(filepath.Join(f.dir, name)), nil
}

func (f folder) ReadFile(name string) ([]byte, error) {
	file, err := f.tracker.Read(filepath.Join(f.dir, name), MaxMarkdown)
	if err != nil {
		return nil, err
	}
	return file.Bytes(), nil
}
