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
	f.paths, f.listed = map[string]bool{}, map[string]bool{}
	realDirs := map[string]string{}
	add := func(path string) {
		dir := filepath.Dir(path)
		if _, known := realDirs[dir]; !known {
			realDirs[dir], _ = filepath.EvalSymlinks(dir)
		}
		f.addWithFolders(path)
		f.addWithFolders(filepath.Join(cmp.Or(realDirs[dir], dir), filepath.Base(path)))
	}
	d := f.discovery
	for key, u := range c.current {
		for path, isListed := range u.tracker.Sought() {
			if isListed {
				f.listed[path] = true
				add(filepath.Join(path, "entry"))
				f.listed[realDirs[path]] = true
			} else if !u.isEmpty() || path != key.Path {
				add(path)
			}
		}
	}
	for path := range d.viaLink {
		if target, err := filepath.EvalSymlinks(path); err == nil {
			add(target)
		}
	}
	named := slices.Concat(d.cfg.Roots, d.cfg.Files, d.cfg.RuleFiles, []string{d.cfg.Baseline, d.cfg.Directive.File})
	for _, path := range named {
		target, _ := filepath.EvalSymlinks(path)
		add(path)
		add(cmp.Or(target, path))
	}
	for path := range f.exists {
		add(path)
	}
	for _, problem := range d.problems {
		add(problem.Place.Path)
	}
	for _, skipped := range d.skipped {
		add(skipped.Path)
	}
}

func (f *footprint) addWithFolders(path string) {
	for ; len(path) > 1 && !f.paths[path]; path = filepath.Dir(path) {
		f.paths[path] = true
	}
}
