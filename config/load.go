package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Request is what the command line says about the settings. All of it may be empty.
type Request struct {
	File     string
	StateDir string
	Roots    []string
}

// Load merges the defaults, the user's file, and the requested file or else the
// one in the first root. Roots need not exist yet.
func Load(request Request) (*Config, error) {
	cfg := Default()
	if user := UserFile(); user != "" && user != absolute(request.File, "") {
		if err := cfg.overlay(user, trusted); err != nil && !isAbsent(err) {
			return nil, err
		}
	}
	roots := make([]string, len(request.Roots))
	for i, root := range request.Roots {
		roots[i] = absolute(root, "")
	}
	cfg.request, cfg.rootsAreUsers = request, len(cfg.Roots) > 0 && (len(roots) == 0 || slices.Equal(roots, cfg.Roots))
	baselineDir, err := cfg.overlayWorkspace(request.File, roots)
	if err != nil {
		return nil, err
	}
	if cfg.listed = cfg.Roots; len(roots) > 0 {
		cfg.Roots = roots
	} else if len(cfg.Roots) == 0 {
		cfg.Roots = []string{absolute(".", "")}
	}
	cfg.Roots = distinct(cfg.Roots)

	cfg.Directive.File = absolute(cfg.Directive.File, cfg.Base())
	if cfg.Baseline == "" {
		cfg.Baseline = filepath.Join(baselineDir, "sweepd-baseline.json")
	}
	if request.StateDir != "" {
		cfg.StateDir = absolute(request.StateDir, "")
		cfg.named = append(cfg.named, cfg.StateDir)
	} else if cfg.StateDir == "" {
		if cfg.StateDir = defaultStateDir(cfg.Roots[0]); filepath.Dir(cfg.StateDir) != cfg.Roots[0] {
			cfg.named = append(cfg.named, cfg.StateDir) // the user's own, even if the root holds their home
		}
	}
	foundIn := baselineDir
	if request.File != "" {
		foundIn = ""
	}
	cfg.confine(slices.Concat(cfg.named, roots), foundIn)
	return cfg, cfg.validate()
}

// overlayWorkspace adds the upper layer and returns the folder that it lies in, or would.
func (c *Config) overlayWorkspace(requested string, roots []string) (dir string, err error) {
	if requested != "" {
		path := absolute(requested, "")
		return filepath.Dir(path), c.overlay(path, trusted)
	}
	dir = absolute(".", "")
	switch {
	case len(roots) > 0:
		dir = folderOf(roots[0])
	case len(c.Roots) > 0 && !setsRoots(filepath.Join(dir, FileName)):
		dir = folderOf(c.Roots[0])
	}
	if path := filepath.Join(dir, FileName); path != UserFile() {
		if err := c.overlay(path, found); err != nil && !isAbsent(err) {
			return "", err
		}
	}
	return dir, nil
}

// UserFile is the path of the user's own configuration, empty without a home folder.
func UserFile() string {
	dir, err := os.UserConfigDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "sweepd", FileName)
}

// Base is the folder that reported paths are relative to: the first root, or its folder if it is a file.
func (c *Config) Base() string { return folderOf(c.Roots[0]) }

func folderOf(path string) string {
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		return filepath.Dir(path)
	}
	return path
}

// absolute expands a leading "~" and resolves path against dir, or the working directory.
func absolute(path, dir string) string {
	if path == "" {
		return ""
	}
	if path == "~" || strings.HasPrefix(path, "~/") {
		if home, err := os.UserHomeDir(); err == nil {
			path = home + path[1:]
		}
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}

func distinct(paths []string) []string {
	var kept []string
	for _, path := range paths {
		if !slices.Contains(kept, path) {
			kept = append(kept, path)
		}
	}
	return kept
}

func isAbsent(err error) bool { return errors.Is(err, fs.ErrNotExist) }

// Errorf reports a bad setting at the file and line where text is written.
func (c *Config) Errorf(text, format string, args ...any) error {
	for _, l := range slices.Backward(c.layers) {
		if lines := l.linesWith(text); len(lines) > 0 {
			return fmt.Errorf("%s:%d: %s", l.path, lines[0], fmt.Sprintf(format, args...))
		}
	}
	return fmt.Errorf("configuration: "+format, args...)
}
