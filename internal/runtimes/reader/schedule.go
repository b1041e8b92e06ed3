package reader

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/internal/workspace/schedule"
	"github.com/sweepd/sweepd/reports"
)

// JobKinds are the kinds of schedule that a markdown job may name.
var JobKinds = []string{"interval", "daily", "weekly", "monthly", "runonce", "cron"}

// errIncomplete marks a schedule block that leaves to the file name what it does not say.
var errIncomplete = errors.New("its schedule block lacks the time or the days that its kind needs")

func scheduleFromBlock(block *tree.Node, zone *time.Location) (*schedule.Schedule, *tree.Node, error) {
	value := block.Get("cron", "expr", "expression", "every", "time", "at")
	weekdays, monthDays := block.Get("dow", "days", "day").Strings(), block.Get("dom", "day").Strings()
	var parsed *schedule.Schedule
	err := errIncomplete
	switch kind := block.Get("kind", "type").Lower(); {
	case kind != "" && !slices.Contains(JobKinds, kind) && !slices.Contains([]string{"once", "at", "every", "yearly"}, kind):
		return nil, block.Get("kind", "type"), UnknownKind(kind, JobKinds...)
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
		parsed, err = Once(value, zone)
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

// ZoneKey is the front matter's time zone.
func ZoneKey(keys *tree.Node) *tree.Node {
	return keys.Get("schedule.timezone", "schedule.tz", "timezone", "tz")
}

// ZoneOrHost is the zone in which a job's times without an offset are read.
func ZoneOrHost(keys *tree.Node) *time.Location {
	zone, _ := schedule.Zone(ZoneKey(keys).String())
	return cmp.Or(zone, time.Local)
}

// ReadScheduleKeys reads a schedule from front matter, as one value or as a block.
func (item Item) ReadScheduleKeys(keys *tree.Node) {
	switch spelt := keys.Get("schedule", "cron"); {
	case spelt.Is(tree.Map):
		parsed, value, err := scheduleFromBlock(spelt, ZoneOrHost(keys))
		if errors.Is(err, errIncomplete) && item.Job.MayBeCopy {
			return
		}
		item.SetSchedule(value, parsed, err)
	case spelt.Is(tree.List) && len(spelt.Children) > 0:
		item.SetScheduleList(spelt.Children, schedule.Lenient)
	case spelt.String() == "" || slices.Contains([]string{"manual", "none", "on demand"}, spelt.Lower()):
		return
	default:
		parsed, err := Once(spelt, ZoneOrHost(keys))
		if err != nil {
			parsed, err = schedule.Any(spelt.String(), schedule.Lenient)
		}
		item.SetSchedule(spelt, parsed, err)
	}
	item.SetZone(ZoneKey(keys))
}

// SetSchedule gives a job the schedule that n spells, or a finding that says why it is none.
func (item Item) SetSchedule(n *tree.Node, parsed *schedule.Schedule, err error) {
	item.Job.SchedulePlace = item.At(n)
	if item.Job.Schedule = parsed; err != nil {
		item.Job.Schedule = nil
		item.Report(rule.ScheduleInvalid, item.Job.SchedulePlace, "The schedule is not valid: "+workspace.Clip(err.Error(), 300))
	} else if parsed != nil && parsed.Caveat != "" {
		item.Report(rule.ScheduleInvalid, item.Job.SchedulePlace, "The schedule is accepted, but "+workspace.Clip(parsed.Caveat, 300)).As(reports.Info)
	}
}

// SetZone applies the zone that n names. A job without one is marked, to be compared with its siblings.
func (item Item) SetZone(n *tree.Node) {
	zone, err := schedule.Zone(n.String())
	if err != nil {
		item.SetSchedule(n, nil, err)
	}
	if job := item.Job; job.Schedule != nil {
		job.Schedule = job.Schedule.In(zone)
		job.ZoneOmitted = n.String() == "" && job.Schedule.Zone == nil
	}
}

// Once reads the time of a one-shot.
func Once(n *tree.Node, zone *time.Location) (*schedule.Schedule, error) {
	moment, err := schedule.Time(n.String(), zone)
	if err != nil {
		return nil, err
	}
	return schedule.At(moment), nil
}

// UnknownKind is the error for a kind of schedule that is none of the known ones.
func UnknownKind(kind string, known ...string) error {
	return fmt.Errorf("its kind is %q; the kinds are %s", kind, strings.Join(known, ", "))
}

// RequireGap reports a schedule with runs less than five minutes apart. Gaps are uneven, so many are sampled.
func (item Item) RequireGap(s *schedule.Schedule, scheduler string) {
	const shortest = 5 * 60
	runs := s.Upcoming(item.Modified.UTC(), 200)
	for i := 1; i < len(runs); i++ {
		if gap := runs[i].Sub(runs[i-1]); gap.Seconds() < shortest {
			item.Report(rule.ScheduleInvalid, item.Job.SchedulePlace,
				"The schedule has runs "+schedule.ShortDuration(gap)+" apart; "+scheduler+" needs at least 5 minutes")
			return
		}
	}
}

// SetScheduleList reads schedules that all apply, each a value or a {cron, timezone} pair.
func (item Item) SetScheduleList(entries []*tree.Node, dialect schedule.Dialect) {
	var parts []*schedule.Schedule
	for _, entry := range entries {
		spelt := cmp.Or(entry.Get("cron"), entry)
		part, err := schedule.Any(spelt.String(), dialect)
		var zone *time.Location
		if err == nil {
			zone, err = schedule.Zone(entry.Get("timezone").String())
		}
		if err != nil {
			item.SetSchedule(spelt, nil, err)
			return
		}
		parts = append(parts, part.In(zone))
	}
	item.SetSchedule(cmp.Or(entries[0].Get("cron"), entries[0]), schedule.Union(parts), nil)
}
