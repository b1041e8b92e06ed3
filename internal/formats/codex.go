package formats

import (
	"cmp"
	"path/filepath"
	"time"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/schedule"
	"github.com/sweepd/sweepd/reports"
)

func isCodexAutomation(e Entry) bool { return e.name() == "automation.toml" }

func readCodexAutomation(r *reading) bool {
	if r.nearRoot(up(r.Path, 2), 0) && (Entry{Path: up(r.Path, 2), Root: r.Root}).inBackup() {
		return r.skip("a backup, not a live store")
	}
	item := r.newItem(workspace.KindJob, "codex", filepath.Base(r.dir()))
	file := r.open(item, files.MaxMarkdown)
	if file == nil {
		return true
	}
	record, fault := tree.TOML(file.Whole())
	if fault == nil && record.Get("prompt", "rrule") == nil && r.parent(2) != "automations" {
		r.Items = nil
		return false
	}
	if !r.knownVersion(record, "Codex") {
		r.Items = nil
		return true
	}
	job := item.Job
	job.Store, job.Commands.Advice = up(r.Path, 2), "Change the automation in the Codex app, which also keeps a row for it in its database."
	item.ID, item.Name = cmp.Or(record.Get("id").String(), item.ID), record.Get("name").String()
	item.Model = record.Get("model").String()
	switch status := record.Get("status"); status.Lower() {
	case "paused", "deleted":
		item.Enabled = false
	case "active", "":
	default:
		addProblem(item, "store/invalid", reports.Warning, at(item, status), "The status is neither ACTIVE nor PAUSED, so Codex may not run the automation")
	}
	addText(item, record.Get("prompt"), workspace.Prompt)
	item.Texts = append(item.Texts, workspace.Text{Text: file.Whole(), Path: r.Path, Role: workspace.Data})

	home := up(r.Path, 3)
	job.SkillDirs = append(skillHomes(up(home, 1)), filepath.Join(home, "skills"))
	job.OnlySkillDirs = true
	for _, dir := range record.Get("cwds").Items() {
		worksInDeclared(item, dir, up(home, 1))
	}
	if dirs := record.Get("cwds"); dirs.Is(tree.List) && len(dirs.Children) == 0 && record.Get("kind").Lower() != "heartbeat" {
		addProblem(item, "launch/missing-reference", reports.Warning, at(item, dirs), "The automation lists no folder to work in, so Codex may skip its runs")
	}
	if file.BOM > 0 {
		addProblem(item, "store/invalid", reports.Warning, item.Place, "The file starts with a byte order mark, which may hide the automation from Codex")
	}
	if fault != nil {
		job.HasWork = true
		addProblem(item, "store/invalid", reports.Error, faultPlace(r.Path, file.Whole(), fault), "The automation is not valid TOML, so Codex cannot load it: "+workspace.Clip(fault.Message, 200)).Gap = true
	}
	if rule := record.Get("rrule"); rule != nil {
		parsed, err := schedule.RRule(rule.String(), timeOf(record.Get("created_at")))
		if err == nil {
			parsed.Inexact = true // users report local time for some rules and UTC for others
		}
		setSchedule(item, rule, parsed, err)
	}
	r.readCodexRuns(item, filepath.Join(home, "sqlite", "codex-dev.db"))
	return true
}

// readCodexRuns takes run times from the app's database. Its layout is unconfirmed, so any surprise means no run state.
func (r *reading) readCodexRuns(item *workspace.Item, path string) {
	if !r.files.Exists(path) {
		return
	}
	rows, err := r.queryStore(path, "SELECT next_run_at, last_run_at FROM automations WHERE id = ?", item.ID)
	if err != nil || len(rows) == 0 {
		return
	}
	runs := &item.Job.Runs
	runs.Recorded, runs.Place, runs.Grace = true, item.Place, time.Hour
	runs.NextAt, _ = schedule.Time(rows[0]["next_run_at"], time.UTC)
	runs.LastAt, _ = schedule.Time(rows[0]["last_run_at"], time.UTC)
}
