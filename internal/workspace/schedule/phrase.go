package schedule

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

var (
	calendarPhrase = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(daily|weekly)(?: on (\w+day))?(?: (around|at) (.+?)| between (.+?) and (.+?))?$`)
	})
	utcOffset = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(.+?) ?utc(?:([+-]\d{1,2})(?::(\d\d))?)?$`) })
)

// Phrase parses a schedule in words: "daily around 14:00 on weekdays", "weekly on monday", "every 2h".
func Phrase(text string) (*Schedule, error) {
	phrase, onWeekdays := strings.CutSuffix(strings.ToLower(strings.Join(strings.Fields(text), " ")), " on weekdays")
	s, err := parsePhrase(phrase, onWeekdays)
	if err != nil {
		return nil, err
	}
	s.Text = strings.TrimSpace(text)
	return s, nil
}

func parsePhrase(phrase string, onWeekdays bool) (*Schedule, error) {
	aliases := map[string]string{
		"hourly": "every 1h", "bi-weekly": "every 2w", "tri-weekly": "every 3w", "monthly": "every 1mo", "nightly": "daily",
	}
	if alias, ok := aliases[phrase]; ok {
		phrase = alias
	}
	if rest, ok := strings.CutPrefix(phrase, "every "); ok {
		switch unit, _, _ := strings.Cut(rest, " "); {
		case unit == "day" || unit == "weekday":
			phrase, onWeekdays = "daily"+rest[len(unit):], onWeekdays || unit == "weekday"
		case len(unit) >= len("monday") && strings.HasSuffix(unit, "day") && unit[0] > '9':
			phrase = "weekly on " + rest
		default:
			return intervalPhrase(rest, onWeekdays)
		}
	}
	parts := calendarPhrase().FindStringSubmatch(phrase)
	if parts == nil || parts[1] == "weekly" && onWeekdays {
		return nil, fmt.Errorf(`%q is neither a cron expression nor a phrase such as "daily around 14:00" or "every 2h"`, phrase)
	}
	var weekdays []string
	switch {
	case onWeekdays:
		weekdays = []string{"Mon", "Tue", "Wed", "Thu", "Fri"}
	case parts[2] != "":
		weekdays = []string{parts[2]}
	case parts[1] == "weekly":
		weekdays = []string{"Sun"}
	}
	if parts[6] != "" {
		end, _ := cutOffset(parts[6])
		if _, err := clock(end); err != nil {
			return nil, err
		}
	}
	timeOfDay, zone := cutOffset(parts[4] + parts[5])
	if timeOfDay == "" {
		timeOfDay = "00:00"
	}
	s, err := OnDays(timeOfDay, weekdays, nil)
	if err != nil {
		return nil, err
	}
	s.Zone, s.Inexact = zone, parts[3] != "at"
	return s, nil
}

func intervalPhrase(length string, onWeekdays bool) (*Schedule, error) {
	period, err := Duration(length)
	if err != nil {
		return nil, err
	}
	if !onWeekdays {
		return Interval(period, time.Time{})
	}
	if period < time.Hour || period >= day || period%time.Hour != 0 {
		return nil, fmt.Errorf(`"on weekdays" needs an interval in hours, not %q`, length)
	}
	s, err := Cron(fmt.Sprintf("0 */%d * * 1-5", period/time.Hour), Lenient)
	if err == nil {
		s.Inexact = true
	}
	return s, err
}

func cutOffset(text string) (timeOfDay string, zone *time.Location) {
	parts := utcOffset().FindStringSubmatch(text)
	if parts == nil {
		return text, nil
	}
	hours, _ := strconv.Atoi(parts[2])
	minutes, _ := strconv.Atoi(parts[3])
	if strings.HasPrefix(parts[2], "-") {
		minutes = -minutes
	}
	return parts[1], time.FixedZone(strings.ToUpper(strings.TrimSpace(text[len(parts[1]):])), hours*3600+minutes*60)
}

// Any parses a cron expression in the given dialect, or else a phrase or a single date.
func Any(text string, dialect Dialect) (*Schedule, error) {
	text = strings.TrimSpace(text)
	if dialect.whole != nil {
		return dialect.whole(text)
	}
	if !strings.Contains(text, "*") {
		if at, err := Time(text, time.UTC); err == nil {
			return At(at), nil
		}
	}
	if text == "" || strings.ContainsAny(text[:1], "0123456789*@,?-/") || strings.Contains(text, "TZ=") {
		if period, err := Duration(text); err == nil {
			return Interval(period, time.Time{})
		}
		return Cron(text, dialect)
	}
	return Phrase(text)
}
