package formats

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/schedule"
	"github.com/sweepd/sweepd/reports"
)

// claudeCron has five fields and numbers only.
var claudeCron = schedule.Dialect{}

func isDesktopTask(e Entry) bool { return isSkillFile(e) && e.parent(2) == "scheduled-tasks" }

// readDesktopTask reads a desktop task's prompt. Its schedule is in a registry elsewhere, which supersedes this if it is swept too.
func readDesktopTask(r *reading) bool {
	if r.isCopied(up(r.Path, 3)) {
		return r.skip(copiedReason)
	}
	r.desktopTask()
	return true
}

func (r *reading) desktopTask() *workspace.Item {
	item, _ := r.markdownJob("claude-desktop", filepath.Base(r.dir()))
	home := up(r.Path, 3)
	job := item.Job
	job.Dirs = append(job.Dirs, r.dir())
	job.SkillDirs = append(append(job.SkillDirs, filepath.Join(home, "skills")), skillHomes(up(home, 1))...)
	job.SkillDirs = append(job.SkillDirs, filepath.Join(home, "plugins"))
	job.CommandDirs = append(job.CommandDirs, filepath.Join(home, "commands"))
	job.Commands.Advice = "Edit the task's SKILL.md, or change the task in the Claude app; never edit the registry, which the app overwrites."
	r.readTranscript(item, filepath.Join(home, "projects"))
	return item
}

func desktopRecords(_ *reading, root *tree.Node) *tree.Node { return root.Get("scheduledTasks") }

func readDesktopRegistry(r *reading, _ jsonStore, records []*tree.Node) {
	for _, record := range records {
		entry := r.storeJob("claude-desktop", record)
		item := r.joinTaskFile(entry, record.Get("filePath"))
		item.ID, item.Enabled = entry.ID, entry.Enabled
		item.Model = cmp.Or(record.Get("model").String(), item.Model)
		job := item.Job
		job.Store = r.Path
		job.Runs.Recorded, job.Runs.LastAt = true, timeOf(record.Get("lastRunAt"))

		// Fields are placed in the registry, though the item's own file is its prompt.
		own := item.Place
		item.Place = entry.Place
		worksInDeclared(item, record.Get("cwd"), r.dir())
		// Only the registry says in which project a task runs, and that it is started by hand.
		job.OnlySkillDirs, job.OnEvent = true, record.Get("cronExpression", "fireAt") == nil
		readDesktopSchedule(item, record, len(records)-1)
		switch mode := record.Get("permissionMode"); mode.Lower() {
		case "bypasspermissions":
			addProblem(item, "trigger/permission-bypass", reports.Error, at(item, mode), "Runs with Claude Code's permission checks off")
		case "default", "manual":
			addProblem(item, "launch/interactive", reports.Info, at(item, mode),
				"Runs in Manual permission mode, where a tool that is not yet approved holds the run until someone answers").Help = "Run the task once while you watch, and approve the tools that it needs."
		}
		item.Place = own
	}
}

// joinTaskFile replaces a registry entry, the last item, with the task that its file holds.
func (r *reading) joinTaskFile(entry *workspace.Item, spelt *tree.Node) *workspace.Item {
	path := expand(spelt.String(), r.dir())
	// A registry may come from another machine, or a copy of a home folder.
	_, tail, _ := strings.Cut(strings.ReplaceAll(spelt.String(), `\`, "/"), "/.claude/")
	for _, candidate := range []string{path, filepath.Join(r.Root, ".claude", cmp.Or(tail, "scheduled-tasks/"+entry.ID+"/SKILL.md"))} {
		if info, err := r.files.Stat(candidate); err != nil || info.IsDir() {
			continue
		}
		task := &reading{Entry: Entry{Path: candidate, Root: r.Root}, files: r.files}
		item := task.desktopTask()
		r.Items[len(r.Items)-1], r.Supersedes = item, append(r.Supersedes, candidate)
		return item
	}
	entry.Job.HasWork, entry.Job.Exempt = true, true
	addProblem(entry, "launch/missing-reference", reports.Error, at(entry, spelt), fmt.Sprintf("The task's prompt file %q does not exist", workspace.Clip(spelt.String(), 200)))
	return entry
}

func readDesktopSchedule(item *workspace.Item, record *tree.Node, others int) {
	if cron := record.Get("cronExpression"); cron.String() != "" {
		parsed, err := schedule.Cron(cron.String(), schedule.Dialect{Names: true})
		setSchedule(item, cron, parsed, err)
	}
	fireAt := record.Get("fireAt")
	if fireAt == nil {
		return
	}
	if !fireAt.Is(tree.Literal) {
		finding := addProblem(item, "store/invalid", reports.Error, at(item, fireAt), fmt.Sprintf(
			"The field \"fireAt\" of task %q must be milliseconds since 1970, not text; the app is reported to stop every task in such a registry (%d besides this one)", item.ID, others))
		finding.Help, finding.WholeStore = "Delete this task in the Claude app and create it again.", true
	}
	if parsed, err := once(fireAt, time.Local); err == nil && item.Job.Schedule == nil {
		setSchedule(item, fireAt, parsed, nil)
	}
}

func claudeTaskRecords(r *reading, root *tree.Node) *tree.Node {
	list := root.Get("tasks")
	isTask := func(record *tree.Node) bool { return record.Get("cron") != nil && record.Child("prompt") != nil }
	if list.Is(tree.List) && (r.hasStoreName() || slices.ContainsFunc(list.Children, isTask)) {
		return list
	}
	return nil
}

func readClaudeTasks(r *reading, _ jsonStore, records []*tree.Node) {
	const lifetime = 7 * 24 * time.Hour
	for _, record := range records {
		item := r.storeJob("claude-cli", record)
		job := item.Job
		if !item.Enabled {
			item.Enabled = true
			addProblem(item, "store/invalid", reports.Warning, at(item, record.Get("enabled")),
				"Claude Code has no pause flag and is reported to ignore \"enabled\": false, so the task may still run").Help = "Ask Claude Code to delete the task (CronDelete)."
		}
		requireKind(item, record.Get("prompt"), tree.String, "text")
		addText(item, record.Get("prompt"), workspace.Prompt)
		worksIn(job, up(r.Path, 2))
		job.OnlySkillDirs = true
		job.Commands.Advice = "Ask Claude Code to delete the task (CronDelete) and create it again (CronCreate)."
		job.Runs.LastAt = timeOf(record.Get("lastFiredAt"))

		parsed, err := schedule.Cron(record.Get("cron").String(), claudeCron)
		created := timeOf(record.Get("createdAt"))
		switch {
		case err != nil || created.IsZero():
		case record.Get("recurring").Bool(false):
			job.Ends = created.Add(lifetime)
		case !parsed.Next(created.Local()).IsZero():
			parsed = schedule.At(parsed.Next(created.Local()))
		}
		setSchedule(item, record.Get("cron"), parsed, err)
	}
}
