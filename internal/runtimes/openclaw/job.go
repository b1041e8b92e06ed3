package openclaw

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/internal/workspace/schedule"
	"github.com/sweepd/sweepd/reports"
)

var dialect = schedule.Dialect{Seconds: schedule.SecondsFirst, Names: true, Macros: true, Extensions: true}

// grace allows for the five minutes by which OpenClaw staggers jobs on the hour.
const grace = 10 * time.Minute

func readJob(r *reader.Reading, home stateDir, record *tree.Node) reader.Item {
	item := r.StoreJob("openclaw", record)
	job, payload := item.Job, record.Get("payload")
	if !home.cronEnabled && item.Enabled {
		switchedOff(r, item)
	}
	item.Model, job.Timeout = payload.Get("model").String(), reader.TimeoutOf(payload)
	job.Runner, job.Skills.Bundled = record.Get("agentId").String(), bundledSkills
	work := workspaceOf(r, home, job.Runner)
	job.Dirs, job.DirsKnown = []string{work, home.dir}, job.Runner == "" && r.Files.Exists(work)
	job.Skills.Dirs = slices.Concat(reader.SkillHomes(work), []string{filepath.Join(home.dir, "skills"), filepath.Join(home.dir, "extensions")}, home.extraSkillDirs)
	job.Skills.Closed = r.Files.Exists(work)
	job.Variant = reader.Flatten(record.Get("delivery.to"))
	job.Commands.Disable = []string{"openclaw", "cron", "disable", item.ID}
	job.Commands.Inspect = []string{"openclaw", "cron", "runs", item.ID}
	// A declaration key marks a job that OpenClaw writes itself.
	managed := record.Get("declarationKey") != nil
	job.Exempt = managed

	switch kind := payload.Get("kind").Lower(); kind {
	case "command", "script", "heartbeat":
		job.HasWork, job.Variant = true, job.Variant+reader.Flatten(payload)
		addCommand(item, payload.Get("argv"))
		item.AddText(payload.Get("script", "input"), workspace.Script)
	default:
		prompt, flag := payload.Get("message", "text"), "--message"
		if kind == "systemevent" {
			flag = "--system-event"
		}
		if !slices.Contains([]string{"", "agentturn", "systemevent"}, kind) {
			item.Report(rule.StoreInvalid, item.At(payload.Get("kind")), "The payload is of a kind that sweepd does not know, so OpenClaw may refuse the job").
				As(reports.Warning)
			job.HasWork = true
		}
		item.RequireKind(prompt, tree.String, "text")
		item.AddText(prompt, workspace.Prompt)
		job.Commands.SetPrompt = []string{"openclaw", "cron", "edit", item.ID, flag}
	}
	item.RequireKind(payload, tree.Map, "an object")
	item.AddText(record.Get("trigger.script"), workspace.Script)
	addCommand(item, record.Get("schedule.command"))
	if unsafe := payload.Get("allowUnsafeExternalContent"); unsafe.Bool(false) {
		item.Report(rule.PermissionBypass, item.At(unsafe), "Switches off OpenClaw's guard around external content")
	}
	item.CheckBytes(record)
	readSchedule(item, record.Get("schedule"))
	job.ZoneOmitted = job.ZoneOmitted && !managed
	job.Runs.Untold = record.Get("delivery.mode").Lower() == "none" || record.Get("delivery") == nil && record.Get("failureAlert") == nil
	return item
}

// switchedOff reports, once for all its jobs, that the scheduler is off.
func switchedOff(r *reader.Reading, item reader.Item) {
	if slices.IndexFunc(r.Items, func(other *workspace.Item) bool { return other.Enabled }) == len(r.Items)-1 {
		finding := item.Report(rule.ScheduleNever, item.Place, "OpenClaw's cron.enabled is false, so no job fires")
		finding.Help, finding.WholeStore = "Set cron.enabled to true, or disable the jobs.", true
	}
}

// addCommand has a command checked, whether it is one string or a list of arguments.
func addCommand(item reader.Item, command *tree.Node) {
	args := command.Items()
	if len(args) == 0 {
		item.AddText(command, workspace.Script)
		return
	}
	if len(args) == 3 && strings.HasPrefix(args[1].Value, "-") && strings.HasSuffix(args[1].Value, "c") {
		item.AddText(args[2], workspace.Script)
		return
	}
	if program := args[0].String(); strings.HasPrefix(program, "/") && !strings.Contains(program, "bin/") {
		item.References = append(item.References, workspace.Reference{Target: workspace.ToScript, Name: program, Place: item.At(args[0]), Required: true})
	}
	words := make([]string, len(args))
	for i, arg := range args {
		if words[i] = arg.Value; strings.ContainsAny(arg.Value, " \n") {
			words[i] = `"` + strings.ReplaceAll(arg.Value, `"`, `\"`) + `"`
		}
	}
	text := command.Source.Align(strings.Join(words, " "), args[0].Offset)
	item.Texts = append(item.Texts, workspace.Text{Text: text, Path: item.Place.Path, Role: workspace.Script})
}

func readSchedule(item reader.Item, spelt *tree.Node) {
	var parsed *schedule.Schedule
	var err error
	value := cmp.Or(spelt.Get("expr", "cron", "everyMs", "at", "atMs"), spelt)
	switch kind := spelt.Get("kind").Lower(); {
	case spelt == nil:
		item.Report(rule.ScheduleInvalid, item.Place, "The job has no schedule")
		return
	case kind == "on-exit" || kind == "stream":
		item.Job.OnEvent = true
		return
	case kind == "cron", kind == "" && spelt.Get("everyMs", "at", "atMs") == nil:
		parsed, err = schedule.Cron(value.String(), dialect)
	case kind == "every", kind == "" && spelt.Get("everyMs") != nil:
		parsed, err = schedule.Interval(reader.DurationOf(spelt.Get("everyMs"), time.Millisecond), time.UnixMilli(int64(spelt.Get("anchorMs").Number())))
	case kind == "at", kind == "":
		parsed, err = reader.Once(value, time.UTC)
	default:
		err = reader.UnknownKind(kind, "at", "every", "cron", "on-exit", "stream")
	}
	item.SetSchedule(value, parsed, err)
	item.SetZone(spelt.Get("tz"))
	item.Job.Runs.Grace = grace + reader.DurationOf(spelt.Get("staggerMs"), time.Millisecond)
}
