package sweep

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/runtimes"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/wording/reference"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/reports"
)

// library builds one sweep's workspace from units, first those that the walk found and then those that jobs reach.
type library struct {
	// reported are the items in the order of the report.
	reported []*workspace.Item

	*discovery
	cache  *cache
	ws     *workspace.Workspace
	bounds *bounds

	byPath map[string][]workspace.Document
	byID   map[files.ID]string
	// skills maps a skill's folder to its item; skillsNamed maps a name to main files.
	skills      map[string]*workspace.Item
	skillsNamed map[string][]string
	skillsFound map[string]skillFiles
	namesRead   bool
	exists      map[string]bool
	// putOff are the skills' pages that a gate has not read up front, and firstNames the first of them for each file.
	putOff     []reader.Entry
	firstNames map[files.ID]reader.Entry
	// unreviewed is why the model first failed to read a prompt.
	unreviewed error
}

func newLibrary(d *discovery, c *cache) *library {
	return &library{
		discovery: d, cache: c, ws: &workspace.Workspace{Base: d.base, Problems: d.problems, BuiltInCommands: runtimes.BuiltInCommands()}, bounds: newBounds(d.cfg),
		byPath: map[string][]workspace.Document{}, byID: map[files.ID]string{}, skills: map[string]*workspace.Item{}, exists: map[string]bool{},
		skillsFound: map[string]skillFiles{},
	}
}

// onEveryCore calls work with each number below count, until ctx ends.
func onEveryCore(ctx context.Context, count int, work func(i int)) {
	const mostWorkers = 8
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), mostWorkers) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < count && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				work(i)
			}
		})
	}
	workers.Wait()
}

// addAll reads the entries on every core and adds them in order.
func (l *library) addAll(ctx context.Context, entries []reader.Entry, progress func(done, total int)) error {
	units := make([]*unit, len(entries))
	var done atomic.Int64
	onEveryCore(ctx, len(entries), func(i int) {
		units[i] = l.cache.get(unitKey{Entry: entries[i]})
		progress(int(done.Add(1)), len(entries))
	})
	if err := ctx.Err(); err != nil {
		return err
	}
	superseded := map[string]bool{}
	for _, u := range units {
		for _, path := range u.Supersedes {
			superseded[path] = true
		}
	}
	for i, entry := range entries {
		if !superseded[entry.Path] {
			l.add(entry, units[i])
		}
	}
	return nil
}

func (l *library) add(entry reader.Entry, u *unit) []workspace.Document {
	if documents, added := l.byPath[entry.Path]; added {
		return documents
	}
	if first, known := l.byID[u.id]; known && u.id != (files.ID{}) && (l.viaLink[entry.Path] || l.viaLink[first]) {
		l.byPath[entry.Path] = l.byPath[first]
		return l.byPath[first]
	}
	if u.isEmpty() {
		return nil
	}
	l.byID[u.id], l.byPath[entry.Path] = entry.Path, nil
	var owner *workspace.Item
	if main := l.skillFiles[entry.SkillDir]; main != "" && main != entry.Path && len(u.Items) == 0 {
		l.openEntry(l.entryFor(main))
		owner = l.skills[entry.SkillDir]
	}
	first := len(l.ws.Documents)
	for _, scan := range u.scans {
		l.ws.Documents = append(l.ws.Documents, workspace.Document{Scan: scan, Owner: owner})
	}
	for _, item := range u.Items {
		if l.ws.Items = append(l.ws.Items, item); item.Skill != nil {
			l.skills[item.Skill.Dir] = item
		}
		for _, scan := range item.Scans {
			l.ws.Documents = append(l.ws.Documents, workspace.Document{Scan: scan, Owner: item})
		}
	}
	for _, problem := range u.Problems {
		problem.Owner = owner
		l.ws.Problems = append(l.ws.Problems, problem)
	}
	l.skipped = append(l.skipped, u.Skipped...)
	l.byPath[entry.Path] = slices.Clip(l.ws.Documents[first:])
	return l.byPath[entry.Path]
}

func (l *library) openEntry(entry reader.Entry) []workspace.Document {
	if documents, added := l.byPath[entry.Path]; added {
		return documents
	}
	return l.add(entry, l.cache.get(unitKey{Entry: entry}))
}

// Open implements launchaudit.Library.
func (l *library) Open(path string) ([]workspace.Document, bool) {
	if documents := l.byPath[path]; documents != nil {
		return documents, true
	}
	if !l.Exists(path) {
		return nil, false
	}
	entry := l.entryFor(path)
	readable, isScript := reference.IsReadable(path)
	if !readable && filepath.Ext(path) == "" {
		head, _ := files.NewTracker(nil).Head(path, 2)
		readable, isScript = head == "#!", true
	}
	// The directive is checked once, as the directive.
	if !readable || path == l.cfg.Directive.File || l.isExcludedPath(entry) {
		return nil, true
	}
	if !isScript {
		l.openFirstName(path)
	}
	l.viaLink[path] = true
	if reader.IsSkillFileName(filepath.Base(path)) && runtimes.IsSkill(entry) {
		entry.SkillDir, l.skillFiles[filepath.Dir(path)] = filepath.Dir(path), path
	}
	if !isScript && runtimes.MayHoldItems(entry) {
		if documents := l.openEntry(entry); documents != nil {
			return documents, true
		}
	}
	if _, added := l.byPath[path]; added && !l.isArchived(path) {
		return nil, true
	}
	delete(l.byPath, path)
	u := l.cache.get(unitKey{Entry: entry, linked: true, script: isScript})
	if l.byID[u.id] == path {
		delete(l.byID, u.id)
	}
	return l.add(entry, u), true
}

// isArchived reports whether the walk passed a file over. A job that links to it reads it all the same.
func (l *library) isArchived(path string) bool {
	return slices.ContainsFunc(l.skipped, func(s reports.Skipped) bool { return s.Path == path })
}

func (l *library) isExcludedPath(entry reader.Entry) bool {
	for path := entry.Path; len(path) > len(entry.Root); path = filepath.Dir(path) {
		if l.isExcluded(entry.Root, path) {
			return true
		}
	}
	return false
}

// Exists implements launchaudit.Library. What cannot be looked at is given the benefit of the doubt.
func (l *library) Exists(path string) bool {
	exists, known := l.exists[path]
	if !known {
		_, err := os.Stat(path)
		_, overlaid := l.cache.overlay[path]
		exists = err == nil || overlaid || os.IsPermission(err)
		l.exists[path] = exists
	}
	return exists
}

// Folders implements launchaudit.Library.
func (l *library) Folders(dir string) (folders []string) {
	for _, entry := range files.NewTracker(nil).List(dir) {
		if entry.IsDir() || entry.Type()&fs.ModeSymlink != 0 {
			folders = append(folders, join(dir, entry.Name()))
		}
	}
	return folders
}
