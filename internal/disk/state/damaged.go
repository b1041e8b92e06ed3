package state

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/sweepd/sweepd/internal/disk/atomicfile"
)

// DamagedDir is where, in a state directory, files that cannot be used are kept for their owner to look at.
const DamagedDir = "damaged"

// SetAside moves a file into DamagedDir, over nothing, and returns its new path.
func SetAside(root *os.Root, name string) (string, error) {
	if err := root.MkdirAll(DamagedDir, 0o700); err != nil {
		return "", err
	}
	first := filepath.Join(DamagedDir, filepath.Base(name))
	for n, to := 2, first; ; n, to = n+1, fmt.Sprint(first, ".", n) {
		if err := atomicfile.Move(root, name, to); !errors.Is(err, fs.ErrExist) {
			return filepath.Join(root.Name(), to), err
		}
	}
}

// SetAsideSoFar lists the paths of the files in DamagedDir whose names start with prefix.
func SetAsideSoFar(dir, prefix string) (paths []string) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil
	}
	defer root.Close()
	entries, _ := fs.ReadDir(root.FS(), DamagedDir)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), prefix) {
			paths = append(paths, filepath.Join(dir, DamagedDir, entry.Name()))
		}
	}
	return paths
}
