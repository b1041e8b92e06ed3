package claude

import (
	"cmp"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sweepd/sweepd/internal/disk/paths"
	"github.com/sweepd/sweepd/internal/runtimes/permit"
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
	setUpDesktopTask(r, desktopTask(r), paths.Up(r.Path, 3), nil)
	return true
}

func desktopTask(r *reader.Reading) reader.Item {
	item, _ := r.MarkdownJob("claude-desktop", filepath.Base(r.Dir()))
	home := paths.Up(r.Path, 3)
	job := item.Job
	job.Dirs, job.Edited = append(job.Dirs, r.Dir()), item.Modified
	job.Commands.Advice = "Edit the task's SKILL.md, or change the task in the Claude app; never edit the registry, which the app overwrites."
	readTaskRuns(r, item, filepath.Join(home, "projects"))
	return item
}

func desktopRecords(_ *reader.Reading, root *tree.Node) *tree.Node { return root.Get("scheduledTasks") }

func readDesktopRegistry(r *reader.Reading, _ *tree.Node, records []*tree.Node) {
	if len(records) == 0 {
		checkEmptied(r)
	}
	for _, record := range records {
		entry := r.StoreJob("claude-desktop", record)
		item := joinTaskFile(r, entry, record.Get("filePath"))
		item.ID, item.Enabled = entry.ID, entry.Enabled
		item.Model = cmp.Or(record.Get("model").String(), item.Model)
		job := item.Job
		job.Store = r.Path
		job.Runs.Recorded = true
		if recorded := reader.TimeOf(record.Get("lastRunAt")); recorded.After(job.Runs.LastAt) {
			job.Runs.LastAt = recorded
		}

		// Fields are placed in the registry, though the item's own file is its prompt.
		own := item.Place
		item.Place = entry.Place
		item.WorksInDeclared(record.Get("cwd"), r.Dir())
		if own != entry.Place {
			setUpDesktopTask(r, item, paths.Up(own.Path, 3), record)
		}
		// Only the registry says that a task is started by hand.
		job.OnEvent = record.Get("cronExpression", "fireAt") == nil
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

// setUpDesktopTask works out what a task runs under. Without its record in the registry, its folder and mode are unknown.
func setUpDesktopTask(r *reader.Reading, item reader.Item, config string, record *tree.Node) {
	job := item.Job
	s := readSetup(r.Files, desktop, config, job.Setup.Workspace)
	s.ownMode = record.Get("permissionMode").String()
	s.inheritModel(item.Item)
	s.audit(item)
	isUntrusted := s.trust == untrusted && r.Files.Exists(s.dir)
	if cwd := record.Get("cwd"); isUntrusted && !isBelowTrusted(r, config, s.dir) {
		found := r.Forecast(item, rule.LaunchRefused, item.At(cwd),
			"The task's folder is not trusted in .claude.json, and the app is reported to skip such runs")
		found.As(reports.Warning).Help = "If you trust the folder, open it in the Claude app once and say so."
	}
	p := s.policy()
	for _, approved := range record.Get("approvedPermissions").Items() {
		if strings.HasPrefix(approved.Get("toolName").String(), "Bash") {
			p.approver = "the task has saved approvals for shell commands"
		}
	}
	p.ranWell = job.Runs.LastOK && job.Runs.LastAt.After(job.Edited)
	job.Policy, job.Skills = p, s.skills(r.Files, p)
	job.Skills.Closed = record != nil
}

func isBelowTrusted(r *reader.Reading, config, dir string) bool {
	for ; filepath.IsAbs(dir) && dir != "/"; dir = filepath.Dir(dir) {
		if trustOf(r.Files, config, dir) == trusted {
			return true
		}
	}
	return false
}

// checkEmptied reports a registry with no tasks while their prompts are still on disk, unless another account's registry lists some.
func checkEmptied(r *reader.Reading) {
	accounts := paths.Up(r.Path, 3)
	for _, account := range r.Files.List(accounts) {
		for _, session := range r.Files.List(filepath.Join(accounts, account.Name())) {
			head, _ := r.Files.Head(filepath.Join(accounts, account.Name(), session.Name(), "scheduled-tasks.json"), 8<<10)
			if strings.Contains(head, `"filePath"`) {
				return
			}
		}
	}
	for _, config := range []string{filepath.Join(r.Root, ".claude"), paths.InHome("CLAUDE_CONFIG_DIR", ".claude")} {
		dir := permit.Join(config, "scheduled-tasks")
		tasks := slices.DeleteFunc(r.Files.List(dir), func(task fs.DirEntry) bool { return !r.Files.Exists(filepath.Join(dir, task.Name(), "SKILL.md")) })
		if len(tasks) > 0 {
			message := fmt.Sprintf("The registry lists no task, so nothing runs the prompts still on disk (%d); an update can empty it", len(tasks))
			r.Report(rule.StoreStale, workspace.FileStart(r.Path), message).
				As(reports.Warning).Help = "Create the tasks again in the Claude app. If you deleted them on purpose, remove their folders."
			return
		}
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
			"The field \"fireAt\" of task %q must be milliseconds since 1970, not text; "+
				"the app is reported to stop every task in such a registry (%d besides this one)",
			item.ID, others))
		finding.Help, finding.WholeStore = "Delete this task in the Claude app and create it again.", true
	}
	if parsed, err := reader.Once(fireAt, time.Local); err == nil && item.Job.Schedule == nil {
		item.SetSchedule(fireAt, parsed, nil)
	}
}
