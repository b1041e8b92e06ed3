package claude

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/sweepd/sweepd/internal/disk/paths"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/internal/workspace/schedule"
	"github.com/sweepd/sweepd/reports"
)

func isDesktopTask(e reader.Entry) bool { return e.IsSkillFile() && e.Parent(2) == "scheduled-tasks" }

// readDesktopTask reads a desktop task's prompt. Its schedule is in a registry elsewhere, which supersedes this if it is swept too.
func readDesktopTask(r *reader.Reading) bool {
	if r.IsCopied(paths.Up(r.Path, 3)) {
		return r.Skip(reader.CopiedReason)
	}
	desktopTask(r)
	return true
}

func desktopTask(r *reader.Reading) reader.Item {
	item, _ := r.MarkdownJob("claude-desktop", filepath.Base(r.Dir()))
	home := paths.Up(r.Path, 3)
	job := item.Job
	job.Dirs = append(job.Dirs, r.Dir())
	job.Skills.Dirs = append(append(job.Skills.Dirs, filepath.Join(home, "skills")), reader.SkillHomes(paths.Up(home, 1))...)
	job.Skills.Dirs = append(job.Skills.Dirs, filepath.Join(home, "plugins"))
	job.Skills.CommandDirs = append(job.Skills.CommandDirs, filepath.Join(home, "commands"))
	job.Commands.Advice = "Edit the task's SKILL.md, or change the task in the Claude app; never edit the registry, which the app overwrites."
	readTranscript(r, item, filepath.Join(home, "projects"))
	return item
}

func desktopRecords(_ *reader.Reading, root *tree.Node) *tree.Node { return root.Get("scheduledTasks") }

func readDesktopRegistry(r *reader.Reading, _ *tree.Node, records []*tree.Node) {
	for _, record := range records {
		entry := r.StoreJob("claude-desktop", record)
		item := joinTaskFile(r, entry, record.Get("filePath"))
		item.ID, item.Enabled = entry.ID, entry.Enabled
		item.Model = cmp.Or(record.Get("model").String(), item.Model)
		job := item.Job
		job.Store = r.Path
		job.Runs.Recorded, job.Runs.LastAt = true, reader.TimeOf(record.Get("lastRunAt"))

		// Fields are placed in the registry, though the item's own file is its prompt.
		own := item.Place
		item.Place = entry.Place
		item.WorksInDeclared(record.Get("cwd"), r.Dir())
		// Only the registry says in which project a task runs, and that it is started by hand.
		job.Skills.Closed, job.OnEvent = true, record.Get("cronExpression", "fireAt") == nil
		readDesktopSchedule(item, record, len(records)-1)
		switch mode := record.Get("permissionMode"); mode.Lower() {
		case "bypasspermissions":
			item.Report(rule.PermissionBypass, item.At(mode), "Runs with Claude Code's permission checks off")
		case "default", "manual":
			item.Report(rule.LaunchInteractive, item.At(mode),
				"Runs in Manual permission mode, where a tool that is not yet approved holds the run until someone answers").
				As(reports.Info).Help = "Run the task once while you watch, and approve the tools that it needs."
		}
		item.Place = own
	}
}

// joinTaskFile replaces a registry entry, the last item, with the task that its file holds.
func joinTaskFile(r *reader.Reading, entry reader.Item, spelt *tree.Node) reader.Item {
	path := paths.Expand(spelt.String(), r.Dir())
	// A registry may come from another machine, or a copy of a home folder.
	_, tail, _ := strings.Cut(strings.ReplaceAll(spelt.String(), `\`, "/"), "/.claude/")
	for _, candidate := range []string{path, filepath.Join(r.Root, ".claude", cmp.Or(tail, "scheduled-tasks/"+entry.ID+"/SKILL.md"))} {
		if info, err := r.Files.Stat(candidate); err != nil || info.IsDir() {
			continue
		}
		task := &reader.Reading{Entry: reader.Entry{Path: candidate, Root: r.Root}, Files: r.Files, Runtimes: r.Runtimes}
		item := desktopTask(task)
		r.Items[len(r.Items)-1], r.Supersedes = item.Item, append(r.Supersedes, candidate)
		return item
	}
	entry.Job.HasWork, entry.Job.Exempt = true, true
	entry.Report(rule.LaunchMissingReference, entry.At(spelt), fmt.Sprintf("The task's prompt file %q does not exist", workspace.Clip(spelt.String(), 200)))
	return entry
}

func readDesktopSchedule(item reader.Item, record *tree.Node, others int) {
	if cron := record.Get("cronExpression"); cron.String() != "" {
		parsed, err := schedule.Cron(cron.String(), schedule.Dialect{Names: true})
		item.SetSchedule(cron, parsed, err)
	}
	fireAt := record.Get("fireAt")
	if fireAt == nil {
		return
	}
	if !fireAt.Is(tree.Literal) {
		finding := item.Report(rule.StoreInvalid, item.At(fireAt), fmt.Sprintf(
			"The field \"fireAt\" of task %q must be milliseconds since 1970, not text; the app is reported to stop every task in such a registry (%d besides this one)", item.ID, others))
		finding.Help, finding.WholeStore = "Delete this task in the Claude app and create it again.", true
	}
	if parsed, err := reader.Once(fireAt, time.Local); err == nil && item.Job.Schedule == nil {
		item.SetSchedule(fireAt, parsed, nil)
	}
}
