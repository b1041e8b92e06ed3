package launchd

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/internal/workspace/schedule"
	"github.com/sweepd/sweepd/reports"
)

// calendarKeys are in the order of cron's fields.
var calendarKeys = []string{"Minute", "Hour", "Day", "Month", "Weekday"}

func placeOf(item reader.Item, n *tree.Node) workspace.Place {
	if n.Key != "" {
		return reader.KeyPlace(item.Place.Path, n)
	}
	return workspace.PlaceIn(item.Place.Path, *n.Source, n.Offset, n.Offset+len(n.Value))
}

func readSchedule(item reader.Item, root *tree.Node) {
	var parts []*schedule.Schedule
	add := func(n *tree.Node, part *schedule.Schedule, err error) {
		if err != nil {
			item.Report(rule.ScheduleInvalid, placeOf(item, n), "The schedule is not valid: "+workspace.Clip(err.Error(), 300))
		} else if parts = append(parts, part); len(parts) == 1 {
			item.Job.SchedulePlace = placeOf(item, n)
		}
	}
	calendar, interval := get(root, "StartCalendarInterval"), get(root, "StartInterval")
	if calendar.Is(tree.List) {
		for _, entry := range calendar.Children {
			part, err := readCalendar(item, entry)
			add(entry, part, err)
		}
	} else if calendar != nil {
		part, err := readCalendar(item, calendar)
		add(calendar, part, err)
	}
	if interval != nil {
		part, err := readInterval(interval)
		add(interval, part, err)
	}
	for value, meant := range reader.NearMisses(root, []string{"StartCalendarInterval", "StartInterval"}, 1) {
		add(value, nil, fmt.Errorf("launchd does not know the key %q; it looks like %q", value.Key, meant))
	}
	if item.Job.OnEvent = calendar == nil && interval == nil; len(parts) > 0 {
		item.Job.Schedule = schedule.Union(parts)
	}
}

func integerOf(n *tree.Node) (string, error) {
	number, err := strconv.ParseUint(n.String(), 10, 31)
	if err != nil || !n.Is(tree.Literal) {
		return "", fmt.Errorf("%s must be one <integer>, and not a negative one", n.Key)
	}
	return strconv.FormatUint(number, 10), nil
}

func readInterval(n *tree.Node) (*schedule.Schedule, error) {
	if _, err := integerOf(n); err != nil {
		return nil, err
	}
	return schedule.Interval(reader.DurationOf(n, time.Second), time.Time{})
}

func readCalendar(item reader.Item, entry *tree.Node) (*schedule.Schedule, error) {
	if !entry.Is(tree.Map) {
		return nil, fmt.Errorf("StartCalendarInterval takes a <dict> of %s, or an <array> of such", strings.Join(calendarKeys, ", "))
	}
	fields := []string{"*", "*", "*", "*", "*"}
	for _, value := range entry.Children {
		i := slices.Index(calendarKeys, value.Key)
		if i < 0 {
			item.Report(rule.ScheduleInvalid, placeOf(item, value), fmt.Sprintf("launchd passes over the key %q", workspace.Clip(value.Key, 40))).
				As(reports.Warning).Help = "The keys are " + strings.Join(calendarKeys, ", ") + "."
			continue
		}
		var err error
		if fields[i], err = integerOf(value); err != nil {
			return nil, err
		}
	}
	s, err := schedule.Cron(strings.Join(fields, " "), schedule.Dialect{})
	if isNarrowed := slices.ContainsFunc(fields, func(field string) bool { return field != "*" }); err == nil && isNarrowed && fields[0] == "*" {
		item.Report(rule.ScheduleInvalid, placeOf(item, entry.Children[0]),
			"A missing key matches every value, so without Minute the job starts sixty times in each hour that it names").
			As(reports.Warning).Help = "Add Minute, and Hour if that is missing too."
	}
	return s, err
}
