package timers

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/disk/paths"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
)

var (
	systemFolders = []string{"/etc/systemd/system", "/run/systemd/system", "/usr/local/lib/systemd/system", "/usr/lib/systemd/system", "/lib/systemd/system"}
	userFolders   = []string{
		"~/.config/systemd/user", "/etc/systemd/user", "~/.local/share/systemd/user", "/usr/local/lib/systemd/user", "/usr/lib/systemd/user",
	}
)

// manager is the systemd that would load a unit, going by where the unit lies.
type manager struct {
	*reader.Reading
	// folders hold its units, the one that wins first.
	folders []string
	// isInstalled is false for a unit that is only kept somewhere, as in a repository.
	isInstalled, isUser bool
	// top is the root of the system, which is empty for this one.
	top, home string
}

func managerOf(r *reader.Reading) manager {
	m := manager{Reading: r, home: paths.InHome("", "."), folders: []string{r.Dir()}}
	if r.Dir() == paths.InHome("XDG_CONFIG_HOME", ".config", "systemd", "user") {
		m.isInstalled, m.isUser = true, true
	}
	for _, folder := range slices.Concat(systemFolders, userFolders) {
		above, found := strings.CutSuffix(r.Dir(), strings.TrimPrefix(folder, "~"))
		if !found {
			continue
		}
		m.isInstalled, m.isUser, m.folders = true, filepath.Base(folder) == "user", nil
		if folder[0] == '~' {
			m.home = above
		} else {
			m.top = above
		}
		break
	}
	if !m.isInstalled {
		return m
	}
	folders := systemFolders
	if m.isUser {
		folders = userFolders
	}
	for _, folder := range folders {
		if rest, isInHome := strings.CutPrefix(folder, "~"); isInHome {
			m.folders = append(m.folders, m.home+rest)
		} else {
			m.folders = append(m.folders, m.top+folder)
		}
	}
	return m
}

// find returns the file that holds a unit, or "".
func (m manager) find(name unitName) string {
	for _, file := range []unitName{name, name.template()} {
		for _, folder := range m.folders {
			if path := filepath.Join(folder, file.String()); m.Files.Exists(path) {
				return path
			}
		}
	}
	return ""
}

// isInForce reports whether the unit is loaded from the file that is being read.
func (m manager) isInForce(name unitName) bool {
	path := m.find(name)
	winner, _ := m.Files.Stat(path)
	own, _ := m.Files.Stat(m.Path)
	return path == m.Path || os.SameFile(winner, own)
}

// load reads a unit with its drop-ins. It is empty for a unit that is absent or masked.
func (m manager) load(name unitName) (settings unit) {
	main := m.find(name)
	if main == "" || isMasked(main) {
		return nil
	}
	for _, path := range append([]string{main}, m.dropIns(name)...) {
		if file, err := m.Files.Read(path, files.MaxMarkdown); err == nil {
			settings = append(settings, parseUnit(path, file)...)
		} else if !isMasked(path) && !errors.Is(err, fs.ErrNotExist) {
			m.Problems.Add(reader.Unreadable(path, err))
		}
	}
	return settings
}

func isMasked(path string) bool {
	target, _ := filepath.EvalSymlinks(path)
	return target == os.DevNull
}

// dropIns lists a unit's drop-ins in order of name. Of two with one name, the more specific counts.
func (m manager) dropIns(name unitName) (ordered []string) {
	owners := []string{name.String(), name.template().String()}
	for i := len(name.prefix) - 1; i > 0; i-- {
		if name.prefix[i] == '-' {
			owners = append(owners, name.prefix[:i+1]+name.suffix)
		}
	}
	byName := map[string]string{}
	for _, group := range [][]string{owners, {strings.TrimPrefix(name.suffix, ".")}} {
		for _, folder := range m.folders {
			for _, owner := range group {
				dir := filepath.Join(folder, owner+".d")
				for _, entry := range m.Files.List(dir) {
					if filepath.Ext(entry.Name()) == ".conf" && byName[entry.Name()] == "" {
						byName[entry.Name()] = filepath.Join(dir, entry.Name())
					}
				}
			}
		}
	}
	for _, file := range slices.Sorted(maps.Keys(byName)) {
		ordered = append(ordered, byName[file])
	}
	return ordered
}

// wanted lists the enabled units that have this name or, for a template, are its instances.
func (m manager) wanted(name unitName) (enabled []unitName) {
	for _, folder := range m.folders {
		for _, dir := range m.Files.List(folder) {
			if ext := filepath.Ext(dir.Name()); ext != ".wants" && ext != ".requires" {
				continue
			}
			for _, link := range m.Files.List(filepath.Join(folder, dir.Name())) {
				linked := nameOf(link.Name())
				if isSame := linked == name || linked.template() == name; isSame && !slices.Contains(enabled, linked) {
					enabled = append(enabled, linked)
				}
			}
		}
	}
	return enabled
}

// command addresses systemctl or journalctl to this manager.
func (m manager) command(program string, args ...string) []string {
	if m.isUser {
		args = append([]string{"--user"}, args...)
	}
	return append([]string{program}, args...)
}
