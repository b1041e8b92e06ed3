package sweep

import (
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/sweepd/sweepd/internal/classify"
	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
)

// unit is a file that has been read, scanned and classified. It holds none of the file's text.
type unit struct {
	reader.Unit
	// scans are of the texts that belong to no item of the file.
	scans   []*workspace.Scan
	id      files.ID
	tracker *files.Tracker
	// directiveEpoch is that of the directive which its jobs were compared with.
	directiveEpoch int
}

func (u *unit) isEmpty() bool { return len(u.Items)+len(u.scans)+len(u.Problems)+len(u.Skipped) == 0 }

// unitKey is a file and the way in which it was read.
type unitKey struct {
	reader.Entry
	// linked is set for a file that is read only because something links to it.
	linked, script bool
}

// cache hands out units, reading a file again only if something that went into its unit has changed.
type cache struct {
	mutex sync.Mutex
	// current holds the units that this sweep has used. The rest of previous is dropped with the next one.
	current, previous map[unitKey]*unit
	overlay           files.Overlay
	directiveEpoch    int
	newScanner        func() *scanner
	scanners          sync.Pool
	parsed            atomic.Int64
	// large lets one large file be parsed at a time, since its tree can take a hundred times its size.
	large sync.Mutex
}

func (c *cache) beginSweep(overlay files.Overlay) {
	c.previous, c.current, c.overlay = c.current, make(map[unitKey]*unit, len(c.current)), overlay
	c.parsed.Store(0)
}

func (c *cache) get(key unitKey) *unit {
	c.mutex.Lock()
	u := c.current[key]
	c.mutex.Unlock()
	if u != nil {
		return u
	}
	if u = c.previous[key]; u == nil || c.overlay != nil || !c.isFresh(u) {
		u = c.load(key)
	}
	c.mutex.Lock()
	c.current[key] = u
	c.mutex.Unlock()
	return u
}

func (c *cache) isFresh(u *unit) bool {
	hasJobs := slices.ContainsFunc(u.Items, func(item *workspace.Item) bool { return item.Job != nil })
	// A fault such as a locked database may pass without any file changing.
	passing := slices.ContainsFunc(u.Problems, func(f workspace.Finding) bool { return f.Rule == rule.FileUnreadable })
	return (!hasJobs || u.directiveEpoch == c.directiveEpoch) && !passing && u.tracker.Unchanged()
}

func (c *cache) load(key unitKey) (u *unit) {
	const largeFile = 512 << 10
	c.parsed.Add(1)
	u = &unit{tracker: files.NewTracker(c.overlay), directiveEpoch: c.directiveEpoch}
	defer func() {
		// One file that trips a parser must not take the daemon, or the other files' findings, with it.
		if failure := recover(); failure != nil {
			u.Unit, u.scans = reader.Unit{Problems: []workspace.Finding{reader.Unreadable(key.Path, fmt.Errorf("sweepd failed on it: %v", failure))}}, nil
		}
	}()
	if info, err := u.tracker.Stat(key.Path); err == nil {
		if u.id = files.IDOf(info); info.Size() > largeFile {
			c.large.Lock()
			defer c.large.Unlock()
		}
	}
	u.Unit = key.read(u.tracker)
	s := c.scanner()
	defer c.scanners.Put(s)
	u.scans, u.Texts = s.scanAll(u.Texts, nil), nil
	for _, item := range u.Items {
		classifyItem(item, u.tracker)
		item.Scans, item.Texts = s.scanAll(item.Texts, item), nil
	}
	return u
}

func (c *cache) scanner() *scanner {
	fresh := c.newScanner()
	fresh.cache = c
	if used, ok := c.scanners.Get().(*scanner); ok {
		fresh.readers = used.readers
	} else {
		fresh.readers = newReaders(fresh.matcher)
	}
	return fresh
}

func classifyItem(item *workspace.Item, tracker *files.Tracker) {
	var prompt workspace.Text
	if i := slices.IndexFunc(item.Texts, func(t workspace.Text) bool { return t.Role == workspace.Prompt }); i >= 0 {
		prompt = item.Texts[i]
	}
	switch {
	case item.Unread || item.Kind == workspace.KindGoal || item.Queue != nil && item.Queue.State == workspace.Done:
	case item.Skill != nil:
		item.Classification = classify.Skill(tracker.Folder(item.Skill.Dir), filepath.Base(item.Place.Path), prompt.File.Text, prompt.FrontMatter)
	case item.Queue != nil:
		item.Classification = classify.Queued(item.Name, prompt.Content, item.Labels)
	default:
		item.Classification = classify.Job(prompt.Content, item.Labels)
	}
}

// watchRest reports the folders outside the walk that hold something the sweep looked at.
func (c *cache) watchRest(lib *library, walked map[string]bool, watch func(dir string)) {
	visit := func(path string) {
		if dir := filepath.Dir(path); !walked[dir] {
			walked[dir] = true
			watch(dir)
		}
	}
	for key, u := range c.current {
		if lib.viaLink[key.Path] {
			if target, err := filepath.EvalSymlinks(key.Path); err == nil {
				visit(target)
			}
		}
		for path := range u.tracker.Paths() {
			visit(path)
		}
	}
	visit(lib.cfg.Directive.File)
}
