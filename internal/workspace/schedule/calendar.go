package schedule

import (
	"fmt"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"time"
)

// cronSpec finds run times by walking the calendar. The cron library's own
// search knows one day rule, and can hang on a day that a zone skips.
type cronSpec struct {
	bits     [6]uint64
	bothDays bool
	special  []specialDay
	// years is sorted, and nil for every year.
	years []int
	// losesSkipped drops a run whose time a clock change skips, and takes the first of a time that comes twice.
	losesSkipped bool
}

func (c *cronSpec) schedule() *Schedule {
	key := fmt.Sprintf("%x %v %v", c.bits, c.bothDays, c.special)
	if c.years != nil {
		key += fmt.Sprint(c.years)
	}
	return &Schedule{Key: key, EitherDay: !c.bothDays, next: c.next}
}

// specialDay is L, 15W, 5L, 1#2, or systemd's ~3. The kind N is a W that leaves out the months without that day.
type specialDay struct {
	field int
	kind  byte
	day   int
	nth   int
}

// takeSpecialDays moves the extension forms out of a day field and returns the rest.
func (c *cronSpec) takeSpecialDays(field int, text string) string {
	var plain []string
	for item := range strings.SplitSeq(strings.ToUpper(text), ",") {
		if special, ok := parseSpecialDay(field, item); ok {
			c.special = append(c.special, special)
		} else {
			plain = append(plain, item)
		}
	}
	return strings.Join(plain, ",")
}

func parseSpecialDay(field int, item string) (specialDay, bool) {
	if field == monthDay {
		if item == "L" || item == "LW" {
			return specialDay{field: field, kind: item[len(item)-1], day: 31}, true
		}
		day, err := strconv.Atoi(strings.TrimSuffix(item, "W"))
		return specialDay{field: field, kind: 'W', day: day}, err == nil && strings.HasSuffix(item, "W") && day >= 1 && day <= 31
	}
	if name, count, ok := strings.Cut(item, "#"); ok && count != "L" {
		day, known := weekdayNumber(name)
		nth, err := strconv.Atoi(count)
		return specialDay{field, '#', day % 7, nth}, known && err == nil && nth >= 1 && nth <= 5
	}
	day, known := weekdayNumber(strings.Trim(item, "L#"))
	return specialDay{field: field, kind: 'L', day: day % 7}, known && strings.Contains(item, "L")
}

func (s specialDay) matches(date time.Time) bool {
	last := date.AddDate(0, 1, -date.Day()).Day()
	switch {
	case s.kind == 'N' && s.day > last:
		return false
	case s.kind == 'W' || s.kind == 'N':
		return date.Day() == nearestWorkday(date, min(s.day, last), last)
	case s.kind == '~':
		return date.Day() == last+1-s.day
	case s.field == monthDay:
		return date.Day() == last
	case s.kind == '#':
		return int(date.Weekday()) == s.day && (date.Day()+6)/7 == s.nth
	}
	return int(date.Weekday()) == s.day && date.Day()+7 > last
}

func nearestWorkday(inMonth time.Time, day, last int) int {
	switch weekday := inMonth.AddDate(0, 0, day-inMonth.Day()).Weekday(); {
	case weekday == time.Saturday && day == 1:
		return 3
	case weekday == time.Saturday:
		return day - 1
	case weekday == time.Sunday && day == last:
		return day - 2
	case weekday == time.Sunday:
		return day + 1
	}
	return day
}

func (c *cronSpec) has(field, value int) bool { return c.bits[field]&(1<<value) != 0 }

func (c *cronSpec) firesOn(date time.Time) bool {
	if !c.has(month, int(date.Month())) {
		return false
	}
	matched := [6]bool{monthDay: c.has(monthDay, date.Day()), weekday: c.has(weekday, int(date.Weekday()))}
	for _, special := range c.special {
		matched[special.field] = matched[special.field] || special.matches(date)
	}
	if c.bothDays {
		return matched[monthDay] && matched[weekday]
	}
	return matched[monthDay] || matched[weekday]
}

func (c *cronSpec) next(after time.Time) time.Time {
	const calendarRepeats = 28 * 366 // days; 29 February on a given weekday needs that long
	date := time.Date(after.Year(), after.Month(), after.Day(), 0, 0, 0, 0, time.UTC)
	from := after.Hour()*3600 + after.Minute()*60 + after.Second() + 1
	for range calendarRepeats {
		if i, listed := slices.BinarySearch(c.years, date.Year()); c.years != nil && !listed {
			if i == len(c.years) {
				break
			}
			date, from = time.Date(c.years[i], time.January, 1, 0, 0, 0, 0, time.UTC), 0
		}
		if c.firesOn(date) {
			for clock := c.firstClock(from); clock >= 0; clock = c.firstClock(clock + 1) {
				if at := c.instant(date, clock, after); at.After(after) {
					return at
				}
			}
		}
		date, from = date.Add(24*time.Hour), 0
	}
	return time.Time{}
}

// instant is a second of a day in the zone of after, or zero if that run is lost.
func (c *cronSpec) instant(date time.Time, clock int, after time.Time) time.Time {
	at := time.Date(date.Year(), date.Month(), date.Day(), 0, 0, clock, 0, after.Location())
	if !c.losesSkipped {
		return at
	}
	for _, near := range []time.Time{at.Add(-day), at.Add(day)} {
		_, offset := near.Zone()
		candidate := date.Add(time.Duration(clock-offset) * time.Second).In(after.Location())
		if _, actual := candidate.Zone(); actual == offset && candidate.After(after) {
			return candidate
		}
	}
	return time.Time{}
}

// firstClock returns the first matching second of the day at or after from, or -1.
func (c *cronSpec) firstClock(from int) int {
	first := func(field, from int) int { return from + bits.TrailingZeros64(c.bits[field]>>from) }
	for h := first(hour, from/3600); h < 24; h = first(hour, h+1) {
		inHour := max(from-h*3600, 0)
		for m := first(minute, inHour/60); m < 60; m = first(minute, m+1) {
			if s := first(second, max(inHour-m*60, 0)); s < 60 {
				return h*3600 + m*60 + s
			}
		}
	}
	return -1
}

// ClockChange is a run whose time of day a clock change skips or repeats.
type ClockChange struct {
	// Wall is the affected date and time of day; its zone means nothing.
	Wall    time.Time
	Skipped bool
}

// NextClockChange finds the first such run within a year. Schedules that fire
// every hour lose nothing to a clock change, and give none.
func (s *Schedule) NextClockChange(now time.Time) (ClockChange, bool) {
	if s.Zone != nil {
		now = now.In(s.Zone)
	}
	if s.Every > 0 || s.Once || s.Inexact {
		return ClockChange{}, false
	}
	for at := now; ; {
		_, before := at.Zone()
		_, change := at.ZoneBounds()
		if change.IsZero() || change.After(now.AddDate(1, 0, 0)) {
			return ClockChange{}, false
		}
		_, after := change.Zone()
		wall := func(offset int) time.Time { return change.UTC().Add(time.Duration(offset) * time.Second) }
		start, end := wall(min(before, after)), wall(max(before, after))
		if run := s.next(start.Add(-time.Second)); !run.IsZero() && run.Before(end) {
			later := s.next(end.Add(-time.Second))
			return ClockChange{run, after > before}, later.IsZero() || later.Sub(end) >= time.Hour
		}
		at = change
	}
}
