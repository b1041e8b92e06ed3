package config

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/sweepd/sweepd/internal/disk/files"
)

// ErrLeavesRoot reports a path that the user did not name and that a symlink takes out of its root.
var ErrLeavesRoot = errors.New("a symlink leads it outside the root; to use it all the same, name it in your own settings")

// CheckPath returns ErrLeavesRoot if path is a setting that a root supplied, or a default within a root, and now
// leads outside that root. A link can be made at any time, so call it before each use.
func (c *Config) CheckPath(path string) error {
	if root, isConfined := c.confined[path]; isConfined && !isInside(root, path) {
		return ErrLeavesRoot
	}
	return nil
}

// confine records the folder that each path must stay in, unless it is in named, which the user chose.
func (c *Config) confine(named []string, foundIn string) {
	c.confined = map[string]string{}
	for _, p := range append(c.paths(), &c.Directive.File) {
		for _, root := range []string{c.Base(), foundIn} {
			if root != "" && files.IsUnder(root, *p) {
				c.confined[*p] = root
			}
		}
	}
	for _, path := range named {
		delete(c.confined, absolute(path, c.Base()))
	}
}

// isInside reports whether path lies in dir once symlinks are resolved. The path need not exist.
func isInside(dir, path string) bool { return files.IsUnder(resolve(dir, 0), resolve(path, 0)) }

func resolve(path string, links int) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil || path == filepath.Dir(path) {
		return resolved
	}
	parent := resolve(filepath.Dir(path), links)
	if target, err := os.Readlink(path); err == nil && links < 40 {
		return resolve(absolute(target, parent), links+1)
	}
	return filepath.Join(parent, filepath.Base(path))
}
