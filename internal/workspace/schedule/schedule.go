// Package schedule reads schedules in each scheduler's own dialect and says when they fire.
package schedule

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"
	_ "time/tzdata" // zone names must work on a machine with no zone files
)

// Schedule is a parsed schedule. It is immutable.
type Schedule struct {
	// Text is the schedule as a person would recognise it.
	Text string
	// Key is equal for two schedules that fire at the same times of day.
	Key string
	// Zone is the zone that the schedule names, nil if it runs in the host's.
	Zone *time.Location
	// Once marks a schedule that fires a single time.
	Once bool
	// Every is the period of an interval, which the wall clock does not affect.
	Every time.Duration
	// EitherDay marks a cron expression that fires when either of its day fields matches.
	EitherDay bool
	// Inexact marks a schedule whose scheduler picks the exact times itself.
	Inexact bool
	// Caveat says how its scheduler reads a schedule that it accepts, where that is not how it looks.
	Caveat string

	next func(after time.Time) time.Time
}

// Next is the first run after the given time, or zero if there is none. A
// schedule without a zone of its own is read in the zone of after.
func (s *Schedule) Next(after time.Time) time.Time {
	if s.Zone != nil {
		after = after.In(s.Zone)
	}
	return s.next(after)
}

// Upcoming returns at most limit runs after the given time.
func (s *Schedule) Upcoming(after time.Time, limit int) []time.Time {
	var runs []time.Time
	for len(runs) < limit {
		if after = s.Next(after); after.IsZero() {
			break
		}
		runs = append(runs, after)
	}
	return runs
}

// RunsPerDay averages over four weeks, or the first 500 runs, since schedules are uneven.
func (s *Schedule) RunsPerDay(now time.Time) float64 {
	const day, window = 24 * time.Hour, 28
	if s.Every > 0 {
		return float64(day) / float64(s.Every)
	}
	end, count, last := now.Add(window*day), 0, now
	for at := s.Next(now); !at.IsZero() && !at.After(end); at = s.Next(at) {
		// Stop only on a whole number of days, or the hours of a busy day would skew the rate.
		if days := at.Sub(now) / day; count >= 500 && days > last.Sub(now)/day {
			return float64(count) / float64(days)
		}
		count, last = count+1, at
	}
	return float64(count) / window
}

// In returns the schedule as it runs in zone. A nil zone changes nothing.
func (s *Schedule) In(zone *time.Location) *Schedule {
	if zone == nil || s.Zone != nil {
		return s
	}
	zoned := *s
	zoned.Zone = zone
	return &zoned
}

// Until returns the schedule with no runs after end.
func (s *Schedule) Until(end time.Time) *Schedule {
	bounded := *s
	bounded.next = func(after time.Time) time.Time {
		if at := s.next(after); !at.After(end) {
			return at
		}
		return time.Time{}
	}
	return &bounded
}

// Interval fires every period, counted from anchor. Without an anchor the times are a guess.
func Interval(period time.Duration, anchor time.Time) (*Schedule, error) {
	if period < time.Second {
		return nil, errors.New("an interval must be at least one second")
	}
	s := &Schedule{Text: "every " + ShortDuration(period), Key: "every " + period.String(), Every: period, Inexact: anchor.IsZero()}
	if anchor.IsZero() {
		anchor = time.Unix(0, 0)
	}
	s.next = func(after time.Time) time.Time {
		if after.Before(anchor) {
			return anchor
		}
		return after.Add(period - after.Sub(anchor)%period)
	}
	return s, nil
}

// At fires once, at the given instant.
func At(at time.Time) *Schedule {
	text := "once at " + at.UTC().Format(time.RFC3339)
	return &Schedule{Text: text, Key: text, Once: true, Zone: at.Location(), next: func(after time.Time) time.Time {
		if at.After(after) {
			return at
		}
		return time.Time{}
	}}
}

// Own parses sweepd's own schedule setting: a cron expression, in UTC unless it names a zone, or "@every".
func Own(text string) (*Schedule, error) {
	s, err := Cron(text, Lenient)
	if err != nil {
		return nil, err
	}
	if s = s.In(time.UTC); s.Next(time.Now()).IsZero() {
		return nil, errors.New("it never fires")
	}
	return s, nil
}

// Zone finds a time zone by its IANA name. An empty name, or one that stands for the host's zone, gives nil.
func Zone(name string) (*time.Location, error) {
	switch name = strings.TrimSpace(name); strings.ToLower(name) {
	case "", "local", "@user.current":
		return nil, nil
	case "utc", "z", "gmt":
		return time.UTC, nil
	}
	zone, err := time.LoadLocation(name)
	if err != nil {
		return nil, fmt.Errorf("%q is not a time zone; use a name such as Europe/Oslo or UTC", name)
	}
	return zone, nil
}

// Union fires whenever one of the parts does. There must be at least one.
func Union(parts []*Schedule) *Schedule {
	if len(parts) == 1 {
		return parts[0]
	}
	union := &Schedule{next: func(after time.Time) (first time.Time) {
		for _, part := range parts {
			if at := part.Next(after); !at.IsZero() && (first.IsZero() || at.Before(first)) {
				first = at
			}
		}
		return first
	}}
	texts := make([]string, len(parts))
	for i, part := range parts {
		texts[i] = part.Text
		union.Key += part.Key + ";"
		// Only parts that share one wall clock can be searched for clock changes.
		isOwnClock := part.Zone != nil || part.Every > 0
		union.Inexact = union.Inexact || part.Inexact || isOwnClock
		union.Caveat = cmp.Or(union.Caveat, part.Caveat)
		union.EitherDay = union.EitherDay || part.EitherDay
	}
	union.Text = strings.Join(texts, "; ")
	return union
}
