package daemon

import (
	"net/http/httptrace"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestPulseTellsSlowFromHung(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newPulse(time.Minute)
		after := func(wait time.Duration, alive bool, what string) {
			t.Helper()
			if time.Sleep(wait); p.isAlive() != alive {
				t.Fatalf("%s: alive is %v", what, !alive)
			}
		}
		for range 100 {
			after(50*time.Second, true, "a long sweep that makes progress")
			p.beat()
		}
		after(61*time.Second, false, "no progress")

		httptrace.ContextClientTrace(p.excuseRequests(t.Context(), 10*time.Minute)).GetConn("model")
		after(10*time.Minute, true, "a model call within its timeout")
		after(61*time.Second, false, "a model call past its timeout")
	})
}

func TestReportGoesStaleWhenAScheduledSweepIsMissed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := &health{pulse: newPulse(time.Minute), due: time.Now().Add(time.Hour)}
		problemsAfter := func(wait time.Duration) string {
			time.Sleep(wait)
			h.pulse.beat()
			return strings.Join(h.current().Problems, "; ")
		}
		if got := problemsAfter(time.Hour + time.Second); got != "" {
			t.Errorf("while the sweep may be under way: %s", got)
		}
		if got := problemsAfter(time.Minute); !strings.HasPrefix(got, "the report is stale") {
			t.Errorf("after it was missed: %q", got)
		}
	})
}
