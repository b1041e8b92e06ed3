package schedule

import (
	"strings"
	"testing"
	"time"
)

// thursday is 1 October 2026, at noon.
var thursday = time.Date(2026, 10, 1, 12, 0, 0, 0, time.UTC)

func runsOf(s *Schedule, err error) string {
	if err != nil {
		return "invalid"
	}
	var runs []string
	for _, at := range s.Upcoming(thursday, 2) {
		runs = append(runs, strings.TrimSuffix(at.UTC().Format("01-02 15:04:05"), ":00"))
	}
	return strings.Join(runs, ", ")
}

func TestDialects(t *testing.T) {
	vixie := Debian
	for _, c := range []struct {
		text    string
		dialect Dialect
		want    string
	}{
		{"15 6 * * *", Dialect{}, "10-02 06:15, 10-03 06:15"},
		{"0 9 * * 7", Dialect{}, "10-04 09:00, 10-11 09:00"},
		{"0 9 * * 6-7", vixie, "10-03 09:00, 10-04 09:00"},
		{"0 9 * * FRI-SUN", vixie, "10-02 09:00, 10-03 09:00"},
		{"0 9 * * MON", Dialect{}, "invalid"},
		{"0 0 */2 * 1", vixie, "10-05 00:00, 10-19 00:00"},
		{"0 0 */2 * 1", Lenient, "10-03 00:00, 10-05 00:00"},
		{"0 0 8-14 * +4", Lenient, "10-08 00:00, 11-12 00:00"},
		{"30 15 6 * * *", Lenient, "10-02 06:15:30, 10-03 06:15:30"},
		{"15 6 * * * 30", Croniter, "10-02 06:15:30, 10-03 06:15:30"},
		{"30 15 6 * * *", vixie, "invalid"},
		{"0 9 L * ?", Lenient, "10-31 09:00, 11-30 09:00"},
		{"0 9 * * 1#2", Lenient, "10-12 09:00, 11-09 09:00"},
		{"0 9 * * 5L", Lenient, "10-30 09:00, 11-27 09:00"},
		{"0 9 15W * *", Lenient, "10-15 09:00, 11-16 09:00"},
		{"0 9 L * *", vixie, "invalid"},
		{"0 9 30 2 *", Lenient, ""},
		{"0 9 29 2 *", Lenient, "02-29 09:00, 02-29 09:00"},
		{"60 * * * *", Lenient, "invalid"},
		{"*-5 * * * *", Lenient, "invalid"},
		{", * * * *", Lenient, "invalid"},
		{"CRON_TZ=UTC", Lenient, "invalid"},
		{"CRON_TZ=Asia/Tokyo\t@DAILY ", Lenient, "10-01 15:00, 10-02 15:00"},
		{"@every 1d", Lenient, "10-02 00:00, 10-03 00:00"},
		{"@every 0s", Lenient, "invalid"},
		{"daily around 3pm utc-5 on weekdays", vixie, "10-01 20:00, 10-02 20:00"},
		{"weekly on monday around 09:30", vixie, "10-05 09:30, 10-12 09:30"},
		{"daily between 22:00 and 02:00", vixie, "10-01 22:00, 10-02 22:00"},
		{"every 6 hours", vixie, "10-01 18:00, 10-02 00:00"},
		{"every Monday at 9am", vixie, "10-05 09:00, 10-12 09:00"},
		{"every weekday at 9am", vixie, "10-02 09:00, 10-05 09:00"},
		{"daily around 25:00", vixie, "invalid"},
		{"2026-11-05T09:00:00+01:00", vixie, "11-05 08:00"},
	} {
		if got := runsOf(Any(c.text, c.dialect)); got != c.want {
			t.Errorf("%q: got %q, want %q", c.text, got, c.want)
		}
	}
}

func TestRecurrenceRules(t *testing.T) {
	created := thursday.AddDate(-1, 0, 0)
	for text, want := range map[string]string{
		"RRULE:FREQ=WEEKLY;BYDAY=FR;BYHOUR=16;BYMINUTE=0":                 "10-02 16:00, 10-09 16:00",
		"FREQ=MINUTELY;INTERVAL=15":                                       "10-01 12:15, 10-01 12:30",
		"DTSTART;TZID=Asia/Tokyo:20250101T090000\nRRULE:FREQ=DAILY":       "10-02 00:00, 10-03 00:00",
		"FREQ=DAILY;UNTIL=20260101T000000Z":                               "",
		"FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30":                             "",
		"DTSTART:20260101T000000Z\nRRULE:FREQ=HOURLY;INTERVAL=2;BYHOUR=9": "",
		"FREQ=FORTNIGHTLY":                                                "invalid",
	} {
		if got := runsOf(RRule(text, created)); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestClockChanges(t *testing.T) {
	for text, want := range map[string]string{
		"CRON_TZ=America/New_York 30 1 * * *": "2026-11-01 01:30 repeated",
		"CRON_TZ=America/New_York 30 2 * * *": "2027-03-14 02:30 skipped",
		"CRON_TZ=America/New_York 30 * * * *": "",
		"CRON_TZ=America/New_York 30 2 * * 1": "",
		"CRON_TZ=Asia/Tokyo 30 2 * * *":       "",
	} {
		s, _ := Cron(text, Lenient)
		got := ""
		if change, ok := s.NextClockChange(thursday); ok {
			got = change.Wall.Format("2006-01-02 15:04") + map[bool]string{true: " skipped", false: " repeated"}[change.Skipped]
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func FuzzSchedules(f *testing.F) {
	for _, seed := range []string{"*/5 1-3 L * 1#2", "TZ=Pacific/Apia @daily", "daily between noon and 3pm utc+05:30", "every 2h on weekdays", "FREQ=MONTHLY;BYDAY=-1FR;COUNT=3"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		s, err := Any(text, Lenient)
		if err != nil {
			if s, err = RRule(text, thursday); err != nil {
				return
			}
		}
		last := thursday
		for _, at := range s.Upcoming(thursday, 3) {
			if !at.After(last) {
				t.Fatalf("the run at %v does not come after %v", at, last)
			}
			last = at
		}
		s.NextClockChange(thursday)
	})
}
