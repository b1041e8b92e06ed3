package schedule

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

const agenticForms = `it takes "daily", "daily around 14:00", "daily between 9:00 and 17:00", "hourly", "weekly on monday", "every 2h" or five cron fields`

// AgenticPhrase reads a schedule as the gh-aw compiler does: five cron fields without names, or one of its own phrases.
func AgenticPhrase(text string) (*Schedule, error) {
	words := strings.Fields(strings.ToLower(text))
	if len(words) == 0 || strings.ContainsAny(words[0][:1], "0123456789*@") {
		return Cron(text, Dialect{})
	}
	p := agenticPhrase{words: words}
	if n := len(words) - 2; n > 0 && words[n] == "on" && words[n+1] == "weekdays" && words[0] != "weekly" {
		p.words, p.weekdays = words[:n], weekdayNames[1:6]
	}
	s, err := p.parse()
	if err != nil {
		return nil, fmt.Errorf("gh aw compile refuses %q: %w", strings.TrimSpace(text), err)
	}
	s.Text, s.Caveat = strings.TrimSpace(text), p.caveat
	return s, nil
}

type agenticPhrase struct {
	words, weekdays []string
	caveat          string
}

func (p *agenticPhrase) word(i int) string {
	if i < len(p.words) {
		return p.words[i]
	}
	return ""
}

func (p *agenticPhrase) parse() (*Schedule, error) {
	isAlone := len(p.words) == 1
	switch first := p.words[0]; {
	case first == "every":
		return p.every()
	case first == "daily":
		return p.daily()
	case first == "weekly":
		return p.weekly()
	case first == "hourly" && isAlone:
		return p.interval(time.Hour)
	case first == "bi-weekly" && isAlone && p.weekdays == nil:
		return p.interval(14 * day)
	case first == "tri-weekly" && isAlone && p.weekdays == nil:
		return p.interval(21 * day)
	}
	return nil, errors.New(agenticForms)
}

func (p *agenticPhrase) daily() (*Schedule, error) {
	switch and := slices.Index(p.words, "and"); {
	case len(p.words) == 1:
		return p.around([]string{"midnight"})
	case p.word(1) == "around":
		return p.around(p.words[2:])
	case p.word(1) != "between" || and < 0:
		return nil, errors.New(agenticForms)
	default:
		start, startErr := p.around(p.words[2:and])
		end, endErr := p.around(p.words[and+1:])
		if err := cmp.Or(startErr, endErr); err != nil {
			return nil, err
		}
		if epoch := time.Unix(0, 0).UTC(); start.Next(epoch).Equal(end.Next(epoch)) {
			return nil, errors.New("its start and its end are the same time")
		}
		return start, nil
	}
}

func (p *agenticPhrase) weekly() (*Schedule, error) {
	name := cmp.Or(p.word(2), "sun")
	number, known := weekdayNumber(name)
	isSpelt := known && (name == weekdayNames[number%7] || name == strings.ToLower(time.Weekday(number%7).String()))
	switch p.weekdays = []string{name}; {
	case len(p.words) > 1 && (p.word(1) != "on" || len(p.words) == 2):
	case !isSpelt:
		return nil, fmt.Errorf("%q is not one weekday, such as monday or mon", name)
	case len(p.words) <= 3:
		return p.around([]string{"midnight"})
	case p.word(3) == "around":
		return p.around(p.words[4:])
	}
	return nil, errors.New(agenticForms)
}

func (p *agenticPhrase) every() (*Schedule, error) {
	if p.word(1) == "day" || p.word(1) == "days" {
		if len(p.words) == 2 {
			return p.around([]string{"midnight"})
		} else if p.word(2) != "at" {
			return nil, errors.New(`it takes "every day" or "every day at 14:00"`)
		}
		s, err := p.around(p.words[2:])
		if err == nil {
			s.Inexact = false
		}
		return s, err
	}
	unit := strings.TrimLeft(p.word(1), "0123456789")
	count, isCounted := digits(strings.TrimSuffix(p.word(1), unit))
	known := []string{"m", "h", "d", "w", "mo"}
	if unit == "" {
		unit, known = strings.TrimSuffix(p.word(2), "s"), []string{"minute", "hour", "day"}
	}
	if !isCounted || !slices.Contains(known, unit) {
		return nil, errors.New(`an interval is written as "every 30m", with m, h, d, w or mo, or as "every 2 hours", with minutes, hours or days`)
	}
	period, err := Duration(fmt.Sprint(count, unit))
	switch {
	case err != nil:
		return nil, err
	case slices.Contains(p.words, "at"):
		return nil, errors.New("an interval takes no time of day")
	case period < 5*time.Minute:
		return nil, errors.New("runs must be at least 5 minutes apart")
	case p.weekdays != nil && units[unit] == time.Minute:
		return nil, errors.New(`an interval in minutes takes no "on weekdays"`)
	}
	return p.interval(period)
}

func (p *agenticPhrase) interval(period time.Duration) (*Schedule, error) {
	if p.weekdays != nil && period < day {
		return intervalPhrase(period.String(), true)
	}
	if p.weekdays != nil {
		p.caveat = `gh-aw heeds "on weekdays" only after an interval of some hours`
	}
	return Interval(period, time.Time{})
}

var agenticZones = map[string]string{"pt": "utc-8", "pst": "utc-8", "pdt": "utc-7", "est": "utc-5", "edt": "utc-4"}

// around fires near the time that the words name. The compiler takes a time that it cannot read for midnight.
func (p *agenticPhrase) around(words []string) (*Schedule, error) {
	if len(words) > 0 && words[0] == "at" {
		words = words[1:]
	}
	if len(words) == 0 {
		return nil, errors.New("a time of day is missing")
	}
	timeOfDay, rest := words[0], words[1:]
	if len(rest) > 0 && (rest[0] == "am" || rest[0] == "pm") {
		timeOfDay, rest = timeOfDay+rest[0], rest[1:]
	}
	var zone *time.Location
	if len(rest) > 0 {
		if _, zone = cutOffset("0 " + cmp.Or(agenticZones[rest[0]], rest[0])); zone == nil {
			p.caveat = fmt.Sprintf("gh-aw passes over %q and reads the time in UTC; write an offset such as utc+2", rest[0])
		}
	}
	if _, err := clock(timeOfDay); err != nil || strings.Count(timeOfDay, ":") > 1 {
		p.caveat = fmt.Sprintf("gh-aw cannot read the time %q and takes midnight in UTC", timeOfDay)
		timeOfDay, zone = "00:00", nil
	}
	s, err := OnDays(timeOfDay, p.weekdays, nil)
	if err == nil {
		s.Zone, s.Inexact = zone, true
	}
	return s, err
}
