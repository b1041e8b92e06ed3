package config

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// defaultStateDir is .sweepd in the root, unless a folder there would be in a
// runtime's way or cannot be written.
func defaultStateDir(root string) string {
	inside := filepath.Join(root, ".sweepd")
	if canHoldState(root) && isInside(root, inside) {
		return inside
	}
	home := os.Getenv("STATE_DIRECTORY")
	home, _, _ = strings.Cut(home, ":")
	if home == "" {
		home = filepath.Join(stateHome(), "sweepd")
	}
	sum := sha256.Sum256([]byte(resolve(root, 0)))
	return filepath.Join(home, fmt.Sprintf("%s-%x", strings.Trim(filepath.Base(root), "./"), sum[:6]))
}

func stateHome() string {
	if dir := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(dir) {
		return dir
	}
	if home, err := os.UserHomeDir(); err == nil {
		return filepath.Join(home, ".local", "state")
	}
	return filepath.Join(os.TempDir(), fmt.Sprintf("sweepd-%d", os.Getuid()))
}

func canHoldState(root string) bool {
	isCronFolder := func(name string) bool { return name == "cron.d" || name == "crontabs" }
	if slices.ContainsFunc(strings.Split(strings.ToLower(root), "/"), isCronFolder) {
		return false
	}
	info, err := os.Stat(root)
	if isAbsent(err) {
		return true // the daemon waits for it
	}
	if err != nil || !info.IsDir() || unix.Access(root, unix.W_OK) != nil {
		return false
	}
	for _, name := range []string{"SKILL.md", "skill.md", "Skill.md"} {
		if _, err := os.Stat(filepath.Join(root, name)); err == nil {
			return false
		}
	}
	return true
}
