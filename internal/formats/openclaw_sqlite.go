package formats

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/reports"
)

func isOpenClawDatabase(e Entry) bool {
	return strings.HasPrefix(e.name(), "openclaw") && e.hasExtension(".sqlite") && !strings.Contains(e.name(), "agent") || e.IsRoot && e.hasExtension(".sqlite", ".db")
}

func readOpenClawDatabase(r *reading) bool {
	if r.inBackup() {
		return r.skip("a backup, not a live store")
	}
	rows, err := r.queryStore(r.Path, "SELECT * FROM cron_jobs")
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return true
	case isMissingTable(err):
		return r.skip("the database has no cron_jobs table")
	case err != nil:
		r.Problems = append(r.Problems, Unreadable(r.Path, err))
		return true
	}
	if len(rows) > 0 {
		if _, known := rows[0]["job_json"]; !known {
			r.unknownStore(workspace.FileStart(r.Path), "its cron_jobs table has no job_json column, so it is from a release that sweepd does not know")
			return true
		}
	}
	home := r.openClawHome(up(r.Path, 2))
	logs := r.openClawRunHistory()
	checklists, _ := r.queryStore(r.Path, "SELECT job_id, content FROM cron_job_scratch")
	slices.SortStableFunc(rows, func(a, b row) int { return strings.Compare(a["job_id"], b["job_id"]) })
	for _, columns := range rows {
		item := r.readOpenClawRow(home, columns)
		readOpenClawLog(item, logs[item.ID])
		for _, checklist := range checklists {
			if checklist["job_id"] == item.ID {
				item.Texts = append(item.Texts, workspace.Text{Text: textOf(checklist["content"]), Path: r.Path, Role: workspace.Note})
			}
		}
		placeInDatabase(item)
	}
	return true
}

func (r *reading) readOpenClawRow(home openClawHome, columns row) *workspace.Item {
	record, _, fault := tree.JSON(textOf(columns["job_json"]))
	if fault != nil || !record.Is(tree.Map) {
		item := r.newItem(workspace.KindJob, "openclaw", columns["job_id"])
		item.Name, item.Unread = columns["name"], true
		addProblem(item, "store/invalid", reports.Error, item.Place, fmt.Sprintf("The record of job %q is not valid JSON", item.ID)).Gap = true
		return item
	}
	// The columns are what the scheduler goes by.
	for key, column := range map[string]string{"id": "job_id", "name": "name", "enabled": "enabled"} {
		if value := columns[column]; value != "" {
			record.Children = append(record.Children, &tree.Node{Kind: tree.Literal, Key: key, Value: value, Source: record.Source})
		}
	}
	item := r.openClawJob(home, record)
	state, _, _ := tree.JSON(textOf(columns["state_json"]))
	readOpenClawState(item, state, r.Path)
	return item
}

// placeInDatabase makes positions those within each prompt, since a database has no lines.
func placeInDatabase(item *workspace.Item) {
	start := workspace.FileStart(item.Place.Path)
	item.Place, item.Job.SchedulePlace, item.Job.Runs.Place, item.Job.Runs.OutputPlace = start, start, start, start
	for i := range item.Problems {
		item.Problems[i].Place.Line, item.Problems[i].Place.Column = 1, 1
	}
	for i := range item.Texts {
		item.Texts[i].Text = textOf(item.Texts[i].Content)
	}
}

// openClawRunHistory returns each job's last run. Releases differ in where they keep runs, so a failure means no history.
func (r *reading) openClawRunHistory() map[string][]logLine {
	rows, _ := r.queryStore(r.Path, `SELECT source_id, detail_json, max(ended_at) FROM task_runs WHERE runtime = 'cron' AND ended_at IS NOT NULL GROUP BY source_id`)
	logs := map[string][]logLine{}
	for _, columns := range rows {
		if record, _, fault := tree.JSON(textOf(columns["detail_json"])); fault == nil {
			logs[columns["source_id"]] = []logLine{{Node: record, path: r.Path}}
		}
	}
	return logs
}

// readLeftBehind handles a jobs.json beside the database that has replaced it. It reports false if the file is still live.
func (r *reading) readLeftBehind(home openClawHome, records []*tree.Node) bool {
	rows, err := r.queryStore(home.database(), "SELECT job_id FROM cron_jobs")
	if err != nil {
		return false
	}
	for _, record := range records {
		if !slices.ContainsFunc(rows, func(columns row) bool { return columns["job_id"] == record.Get("id", "jobId").String() }) {
			r.openClawJob(home, record)
		}
	}
	lost := 0
	for _, item := range r.Items {
		if item.Enabled {
			lost++
		}
	}
	if lost == 0 {
		return r.skip("OpenClaw now keeps its jobs in state/openclaw.sqlite, which has every enabled job of this file")
	}
	finding := problem("store/stale", reports.Error, r.Items[0].Place,
		fmt.Sprintf("OpenClaw now reads state/openclaw.sqlite, not this file; enabled jobs that are only here, and so never run: %d", lost))
	finding.Help, finding.WholeStore = "Run: openclaw doctor --fix", true
	r.Problems = append(r.Problems, finding)
	return true
}
