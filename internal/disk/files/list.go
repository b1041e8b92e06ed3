package files

import (
	"io/fs"
	"os"
	"slices"
	"sync"
)

// largeFolders holds the last few long listings. Each file of a folder may ask for its neighbours, which would take quadratic time.
var largeFolders struct {
	sync.Mutex
	entries map[seen][]fs.DirEntry
}

// List returns a folder's entries in order of name, or none.
func (t *Tracker) List(dir string) []fs.DirEntry {
	const large, mostKept = 64, 8
	if info, err := t.Stat(dir); err != nil || !info.IsDir() {
		return nil
	}
	folder := &t.seen[len(t.seen)-1]
	folder.listed = true
	largeFolders.Lock()
	entries, known := largeFolders.entries[*folder]
	largeFolders.Unlock()
	if known {
		return slices.Clone(entries)
	}
	entries, err := os.ReadDir(dir)
	if err == nil && len(entries) >= large && !t.racy {
		largeFolders.Lock()
		defer largeFolders.Unlock()
		if len(largeFolders.entries)%mostKept == 0 {
			largeFolders.entries = map[seen][]fs.DirEntry{}
		}
		largeFolders.entries[*folder] = slices.Clone(entries)
	}
	return entries
}
