package runtimes

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/disk/paths"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/source"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
)

var stores = func() (list []reader.Store) {
	for _, runtime := range all {
		list = append(list, runtime.Stores...)
	}
	return list
}()

func isJSON(e reader.Entry) bool {
	return e.HasExtension(".json") || strings.HasPrefix(e.Name(), "jobs.json.")
}

func resemblesStore(r *reader.Reading) bool {
	head, _ := r.Files.Head(r.Path, 8<<10)
	has := func(keys ...string) bool {
		return slices.ContainsFunc(keys, func(key string) bool { return strings.Contains(head, `"`+key+`"`) })
	}
	return slices.ContainsFunc(stores, func(store reader.Store) bool { return store.Resembles(has) })
}

// readStore parses a JSON file once, and hands it to the first runtime that knows its content.
func readStore(r *reader.Reading) bool {
	owner := slices.IndexFunc(stores, func(store reader.Store) bool { return store.IsOwnPlace(r.Entry) })
	isInPlace := owner >= 0
	switch {
	case !isInPlace && !resemblesStore(r):
		return false
	case r.InBackup() || !r.HasExtension(".json"):
		return r.Skip("a backup, not a live store")
	case r.IsSample():
		return r.Skip("a sample, not a live store")
	}
	if live := liveStoreAbove(r, isInPlace); live != "" && (!isInPlace || !stores[owner].InProjects) {
		return r.Skip("not a live store: its runtime reads only " + live)
	}
	file := r.Open(files.MaxStore)
	if file == nil {
		return true
	}
	root, lax, fault := tree.JSON(file.Whole())
	if jobs := root.Get("jobs"); jobs.Is(tree.List) && len(jobs.Children) == 0 && fault == nil {
		return true // whose it is and which version cannot matter
	}
	for _, store := range stores {
		if list := store.Records(r, root); list != nil {
			if lax != nil && store.TakesControls {
				lax = laxBesidesControls(file.Text)
			}
			if fault != nil {
				reportFault(r, file, fault).Gap = true
			} else if lax != nil && !store.Tolerant {
				reportFault(r, file, lax)
			}
			store.Read(r, root, objectsOf(r, list))
			return true
		}
	}
	switch version := root.Get("version"); {
	case !isInPlace:
		return false
	case fault != nil:
		reportFault(r, file, fault).Gap = true
	case r.Owner() != nil || version.Number() > 1:
		r.UnknownStore(reader.PlaceOf(r.Path, version, workspace.FileStart(r.Path)), "its layout or version is not one that sweepd knows")
	default:
		r.Skip("its content is not that of any job store that sweepd knows")
	}
	return true
}

// liveStoreAbove returns the store that a runtime reads, if the entry is some other file of jobs in that runtime's folder.
func liveStoreAbove(r *reader.Reading, isInPlace bool) string {
	// A whole copy of a runtime's folder may lie inside the real one, so the search goes on upwards.
	for home := r.Dir(); r.NearRoot(home, 0) && len(home) > 1 && !r.IsRoot; home = filepath.Dir(home) {
		if isInPlace && paths.Up(r.Path, 3) == filepath.Join(home, "profiles") {
			continue
		}
		live := ""
		for _, store := range stores {
			if live == "" && store.Live != nil {
				live = store.Live(r, home)
			}
		}
		if live != "" && live != r.Path && r.Files.Exists(live) {
			return workspace.Relative(r.Root, live)
		}
	}
	return ""
}

func laxBesidesControls(content string) *tree.SyntaxError {
	blanked := strings.Map(func(r rune) rune { return max(r, ' ') }, content)
	_, lax, _ := tree.JSON(reader.TextOf(blanked))
	return lax
}

func reportFault(r *reader.Reading, file *source.File, fault *tree.SyntaxError) *workspace.Finding {
	place := reader.FaultPlace(r.Path, file.Whole(), fault)
	if fault.OverLimit {
		return r.Report(rule.FileTooLarge, place, "Was not fully checked: "+fault.Message)
	}
	return r.Report(rule.StoreInvalid, place, "The store is not valid JSON, so its runtime may load none of its jobs: "+workspace.Clip(fault.Message, 200))
}

// objectsOf returns the records of a list. One that is no object is reported and hides no other.
func objectsOf(r *reader.Reading, list *tree.Node) (records []*tree.Node) {
	for i, record := range list.Items() {
		if record.Is(tree.Map) {
			records = append(records, record)
		} else {
			r.Report(rule.StoreInvalid, reader.PlaceOf(r.Path, record, workspace.Place{}), fmt.Sprintf("Entry %d of the store is not a job record", i+1))
		}
	}
	return records
}
