package schedule

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"
)

func TestCalendarEvents(t *testing.T) {
	for text, want := range map[string]string{
		"Weekly":                        "10-05 00:00, 10-12 00:00",
		"Mon..Fri 6:15":                 "10-02 06:15, 10-05 06:15",
		"*:10/20":                       "10-01 12:10, 10-01 12:30",
		"Tue *-*-1..7 08:00 Asia/Tokyo": "10-05 23:00, 11-02 23:00",
		"*-*~2 18:00":                   "10-30 18:00, 11-29 18:00",
		"2031-04-05":                    "04-05 00:00",
		"*-04-31":                       "",
		"10-24..26 02:30 Europe/Oslo":   "10-24 00:30, 10-25 00:30",
		"03-27..29 02:30 Europe/Oslo":   "03-27 01:30, 03-29 00:30",
		"15 6 * * *":                    "invalid",
		"*:*/10":                        "invalid",
		"daily 06:15":                   "invalid",
		"Mon\u00a006:15":                "invalid",
		"Sat..Tue":                      "invalid",
		"06:15 # early":                 "invalid",
	} {
		if got := runsOf(OnCalendar(text)); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func randomEvent(random *rand.Rand) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	field := func(low, high int) string {
		value := func() int { return low + random.IntN(high-low+2) }
		a, b, step := value(), value(), random.IntN(9)
		return pick("*", "*", fmt.Sprint(a), fmt.Sprintf("%02d", a), fmt.Sprint(a, ",", b), fmt.Sprint(min(a, b), "..", max(a, b)),
			fmt.Sprint(a, "/", step), fmt.Sprint(a, "..", b, "/", step))
	}
	return strings.Join(strings.Fields(strings.Join([]string{
		pick("", "", "", "", "Mon", "sat,Sunday", "Tue..Fri", "Mon-Wed,Sun", "Wed,", "Fri..Mon", "Tues"),
		pick("", "", field(1, 12)+pick("-", "-", "~")+field(1, 31), field(2025, 2031)+"-"+field(1, 12)+pick("-", "~")+field(1, 28)),
		pick("", field(0, 23)+":"+field(0, 59), field(0, 23)+":"+field(0, 59)+":"+field(0, 59)),
		pick("", "", "", "UTC", "Asia/Kolkata", "Asia/Tokyo"),
	}, " ")), " ")
}

func TestCalendarEventsMatchSystemds(t *testing.T) {
	if _, err := exec.LookPath("systemd-analyze"); err != nil {
		t.Skip("systemd-analyze is not installed")
	}
	elapse := regexp.MustCompile(`(?m)^ *(?:Next elapse|Iter\w*\.? #\d): \w+ (.+) UTC$`)
	random := rand.New(rand.NewPCG(1, 2))
	for range 400 {
		text := randomEvent(random)
		cmd := exec.Command("systemd-analyze", "calendar", "--iterations=3", "--base-time=2026-10-01 12:00:00 UTC", text)
		cmd.Env = []string{"TZ=UTC"}
		output, refusal := cmd.Output()
		s, err := OnCalendar(text)
		if (err == nil) != (refusal == nil) {
			t.Errorf("%q: systemd says %v, and sweepd %v", text, refusal, err)
		}
		if err != nil || refusal != nil {
			continue
		}
		var got, want []string
		for _, match := range elapse.FindAllStringSubmatch(string(output), -1) {
			want = append(want, match[1])
		}
		for _, at := range s.Upcoming(thursday, 3) {
			got = append(got, at.UTC().Format(time.DateTime))
		}
		if fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
