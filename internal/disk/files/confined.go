package files

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"
)

// IsUnder reports whether path is dir or lies below it, going by the names alone.
func IsUnder(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}

// OpenIn opens a regular file in dir. No symlink can lead it out of dir.
func OpenIn(dir, name string) (*os.File, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, Cause(err)
	}
	defer root.Close()
	return openRegular(root, name)
}

func openRegular(root *os.Root, name string) (*os.File, error) {
	file, err := root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, Cause(err)
	}
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		_ = file.Close()
		return nil, ErrNotRegular
	}
	return file, nil
}

// ReadIn is OpenIn for all of a file of at most limit bytes.
func ReadIn(dir, name string, limit int64) ([]byte, error) {
	file, err := OpenIn(dir, name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return ReadAtMost(file, limit)
}

// ReadInRoot is ReadIn for a folder that is already open, up to MaxStore.
func ReadInRoot(root *os.Root, name string) ([]byte, error) {
	file, err := openRegular(root, name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return ReadAtMost(file, MaxStore)
}

// ReadAtMost reads all of input, or fails with a TooLargeError.
func ReadAtMost(input io.Reader, limit int64) ([]byte, error) {
	content, err := io.ReadAll(io.LimitReader(input, limit+1))
	if int64(len(content)) > limit {
		return nil, &TooLargeError{fmt.Sprintf("it is over the limit of %d MiB", limit>>20)}
	}
	return content, Cause(err)
}
