package reader

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/disk/paths"
)

// Entry is a file that a walk came upon.
type Entry struct {
	Path string
	// Root is the folder that was walked, or the folder of a root that is one file.
	Root string
	// SkillDir is the nearest folder, at or above the file, that has a SKILL.md.
	SkillDir string
	// IsRoot marks a file that was named as a root, and so is tried as a crontab whatever its name.
	IsRoot bool
}

// IsSkillFileName reports whether a base name is SKILL.md in any case.
func IsSkillFileName(name string) bool { return strings.EqualFold(name, "SKILL.md") }

// Dir is the folder of the file.
func (e Entry) Dir() string { return filepath.Dir(e.Path) }

// Name is the base name in lower case.
func (e Entry) Name() string { return strings.ToLower(filepath.Base(e.Path)) }

// Stem is the base name without its extension.
func (e Entry) Stem() string { return strings.TrimSuffix(filepath.Base(e.Path), filepath.Ext(e.Path)) }

// Parent is the lower-case name of the folder that many levels above the file.
func (e Entry) Parent(levels int) string {
	return strings.ToLower(filepath.Base(paths.Up(e.Path, levels)))
}

// Ancestor returns the nearest folder above the file that has one of the names, in any case, or "".
func (e Entry) Ancestor(names ...string) string {
	for dir := paths.Up(e.Path, 1); len(dir) > 1; dir = paths.Up(dir, 1) {
		base := dir[strings.LastIndexByte(dir, '/')+1:]
		if slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, base) }) {
			return dir
		}
	}
	return ""
}

// NearRoot reports whether dir is inside the root, or at most levels above it.
// Folders further up say nothing about the workspace.
func (e Entry) NearRoot(dir string, levels int) bool {
	return dir != "" && len(dir) >= len(paths.Up(e.Root, levels))
}

// HasExtension ignores case.
func (e Entry) HasExtension(extensions ...string) bool {
	ext := filepath.Ext(e.Path)
	return slices.ContainsFunc(extensions, func(want string) bool { return strings.EqualFold(want, ext) })
}

// IsMarkdown goes by the name.
func (e Entry) IsMarkdown() bool {
	// Editors' lock files and macOS resource forks carry the extension too.
	return e.HasExtension(".md", ".markdown") && !strings.HasPrefix(e.Name(), ".#") && !strings.HasPrefix(e.Name(), "._")
}

// IsSkillFile goes by the name.
func (e Entry) IsSkillFile() bool { return IsSkillFileName(filepath.Base(e.Path)) }
