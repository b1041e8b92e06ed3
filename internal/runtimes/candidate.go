package runtimes

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/tree"
)

// Placement is where a new task would be kept, and in what form.
type Placement struct {
	// Place is relative to Dir.
	Dir, Place string
	// IsJob marks one job of a runtime. Before and After then make a file of it.
	IsJob         bool
	Before, After string
	// Lacks is the name of the runtime's folder, if no root has it.
	Lacks string
	// Fault says why it has no place.
	Fault string
}

// PlaceCandidate finds the place of a new task. A runtime's job goes to that runtime's folder, where its settings and skills apply.
func PlaceCandidate(base string, roots []string, name, content string) Placement {
	for _, runtime := range all {
		if c := runtime.Candidate; c.Fits != nil && c.Fits(name, content) {
			placed := Placement{Dir: folderAmong(runtime, roots), Place: c.Place, IsJob: true, Before: c.Before, After: c.After, Fault: c.Fault}
			if placed.Dir == "" && len(c.Marks) > 0 {
				placed.Lacks = runtime.Folder
			}
			placed.Dir = cmp.Or(placed.Dir, base)
			return placed
		}
	}
	stem := strings.TrimSuffix(name, filepath.Ext(name))
	record, _, fault := tree.JSON(reader.TextOf(content))
	switch {
	case fault == nil && record.Is(tree.List) && slices.ContainsFunc(record.Children, hasSchedule):
		return Placement{Dir: base, Place: filepath.Join("cron", "jobs.json")}
	case fault != nil || !record.Is(tree.Map):
		return Placement{Dir: base, Place: filepath.Join("cron.d", stem+".md")}
	case hasSchedule(record.Get("job")):
		return Placement{Fault: `it wraps a job under "job"; give the gate that object alone`}
	case record.Get("jobs", "tasks") != nil:
		return Placement{Dir: base, Place: filepath.Join("cron", "jobs.json")}
	}
	return Placement{Dir: base, Place: filepath.Join("queue", "pending", stem+".json")}
}

func hasSchedule(record *tree.Node) bool { return record.Get("schedule", "cron") != nil }

// folderAmong goes by a folder's name before its content, which runtimes have in common.
func folderAmong(runtime reader.Runtime, roots []string) string {
	exists := func(dir, name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return name != "" && err == nil
	}
	for _, root := range roots {
		if filepath.Base(root) == runtime.Folder {
			return root
		}
		for _, name := range []string{runtime.Folder, strings.TrimPrefix(runtime.Folder, ".")} {
			if exists(root, name) {
				return filepath.Join(root, name)
			}
		}
	}
	for _, root := range roots {
		if slices.ContainsFunc(runtime.Candidate.Marks, func(mark string) bool { return exists(root, mark) }) {
			return root
		}
	}
	return ""
}
