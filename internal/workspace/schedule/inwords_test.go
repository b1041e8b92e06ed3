package schedule

import (
	"strings"
	"testing"
	"time"
)

func TestInWords(t *testing.T) {
	for text, want := range map[string]string{
		"15 6 * * *":                  "at 06:15 every day",
		"0 0 9,17 * * MON-FRI":        "at 09:00 and 17:00 on weekdays",
		"*/10 * * * *":                "every 10 minutes",
		"*/15 9-17 * * 6,7":           "every 15 minutes from 09:00 to 17:45 on weekends",
		"*/25 * * * *":                "every hour at :00, :25 and :50",
		"5 */2 * * *":                 "every 2 hours from 00:05",
		"0 7 30 2 *":                  "at 07:00 on day 30 of the month in February",
		"0 7 1 * 1":                   "at 07:00 on day 1 of the month and also on Monday",
		"0 7 1-31 * 1":                "at 07:00 every day",
		"CRON_TZ=Europe/Oslo @weekly": "at 00:00 on Sunday",
		"0 7 L * *":                   "",
		"30 0 7 * * *":                "",
		"FREQ=WEEKLY;BYDAY=FR,MO;BYHOUR=9;BYMINUTE=0": "at 09:00 on Monday and Friday",
		"FREQ=HOURLY;INTERVAL=6":                      "every 6 hours",
		"FREQ=DAILY;INTERVAL=2;BYHOUR=9;BYMINUTE=0":   "",
	} {
		s, err := Cron(text, Lenient)
		if strings.HasPrefix(text, "FREQ") {
			s, err = RRule(text, time.Time{})
		}
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		if got := s.InWords(); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}
