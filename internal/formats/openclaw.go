package formats

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/text/source"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/schedule"
	"github.com/sweepd/sweepd/reports"
)

var openClawCron = schedule.Dialect{Seconds: schedule.SecondsFirst, Names: true, Macros: true, Extensions: true}

// openClawGrace allows for the five minutes by which OpenClaw staggers jobs on the hour.
const openClawGrace = 10 * time.Minute

func openClawRecords(_ *reading, root *tree.Node) *tree.Node {
	list := cmp.Or(root.Get("jobs"), root)
	if slices.ContainsFunc(list.Items(), func(record *tree.Node) bool {
		return record.Get("payload").Is(tree.Map) && record.Child("schedule") != nil
	}) {
		return list
	}
	return nil
}

// openClawHome is the state directory, with its settings.
type openClawHome struct {
	dir      string
	settings *tree.Node
}

func (r *reading) openClawHome(dir string) openClawHome {
	home := openClawHome{dir: dir}
	if file, err := r.files.Read(filepath.Join(dir, "openclaw.json"), files.MaxMarkdown); err == nil {
		home.settings = tree.JSON5(file.Whole())
	}
	return home
}

func (h openClawHome) database() string { return filepath.Join(h.dir, "state", "openclaw.sqlite") }

func readOpenClawJSON(r *reading, store jsonStore, records []*tree.Node) {
	if !r.knownVersion(store.root, "OpenClaw") {
		return
	}
	home := r.openClawHome(up(r.Path, 2))
	if r.hasStoreName() && r.files.Exists(home.database()) && r.readLeftBehind(home, records) {
		return
	}
	var states *tree.Node
	statePath := filepath.Join(r.dir(), "jobs-state.json")
	if file, err := r.files.Read(statePath, files.MaxStore); err == nil {
		var fault *tree.SyntaxError
		if states, _, fault = tree.JSON(file.Whole()); fault != nil {
			finding := problem("store/invalid", reports.Warning, faultPlace(statePath, file.Whole(), fault), "The run state is not valid JSON: "+workspace.Clip(fault.Message, 200))
			finding.Gap = true
			r.Problems = append(r.Problems, finding)
		}
	} else if r.files.Exists(statePath) {
		r.Problems = append(r.Problems, Unreadable(statePath, err))
	}
	for _, record := range records {
		item := r.openClawJob(home, record)
		if state := states.Get("jobs").Child(item.ID).Get("state"); state != nil {
			readOpenClawState(item, state, statePath)
		} else {
			readOpenClawState(item, record.Get("state"), r.Path)
		}
		if isFileName(item.ID) {
			readOpenClawLog(item, r.lastLines(filepath.Join(r.dir(), "runs", item.ID+".jsonl"), 200))
		}
		// Saved output of "cron list" shows only what was late or hung when it was saved.
		if runs := &item.Job.Runs; !r.hasStoreName() {
			if item.Modified.Sub(runs.NextAt) < runs.Grace {
				runs.NextAt = time.Time{}
			}
			if item.Modified.Sub(runs.RunningSince) < cmp.Or(item.Job.Timeout, time.Hour) {
				runs.RunningSince = time.Time{}
			}
		}
	}
}

func (r *reading) openClawJob(home openClawHome, record *tree.Node) *workspace.Item {
	item := r.storeJob("openclaw", record)
	job, payload := item.Job, record.Get("payload")
	if enabled := home.settings.Get("cron.enabled"); !enabled.Bool(true) && item.Enabled {
		r.switchedOff(item)
	}
	item.Model, job.Timeout = payload.Get("model").String(), timeoutOf(payload)
	job.Runner, job.BundledSkills = record.Get("agentId").String(), openClawSkills
	work := r.openClawWorkspace(home, job.Runner)
	job.Dirs, job.DirsKnown = []string{work, home.dir}, job.Runner == "" && r.files.Exists(work)
	job.SkillDirs = slices.Concat(skillHomes(work), []string{filepath.Join(home.dir, "skills"), filepath.Join(home.dir, "extensions")})
	job.OnlySkillDirs = r.files.Exists(work)
	for _, dir := range home.settings.Get("skills.load.extraDirs").Strings() {
		job.SkillDirs = append(job.SkillDirs, expand(dir, home.dir))
	}
	job.Variant = flatten(record.Get("delivery.to"))
	job.Commands = workspace.Commands{Disable: []string{"openclaw", "cron", "disable", item.ID}, Inspect: []string{"openclaw", "cron", "runs", item.ID}}
	// A declaration key marks a job that OpenClaw writes itself.
	managed := record.Get("declarationKey") != nil
	job.Exempt = managed

	switch kind := payload.Get("kind").Lower(); kind {
	case "command", "script", "heartbeat":
		job.HasWork, job.Variant = true, job.Variant+flatten(payload)
		addCommand(item, payload.Get("argv"))
		addText(item, payload.Get("script", "input"), workspace.Script)
	default:
		prompt, flag := payload.Get("message", "text"), "--message"
		if kind == "systemevent" {
			flag = "--system-event"
		}
		if !slices.Contains([]string{"", "agentturn", "systemevent"}, kind) {
			addProblem(item, "store/invalid", reports.Warning, at(item, payload.Get("kind")), "The payload is of a kind that sweepd does not know, so OpenClaw may refuse the job")
			job.HasWork = true
		}
		requireKind(item, prompt, tree.String, "text")
		addText(item, prompt, workspace.Prompt)
		job.Commands.SetPrompt = []string{"openclaw", "cron", "edit", item.ID, flag}
	}
	requireKind(item, payload, tree.Map, "an object")
	addText(item, record.Get("trigger.script"), workspace.Script)
	addCommand(item, record.Get("schedule.command"))
	if unsafe := payload.Get("allowUnsafeExternalContent"); unsafe.Bool(false) {
		addProblem(item, "trigger/permission-bypass", reports.Error, at(item, unsafe), "Switches off OpenClaw's guard around external content")
	}
	checkBytes(item, record)
	readOpenClawSchedule(item, record.Get("schedule"))
	job.ZoneOmitted = job.ZoneOmitted && !managed
	job.Runs.Untold = record.Get("delivery.mode").Lower() == "none" || record.Get("delivery") == nil && record.Get("failureAlert") == nil
	return item
}

