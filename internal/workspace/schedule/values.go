package schedule

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

const day = 24 * time.Hour

var units = map[string]time.Duration{
	"s": time.Second, "sec": time.Second, "second": time.Second,
	"m": time.Minute, "min": time.Minute, "minute": time.Minute,
	"h": time.Hour, "hr": time.Hour, "hour": time.Hour,
	"d": day, "day": day, "w": 7 * day, "week": 7 * day, "mo": 30 * day, "month": 30 * day,
}

// Duration reads "90s", "1h30m", "2d" or "15 minutes".
func Duration(text string) (time.Duration, error) {
	compact := strings.ToLower(strings.ReplaceAll(text, " ", ""))
	if period, err := time.ParseDuration(compact); err == nil {
		return period, nil
	}
	name := strings.TrimLeft(compact, "0123456789.")
	count, err := strconv.ParseFloat(compact[:len(compact)-len(name)], 64)
	if name == compact {
		count, err = 1, nil
	}
	unit, known := units[name]
	if !known {
		unit, known = units[strings.TrimSuffix(name, "s")]
	}
	if err != nil || !known || count*float64(unit) > math.MaxInt64/2 {
		return 0, fmt.Errorf("%q is not a length of time, such as 30m or 2h", text)
	}
	return time.Duration(count * float64(unit)), nil
}

// ShortDuration writes a length of time in its two largest units, such as "2d3h" or "45m".
func ShortDuration(d time.Duration) string {
	parts := []struct {
		unit time.Duration
		name string
	}{{day, "d"}, {time.Hour, "h"}, {time.Minute, "m"}, {time.Second, "s"}}
	for i, large := range parts[:len(parts)-1] {
		if d < large.unit {
			continue
		}
		text := fmt.Sprint(int64(d/large.unit), large.name)
		if small := parts[i+1]; d%large.unit >= small.unit {
			text += fmt.Sprint(int64(d%large.unit/small.unit), small.name)
		}
		return text
	}
	return fmt.Sprint(int64(d/time.Second), "s")
}

var timeLayouts = []string{
	time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05Z07", "2006-01-02T15:04:05", "2006-01-02T15:04Z07:00", "2006-01-02T15:04",
	"2006-01-02T15:04:05 Z07:00", "2006-01-02T15:04:05 -0700", "2006-01-02T15:04:05 UTC", "2006-01-02", "20060102T150405Z0700",
}

var errNoTime = errors.New(`"" is not a date and time, such as 2026-05-04T08:00:00Z`)

// Time reads an ISO 8601 or RFC 1123 time, or seconds or milliseconds since
// 1970. A time with no offset is in zone.
func Time(text string, zone *time.Location) (time.Time, error) {
	if text = strings.TrimSpace(text); text == "" {
		return time.Time{}, errNoTime
	}
	if number, err := strconv.ParseFloat(text, 64); err == nil && number >= 1e8 && number < 1e14 {
		if number < 1e11 {
			number *= 1000
		}
		return time.UnixMilli(int64(number)).UTC(), nil
	}
	iso := strings.ToUpper(text)
	if len(iso) > 10 && iso[10] == ' ' {
		iso = iso[:10] + "T" + iso[11:]
	}
	if len(iso) >= 10 && iso[4] == '/' && iso[7] == '/' {
		iso = strings.Replace(iso, "/", "-", 2)
	}
	for _, layout := range timeLayouts {
		if at, err := time.ParseInLocation(layout, iso, zone); err == nil {
			return at, nil
		}
	}
	for _, layout := range []string{time.RFC1123Z, "Mon, 02 Jan 2006 15:04:05 GMT"} {
		if at, err := time.Parse(layout, text); err == nil {
			return at, nil
		}
	}
	return time.Time{}, fmt.Errorf("%q is not a date and time, such as 2026-05-04T08:00:00Z", text)
}

// clock reads a time of day: "07:15", "07:15:30", "3pm", "noon" or "midnight".
func clock(text string) (time.Time, error) {
	compact := strings.NewReplacer(" ", "", "noon", "12:00", "midnight", "00:00").Replace(strings.ToLower(text))
	for _, layout := range []string{"15:04:05", "15:04", "3pm", "3:04pm", "3:04:05pm"} {
		if at, err := time.Parse(layout, compact); err == nil {
			return at, nil
		}
	}
	return time.Time{}, fmt.Errorf("%q is not a time of day, such as 07:15:00", text)
}

// OnDays fires at a time of day on the given weekdays or days of the month, or daily with neither.
func OnDays(timeOfDay string, weekdays, monthDays []string) (*Schedule, error) {
	at, err := clock(timeOfDay)
	if err != nil {
		return nil, err
	}
	fields := []string{strconv.Itoa(at.Second()), strconv.Itoa(at.Minute()), strconv.Itoa(at.Hour()), "*", "*", "*"}
	text := "daily"
	if len(weekdays) > 0 {
		numbers := make([]string, len(weekdays))
		for i, name := range weekdays {
			number, known := weekdayNumber(strings.TrimSpace(name))
			if !known {
				return nil, fmt.Errorf("%q is not a weekday, such as Mon", name)
			}
			numbers[i] = strconv.Itoa(number)
		}
		fields[weekday], text = strings.Join(numbers, ","), "every "+strings.Join(weekdays, ",")
	}
	if len(monthDays) > 0 {
		fields[monthDay] = strings.Join(monthDays, ",")
		text = "monthly on day " + fields[monthDay]
	}
	s, err := fromFields(fields, Lenient)
	if err != nil {
		return nil, err
	}
	s.Text = text + " at " + strings.TrimSuffix(at.Format("15:04:05"), ":00")
	return s, nil
}
