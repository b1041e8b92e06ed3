package schedule

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

var calendarWords = map[string]string{
	"minutely": "*:*", "hourly": "*:0", "daily": "0:0", "weekly": "Mon", "monthly": "*-1", "quarterly": "1,4,7,10-1",
	"yearly": "1-1", "annually": "1-1", "anually": "1-1",
	"semiannually": "1,7-1", "semi-annually": "1,7-1", "biannually": "1,7-1", "bi-annually": "1,7-1",
}

var (
	errCalendarShape = errors.New(`systemd takes "[Mon..Fri] [year-month-day] [hour:minute[:second]] [zone]", or one word such as daily`)

	calendarDate = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:([^-~]+)-)?([^-~]+)([-~])([^-~]+)$`) })
	calendarItem = sync.OnceValue(func() *regexp.Regexp {
		const number = `(\d+(?:\.\d+)?)`
		return regexp.MustCompile(`^` + number + `(?:\.\.` + number + `)?(?:/` + number + `)?$`)
	})
)

// OnCalendar reads a calendar event of systemd.time(7).
func OnCalendar(text string) (*Schedule, error) {
	words := strings.FieldsFunc(text, func(r rune) bool { return r == ' ' })
	var zone *time.Location
	if last := len(words) - 1; last > 0 {
		if zone = calendarZone(words[last]); zone != nil {
			words = words[:last]
		}
	}
	s, err := calendarEvent(words)
	if err != nil {
		return nil, fmt.Errorf("%q is no calendar event: %w", text, err)
	}
	s.Text = strings.TrimSpace(text)
	return s.In(zone), nil
}

func calendarZone(name string) *time.Location {
	if strings.EqualFold(name, "UTC") {
		return time.UTC
	}
	if zone, err := time.LoadLocation(name); err == nil && name != "Local" {
		return zone
	}
	// systemd also knows the host's zone by its abbreviations.
	for _, month := range []time.Month{time.January, time.July} {
		if short, offset := time.Date(2026, month, 1, 0, 0, 0, 0, time.Local).Zone(); strings.EqualFold(short, name) {
			return time.FixedZone(short, offset)
		}
	}
	return nil
}

func calendarEvent(words []string) (*Schedule, error) {
	if len(words) == 0 {
		return nil, errCalendarShape
	}
	if seconds, err := strconv.ParseUint(strings.TrimPrefix(words[0], "@"), 10, 33); err == nil && len(words) == 1 && words[0][0] == '@' {
		return At(time.Unix(int64(seconds), 0).UTC()), nil
	}
	if meaning, ok := calendarWords[strings.ToLower(strings.Join(words, " "))]; ok {
		words = []string{meaning}
	}
	spec := cronSpec{bothDays: true, losesSkipped: true}
	if words[0][0] < 'A' {
		spec.addAll(weekday)
	} else if err := spec.addCalendarWeekdays(words[0]); err != nil {
		return nil, err
	} else {
		words = words[1:]
	}
	fields, fromEnd, err := calendarFields(words)
	if err != nil {
		return nil, err
	}
	for field, text := range fields {
		if text == "*" {
			spec.addAll(field)
			continue
		}
		for item := range strings.SplitSeq(text, ",") {
			if field != weekday && !spec.addCalendarItem(field, item, fromEnd && field == monthDay) {
				return nil, fmt.Errorf("the %s %q is out of range, or is not *, a list, a range as in 8..18 or a step as in 0/15", fieldNames[field], text)
			}
		}
	}
	return spec.schedule(), nil
}

// calendarFields takes the date and the time apart. fromEnd marks days that count from the end of the month.
func calendarFields(words []string) (fields [7]string, fromEnd bool, err error) {
	fields = [7]string{second: "0", minute: "0", hour: "0", monthDay: "*", month: "*", year: "*"}
	if len(words) > 0 && !strings.Contains(words[0], ":") {
		date := calendarDate().FindStringSubmatch(words[0])
		if date == nil {
			return fields, false, errCalendarShape
		}
		if date[1] != "" {
			fields[year] = date[1]
		}
		fields[month], fromEnd, fields[monthDay], words = date[2], date[3] == "~", date[4], words[1:]
	}
	if len(words) == 0 {
		return fields, fromEnd, nil
	}
	clock := strings.Split(words[0], ":")
	if len(words) > 1 || len(clock) < 2 || len(clock) > 3 {
		return fields, false, errCalendarShape
	}
	for i, text := range clock {
		fields[hour-i] = text
	}
	return fields, fromEnd, nil
}

func (c *cronSpec) addCalendarWeekdays(text string) error {
	// The week starts on Monday here, and Sunday is its seventh day.
	number := func(name string) int {
		return 1 + slices.IndexFunc([]time.Weekday{1, 2, 3, 4, 5, 6, 0}, func(day time.Weekday) bool {
			return strings.EqualFold(name, day.String()) || strings.EqualFold(name, weekdayNames[day])
		})
	}
	for item := range strings.SplitSeq(strings.TrimSuffix(text, ","), ",") {
		from, to, isRange := strings.Cut(strings.Replace(item, "..", "-", 1), "-")
		if !isRange {
			to = from
		}
		first, last := number(from), number(to)
		if first == 0 || last == 0 {
			return errCalendarShape
		} else if first > last {
			return errors.New("a range of weekdays must lie within Mon..Sun")
		}
		c.addRange(weekday, first, last, 1)
	}
	return nil
}

// addCalendarItem reads "5", "5..9" or either with "/2". Seconds may have a fraction, which is dropped from the runs.
func (c *cronSpec) addCalendarItem(field int, item string, fromEnd bool) bool {
	parts := calendarItem().FindStringSubmatch(item)
	if parts == nil || field != second && strings.Contains(strings.Replace(item, "..", "", 1), ".") {
		return false
	}
	first, _ := strconv.ParseFloat(parts[1], 64)
	last, _ := strconv.ParseFloat(parts[2], 64)
	step, _ := strconv.ParseFloat(parts[3], 64)
	isRange, hasStep := parts[2] != "", parts[3] != ""
	low, high := float64(lowest[field]), float64(highest[field])
	switch {
	case field == year:
		low, high, first, last = 1970, 2199, fullYear(first), fullYear(last)
	case field == second:
		high = 59.999999
	case fromEnd:
		high = 28
	}
	switch {
	case hasStep && step == 0:
		return false
	case isRange:
		// systemd judges a range by the last value that it reaches.
		if step = max(step, 1); last > first {
			last = first + step*float64(int((last-first)/step))
		}
	case !hasStep:
		last, step = first, 1
	case fromEnd && first-step < low, !fromEnd && first+step > high:
		return false
	case fromEnd:
		first, last = first-step*float64(int((first-low)/step)), first
	default:
		last = high
	}
	if first < low || last > high || first > last {
		return false
	}
	for value := first; value <= last; value += max(step, 1) {
		if fromEnd {
			c.addMonthDay('~', int(value))
		} else {
			c.add(field, int(value))
		}
	}
	return true
}

func fullYear(year float64) float64 {
	switch {
	case year < 70:
		return year + 2000
	case year < 100:
		return year + 1900
	}
	return year
}