// switchedOff reports, once for all its jobs, that the scheduler is off.
func (r *reading) switchedOff(item *workspace.Item) {
	if slices.IndexFunc(r.Items, func(other *workspace.Item) bool { return other.Enabled }) == len(r.Items)-1 {
		finding := addProblem(item, "schedule/never", reports.Error, item.Place, "OpenClaw's cron.enabled is false, so no job fires")
		finding.Help, finding.WholeStore = "Set cron.enabled to true, or disable the jobs.", true
	}
}

func (r *reading) openClawWorkspace(home openClawHome, agent string) string {
	for _, entry := range home.settings.Get("agents.list").Items() {
		if dir := entry.Get("workspace").String(); dir != "" && entry.Get("id").String() == agent {
			return expand(dir, home.dir)
		}
	}
	if own := filepath.Join(home.dir, "workspace-"+agent); isFileName(agent) && r.files.Exists(own) {
		return own
	}
	return expand(cmp.Or(home.settings.Get("agents.defaults.workspace").String(), "workspace"), home.dir)
}

// addCommand has a command checked, whether it is one string or a list of arguments.
func addCommand(item *workspace.Item, command *tree.Node) {
	args := command.Items()
	if len(args) == 0 {
		addText(item, command, workspace.Script)
		return
	}
	if len(args) == 3 && strings.HasPrefix(args[1].Value, "-") && strings.HasSuffix(args[1].Value, "c") {
		addText(item, args[2], workspace.Script)
		return
	}
	if program := args[0].String(); strings.HasPrefix(program, "/") && !strings.Contains(program, "bin/") {
		item.References = append(item.References, workspace.Reference{Target: workspace.ToScript, Name: program, Place: at(item, args[0]), Required: true})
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

func readOpenClawSchedule(item *workspace.Item, spelt *tree.Node) {
	var parsed *schedule.Schedule
	var err error
	value := cmp.Or(spelt.Get("expr", "cron", "everyMs", "at", "atMs"), spelt)
	switch kind := spelt.Get("kind").Lower(); {
	case spelt == nil:
		addProblem(item, "schedule/invalid", reports.Error, item.Place, "The job has no schedule")
		return
	case kind == "on-exit" || kind == "stream":
		item.Job.OnEvent = true
		return
	case kind == "cron", kind == "" && spelt.Get("everyMs", "at", "atMs") == nil:
		parsed, err = schedule.Cron(value.String(), openClawCron)
	case kind == "every", kind == "" && spelt.Get("everyMs") != nil:
		parsed, err = schedule.Interval(durationOf(spelt.Get("everyMs"), time.Millisecond), time.UnixMilli(int64(spelt.Get("anchorMs").Number())))
	case kind == "at", kind == "":
		parsed, err = once(value, time.UTC)
	default:
		err = unknownKind(kind, "at", "every", "cron", "on-exit", "stream")
	}
	setSchedule(item, value, parsed, err)
	setZone(item, spelt.Get("tz"))
	item.Job.Runs.Grace = openClawGrace + durationOf(spelt.Get("staggerMs"), time.Millisecond)
}

func readOpenClawState(item *workspace.Item, state *tree.Node, path string) {
	runs := &item.Job.Runs
	if runs.Recorded = state != nil; state == nil {
		return
	}
	runs.Place = placeOf(path, cmp.Or(state.Get("runningAtMs", "lastError", "lastDeliveryError", "nextRunAtMs"), state), item.Place)
	runs.NextAt, runs.LastAt, runs.RunningSince = timeOf(state.Get("nextRunAtMs")), timeOf(state.Get("lastRunAtMs")), timeOf(state.Get("runningAtMs"))
	status := state.Get("lastRunStatus", "lastStatus").Lower()
	runs.LastOK, runs.Failures = status == "ok", countOf(state.Get("consecutiveErrors"))
	if status == "error" {
		runs.Failures = max(runs.Failures, 1)
	}
	runs.Error = workspace.Clip(state.Get("lastError").String(), 300)
	// A heartbeat with nothing to do is skipped on purpose. Any other job that is skipped for a reason does no work.
	if skips := countOf(state.Get("consecutiveSkipped")); status == "skipped" && runs.Error != "" && !item.Job.HasWork {
		runs.Failures = max(runs.Failures, skips, 1)
	}
	runs.Denial = denialIn(state.Get("lastError").String(), state.Get("lastDiagnosticSummary").String())
	runs.DeliveryError = workspace.Clip(state.Get("lastDeliveryError").String(), 300)
	if reason := state.Get("autoDisabled.reason"); !item.Enabled {
		runs.DisabledBecause = workspace.Clip(reason.String(), 200)
	}
}

// readOpenClawLog adds what the last runs, oldest first, show beyond the job's state.
func readOpenClawLog(item *workspace.Item, lines []logLine) {
	lines = slices.DeleteFunc(lines, func(line logLine) bool {
		return line.Get("status") == nil || line.Get("status").Lower() == "skipped" && (line.Get("error") == nil || item.Job.HasWork)
	})
	if len(lines) == 0 {
		return
	}
	runs, last := &item.Job.Runs, lines[len(lines)-1]
	finished := timeOf(last.Get("ts", "runAtMs"))
	if !finished.IsZero() && runs.LastAt.After(finished.Add(time.Minute)) {
		return // the log lags behind the state
	}
	failures := 0
	for failures < len(lines) && lines[len(lines)-1-failures].Get("status").Lower() != "ok" {
		failures++
	}
	runs.LastAt, runs.LastOK = cmp.Or(runs.LastAt, finished), failures == 0 && runs.Failures == 0
	runs.Error = cmp.Or(runs.Error, workspace.Clip(last.Get("error").String(), 300))
	if failures > runs.Failures {
		runs.Failures, runs.Place = failures, last.placeOf(last.Get("error", "status"))
	}
	setOutput(runs, last.Get("summary").String(), last.placeOf(last.Get("summary", "status")))
	// A command may print nothing, and a run that delivered its message need not repeat it.
	quiet := item.Job.HasWork || last.Get("summary") == nil || last.Get("delivered").Bool(false) || last.Get("deliveryStatus").Lower() == "delivered"
	runs.HasOutput = runs.HasOutput && (runs.Output != "" || !quiet)
}

// readOpenClawHeartbeat gives a HEARTBEAT.md in an OpenClaw workspace its interval, and says if the runtime has stopped reading it.
func (r *reading) readOpenClawHeartbeat(item *workspace.Item) {
	home := r.openClawHome(up(r.Path, 2))
	if home.settings == nil && r.parent(2) != ".openclaw" {
		return
	}
	every := cmp.Or(home.settings.Get("agents.defaults.heartbeat.every"), &tree.Node{Value: "30m"})
	if period := durationOf(every, time.Minute); period == 0 {
		item.Enabled = false
	} else {
		item.Job.Schedule, _ = schedule.Interval(period, time.Time{})
	}
	if !item.Enabled || !r.files.Exists(home.database()) {
		return
	}
	if _, err := r.queryStore(home.database(), "SELECT 1 FROM cron_job_scratch LIMIT 1"); err == nil {
		addProblem(item, "store/stale", reports.Error, item.Place, "This OpenClaw keeps the heartbeat checklist in its database and never reads HEARTBEAT.md").Help = "Run: openclaw doctor --fix"
	}
}

func textOf(content string) source.Text { return source.FromString(content).Whole() }

// openClawSkills are those that OpenClaw 2026.9.6 brings with it, and that so lie in no root.
var openClawSkills = strings.Fields(`1password apple-notes apple-reminders bear-notes blogwatcher blucli camsnap clawhub coding-agent control-ui diagram-maker eightctl
	gemini gh-issues gifgrep github gog goplaces healthcheck himalaya mcporter meme-maker model-usage nano-pdf node-connect
	node-inspect-debugger notion obsidian openai-whisper openai-whisper-api openhue oracle ordercli peekaboo python-debugpy sag
	sherpa-onnx-tts skill-creator songsee sonoscli spike spotify-player summarize taskflow taskflow-inbox-triage things-mac tmux
	trello visualize weather xurl`)
