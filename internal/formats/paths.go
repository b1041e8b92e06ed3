package formats

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/workspace"
)

// name is the base name in lower case.
func (e Entry) name() string { return strings.ToLower(filepath.Base(e.Path)) }

// stem is the base name without its extension.
func (e Entry) stem() string { return strings.TrimSuffix(filepath.Base(e.Path), filepath.Ext(e.Path)) }

// parent is the lower-case name of the folder that many levels above the file.
func (e Entry) parent(levels int) string { return strings.ToLower(filepath.Base(up(e.Path, levels))) }

func up(path string, levels int) string {
	for range levels {
		path = path[:max(strings.LastIndexByte(path, '/'), 1)]
	}
	return path
}

// ancestor returns the nearest folder above the file that has one of the names, in any case, or "".
func (e Entry) ancestor(names ...string) string {
	for dir := up(e.Path, 1); len(dir) > 1; dir = up(dir, 1) {
		base := dir[strings.LastIndexByte(dir, '/')+1:]
		if slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, base) }) {
			return dir
		}
	}
	return ""
}

// nearRoot reports whether dir is inside the root, or at most levels above it.
// Folders further up say nothing about the workspace.
func (e Entry) nearRoot(dir string, levels int) bool {
	return dir != "" && len(dir) >= len(up(e.Root, levels))
}

func (e Entry) hasExtension(extensions ...string) bool {
	ext := filepath.Ext(e.Path)
	return slices.ContainsFunc(extensions, func(want string) bool { return strings.EqualFold(want, ext) })
}

func isMarkdown(e Entry) bool {
	// Editors' lock files and macOS resource forks carry the extension too.
	return e.hasExtension(".md", ".markdown") && !strings.HasPrefix(e.name(), ".#") && !strings.HasPrefix(e.name(), "._")
}

func isDanglingLink(path string) bool {
	// A plain file there now was deleted and written again since the read.
	info, err := os.Lstat(path)
	return err == nil && info.Mode()&os.ModeSymlink != 0
}

// inHome joins parts onto the user's home folder, or onto the folder that an environment variable names in place of the first.
func inHome(variable string, parts ...string) string {
	if dir := os.Getenv(variable); dir != "" {
		return filepath.Join(append([]string{dir}, parts[1:]...)...)
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	return filepath.Join(append([]string{home}, parts...)...)
}

// expand resolves "~" and a relative path against dir.
func expand(path, dir string) string {
	for _, home := range []string{"~/", "$HOME/", "${HOME}/"} {
		if rest, ok := strings.CutPrefix(path+"/", home); ok {
			return inHome("", rest)
		}
	}
	if workspace.IsWindowsPath(path) {
		return path
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// InstalledRuntimes lists the folders of the runtimes that this user has.
func InstalledRuntimes() (dirs []string) {
	for _, dir := range []string{
		inHome("OPENCLAW_STATE_DIR", ".openclaw"),
		inHome("HERMES_HOME", ".hermes"),
		inHome("CLAUDE_CONFIG_DIR", ".claude"),
		inHome("CODEX_HOME", ".codex"),
		inHome("", ".agents"),
		inHome("", ".cline", "cron"),
		inHome("", "Library", "Application Support", "Claude", "claude-code-sessions"),
		inHome("XDG_CONFIG_HOME", ".config", "Claude", "claude-code-sessions"),
	} {
		if info, err := os.Stat(dir); err == nil && info.IsDir() {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// IsRunLog reports whether a runtime appends to this file all through a run.
// A change to it is worth a look now and then, not a sweep each time.
func IsRunLog(path string) bool {
	e := Entry{Path: path}
	name := e.name()
	return strings.Contains(name, ".sqlite") || strings.Contains(name, ".db") || strings.HasPrefix(name, "ticker_") ||
		e.hasExtension(".log") || e.hasExtension(".jsonl") && e.parent(1) != ".beads" && e.parent(1) != "runs"
}

// skillHomes are the folders in which runtimes look for the skills of work done in dir.
func skillHomes(dir string) []string {
	return []string{
		filepath.Join(dir, "skills"), filepath.Join(dir, ".claude", "skills"), filepath.Join(dir, ".agents", "skills"),
		inHome("CLAUDE_CONFIG_DIR", ".claude", "skills"), inHome("", ".agents", "skills"), inHome("CODEX_HOME", ".codex", "skills"),
		inHome("CLAUDE_CONFIG_DIR", ".claude", "plugins"), inHome("CODEX_HOME", ".codex", "plugins"),
	}
}

func commandHomes(dir string) []string {
	return []string{filepath.Join(dir, ".claude", "commands"), inHome("CLAUDE_CONFIG_DIR", ".claude", "commands")}
}

// IsBuiltInCommand reports whether "/name" is one of a runtime's own commands, which have no file.
func IsBuiltInCommand(name string) bool {
	return slices.Contains(strings.Fields(`loop schedule review security-review code-review pr-comments init compact clear help status model memory
		cost usage context config doctor simplify batch debug plan resume new reset stop think reasoning verbose elevated mcp agents skills skill
		insights export login logout permissions hooks plugin goal approve diff cron`), name)
}
