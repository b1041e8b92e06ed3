package openclaw

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/disk/paths"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
)

func isDatabase(e reader.Entry) bool {
	hasOwnName := strings.HasPrefix(e.Name(), "openclaw") && !strings.Contains(e.Name(), "agent")
	return hasOwnName && e.HasExtension(".sqlite") || e.IsRoot && e.HasExtension(".sqlite", ".db")
}

func readDatabase(r *reader.Reading) bool {
	if r.InBackup() {
		return r.Skip("a backup, not a live store")
	}
	rows, err := r.QueryStore(r.Path, "SELECT * FROM cron_jobs")
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return true
	case reader.IsMissingTable(err):
		return r.Skip("the database has no cron_jobs table")
	case err != nil:
		r.Problems.Add(reader.Unreadable(r.Path, err))
		return true
	}
	if len(rows) > 0 {
		if _, known := rows[0]["job_json"]; !known {
			r.UnknownStore(workspace.FileStart(r.Path), "its cron_jobs table has no job_json column, so it is from a release that sweepd does not know")
			return true
		}
	}
	home := readSettings(r, paths.Up(r.Path, 2))
	logs, ledgers, usage := runHistory(r), readLedgers(r, home), usageInDatabase(r)
	checklists, _ := r.QueryStore(r.Path, "SELECT job_id, content FROM cron_job_scratch")
	slices.SortStableFunc(rows, func(a, b reader.Row) int { return strings.Compare(a["job_id"], b["job_id"]) })
	for _, columns := range rows {
		item := readRow(r, home, columns)
		if !item.Unread {
			item.readLog(logs[item.ID])
			item.readLedgers(ledgers)
			item.Job.Runs.SetHistory(usage[item.ID])
			item.foresee()
		}
		for _, checklist := range checklists {
			if checklist["job_id"] == item.ID {
				item.Texts = append(item.Texts, workspace.Text{Text: reader.TextOf(checklist["content"]), Path: r.Path, Role: workspace.Note})
			}
		}
		placeInDatabase(item.Item)
	}
	home.reportSwitch(r)
	return true
}

func readRow(r *reader.Reading, home *settings, columns reader.Row) job {
	record, _, fault := tree.JSON(reader.TextOf(columns["job_json"]))
	if fault != nil || !record.Is(tree.Map) {
		item := r.NewItem(workspace.KindJob, "openclaw", columns["job_id"])
		item.Name, item.Unread = columns["name"], true
		item.Report(rule.StoreInvalid, item.Place, fmt.Sprintf("The record of job %q is not valid JSON", item.ID)).Gap = true
		return job{Item: item}
	}
	// The columns are what the scheduler goes by.
	for key, column := range map[string]string{"id": "job_id", "name": "name", "enabled": "enabled"} {
		if value := columns[column]; value != "" {
			record.Children = append(record.Children, &tree.Node{Kind: tree.Literal, Key: key, Value: value, Source: record.Source})
		}
	}
	item := readJob(r, home, record)
	state, _, _ := tree.JSON(reader.TextOf(columns["state_json"]))
	item.readState(state, r.Path, nil)
	return item
}

// placeInDatabase makes positions those within each prompt, since a database has no lines.
func placeInDatabase(item reader.Item) {
	start := workspace.FileStart(item.Place.Path)
	item.Place, item.Job.SchedulePlace, item.Job.Runs.Place, item.Job.Runs.OutputPlace = start, start, start, start
	item.Job.Runs.WaitingPlace = start
	for i := range item.Problems {
		item.Problems[i].Place.Line, item.Problems[i].Place.Column = 1, 1
	}
	for i := range item.Texts {
		item.Texts[i].Text = reader.TextOf(item.Texts[i].Content)
	}
}

// runHistory returns each job's last run. Releases differ in where they keep runs, so a failure means no history.
func runHistory(r *reader.Reading) map[string][]reader.LogLine {
	rows, _ := r.QueryStore(r.Path,
		`SELECT source_id, detail_json, max(ended_at) FROM task_runs WHERE runtime = 'cron' AND ended_at IS NOT NULL GROUP BY source_id`)
	logs := map[string][]reader.LogLine{}
	for _, columns := range rows {
		if record, _, fault := tree.JSON(reader.TextOf(columns["detail_json"])); fault == nil {
			logs[columns["source_id"]] = []reader.LogLine{{Node: record, Path: r.Path}}
		}
	}
	return logs
}
