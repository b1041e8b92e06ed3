package openclaw

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/text/words"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/internal/workspace/schedule"
	"github.com/sweepd/sweepd/reports"
)

// grace allows for the five minutes by which OpenClaw staggers jobs on the hour.
const grace = 10 * time.Minute

// job is an item that is being read, with all that decides how it runs.
type job struct {
	reader.Item
	r        *reader.Reading
	record   *tree.Node
	settings *settings
	agent    agent
}

// runAs makes a job of an item that the agent of that id runs.
func (s *settings) runAs(r *reader.Reading, item reader.Item, id string) job {
	j := job{Item: item, r: r, settings: s, agent: s.agentNamed(r, id)}
	item.Job.Skills, item.Job.Setup.Agent = s.skillsOf(r, j.agent), j.agent.id
	if r.Files.Exists(j.agent.workspace) {
		item.Job.Setup.Workspace = j.agent.workspace
	}
	return j
}

func (j job) session() string { return j.record.Get("sessionTarget").Lower() }

func (j job) kind() string { return j.record.Get("payload.kind").Lower() }

// ownKeys start the declaration keys of the jobs that OpenClaw writes itself.
var ownKeys = []string{"heartbeat:", "skill-collection-review:", "memory-core:", "openclaw-"}

func readJob(r *reader.Reading, s *settings, record *tree.Node) job {
	item, payload := r.StoreJob("openclaw", record), record.Get("payload")
	item.Job.Runner = record.Get("agentId").String()
	j := s.runAs(r, item, item.Job.Runner)
	j.record = record
	job := item.Job
	job.Timeout = j.timeLimit()
	job.Dirs, job.DirsKnown = []string{j.agent.workspace, s.dir}, job.Runner == "" && r.Files.Exists(j.agent.workspace)
	job.Variant = reader.Flatten(record.Get("delivery.to"))
	job.Commands.Disable = []string{"openclaw", "cron", "disable", item.ID}
	job.Commands.Inspect = []string{"openclaw", "cron", "runs", item.ID}
	managed := slices.ContainsFunc(ownKeys, func(prefix string) bool { return strings.HasPrefix(record.Get("declarationKey").String(), prefix) })
	managed = managed || strings.HasPrefix(record.Get("description").String(), "[managed-by=")
	if !words.Listed("command script", j.kind()) {
		j.setModel(payload.Get("model").String(), j.session() == "main")
		j.setPolicy()
	}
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
		if kind == "agentturn" {
			job.Commands.SetModel = []string{"openclaw", "cron", "edit", item.ID, "--model"}
			job.Commands.WithoutAgent = []string{"openclaw", "cron", "edit", item.ID, "--command", "COMMAND"}
		}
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
	return j
}

// timeLimit is 0 for a job that has none.
func (j job) timeLimit() time.Duration {
	if payload := j.record.Get("payload"); payload.Get("timeoutSeconds") != nil || reader.TimeoutOf(payload) > 0 {
		return reader.TimeoutOf(payload)
	}
	return map[string]time.Duration{"agentturn": time.Hour, "command": 10 * time.Minute, "script": 5 * time.Minute}[j.kind()]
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
		parsed, err = schedule.Cron(value.String(), schedule.Croner)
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
