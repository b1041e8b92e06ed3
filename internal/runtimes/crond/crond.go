// Package crond reads a workspace's own markdown jobs and goals.
package crond

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/disk/paths"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/reports"
)

// Jobs are the files under cron.d/ and goals/*/crons/.
var Jobs = reader.Runtime{Formats: []reader.Format{{What: "cron.d/ and goals/*/crons/ jobs", Fits: IsJob, Read: readJob}}}

// jobFolder returns the cron.d or goals/<slug>/crons folder that holds the file, and the workspace around it.
func jobFolder(e reader.Entry) (folder, home string) {
	if dir := e.Ancestor("crons"); e.NearRoot(dir, 2) && strings.EqualFold(filepath.Base(paths.Up(dir, 2)), "goals") {
		return dir, paths.Up(dir, 3)
	}
	if dir := e.Ancestor("cron.d", "system-cron.d"); e.NearRoot(dir, 2) {
		return dir, paths.Up(dir, 1)
	}
	return "", ""
}

// IsJob reports whether the file is a markdown job under cron.d or a goal.
func IsJob(e reader.Entry) bool {
	if !e.IsMarkdown() {
		return false
	}
	folder, _ := jobFolder(e)
	return folder != ""
}

func readJob(r *reader.Reading) bool {
	folder, home := jobFolder(r.Entry)
	buckets := strings.Split(strings.ToLower(r.Dir()[len(folder):]), "/")
	if slices.Contains(buckets, "_archive") || strings.EqualFold(filepath.Base(paths.Up(folder, 1)), "_archive") {
		return r.Skip("archived")
	}
	if r.IsCopied(home) || slices.ContainsFunc(buckets, reader.IsPutAway) || slices.Contains(buckets, "archive") {
		return r.Skip(reader.CopiedReason)
	}
	if r.Name() == "readme.md" {
		return r.Skip("a folder's README, not a job")
	}
	id, key := splitJobName(r.Stem())
	item, p := r.MarkdownJob("cron.d", id)
	job := item.Job
	job.Store, job.MayBeCopy, job.HasEnabledKey = home, key != "", true
	reader.WorksIn(job, home)
	job.Dirs = append(job.Dirs, r.Dir())
	if job.MayBeCopy {
		job.Commands.Advice = "Edit the file, and give the scheduler the new text through its cron.update tool: it may keep its own copy."
	}
	if p == nil {
		return true
	}
	item.ReadScheduleKeys(p.Keys)
	for value, meant := range reader.NearMisses(p.Keys, []string{"schedule", "enabled", "timezone"}, 7) {
		if !strings.EqualFold(value.Key, meant) {
			item.Report(rule.ScheduleInvalid, reader.KeyPlace(r.Path, value),
				fmt.Sprintf("The scheduler may ignore the key %q; it looks like %q", value.Key, meant)).As(reports.Warning).
				Help = "Correct the key's spelling."
		}
	}
	if key != "" {
		compareWithName(item, p.Keys, id, key)
	}

	goal, _ := strings.CutPrefix(p.Keys.Get("owner").String(), "goal:")
	if strings.EqualFold(filepath.Base(folder), "crons") {
		joinGoal(r, item, paths.Up(folder, 1))
	} else if goal != p.Keys.Get("owner").String() && filepath.IsLocal(goal) {
		joinGoal(r, item, filepath.Join(home, "goals", goal))
	}
	if p.Keys.Get("mode").Lower() == "heartbeat" || p.Keys.Get("is_heartbeat").Bool(false) {
		job.HasWork = true
		item.References = append(item.References, workspace.Reference{Target: workspace.ToFile, Name: "HEARTBEAT.md", Place: item.At(p.Keys.Get("mode"))})
	}
	if slices.Contains(buckets, "_invalid") {
		item.Enabled = false
		r.Report(rule.StoreInvalid, item.Place, "The job lies in _invalid/, so the scheduler may have rejected it and may never run it").As(reports.Warning)
	}
	return true
}
