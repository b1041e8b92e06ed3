package openclaw

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/disk/paths"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/reports"
)

func records(_ *reader.Reading, root *tree.Node) *tree.Node {
	list := cmp.Or(root.Get("jobs"), root)
	if slices.ContainsFunc(list.Items(), func(record *tree.Node) bool {
		return record.Get("payload").Is(tree.Map) && record.Child("schedule") != nil
	}) {
		return list
	}
	return nil
}

func readStore(r *reader.Reading, root *tree.Node, records []*tree.Node) {
	if !r.KnownVersion(root, "OpenClaw") {
		return
	}
	home := readSettings(r, paths.Up(r.Path, 2))
	if r.IsJobsFile() && r.Files.Exists(home.database()) && readLeftBehind(r, home, records) {
		return
	}
	var states *tree.Node
	statePath := filepath.Join(r.Dir(), "jobs-state.json")
	if file, err := r.Files.Read(statePath, files.MaxStore); err == nil {
		var fault *tree.SyntaxError
		if states, _, fault = tree.JSON(file.Whole()); fault != nil {
			finding := r.Report(rule.StoreInvalid, reader.FaultPlace(statePath, file.Whole(), fault),
				"The run state is not valid JSON: "+workspace.Clip(fault.Message, 200)).As(reports.Warning)
			finding.Gap = true
		}
	} else if r.Files.Exists(statePath) {
		r.Problems.Add(reader.Unreadable(statePath, err))
	}
	for _, record := range records {
		item := readJob(r, home, record)
		if entry := states.Get("jobs").Child(item.ID); entry.Get("state") != nil {
			item.readState(entry.Get("state"), statePath, entry.Get("updatedAtMs"))
		} else {
			item.readState(record.Get("state"), r.Path, nil)
		}
		if paths.IsFileName(item.ID) {
			log := filepath.Join(r.Dir(), "runs", item.ID+".jsonl")
			item.readLog(r.LastLines(log, 200))
			item.Job.Runs.SetHistory(usageInLog(r, log))
		}
		// Saved output of "cron list" shows only what was late or hung when it was saved.
		if runs := &item.Job.Runs; !r.IsJobsFile() {
			if item.Modified.Sub(runs.NextAt) < runs.Grace {
				runs.NextAt = time.Time{}
			}
			if item.Modified.Sub(runs.RunningSince) < cmp.Or(item.Job.Timeout, time.Hour) {
				runs.RunningSince = time.Time{}
			}
			runs.SlotsFrom = time.Time{}
		}
		item.foresee()
	}
	home.reportSwitch(r)
}

// readLeftBehind handles a jobs.json beside the database that has replaced it. It reports false if the file is still live.
func readLeftBehind(r *reader.Reading, home *settings, records []*tree.Node) bool {
	rows, err := r.QueryStore(home.database(), "SELECT job_id FROM cron_jobs")
	if err != nil {
		return false
	}
	for _, record := range records {
		if !slices.ContainsFunc(rows, func(columns reader.Row) bool { return columns["job_id"] == record.Get("id", "jobId").String() }) {
			readJob(r, home, record)
		}
	}
	lost := 0
	for _, item := range r.Items {
		if item.Enabled {
			lost++
		}
	}
	if lost == 0 {
		return r.Skip("OpenClaw now keeps its jobs in state/openclaw.sqlite, which has every enabled job of this file")
	}
	finding := r.Report(rule.StoreStale, r.Items[0].Place,
		fmt.Sprintf("OpenClaw now reads state/openclaw.sqlite, not this file; enabled jobs that are only here, and so never run: %d", lost))
	finding.Help, finding.WholeStore = "Run: openclaw doctor --fix", true
	return true
}
