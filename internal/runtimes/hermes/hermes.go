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
	"github.com/sweepd/sweepd/internal/text/words"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/internal/workspace/schedule"
)

// Runtime is Hermes.
var Runtime = reader.Runtime{
	Candidate: candidate,

	Folder: ".hermes",
	Loads:  reader.Loader{Name: "Hermes", NoFrontMatter: true, LooseYAML: true, NoName: true, NoDescription: true, LongDescription: true},
	Homes:  func() []string { return []string{paths.InHome("HERMES_HOME", ".hermes")} },
	Stores: []reader.Store{{
		IsOwnPlace: reader.Entry.IsJobsFile, Live: liveStore, TakesControls: true,
		Resembles: func(has func(...string) bool) bool { return has("schedule") && has("prompt", "jobs") },
		Records:   records, Read: readStore,
	}},
	Programs: map[string]reader.Program{"hermes": {CLI: commandline.CLI{
		PromptFlags: "-q --query -z --oneshot", Starters: "-q --query -z --oneshot",
		Valued: "-m --model -p --profile -t --toolsets -s --skills --provider",
	}}},
}

func records(r *reader.Reading, root *tree.Node) *tree.Node {
	list := cmp.Or(root.Get("jobs"), root)
	isJob := func(record *tree.Node) bool {
		hasWork := record.Child("prompt") != nil || record.Get("script", "skills", "skill", "next_run_at", "schedule.display") != nil
		return record.Child("schedule") != nil && hasWork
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
	p := readProfile(r)
	ledger := readLedger(r)
	for _, record := range records {
		p.readJob(r, record, ledger)
	}
	p.reportStop(r)
}

func (p *profile) readJob(r *reader.Reading, record *tree.Node, ledger ledger) {
	item := r.StoreJob("hermes", record)
	job := item.Job
	item.Enabled = item.Enabled && !words.Listed("paused completed", record.Get("state").Lower()) && record.Get("paused_at").String() == ""
	job.Dirs = []string{filepath.Join(p.dir, "scripts"), p.dir}
	job.Commands = workspace.Commands{
		SetPrompt: p.command("cron", "edit", item.ID, "--prompt"), Disable: p.command("cron", "pause", item.ID), Inspect: p.command("cron", "list"),
	}
	job.Variant = reader.Flatten(record.Get("skills", "skill")) + reader.Flatten(record.Get("script")) + reader.Flatten(record.Get("deliver"))
	job.Setup.Agent, job.Edited = p.name, reader.TimeOf(record.Get("updated_at"))
	item.WorksInDeclared(record.Get("workdir"), p.dir)
	if job.Exempt = record.Get("no_agent").Bool(false); job.Exempt {
		job.Timeout = p.scriptLimit
	} else {
		p.readAgent(item, record)
	}
	item.CheckBytes(record)
	defer r.ReportBrokenSettings(item, p.broken) // once its runs are known
	spelt := record.Get("schedule")
	readSchedule(item, spelt, p.zone)
	if isLive := r.IsJobsFile() && record.Get("id") != nil; isLive && job.Schedule != nil && !spelt.Is(tree.Map) {
		item.Report(rule.ScheduleNever, item.At(spelt), "Hermes drops a schedule that is text and not an object, so the job never fires").
			Help = "Set it again with hermes cron edit --schedule."
	}
	readRuns(r, item, record, ledger)
	for _, key := range []string{"script", "monitor_script"} {
		if script := record.Get(key); script.String() != "" {
			job.HasWork = true
			p.readScript(r, item, script)
		}
	}
	p.checkDelivery(item, record)
}

// readAgent reads what only a job with an agent has.
func (p *profile) readAgent(item reader.Item, record *tree.Node) {
	job, policy := item.Job, p.policyOf(item, record)
	item.Model, job.Setup.ModelFrom = p.modelOf(record)
	job.Commands.SetModel = p.command("cron", "edit", item.ID, "--model")
	job.Commands.WithoutAgent = p.command("cron", "edit", item.ID, "--no-agent", "--script", "SCRIPT")
	job.Policy, job.Skills = policy, p.skillsOf(job.Setup.Workspace, policy.toolsets)
	item.RequireKind(record.Get("prompt"), tree.String, "text")
	item.AddText(record.Get("prompt"), workspace.Prompt)
	skills := item.Declare(record.Get("skills", "skill"), workspace.ToSkill)
	for i := range skills {
		skills[i].Preloaded, job.HasWork = true, true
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
		parsed, err = schedule.Any(spelt.String(), schedule.Croniter)
	case kind == "cron":
		parsed, err = schedule.Cron(spelt.Get("expr").String(), schedule.Croniter)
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
