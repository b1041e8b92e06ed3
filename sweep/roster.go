package sweep

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/disk/state"
	"github.com/sweepd/sweepd/internal/text/secret"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/reports"
)

// rollCall compares a sweep's jobs with those that earlier sweeps saw.
type rollCall struct {
	before, after state.Roster
	// unread are the files that could not be read whole. Their jobs may still be there.
	unread []string
}

// callRoll returns a finding for each store that has lost all its jobs. The gate sees too little to call it, and gets nil.
func (s *Sweeper) callRoll(lib *library, request Request) (*rollCall, []workspace.Finding) {
	if request.candidates != nil {
		return nil, nil
	}
	before, err := state.ReadRoster(s.cfg.StateDir)
	if err != nil {
		reason := "it cannot be used, so jobs that have vanished go unnoticed: " + err.Error()
		lib.skipped = append(lib.skipped, reports.Skipped{Path: filepath.Join(s.cfg.StateDir, state.RosterFile), Reason: reason})
	}
	roll := &rollCall{before: *before, after: state.Roster{Roots: s.cfg.Roots, Stores: recurringJobs(lib.ws), Emptied: map[string]time.Time{}}}
	for i := range lib.ws.Problems {
		if problem := &lib.ws.Problems[i]; problem.LeavesGap() {
			roll.unread = append(roll.unread, problem.Place.Path)
		}
	}
	live := map[string]bool{}
	for _, ids := range roll.after.Stores {
		for _, id := range ids {
			live[id] = true
		}
	}
	var findings []workspace.Finding
	for _, store := range slices.Sorted(maps.Keys(before.Stores)) {
		had := before.Stores[store]
		gone := slices.DeleteFunc(slices.Clone(had), func(id string) bool { return live[id] })
		hasMoved := 2*len(gone) < len(had)
		if roll.after.Stores[store] != nil || hasMoved || len(had) < 2 {
			continue
		}
		roll.after.Stores[store], roll.after.Emptied[store] = had, cmp.Or(before.Emptied[store], request.Now.UTC().Truncate(time.Second))
		if s.inRoots(store) && !lib.isExcludedPath(lib.entryFor(store)) && !roll.isUnread(store) {
			f := workspace.NewFinding(rule.StoreEmptied, workspace.FileStart(store), fmt.Sprintf("It had %d enabled recurring jobs, and now has none", len(had)))
			// A waiver of one emptying must not hide the next.
			f.Key = roll.after.Emptied[store].Format(time.RFC3339)
			findings = append(findings, f)
		}
	}
	return roll, findings
}

// recurringJobs counts a job whose schedule is broken too, since that has a finding of its own.
func recurringJobs(ws *workspace.Workspace) map[string][]string {
	stores := map[string][]string{}
	for _, item := range ws.Items {
		if item.Job == nil || !item.Enabled {
			continue
		}
		if when := item.Job.Schedule; when == nil || !when.Once {
			stores[item.Job.Store] = append(stores[item.Job.Store], secret.Redact(item.ID))
		}
	}
	return stores
}

func (r *rollCall) isUnread(path string) bool {
	return slices.ContainsFunc(r.unread, func(unread string) bool { return files.IsUnder(unread, path) || files.IsUnder(path, unread) })
}

// noteChanges gives the report the jobs that were added and removed since the one before.
func (r *rollCall) noteChanges(report *reports.Report, base string) {
	if r == nil {
		return
	}
	before, after := &r.before, &r.after
	for i := range report.Items {
		if item := &report.Items[i]; item.Kind == string(workspace.KindJob) {
			after.Jobs = append(after.Jobs, state.RosterJob{ID: item.ID, Name: item.Name, Path: item.Path})
		}
	}
	if !slices.Equal(before.Roots, after.Roots) {
		return
	}
	changes := reports.CompareJobs(convertJobs[reports.JobName](before.Jobs), convertJobs[reports.JobName](after.Jobs))
	after.Added = convertJobs[state.RosterJob](changes.Added)
	for _, job := range convertJobs[state.RosterJob](changes.Removed) {
		path := job.Path
		if !filepath.IsAbs(path) {
			path = filepath.Join(base, path)
		}
		if r.isUnread(path) {
			after.Jobs = append(after.Jobs, job)
		} else {
			after.Removed = append(after.Removed, job)
		}
	}
	// The daemon sweeps on every file event, which would wipe the news before anybody had seen it.
	if len(after.Added)+len(after.Removed) == 0 && report.Cause == reports.CauseChange {
		after.Added, after.Removed = before.Added, before.Removed
	}
	if len(after.Added)+len(after.Removed) > 0 {
		report.Changes = &reports.JobChanges{Added: convertJobs[reports.JobName](after.Added), Removed: convertJobs[reports.JobName](after.Removed)}
	}
}

// convertJobs keeps the stored form of a job apart from the published one.
func convertJobs[To, From state.RosterJob | reports.JobName](jobs []From) (converted []To) {
	for _, job := range jobs {
		converted = append(converted, To(job))
	}
	return converted
}

// save records the roll. A report that is not the newest leaves the list of jobs, so that the next one still names the changes.
func (r *rollCall) save(root *os.Root, isLatest bool) error {
	if r == nil {
		return nil
	}
	roster := r.after
	if !isLatest {
		newest, _ := state.ReadRoster(root.Name()) // the report says why it cannot be read
		roster = *newest
		roster.Stores, roster.Emptied = r.after.Stores, r.after.Emptied
	}
	if err := state.WriteRoster(root, &roster); err != nil {
		return fmt.Errorf("state directory %s: %w", root.Name(), state.Explain(err))
	}
	return nil
}
