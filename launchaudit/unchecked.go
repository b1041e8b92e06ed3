package launchaudit

import (
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/disk/paths"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/reports"
)

// Unchecked lists what could not be judged of an item, one entry for each aspect.
func Unchecked(ws *Workspace, item *Item) []reports.Unchecked {
	var all []reports.Unchecked
	if slices.ContainsFunc(item.Scans, func(scan *workspace.Scan) bool { return scan.Foreign && !ws.Reviewed[scan] }) {
		all = append(all, reports.Unchecked{What: reports.Wording, Reason: "the text is not in English, so only its commands, flags and file names were read"})
	}
	all = slices.Concat(all, item.Unchecked, ws.Unchecked[item])
	isInvalid := slices.ContainsFunc(item.Problems, func(f Finding) bool { return f.Rule.Family() == "schedule" })
	if job := item.Job; job != nil && item.Enabled && job.Schedule == nil && !job.OnEvent && !isInvalid {
		all = append(all, reports.Unchecked{What: reports.Schedule, Reason: "no schedule is known for it, so neither is whether it will fire"})
	}
	firsts := []reports.Unchecked{}
	for _, entry := range all {
		if !slices.ContainsFunc(firsts, func(first reports.Unchecked) bool { return first.What == entry.What }) {
			firsts = append(firsts, entry)
		}
	}
	return firsts
}

func (w *walk) leaveUnchecked(what reports.Aspect, reason string) {
	w.ws.Unchecked[w.from] = append(w.ws.Unchecked[w.from], reports.Unchecked{What: what, Reason: reason})
}

// isOfAnotherSystem reports whether a path cannot exist here, so that its absence proves nothing.
func (w *walk) isOfAnotherSystem(path string) bool {
	top, _, _ := strings.Cut(strings.TrimPrefix(path, "/"), "/")
	isOfAMac := strings.HasPrefix(path, "/") && slices.Contains([]string{"Users", "Volumes", "Applications", "Library"}, top)
	return paths.IsWindows(path) || isOfAMac && !w.library.Exists("/"+top)
}
