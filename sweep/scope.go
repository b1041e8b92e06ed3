package sweep

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/runtimes"
	"github.com/sweepd/sweepd/internal/runtimes/crond"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/workspace"
)

// scope is the entries to read up front. A gate on jobs leaves the skills until a job reaches them.
func (r *Request) scope(lib *library) []reader.Entry {
	if r.candidates == nil {
		return lib.entries
	}
	var candidates []reader.Entry
	for path := range r.candidates {
		if runtimes.IsSkill(lib.entryFor(path)) {
			lib.skillFiles[filepath.Dir(path)] = path
		}
	}
	for path := range r.candidates {
		entry := lib.entryFor(path)
		// Like a file that is named as a root, a lone job is read although it lies beside the live store.
		_, entry.IsRoot = r.lone[path]
		candidates = append(candidates, entry)
	}
	// Markdown jobs can clash only with each other.
	r.focused = !slices.ContainsFunc(candidates, func(e reader.Entry) bool { return !crond.IsJob(e) })
	judgesSkill := slices.ContainsFunc(candidates, runtimes.IsSkillPage)
	var entries []reader.Entry
	for _, entry := range lib.entries {
		switch {
		case !judgesSkill && runtimes.IsSkillPage(entry):
			lib.putOff = append(lib.putOff, entry)
		case !r.focused || crond.IsJob(entry):
			entries = append(entries, entry)
		}
	}
	for _, candidate := range candidates {
		isWalked := slices.ContainsFunc(entries, func(e reader.Entry) bool { return e.Path == candidate.Path })
		if !isWalked && candidate.Path != lib.cfg.Directive.File {
			entries = append(entries, candidate)
			slices.SortStableFunc(entries, lib.inWalkOrder)
		}
	}
	return entries
}

// inWalkOrder puts real names before those that go through a link.
func (d *discovery) inWalkOrder(a, b reader.Entry) int {
	switch {
	case d.viaLink[a.Path] == d.viaLink[b.Path]:
		return strings.Compare(a.Path, b.Path)
	case d.viaLink[a.Path]:
		return 1
	}
	return -1
}

// openFirstName reads a file that was put off under the name that a sweep would give it, which a waiver may depend on.
func (l *library) openFirstName(path string) {
	isPutOff := func(e reader.Entry) bool { return e.Path == path }
	if len(l.putOff) == 0 || !l.viaLink[path] && slices.ContainsFunc(l.putOff, isPutOff) {
		return
	}
	info, err := os.Stat(path)
	if err != nil {
		return
	}
	if l.firstNames == nil {
		l.firstNames = map[files.ID]reader.Entry{}
		for _, entry := range slices.Backward(l.putOff) {
			if info, err := os.Stat(entry.Path); err == nil {
				l.firstNames[files.IDOf(info)] = entry
			}
		}
	}
	if entry, ok := l.firstNames[files.IDOf(info)]; ok {
		l.openEntry(entry)
	}
}

func (r *Request) enableFresh(ws *workspace.Workspace) {
	for _, item := range ws.Items {
		// A candidate's unit is never cached, so its item may be changed.
		if r.fresh[item.Place.Path] {
			item.Enabled = true
		}
	}
}

func (r *Request) launchers(ws *workspace.Workspace) []*workspace.Item {
	return slices.DeleteFunc(slices.Clone(ws.Items), func(item *workspace.Item) bool {
		_, isCandidate := r.candidates[item.Place.Path]
		return !item.Launches() || r.focused && !isCandidate
	})
}
