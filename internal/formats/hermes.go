package formats

import (
	"cmp"
	"errors"
	"io/fs"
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

var hermesCron = schedule.Dialect{Seconds: schedule.SecondsLast, Names: true, Macros: true, Extensions: true}

func hermesRecords(r *reading, root *tree.Node) *tree.Node {
	list := cmp.Or(root.Get("jobs"), root)
	isJob := func(record *tree.Node) bool {
		return record.Child("schedule") != nil && (record.Child("prompt") != nil || record.Get("script", "skills", "skill", "next_run_at", "schedule.display") != nil)
	}
	isEmpty := list.Is(tree.List) && len(list.Children) == 0
	if slices.ContainsFunc(list.Items(), isJob) || r.hasStoreName() && isEmpty {
		return list
	}
	return nil
}

// hermesHome is what the jobs of one Hermes profile share.
type hermesHome struct {
	dir       string
	zone      *time.Location
	skillDirs []string
	model     string
}

func (r *reading) readHermesHome() hermesHome {
	home := hermesHome{dir: up(r.Path, 2)}
	home.skillDirs = []string{filepath.Join(home.dir, "skills")}
	if file, err := r.files.Read(filepath.Join(home.dir, "config.yaml"), files.MaxMarkdown); err == nil {
		settings, _ := tree.YAML(file.Whole())
		home.zone, _ = schedule.Zone(settings.Get("timezone").String())
		home.model = settings.Get("model.default", "model").String()
		for _, dir := range settings.Get("skills.external_dirs").Strings() {
			home.skillDirs = append(home.skillDirs, expand(dir, home.dir))
		}
	}
	return home
}

func readHermes(r *reading, store jsonStore, records []*tree.Node) {
	if !r.knownVersion(store.root, "Hermes") {
		return
	}
	home := r.readHermesHome()
	for _, record := range records {
		item := r.storeJob("hermes", record)
		job, state := item.Job, record.Get("state").Lower()
		item.Enabled = item.Enabled && state != "paused" && state != "completed"
		item.Model = cmp.Or(record.Get("model").String(), home.model)
		job.SkillDirs, job.UniqueSkills, job.OnlySkillDirs = slices.Clone(home.skillDirs), true, true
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
			requireKind(item, record.Get("prompt"), tree.String, "text")
			addText(item, record.Get("prompt"), workspace.Prompt)
			skills := declare(item, record.Get("skills", "skill"), workspace.ToSkill)
			for i := range skills {
				skills[i].Preloaded = true
			}
		}
		for _, key := range []string{"script", "monitor_script"} {
			if script := record.Get(key); script.String() != "" {
				item.References = append(item.References, workspace.Reference{
					Target: workspace.ToScript, Name: expand(script.String(), job.Dirs[0]), Place: at(item, script), Required: true, Declared: true,
				})
			}
		}
		job.HasWork = len(item.References) > 0
		job.Variant = flatten(record.Get("skills", "skill")) + flatten(record.Get("script")) + flatten(record.Get("deliver"))
		worksInDeclared(item, record.Get("workdir"), home.dir)
		checkBytes(item, record)
		readHermesSchedule(item, record.Get("schedule"), home.zone)
		r.readHermesRuns(item, record)
	}
}

func readHermesSchedule(item *workspace.Item, spelt *tree.Node, zone *time.Location) {
	var parsed *schedule.Schedule
	var err error
	value := cmp.Or(spelt.Get("expr", "minutes", "run_at"), spelt)
	switch kind := spelt.Get("kind").Lower(); {
	case spelt == nil:
		addProblem(item, "schedule/invalid", reports.Error, item.Place, "The job has no schedule")
		return
	case !spelt.Is(tree.Map):
		parsed, err = schedule.Any(spelt.String(), hermesCron)
	case kind == "cron":
		parsed, err = schedule.Cron(spelt.Get("expr").String(), hermesCron)
	case kind == "interval":
		value = cmp.Or(spelt.Get("minutes"), spelt)
		parsed, err = schedule.Interval(durationOf(value, time.Minute), time.Time{})
	case kind == "once":
		value = cmp.Or(spelt.Get("run_at"), spelt)
		parsed, err = once(value, cmp.Or(zone, time.Local))
	default:
		err = unknownKind(kind, "once", "interval", "cron")
	}
	if err == nil {
		parsed = parsed.In(zone)
	}
	setSchedule(item, value, parsed, err)
}

