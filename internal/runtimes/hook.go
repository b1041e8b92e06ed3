package runtimes

import (
	"maps"
	"path/filepath"
	"slices"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/runtimes/claude"
	"github.com/sweepd/sweepd/internal/runtimes/hermes"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/workspace"
)

var hooks = map[string]reader.Hook{"claude": claude.Hook, "hermes": hermes.Hook}

// HookNames lists the runtimes whose pre-tool hook sweepd can be.
func HookNames() []string { return slices.Sorted(maps.Keys(hooks)) }

// Proposals returns the job files that a runtime's tool call would write. name is one of HookNames.
func Proposals(name string, call reader.ToolCall) ([]reader.Proposal, error) {
	proposals, err := hooks[name](call)
	proposals = slices.DeleteFunc(proposals, func(p reader.Proposal) bool { return p.IsAnyFile && !isOfJobs(p) })
	for i, p := range proposals {
		if !files.IsUnder(p.Root, p.Path) {
			proposals[i].Root = filepath.Dir(p.Path)
		}
	}
	return proposals, err
}

// isOfJobs reports whether a file holds jobs or queue items, before or after it is written.
func isOfJobs(p reader.Proposal) bool {
	entry := reader.Entry{Path: p.Path, Root: p.Root}
	if !files.IsUnder(p.Root, p.Path) {
		entry.Root = filepath.Dir(p.Path)
	}
	if !MayHoldItems(entry) {
		return false
	}
	return slices.ContainsFunc([]files.Overlay{{p.Path: p.Content}, nil}, func(overlay files.Overlay) bool {
		unit := Read(files.NewTracker(overlay), entry)
		return slices.ContainsFunc(unit.Items, func(item *workspace.Item) bool { return item.Job != nil || item.Queue != nil }) ||
			slices.ContainsFunc(unit.Problems, func(f workspace.Finding) bool { return f.Rule.Family() == "store" })
	})
}
