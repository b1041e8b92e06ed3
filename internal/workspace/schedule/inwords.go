package schedule

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/teambition/rrule-go"
)

// InWords says when the schedule fires, such as "at 06:15 on weekdays", without its zone.
// It is empty where Text is words already, or where words would not be exact.
func (s *Schedule) InWords() string {
	if s.Every > 0 || s.Once {
		return ""
	}
	if strings.Contains(s.Text, "FREQ=") {
		return ruleInWords(s.Key)
	}
	fields := slices.DeleteFunc(strings.Fields(s.Text), func(field string) bool { return strings.Contains(field, "TZ=") })
	if len(fields) == 1 {
		fields = strings.Fields(macros[strings.ToLower(fields[0])])
	}
	if len(fields) == 6 {
		fields = s.withoutSeconds(fields)
	}
	if len(fields) != 5 {
		return ""
	}
	var values [6][]int
	for i, field := range fields {
		bits, err := fieldBits(minute+i, strings.Replace(field, "?", "*", 1))
		if err != nil {
			return ""
		}
		for n := range 60 {
			if bits&(1<<n) != 0 {
				values[minute+i] = append(values[minute+i], n)
			}
		}
	}
	return inWords(values, s.EitherDay)
}

// withoutSeconds drops a seconds field of 0, from whichever end the scheduler has it.
func (s *Schedule) withoutSeconds(fields []string) []string {
	for _, five := range [][]string{fields[1:], fields[:5]} {
		if same, err := Cron(strings.Join(five, " "), Lenient); err == nil && same.Key == s.Key {
			return five
		}
	}
	return nil
}

func ruleInWords(text string) string {
	rule, err := rrule.StrToROption(text)
	if err != nil {
		return ""
	}
	hasOtherParts := len(rule.Bysetpos)+len(rule.Byyearday)+len(rule.Byweekno)+rule.Count > 0 || !rule.Until.IsZero()
	values := [6][]int{minute: rule.Byminute, hour: rule.Byhour, monthDay: rule.Bymonthday, month: rule.Bymonth}
	for i := range rule.Byweekday {
		hasOtherParts = hasOtherParts || rule.Byweekday[i].N() != 0
		values[weekday] = append(values[weekday], (rule.Byweekday[i].Day()+1)%7)
	}
	for i := range values {
		values[i] = slices.Compact(slices.Sorted(slices.Values(values[i])))
	}
	if hasOtherParts || slices.ContainsFunc(rule.Bymonthday, func(day int) bool { return day < 0 }) {
		return ""
	}
	if rule.Freq == rrule.HOURLY && len(rule.Byhour) == 0 && len(rule.Byminute) <= 1 {
		return strings.TrimSpace(everyNth(rule.Interval, "hour") + " " + daysInWords(values, false))
	}
	namesItsDays := rule.Freq == rrule.DAILY || rule.Freq <= rrule.WEEKLY && rule.Freq != rrule.YEARLY && len(rule.Byweekday)+len(rule.Bymonthday) > 0
	namesItsTimes := len(rule.Byhour) > 0 && len(rule.Byminute) > 0
	if !namesItsDays || !namesItsTimes || rule.Interval > 1 {
		return ""
	}
	return inWords(values, false)
}

func inWords(values [6][]int, eitherDay bool) string {
	times, days := timesInWords(values[minute], values[hour]), daysInWords(values, eitherDay)
	if days == "" && strings.HasPrefix(times, "at ") {
		days = "every day"
	}
	return strings.TrimSpace(times + " " + days)
}

func timesInWords(minutes, hours []int) string {
	const mostListed = 6
	minuteStep, hourStep := evenGap(minutes, 60), evenGap(hours, 24)
	clock := func(h, m int) string { return fmt.Sprintf("%02d:%02d", h, m) }
	if len(minutes)*len(hours) <= mostListed {
		var times []string
		for _, h := range hours {
			for _, m := range minutes {
				times = append(times, clock(h, m))
			}
		}
		return "at " + listed(times)
	}
	if len(minutes) == 1 && hourStep > 1 {
		return everyNth(hourStep, "hour") + " from " + clock(hours[0], minutes[0])
	}
	text := "every hour at " + spans(minutes, func(m int) string { return fmt.Sprintf(":%02d", m) })
	if minuteStep > 0 && minutes[0] == 0 {
		text = everyNth(minuteStep, "minute")
	}
	switch first, last := hours[0], hours[len(hours)-1]; {
	case len(hours) == 24:
		return text
	case last-first+1 == len(hours):
		return text + " from " + clock(first, minutes[0]) + " to " + clock(last, minutes[len(minutes)-1])
	}
	return text + " in the hours " + spans(hours, strconv.Itoa)
}

// daysInWords is empty for every day of the year. An empty list restricts nothing.
func daysInWords(values [6][]int, eitherDay bool) string {
	restricts := func(field, all int) bool { return len(values[field]) > 0 && len(values[field]) < all }
	var days []string
	if restricts(monthDay, 31) {
		days = append(days, "on day "+spans(values[monthDay], strconv.Itoa)+" of the month")
	}
	if restricts(weekday, 7) {
		names := spans(values[weekday], func(day int) string { return time.Weekday(day).String() })
		days = append(days, "on "+cmp.Or(map[string]string{"Monday to Friday": "weekdays", "Sunday and Saturday": "weekends"}[names], names))
	}
	text := strings.Join(days, ", if it falls ")
	if eitherDay && len(days) == 2 {
		text = strings.Join(days, " and also ")
	} else if eitherDay {
		text = "" // one of the two fields names every day
	}
	if restricts(month, 12) {
		text += " in " + spans(values[month], func(m int) string { return time.Month(m).String() })
	}
	return strings.TrimSpace(text)
}

// evenGap is the gap between values that are spread evenly round a cycle, else 0.
func evenGap(values []int, cycle int) int {
	if len(values) < 2 || cycle%len(values) != 0 {
		return 0
	}
	step := cycle / len(values)
	for i, value := range values {
		if value != values[0]+i*step {
			return 0
		}
	}
	return step
}

func everyNth(n int, unit string) string {
	if n <= 1 {
		return "every " + unit
	}
	return fmt.Sprintf("every %d %ss", n, unit)
}

// spans lists sorted values, with three or more in a row as "first to last".
func spans(values []int, name func(int) string) string {
	var parts []string
	for i := 0; i < len(values); i++ {
		last := i
		for last+1 < len(values) && values[last+1] == values[last]+1 {
			last++
		}
		if parts = append(parts, name(values[i])); last-i >= 2 {
			parts[len(parts)-1] += " to " + name(values[last])
			i = last
		}
	}
	return listed(parts)
}

func listed(parts []string) string {
	if len(parts) < 2 {
		return strings.Join(parts, "")
	}
	return strings.Join(parts[:len(parts)-1], ", ") + " and " + parts[len(parts)-1]
}
