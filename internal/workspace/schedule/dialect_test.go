package schedule

import "testing"

func TestEachSchedulersOwnGrammar(t *testing.T) {
	for name, c := range map[string]struct {
		dialect Dialect
		runs    map[string]string
	}{
		"croner": {Croner, map[string]string{
			"0 8 ? * 2": "10-02 08:00, 10-03 08:00", "0 8 * * ?": "10-02 08:00, 10-03 08:00", "0 0 8 1 1 * 2028": "01-01 08:00",
			"0 8 LW * *": "10-30 08:00, 11-30 08:00", "0 8 * * FRI#L": "10-30 08:00, 11-27 08:00", "0 8 1-7 * +MON": "10-05 08:00, 11-02 08:00",
			"5/20 * * * *": "invalid", "*/61 * * * *": "invalid", "0 23-1 * * *": "invalid", "0 8 * * L5": "invalid", "0 8 * * monday": "invalid",
		}},
		"croniter": {Croniter, map[string]string{
			"0 23-1 * * *": "10-01 23:00, 10-02 00:00", "0 8 * * sat-mon": "10-03 08:00, 10-04 08:00", "0 8 ? * 2": "10-06 08:00, 10-13 08:00",
			"0 8 * * L5": "10-30 08:00, 11-27 08:00", "5/20 * * * *": "10-01 12:05, 10-01 12:25", "0 8 1 1 * 0 2028": "01-01 08:00",
			"*/90 * * * *": "10-01 13:00, 10-01 14:00", "0 8 * * 0-7": "10-02 08:00, 10-03 08:00", "0 8 L * *": "10-31 08:00, 11-30 08:00",
			"0 8 LW * *": "invalid", "0 8 * * 5L": "invalid", "0 8 1 * +1": "invalid", "0 8 * * 1#2,3": "invalid",
			"H 8 * * *": "invalid", "? 8 * * *": "invalid",
		}},
		"Debian": {Debian, map[string]string{
			"10~20 8 * * *": "10-02 08:10, 10-03 08:10", "0 8 * * 1#2": "10-05 08:00, 10-12 08:00", "0 8 * * 07": "10-04 08:00, 10-11 08:00",
			"0 23-1 * * *": "", "0 8 * * tues": "invalid", "0 8 * * 5L": "invalid", "5/20 * * * *": "invalid",
		}},
		"GitHub": {GitHub, map[string]string{"0 8 * * MON": "10-05 08:00, 10-12 08:00", "daily": "invalid", "@daily": "invalid", "0 8 ? * 1": "invalid"}},
		"gh-aw": {Agentic, map[string]string{
			"every day at 9am on weekdays": "10-02 09:00, 10-05 09:00", "daily around 3 pm est": "10-01 20:00, 10-02 20:00",
			"weekly on fri around noon": "10-02 12:00, 10-09 12:00", "every 6 hours": "10-01 18:00, 10-02 00:00",
			"daily around 25:00": "10-02 00:00, 10-03 00:00",
			"daily at 08:00":     "invalid", "nightly": "invalid", "monthly": "invalid", "monthly on 15": "invalid",
			"every tuesday": "invalid", "every 4m": "invalid",
			"every 2 weeks": "invalid", "every hour": "invalid", "every 30m on weekdays": "invalid",
			"weekly on monday at 9am": "invalid", "0 8 * * MON": "invalid",
			"daily between 9am and 09:00": "invalid", "every 2h at 10:00": "invalid", "weekly on weekdays": "invalid", "2026-11-05": "invalid",
		}},
	} {
		for text, want := range c.runs {
			if got := runsOf(Any(text, c.dialect)); got != want {
				t.Errorf("%s, %q: got %q, want %q", name, text, got, want)
			}
		}
	}
}

func FuzzDialects(f *testing.F) {
	for _, seed := range []string{
		"0 1-5/2 ? L,3 jan-mar +5#L 2027", "r(1-5)/2 22-6 15w * l5 0 2030", "1~5,7 * * * fri-sun", "daily between 9 am pt and noon on weekdays",
		"every 2h on weekdays", "Mon..Fri 27-1/2~3..9/2 8..18:0/15:1.5 Europe/Oslo",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		check := func(s *Schedule, err error) {
			if err != nil {
				return
			}
			if at := s.Next(thursday); !at.IsZero() && !at.After(thursday) {
				t.Fatalf("the run at %v is not in the future", at)
			}
		}
		for _, dialect := range []Dialect{Croner, Croniter, Debian, GitHub, Agentic} {
			check(Any(text, dialect))
		}
		check(OnCalendar(text))
	})
}
