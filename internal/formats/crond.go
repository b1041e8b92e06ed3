package formats

import (
	"cmp"
	"errors"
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

// jobFolder returns the cron.d or goals/<slug>/crons folder that holds the file, and the workspace around it.
func (e Entry) jobFolder() (folder, home string) {
	if dir := e.ancestor("crons"); e.nearRoot(dir, 2) && strings.EqualFold(filepath.Base(up(dir, 2)), "goals") {
		return dir, up(dir, 3)
	}
	if dir := e.ancestor("cron.d", "system-cron.d"); e.nearRoot(dir, 2) {
		return dir, up(dir, 1)
	}
	return "", ""
}

func isWorkspaceJob(e Entry) bool {
	if !isMarkdown(e) {
		return false
	}
	folder, _ := e.jobFolder()
	return folder != ""
}

func readWorkspaceJob(r *reading) bool {
	folder, home := r.jobFolder()
	buckets := strings.Split(strings.ToLower(r.dir()[len(folder):]), "/")
	if slices.Contains(buckets, "_archive") || strings.EqualFold(filepath.Base(up(folder, 1)), "_archive") {
		return r.skip("archived")
	}
	if r.isCopied(home) || slices.ContainsFunc(buckets, isPutAway) || slices.Contains(buckets, "archive") {
		return r.skip(copiedReason)
	}
	if r.name() == "readme.md" {
		return r.skip("a folder's README, not a job")
	}
	id, key := splitJobName(r.stem())
	item, p := r.markdownJob("cron.d", id)
	job := item.Job
	job.Store, job.MayBeCopy = home, key != ""
	worksIn(job, home)
	job.Dirs = append(job.Dirs, r.dir())
	if job.MayBeCopy {
		job.Commands.Advice = "Edit the file, and give the scheduler the new text through its cron.update tool: it may keep its own copy."
	}
	if p == nil {
		return true
	}
	readScheduleKeys(item, p.keys)
	for value, meant := range nearMisses(p.keys, []string{"schedule", "enabled", "timezone"}, 7) {
		if !strings.EqualFold(value.Key, meant) {
			addProblem(item, "schedule/invalid", reports.Warning, keyPlace(r.Path, value), fmt.Sprintf("The scheduler may ignore the key %q; it looks like %q", value.Key, meant)).Help = "Correct the key's spelling."
		}
	}
	if key != "" {
		compareWithName(item, p.keys, id, key)
	}

	goal, _ := strings.CutPrefix(p.keys.Get("owner").String(), "goal:")
	if strings.EqualFold(filepath.Base(folder), "crons") {
		r.joinGoal(item, up(folder, 1))
	} else if goal != p.keys.Get("owner").String() && filepath.IsLocal(goal) {
		r.joinGoal(item, filepath.Join(home, "goals", goal))
	}
	if p.keys.Get("mode").Lower() == "heartbeat" || p.keys.Get("is_heartbeat").Bool(false) {
		job.HasWork = true
		item.References = append(item.References, workspace.Reference{Target: workspace.ToFile, Name: "HEARTBEAT.md", Place: at(item, p.keys.Get("mode"))})
	}
	if slices.Contains(buckets, "_invalid") {
		item.Enabled = false
		r.Problems = append(r.Problems, problem("store/invalid", reports.Warning, item.Place, "The job lies in _invalid/, so the scheduler may have rejected it and may never run it"))
	}
	return true
}

// joinGoal has a job reach the guide of its goal.
func (r *reading) joinGoal(item *workspace.Item, dir string) {
	item.Job.Dirs, item.Job.Runner = append(item.Job.Dirs, dir), dir
	for _, entry := range r.files.List(dir) {
		if name := strings.ToLower(entry.Name()); name == "goal.md" || name == "guide.md" || name == "agents.md" {
			item.References = append(item.References, workspace.Reference{Target: workspace.ToFile, Name: filepath.Join(dir, entry.Name()), Place: item.Place})
		}
	}
}

// splitJobName takes "report__daily@07:15:00" apart. key is empty for any other name.
func splitJobName(stem string) (id, key string) {
	cut := strings.LastIndex(stem, "__")
	if cut <= 0 || !strings.Contains(stem[cut:], "@") {
		return stem, ""
	}
	return stem[:cut], strings.TrimSuffix(stem[cut+2:], "_user_current")
}

var jobKinds = []string{"interval", "daily", "weekly", "monthly", "runonce", "cron"}

func scheduleFromKey(key string, zone *time.Location) (*schedule.Schedule, error) {
	kind, spec, _ := strings.Cut(key, "@")
	// Where a colon cannot be in a file name, people write another mark.
	clock := strings.NewReplacer("-", ":", "_", ":", ".", ":", "\uF03A", ":").Replace
	days, timeOfDay, _ := strings.Cut(spec, "-")
	switch strings.ToLower(kind) {
	case "interval":
		period, err := schedule.Duration(spec)
		if err != nil {
			return nil, err
		}
		return schedule.Interval(period, time.Time{})
	case "daily":
		return schedule.OnDays(clock(spec), nil, nil)
	case "weekly":
		return schedule.OnDays(clock(timeOfDay), strings.Split(days, ","), nil)
	case "monthly":
		return schedule.OnDays(clock(timeOfDay), nil, strings.Split(days, ","))
	case "runonce":
		date, timeOfDay, _ := strings.Cut(spec, "T")
		return once(&tree.Node{Value: strings.TrimSuffix(date+"T"+clock(timeOfDay), "T")}, zone)
	case "cron":
		return schedule.Cron(strings.NewReplacer("-", " ", "x", "*").Replace(spec), schedule.Lenient)
	}
	return nil, unknownKind(kind, jobKinds...)
}

// errIncomplete marks a schedule block that leaves to the file name what it does not say.
var errIncomplete = errors.New("its schedule block lacks the time or the days that its kind needs")

func scheduleFromBlock(block *tree.Node, zone *time.Location) (*schedule.Schedule, *tree.Node, error) {
	value := block.Get("cron", "expr", "expression", "every", "time", "at")
	weekdays, monthDays := block.Get("dow", "days", "day").Strings(), block.Get("dom", "day").Strings()
	var parsed *schedule.Schedule
	err := errIncomplete
	switch kind := block.Get("kind", "type").Lower(); {
	case kind != "" && !slices.Contains(jobKinds, kind) && !slices.Contains([]string{"once", "at", "every", "yearly"}, kind):
		return nil, block.Get("kind", "type"), unknownKind(kind, jobKinds...)
	case value == nil || kind == "weekly" && weekdays == nil || kind == "monthly" && monthDays == nil:
	case kind == "yearly":
		err = nil // no yearly job is documented, so its keys are not judged
	case kind == "daily":
		parsed, err = schedule.OnDays(block.Get("time", "at").String(), nil, nil)
	case kind == "weekly":
		parsed, err = schedule.OnDays(block.Get("time", "at").String(), weekdays, nil)
	case kind == "monthly":
		parsed, err = schedule.OnDays(block.Get("time", "at").String(), nil, monthDays)
	case kind == "runonce" || kind == "once" || kind == "at":
		value = cmp.Or(block.Get("at"), value)
		parsed, err = once(value, zone)
	case kind == "interval" || kind == "every" || value == block.Get("every"):
		var period time.Duration
		if period, err = schedule.Duration(value.String()); err == nil {
			anchor, _ := schedule.Time(block.Get("at").String(), zone)
			parsed, err = schedule.Interval(period, anchor)
		}
	default:
		parsed, err = schedule.Any(value.String(), schedule.Lenient)
	}
	return parsed, cmp.Or(value, block), err
}

func zoneKey(keys *tree.Node) *tree.Node {
	return keys.Get("schedule.timezone", "schedule.tz", "timezone", "tz")
}

// zoneOrHost is the zone in which a job's times without an offset are read.
func zoneOrHost(keys *tree.Node) *time.Location {
	zone, _ := schedule.Zone(zoneKey(keys).String())
	return cmp.Or(zone, time.Local)
}

// readScheduleKeys reads a schedule from front matter, as one value or as a block.
func readScheduleKeys(item *workspace.Item, keys *tree.Node) {
	switch spelt := keys.Get("schedule", "cron"); {
	case spelt.Is(tree.Map):
		parsed, value, err := scheduleFromBlock(spelt, zoneOrHost(keys))
		if errors.Is(err, errIncomplete) && item.Job.MayBeCopy {
			return
		}
		setSchedule(item, value, parsed, err)
	case spelt.Is(tree.List) && len(spelt.Children) > 0:
		setScheduleList(item, spelt.Children, schedule.Lenient)
	case spelt.String() == "" || slices.Contains([]string{"manual", "none", "on demand"}, spelt.Lower()):
		return
	default:
		parsed, err := once(spelt, zoneOrHost(keys))
		if err != nil {
			parsed, err = schedule.Any(spelt.String(), schedule.Lenient)
		}
		setSchedule(item, spelt, parsed, err)
	}
	setZone(item, zoneKey(keys))
}

// compareWithName takes the schedule from the file name if the front matter has none, and else checks that the two agree.
func compareWithName(item *workspace.Item, keys *tree.Node, id, key string) {
	job := item.Job
	named, err := scheduleFromKey(key, zoneOrHost(keys))
	failed := slices.ContainsFunc(item.Problems, func(f workspace.Finding) bool { return f.Rule == "schedule/invalid" })
	switch {
	case failed, strings.HasPrefix(key, "yearly@"):
	case job.Schedule == nil && err != nil:
		setSchedule(item, nil, nil, fmt.Errorf("in the file name, %w", err))
	case job.Schedule == nil:
		setSchedule(item, nil, named, nil)
		setZone(item, zoneKey(keys))
		job.ZoneOmitted = job.ZoneOmitted && !strings.Contains(item.Place.Path, "_user_current")
	case err != nil && !strings.HasPrefix(key, "cron@"):
		addProblem(item, "schedule/mismatch", reports.Warning, job.SchedulePlace, fmt.Sprintf("The front matter says %s, but the file name holds no valid schedule: %v", job.Schedule.Text, err))
	case err == nil && named.Key != job.Schedule.Key:
		addProblem(item, "schedule/mismatch", reports.Warning, job.SchedulePlace, fmt.Sprintf("The file name says %s, but the front matter says %s", named.Text, job.Schedule.Text))
	}
	if !strings.EqualFold(item.ID, id) {
		addProblem(item, "schedule/mismatch", reports.Warning, at(item, keys.Get("id")), fmt.Sprintf("The file name gives the id %q, but the front matter says %q", id, item.ID))
	}
}
