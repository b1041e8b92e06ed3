package crond

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"
	"time"

	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/internal/workspace/schedule"
)

// splitJobName takes "report__daily@07:15:00" apart. key is empty for any other name.
func splitJobName(stem string) (id, key string) {
	cut := strings.LastIndex(stem, "__")
	if cut <= 0 || !strings.Contains(stem[cut:], "@") {
		return stem, ""
	}
	return stem[:cut], strings.TrimSuffix(stem[cut+2:], "_user_current")
}

// cronReadings lists what "15-6-x-x-1-5" may mean, since a dash parts the fields and also makes a range. The likeliest is first.
func cronReadings(spec string) (readings []*schedule.Schedule) {
	const mostParts = 12
	parts := strings.Split(strings.ReplaceAll(spec, "x", "*"), "-")
	if len(parts) > mostParts {
		return nil
	}
	for _, fields := range []int{5, 6} {
		// Each bit of ranges makes one dash a range, the last dash first.
		for ranges := range uint(1) << (len(parts) - 1) {
			if len(parts)-bits.OnesCount(ranges) != fields {
				continue
			}
			text := parts[0]
			for i, part := range parts[1:] {
				text += []string{" ", "-"}[ranges>>(len(parts)-2-i)&1] + part
			}
			if s, err := schedule.Cron(text, schedule.Lenient); err == nil {
				readings = append(readings, s)
			}
		}
	}
	return readings
}

// scheduleFromKey reads a file name's schedule. Of several readings it takes the declared one, which may be nil.
func scheduleFromKey(key string, zone *time.Location, declared *schedule.Schedule) (*schedule.Schedule, error) {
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
		return reader.Once(&tree.Node{Value: strings.TrimSuffix(date+"T"+clock(timeOfDay), "T")}, zone)
	case "cron":
		readings := cronReadings(spec)
		isAgreed := func(s *schedule.Schedule) bool { return declared != nil && s.Key == declared.Key }
		if len(readings) == 0 {
			return schedule.Cron(strings.NewReplacer("-", " ", "x", "*").Replace(spec), schedule.Lenient)
		}
		return readings[max(slices.IndexFunc(readings, isAgreed), 0)], nil
	}
	return nil, reader.UnknownKind(kind, reader.JobKinds...)
}

// compareWithName takes the schedule from the file name if the front matter has none, and else checks that the two agree.
func compareWithName(item reader.Item, keys *tree.Node, id, key string) {
	job := item.Job
	named, err := scheduleFromKey(key, reader.ZoneOrHost(keys), job.Schedule)
	failed := slices.ContainsFunc(item.Problems, func(f workspace.Finding) bool { return f.Rule == rule.ScheduleInvalid })
	switch {
	case failed, strings.HasPrefix(key, "yearly@"):
	case job.Schedule == nil && err != nil:
		item.SetSchedule(nil, nil, fmt.Errorf("in the file name, %w", err))
	case job.Schedule == nil:
		item.SetSchedule(nil, named, nil)
		item.SetZone(reader.ZoneKey(keys))
		job.ZoneOmitted = job.ZoneOmitted && !strings.Contains(item.Place.Path, "_user_current")
	case err != nil && !strings.HasPrefix(key, "cron@"):
		item.Report(rule.ScheduleMismatch, job.SchedulePlace,
			fmt.Sprintf("The front matter says %s, but the file name holds no valid schedule: %v", job.Schedule.Text, err))
	case err == nil && named.Key != job.Schedule.Key:
		item.Report(rule.ScheduleMismatch, job.SchedulePlace, fmt.Sprintf("The file name says %s, but the front matter says %s", named.Text, job.Schedule.Text))
	}
	if !strings.EqualFold(item.ID, id) {
		item.Report(rule.ScheduleMismatch, item.At(keys.Get("id")), fmt.Sprintf("The file name gives the id %q, but the front matter says %q", id, item.ID))
	}
}
