// Package hermes knows Hermes Agent: its profiles, job store and run records.
package hermes

import (
	"cmp"
	"path/filepath"
	"slices"
	"time"

	"github.com/sweepd/sweepd/internal/disk/paths"
	"github.com/sweepd/sweepd/internal/runtimes/commandline"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/internal/workspace/schedule"
)

// Runtime is Hermes.
var Runtime = reader.Runtime{
	Folder: ".hermes",
	Homes:  func() []string { return []string{paths.InHome("HERMES_HOME", ".hermes")} },
	Stores: []reader.Store{{
		IsOwnPlace: reader.Entry.IsJobsFile, Live: liveStore, Tolerant: true,
		Resembles: func(has func(...string) bool) bool { return has("schedule") && has("prompt", "jobs") },
		Records:   records, Read: readStore,
	}},
	Programs: map[string]reader.Program{"hermes": {CLI: commandline.CLI{
		PromptFlags: "-q --query -z --oneshot", Starters: "-q --query -z --oneshot",
		Valued: "-m --model -p --profile -t --toolsets -s --skills --provider",
	}}},
}

var dialect = schedule.Dialect{Seconds: schedule.SecondsLast, Names: true, Macros: true, Extensions: true}

func records(r *reader.Reading, root *tree.Node) *tree.Node {
	list := cmp.Or(root.Get("jobs"), root)
	isJob := func(record *tree.Node) bool {
		return record.Child("schedule") != nil && (record.Child("prompt") != nil || record.Get("script", "skills", "skill", "next_run_at", "schedule.display") != nil)
	}
	isEmpty := list.Is(tree.List) && len(list.Children) == 0
	if slices.ContainsFunc(list.Items(), isJob) || r.IsJobsFile() && isEmpty {
		return list
	}
	return nil
}

func readStore(r *reader.Reading, root *tree.Node, records []*tree.Node) {
	if !r.KnownVersion(root, "Hermes") {
		return
	}
	home := readProfile(r)
	for _, record := range records {
		item := r.StoreJob("hermes", record)
		job, state := item.Job, record.Get("state").Lower()
		item.Enabled = item.Enabled && state != "paused" && state != "completed"
		item.Model = cmp.Or(record.Get("model").String(), home.model)
		job.Skills = workspace.Skills{Dirs: slices.Clone(home.skillDirs), Closed: true}
		job.Dirs = []string{filepath.Join(home.dir, "scripts"), home.dir}
		job.Commands = workspace.Commands{
			SetPrompt: []string{"hermes", "cron", "edit", item.ID, "--prompt"},
			Disable:   []string{"hermes", "cron", "pause", item.ID},
			Inspect:   []string{"hermes", "cron", "list"},
		}
		job.Exempt = record.Get("no_agent").Bool(false)
		if job.Exempt {
			item.Model = ""
		} else {
			item.RequireKind(record.Get("prompt"), tree.String, "text")
			item.AddText(record.Get("prompt"), workspace.Prompt)
			skills := item.Declare(record.Get("skills", "skill"), workspace.ToSkill)
			for i := range skills {
				skills[i].Preloaded = true
			}
		}
		for _, key := range []string{"script", "monitor_script"} {
			if script := record.Get(key); script.String() != "" {
				item.Needs(workspace.ToScript, paths.Expand(script.String(), job.Dirs[0]), script)
			}
		}
		job.HasWork = len(item.References) > 0
		job.Variant = reader.Flatten(record.Get("skills", "skill")) + reader.Flatten(record.Get("script")) + reader.Flatten(record.Get("deliver"))
		item.WorksInDeclared(record.Get("workdir"), home.dir)
		item.CheckBytes(record)
		readSchedule(item, record.Get("schedule"), home.zone)
		readRuns(r, item, record)
	}
}

func readSchedule(item reader.Item, spelt *tree.Node, zone *time.Location) {
	var parsed *schedule.Schedule
	var err error
	value := cmp.Or(spelt.Get("expr", "minutes", "run_at"), spelt)
	switch kind := spelt.Get("kind").Lower(); {
	case spelt == nil:
		item.Report(rule.ScheduleInvalid, item.Place, "The job has no schedule")
		return
	case !spelt.Is(tree.Map):
		parsed, err = schedule.Any(spelt.String(), dialect)
	case kind == "cron":
		parsed, err = schedule.Cron(spelt.Get("expr").String(), dialect)
	case kind == "interval":
		value = cmp.Or(spelt.Get("minutes"), spelt)
		parsed, err = schedule.Interval(reader.DurationOf(value, time.Minute), time.Time{})
	case kind == "once":
		value = cmp.Or(spelt.Get("run_at"), spelt)
		parsed, err = reader.Once(value, cmp.Or(zone, time.Local))
	default:
		err = reader.UnknownKind(kind, "once", "interval", "cron")
	}
	if err == nil {
		parsed = parsed.In(zone)
	}
	item.SetSchedule(value, parsed, err)
}
