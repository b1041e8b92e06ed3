package sweep

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/sweepd/sweepd/config"
	"github.com/sweepd/sweepd/internal/disk/atomicfile"
	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/runtimes"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/reports"
)

// discovery is one walk of the roots. It opens no file.
type discovery struct {
	cfg  *config.Config
	base string
	// enter is called on each folder before it is listed, so that a watcher misses nothing in between.
	enter func(dir string)

	entries  []reader.Entry
	problems []workspace.Finding
	skipped  []reports.Skipped
	// skillFiles maps each skill's folder to its main file.
	skillFiles map[string]string

	stateDir files.ID
	links    []pendingLink
	followed map[files.ID]bool
	// viaLink holds the entries that may be another entry under a second name.
	viaLink    map[string]bool
	behindLink bool
}

// pendingLink is a symlink, which is followed after the real tree so that files keep their real names.
type pendingLink struct{ path, root, skillDir string }

func discover(cfg *config.Config, enter func(string)) *discovery {
	d := &discovery{cfg: cfg, base: cfg.Base(), enter: enter, skillFiles: map[string]string{}, followed: map[files.ID]bool{}, viaLink: map[string]bool{}}
	if info, err := os.Stat(cfg.StateDir); err == nil {
		d.stateDir = files.IDOf(info)
	}
	for i, root := range cfg.Roots {
		info, err := os.Stat(root)
		err = cmp.Or(err, cfg.CheckPath(root))
		d.behindLink = i > 0 // roots may overlap
		switch {
		case err != nil:
			d.problems = append(d.problems, reader.Unreadable(root, err))
			d.problems[len(d.problems)-1].Message = "The root could not be read: " + files.Cause(err).Error()
		case info.IsDir():
			d.walk(root, root, "")
		default:
			d.addRootFile(root)
		}
	}
	d.behindLink = true
	for len(d.links) > 0 {
		link := d.links[0]
		d.links = d.links[1:]
		d.follow(link)
	}
	return d
}

func (d *discovery) addRootFile(path string) {
	entry := reader.Entry{Path: path, Root: filepath.Dir(path), IsRoot: true}
	d.enter(entry.Root)
	if reader.IsSkillFileName(filepath.Base(path)) {
		d.skillFiles[entry.Root], entry.SkillDir = path, entry.Root
	}
	d.add(entry)
}

func (d *discovery) add(entry reader.Entry) {
	if runtimes.MayHoldItems(entry) {
		d.entries = append(d.entries, entry)
		if d.behindLink {
			d.viaLink[entry.Path] = true
		}
	}
}

func (d *discovery) walk(dir, root, skillDir string) {
	d.enter(dir)
	entries, err := os.ReadDir(dir)
	if err != nil && !os.IsNotExist(err) {
		d.problems = append(d.problems, reader.Unreadable(dir, err))
	}
	// Upper case sorts first, so SKILL.md wins over a skill.md beside it.
	if i := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return !e.IsDir() && reader.IsSkillFileName(e.Name()) }); i >= 0 {
		if main := (reader.Entry{Path: join(dir, entries[i].Name()), Root: root}); runtimes.IsSkill(main) {
			skillDir, d.skillFiles[dir] = dir, main.Path
		}
	}
	for _, entry := range entries {
		path := join(dir, entry.Name())
		switch {
		case IsIgnoredName(entry.Name()):
		case d.isExcluded(root, path):
			d.skipped = append(d.skipped, reports.Skipped{Path: path, Reason: "excluded"})
		case entry.Type()&fs.ModeSymlink != 0:
			d.links = append(d.links, pendingLink{path, root, skillDir})
		case !entry.IsDir():
			d.add(reader.Entry{Path: path, Root: root, SkillDir: skillDir})
		case !d.isStateDir(path):
			d.walk(path, root, skillDir)
		}
	}
}

func join(dir, name string) string { return strings.TrimSuffix(dir, "/") + "/" + name }

// IsIgnoredName reports whether files and folders of that name are never swept.
func IsIgnoredName(name string) bool {
	return name == ".git" || name == "node_modules" || name == ".sweepd" || atomicfile.IsTemp(name)
}

func (d *discovery) isStateDir(path string) bool {
	if path == d.cfg.StateDir || filepath.Base(path) != filepath.Base(d.cfg.StateDir) {
		return path == d.cfg.StateDir
	}
	info, err := os.Stat(path)
	return err == nil && files.IDOf(info) == d.stateDir
}

// isExcluded takes a glob without a slash as a name at any depth, as .gitignore does.
func (d *discovery) isExcluded(root, path string) bool {
	return slices.ContainsFunc(d.cfg.Exclude, func(glob string) bool {
		glob = strings.TrimPrefix(strings.TrimSuffix(glob, "/"), "./")
		return doublestar.MatchUnvalidated(glob, workspace.Relative(root, path)) || doublestar.MatchUnvalidated(glob, path) ||
			!strings.Contains(glob, "/") && doublestar.MatchUnvalidated(glob, filepath.Base(path))
	})
}

func (d *discovery) follow(link pendingLink) {
	info, err := os.Stat(link.path)
	if err != nil || !info.IsDir() {
		d.add(reader.Entry{Path: link.path, Root: link.root, SkillDir: link.skillDir})
		return
	}
	target, _ := filepath.EvalSymlinks(link.path)
	holder, _ := filepath.EvalSymlinks(filepath.Dir(link.path))
	switch id := files.IDOf(info); {
	case strings.HasPrefix(holder+"/", join(target, "")):
		d.skipped = append(d.skipped, reports.Skipped{Path: link.path, Reason: "a symlink to a folder that holds it"})
	case !d.followed[id] && id != d.stateDir:
		d.followed[id] = true
		d.walk(link.path, link.root, link.skillDir)
	}
}

// entryFor describes a file as the walk would have, had it come upon it.
func (d *discovery) entryFor(path string) reader.Entry {
	entry := reader.Entry{Path: path, Root: filepath.Dir(path)}
	for _, root := range slices.Backward(d.cfg.Roots) {
		if strings.HasPrefix(path, join(root, "")) {
			entry.Root = root
		}
	}
	for dir := filepath.Dir(path); len(dir) > 1 && entry.SkillDir == ""; dir = filepath.Dir(dir) {
		if d.skillFiles[dir] != "" {
			entry.SkillDir = dir
		}
	}
	return entry
}