func (r *reading) readHermesRuns(item *workspace.Item, record *tree.Node) {
	runs, status := &item.Job.Runs, record.Get("last_status").Lower()
	runs.Recorded = true
	runs.Place = at(item, record.Get("last_error", "last_delivery_error", "failure_streak", "last_status", "next_run_at"))
	runs.NextAt, runs.LastAt = timeOf(record.Get("next_run_at")), timeOf(record.Get("last_run_at"))
	if runs.LastAt.IsZero() && record.Get("repeat.completed").Number() > 0 {
		runs.LastAt = item.Modified
	}
	runs.RunningSince = timeOf(record.Get("fire_claim.at"))
	runs.Running = record.Get("state").Lower() == "running"
	runs.Grace = hermesGrace(item.Job.Schedule, runs.NextAt)
	runs.LastOK = status == "ok" || status == "delivery_queued"
	runs.Error = workspace.Clip(record.Get("last_error").String(), 300)
	runs.DeliveryError = workspace.Clip(record.Get("last_delivery_error").String(), 300)
	runs.Failures = countOf(record.Get("failure_streak"))
	switch {
	case status == "delivery_failed":
		runs.DeliveryError = cmp.Or(runs.DeliveryError, status)
	case status == "blocked_config" || record.Get("state").Lower() == "error":
		runs.DisabledBecause = cmp.Or(runs.Error, status, "error")
	case status == "error":
		runs.Failures = max(runs.Failures, 1)
	}
	runs.Untold = record.Get("deliver").Lower() == "local"
	runs.Denial = denialIn(runs.Error)

	heartbeat := filepath.Join(r.dir(), "ticker_heartbeat")
	if beat, err := r.files.Head(heartbeat, 64); err == nil {
		runs.SchedulerSeen, _ = schedule.Time(beat, time.UTC)
		runs.SchedulerPlace = workspace.FileStart(heartbeat)
	}
	if runs.LastOK && isFileName(item.ID) {
		r.readHermesOutput(item)
	}
}

// hermesGrace is half the period, kept between five minutes and two hours.
func hermesGrace(s *schedule.Schedule, from time.Time) time.Duration {
	var period time.Duration
	if s != nil {
		if runs := s.Upcoming(from, 2); len(runs) == 2 {
			period = runs[1].Sub(runs[0])
		}
	}
	return min(max(period/2, 5*time.Minute), 2*time.Hour)
}

func (r *reading) readHermesOutput(item *workspace.Item) {
	dir := filepath.Join(r.dir(), "output", item.ID)
	outputs := slices.DeleteFunc(r.files.List(dir), func(entry fs.DirEntry) bool { return filepath.Ext(entry.Name()) != ".md" })
	if len(outputs) == 0 {
		return
	}
	path := filepath.Join(dir, outputs[len(outputs)-1].Name())
	text, _, err := r.files.Tail(path, tailSize)
	if errors.Is(err, fs.ErrNotExist) {
		return
	} else if err != nil {
		r.Problems = append(r.Problems, Unreadable(path, err))
		return
	}
	// The file repeats the prompt before the reply.
	start := 0
	if heading := strings.LastIndex(text, "## Response"); heading >= 0 {
		_, start = source.LineEnd(text, heading)
	}
	start = len(text) - len(strings.TrimLeft(text[start:], " \r\n"))
	end, _ := source.LineEnd(text, start)
	runs := &item.Job.Runs
	setOutput(runs, text[start:], workspace.PlaceIn(path, source.FromString(text).Whole(), start, end))
	runs.HasOutput = runs.HasOutput && !item.Job.Exempt
}
