package claude

import (
	"cmp"
	"slices"
	"time"

	"github.com/sweepd/sweepd/internal/disk/paths"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/internal/workspace/schedule"
	"github.com/sweepd/sweepd/reports"
)

// taskDialect has five fields and numbers only.
var taskDialect = schedule.Dialect{}

func isTask(record *tree.Node) bool {
	return record.Get("cron") != nil && record.Child("prompt") != nil
}

func taskRecords(r *reader.Reading, root *tree.Node) *tree.Node {
	list := root.Get("tasks")
	if list.Is(tree.List) && (isTaskFile(r.Entry) || slices.ContainsFunc(list.Children, isTask)) {
		return list
	}
	return nil
}

func readTasks(r *reader.Reading, _ *tree.Node, records []*tree.Node) {
	const lifetime = 7 * 24 * time.Hour
	s := sessionSetup(r)
	for _, record := range records {
		item := r.StoreJob("claude-cli", record)
		job := item.Job
		if !item.Enabled {
			item.Enabled = true
			item.Report(rule.StoreInvalid, item.At(record.Get("enabled")),
				"Claude Code has no pause flag and is reported to ignore \"enabled\": false, so the task may still run").
				As(reports.Warning).Help = "Ask Claude Code to delete the task (CronDelete)."
		}
		item.RequireKind(record.Get("prompt"), tree.String, "text")
		item.AddText(record.Get("prompt"), workspace.Prompt)
		job.Commands.Advice = "Ask Claude Code to delete the task (CronDelete) and create it again (CronCreate)."
		job.Runs.LastAt = reader.TimeOf(record.Get("lastFiredAt"))
		s.adoptSessionJob(r, item)

		parsed, err := schedule.Cron(record.Get("cron").String(), taskDialect)
		created := reader.TimeOf(record.Get("createdAt"))
		switch {
		case err != nil || created.IsZero():
		case record.Get("recurring").Bool(false) && record.Get("permanent").Bool(false):
		case record.Get("recurring").Bool(false):
			job.Ends = created.Add(cmp.Or(reader.DurationOf(record.Get("maxAgeMs"), time.Millisecond), lifetime))
		case !parsed.Next(created.Local()).IsZero():
			parsed = schedule.At(parsed.Next(created.Local()))
		}
		item.SetSchedule(record.Get("cron"), parsed, err)
	}
}

// sessionSetup is the setup of a session in the project whose .claude folder holds the entry.
func sessionSetup(r *reader.Reading) *setup {
	return readSetup(r.Files, openSession, paths.InHome("CLAUDE_CONFIG_DIR", ".claude"), paths.Up(r.Path, 2))
}

func (s *setup) adoptSessionJob(r *reader.Reading, item reader.Item) {
	reader.WorksIn(item.Job, s.dir)
	s.inheritModel(item.Item)
	s.audit(item)
	p := s.policy()
	item.Job.Policy, item.Job.Skills = p, s.skills(r.Files, p)
	if value, from := s.first(func(l *layer) string { return string(l.Env.DisableCron) }); isOn(value) {
		r.Forecast(item, rule.LaunchRefused, from.placeOf("env.CLAUDE_CODE_DISABLE_CRON"),
			"CLAUDE_CODE_DISABLE_CRON switches Claude Code's scheduler off", from.name).
			Help = "Remove the setting if the tasks should run, or else delete them."
	}
}

func isLoopFile(e reader.Entry) bool {
	return e.Name() == "loop.md" && e.Parent(1) == ".claude" && e.SkillDir == ""
}

func readLoopFile(r *reader.Reading) bool {
	const cutAt = 25_000
	item, p := r.MarkdownJob("claude-loop", "loop")
	sessionSetup(r).adoptSessionJob(r, item)
	item.Job.OnEvent = true
	if p != nil && len(p.File.Bytes()) > cutAt {
		item.Report(rule.StoreInvalid, workspace.PlaceIn(r.Path, p.File.Whole(), cutAt, cutAt+1),
			"Claude Code cuts loop.md at 25,000 bytes, so the agent never sees the text from here on").
			As(reports.Warning).Help = "Shorten the prompt, or move detail into a file that it links to."
	}
	return true
}

func isTaskFile(e reader.Entry) bool { return e.Name() == "scheduled_tasks.json" }
