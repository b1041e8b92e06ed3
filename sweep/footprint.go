package sweep

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/sweepd/sweepd/internal/runtimes/reader"
)

// footprint is the part of the disk that a sweep's result depends on.
type footprint struct {
	discovery *discovery
	exists    map[string]bool
	// paths holds what was read or sought, by its given and its real name, and every folder above that. It is built at first use.
	paths, listed map[string]bool
	realDirs      map[string]string
}

// Matters reports whether a change at path can alter the last sweep's result. It reads at most what lies at that path,
// and tells watch of any new folders there.
func (s *Sweeper) Matters(path string, watch func(dir string)) bool {
	f := s.footprint
	if f == nil {
		return true
	}
	if f.paths == nil {
		f.build(&s.cache)
	}
	if f.paths[path] || f.listed[filepath.Dir(path)] {
		return true
	}
	entry := f.discovery.entryFor(path)
	info, err := os.Lstat(path)
	if err != nil || !s.inRoots(path) || f.discovery.isExcluded(entry.Root, path) {
		return false
	}
	found := &discovery{cfg: s.cfg, enter: watch, skillFiles: map[string]string{}, stateDir: f.discovery.stateDir}
	if info.IsDir() {
		found.walk(path, entry.Root, entry.SkillDir)
	} else {
		found.add(entry)
	}
	holdsSomething := func(entry reader.Entry) bool { return !s.cache.load(unitKey{Entry: entry}).isEmpty() }
	hasLinks := info.Mode()&fs.ModeSymlink != 0 || len(found.links) > 0
	return hasLinks || len(found.problems) > 0 || slices.ContainsFunc(found.entries, holdsSomething)
}

func (f *footprint) build(c *cache) {
	f.paths, f.listed, f.realDirs = map[string]bool{}, map[string]bool{}, map[string]string{}
	d := f.discovery
	for key, u := range c.current {
		for path, isListed := range u.tracker.Sought() {
			if isListed {
				f.listed[path], f.listed[f.realDir(path)] = true, true
			}
			if !u.isEmpty() || path != key.Path {
				f.add(path)
			}
		}
	}
	for path := range d.viaLink {
		f.add(path)
	}
	for _, path := range slices.Concat(d.cfg.Roots, d.cfg.Files, d.cfg.RuleFiles, []string{d.cfg.Baseline, d.cfg.Directive.File}) {
		f.add(path)
	}
	for path := range f.exists {
		f.add(path)
	}
	for _, problem := range d.problems {
		f.add(problem.Place.Path)
	}
	for _, skipped := range d.skipped {
		f.add(skipped.Path)
	}
}

// add takes in a path, the folders above it, and whatever a link among them points at, there or not.
func (f *footprint) add(path string) {
	for ; len(path) > 1 && !f.paths[path]; path = filepath.Dir(path) {
		f.paths[path] = true
		dir := f.realDir(filepath.Dir(path))
		f.add(filepath.Join(dir, filepath.Base(path)))
		if target, err := os.Readlink(path); err == nil && filepath.IsAbs(target) {
			f.add(filepath.Clean(target))
		} else if err == nil {
			f.add(filepath.Join(dir, target))
		}
	}
}

func (f *footprint) realDir(dir string) string {
	if f.realDirs[dir] == "" {
		real, _ := filepath.EvalSymlinks(dir)
		f.realDirs[dir] = cmp.Or(real, dir)
	}
	return f.realDirs[dir]
}
