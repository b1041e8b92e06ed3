// Package paths works out file names as runtimes spell them.
package paths

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// Up returns the folder that many levels above a clean path.
func Up(path string, levels int) string {
	for range levels {
		path = path[:max(strings.LastIndexByte(path, '/'), 1)]
	}
	return path
}

// IsDanglingLink reports whether a path that could not be read is a symlink.
func IsDanglingLink(path string) bool {
	// A plain file there now was deleted and written again since the read.
	info, err := os.Lstat(path)
	return err == nil && info.Mode()&os.ModeSymlink != 0
}

// InHome joins parts onto the user's home folder, or onto the folder that an environment variable names in place of the first.
func InHome(variable string, parts ...string) string {
	if dir := os.Getenv(variable); dir != "" {
		return filepath.Join(append([]string{dir}, parts[1:]...)...)
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	return filepath.Join(append([]string{home}, parts...)...)
}

// Expand resolves "~" and a relative path against dir.
func Expand(path, dir string) string {
	for _, home := range []string{"~/", "$HOME/", "${HOME}/"} {
		if rest, ok := strings.CutPrefix(path+"/", home); ok {
			return InHome("", rest)
		}
	}
	if IsWindows(path) {
		return path
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// IsFileName reports whether an id from a store can safely be joined to a folder.
func IsFileName(id string) bool { return filepath.IsLocal(id) && !strings.ContainsAny(id, `/\`) }

// IsWindows reports whether a path starts with a drive's letter.
func IsWindows(path string) bool {
	return len(path) > 2 && unicode.IsLetter(rune(path[0])) && (path[1:3] == `:\` || path[1:3] == ":/")
}

// ReallyHolds reports whether path lies in dir once the links in both are resolved. A path that does not exist counts as inside.
func ReallyHolds(dir, path string) bool {
	target, err := filepath.EvalSymlinks(path)
	top, _ := filepath.EvalSymlinks(dir)
	return err != nil || top != "" && strings.HasPrefix(target, top+"/")
}

// OfProgram lists where a service of this user might find a program: on sweepd's PATH, or where installers usually put one.
func OfProgram(name string) (candidates []string) {
	const usual = `/usr/bin /bin /usr/local/bin /opt/homebrew/bin /home/linuxbrew/.linuxbrew/bin /snap/bin
		~/bin ~/.local/bin ~/go/bin ~/.cargo/bin ~/.bun/bin ~/.npm-global/bin ~/.volta/bin ~/.local/share/pnpm`
	for _, dir := range slices.Concat(filepath.SplitList(os.Getenv("PATH")), strings.Fields(usual)) {
		candidates = append(candidates, filepath.Join(Expand(dir, "/"), name))
	}
	versions, _ := filepath.Glob(InHome("", ".nvm", "versions", "node", "*", "bin"))
	for _, dir := range versions {
		candidates = append(candidates, filepath.Join(dir, name))
	}
	return candidates
}
