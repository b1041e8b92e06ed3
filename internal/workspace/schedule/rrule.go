package schedule

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/teambition/rrule-go"
)

// RRule parses an RFC 5545 recurrence rule. One with no DTSTART counts from created.
func RRule(text string, created time.Time) (*Schedule, error) {
	text = strings.TrimSpace(strings.ReplaceAll(text, "\r", ""))
	lines := strings.Split(text, "\n")
	last := len(lines) - 1
	lines[last] = strings.TrimRight(strings.ToUpper(strings.TrimSpace(lines[last])), ";")
	option, err := rrule.StrToROption(strings.Join(lines, "\n"))
	if err == nil {
		_, err = rrule.NewRRule(*option)
	}
	if err != nil {
		return nil, fmt.Errorf("it is not an RFC 5545 rule: %w", err)
	}
	if option.Freq >= rrule.HOURLY && len(option.Bysetpos) > 0 {
		return nil, errors.New("BYSETPOS needs a daily or longer frequency")
	}
	// The library indexes past the end of the year for a weekday that no month or year has.
	const mostInMonth, mostInYear = 5, 53
	for _, weekday := range option.Byweekday {
		if n := max(weekday.N(), -weekday.N()); n > mostInMonth && (option.Freq == rrule.MONTHLY || len(option.Bymonth) > 0) || n > mostInYear {
			return nil, fmt.Errorf("BYDAY=%s names a day that never comes", weekday)
		}
	}
	s := &Schedule{Text: strings.Join(lines, " "), Key: option.RRuleString(), Once: option.Count == 1}
	if !option.Dtstart.IsZero() {
		s.Zone = option.Dtstart.Location()
	}
	s.next = func(after time.Time) time.Time { return nextOccurrence(*option, created, after) }
	return s, nil
}

func nextOccurrence(option rrule.ROption, created, after time.Time) time.Time {
	// The library can still run off the end of a year, as with BYDAY=53FR. That counts as no next run.
	defer func() { _ = recover() }()
	if option.Dtstart.IsZero() {
		if created.IsZero() {
			created = after.AddDate(0, 0, -1)
		}
		created = created.In(after.Location())
		option.Dtstart = time.Date(created.Year(), created.Month(), created.Day(), 0, 0, 0, 0, after.Location())
		if option.Count > 0 {
			option.Dtstart = created.Truncate(time.Minute)
		}
	}
	if option.Count == 0 {
		option.Dtstart = skipAhead(option, after)
	}
	if !hasDay(option) || !reachesClock(option) {
		return time.Time{}
	}
	rule, err := rrule.NewRRule(option)
	if err != nil {
		return time.Time{}
	}
	const mostSteps = 200_000
	next := rule.Iterator()
	for range mostSteps {
		if at, ok := next(); !ok || at.After(after) {
			return at
		}
	}
	return time.Time{}
}

var stepOf = map[rrule.Frequency]time.Duration{
	rrule.SECONDLY: time.Second, rrule.MINUTELY: time.Minute, rrule.HOURLY: time.Hour, rrule.DAILY: day, rrule.WEEKLY: 7 * day,
}

// skipAhead moves the start by whole periods to just before after: the library walks every occurrence.
func skipAhead(option rrule.ROption, after time.Time) time.Time {
	start := option.Dtstart
	period := stepOf[option.Freq] * time.Duration(min(max(option.Interval, 1), 10_000))
	if period == 0 || option.Interval > 10_000 {
		return start
	}
	wall := func(t time.Time, zone *time.Location) time.Time {
		return time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), 0, zone)
	}
	periods := wall(after.In(start.Location()), time.UTC).Sub(wall(start, time.UTC))/period - 1
	return wall(wall(start, time.UTC).Add(max(periods, 0)*period), start.Location())
}

// hasDay keeps the library from searching to the year 9999 for 30 February.
func hasDay(option rrule.ROption) bool {
	return len(option.Bymonth) == 0 || len(option.Bymonthday) == 0 || slices.ContainsFunc(option.Bymonth, func(month int) bool {
		length := time.Date(2024, time.Month(month+1), 0, 0, 0, 0, 0, time.UTC).Day()
		return slices.ContainsFunc(option.Bymonthday, func(day int) bool { return max(day, -day) <= length })
	})
}

// reachesClock reports whether steps shorter than a day ever land on an allowed
// time. The library loops for ever on INTERVAL=2 from an even hour with BYHOUR=9.
func reachesClock(option rrule.ROption) bool {
	if option.Freq < rrule.HOURLY {
		return true
	}
	const secondsPerDay = 86400
	allows := func(values []int, value int) bool { return len(values) == 0 || slices.Contains(values, value) }
	step := int(stepOf[option.Freq]/time.Second) * (max(option.Interval, 1) % secondsPerDay)
	h, m, s := option.Dtstart.Clock()
	for i, at := 0, h*3600+m*60+s; i < secondsPerDay; i, at = i+1, (at+step)%secondsPerDay {
		if allows(option.Byhour, at/3600) && (option.Freq < rrule.MINUTELY || allows(option.Byminute, at/60%60)) &&
			(option.Freq < rrule.SECONDLY || allows(option.Bysecond, at%60)) {
			return true
		}
	}
	return false
}
