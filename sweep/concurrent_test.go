package sweep_test

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/sweepd/sweepd/reports"
	"github.com/sweepd/sweepd/sweep"
)

func newUnrepaired(t *testing.T) *scratch {
	return newScratch(t, map[string]string{directiveFile: policy, "cron.d/a.md": "Count the shelves.\n"})
}

// repairElsewhere does what another sweepd --repair would.
func (s *scratch) repairElsewhere() {
	other := s.cold()
	result, err := other.Repair(context.Background(), sweep.Request{}, false)
	if err == nil {
		_, err = other.Store(result, true)
	}
	if err != nil {
		s.t.Error(err)
	}
}

func TestTheLoserOfTwoRepairsReportsWhatRemains(t *testing.T) {
	for name, overtake := range map[string]func(*sweep.Request, func()){
		"before it plans": func(r *sweep.Request, win func()) { r.Progress = func(int, int) { win() } },
		// A folder outside the root is watched only once the plan is made.
		"before it applies": func(r *sweep.Request, win func()) {
			var read atomic.Bool
			r.Progress = func(int, int) { read.Store(true) }
			r.Watch = func(string) {
				if read.Load() {
					win()
				}
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newUnrepaired(t)
			s.write("../notes.md", "Count twice.\n")
			s.write("cron.d/a.md", "Follow [the notes](../../notes.md).\n")
			var request sweep.Request
			won := false
			overtake(&request, sync.OnceFunc(func() { s.repairElsewhere(); won = true }))
			result, err := s.Repair(t.Context(), request, false)
			if s.must(err); !won || len(result.Report.Findings) != 0 || len(result.Plan.Actions) != 0 {
				t.Errorf("overtaken %v; findings %+v; actions %+v", won, result.Report.Findings, result.Plan.Actions)
			}
		})
	}
}

func TestASlowSweepDoesNotReplaceANewerReport(t *testing.T) {
	s := newUnrepaired(t)
	slow, err := s.Run(t.Context(), sweep.Request{})
	s.must(err)
	s.repairElsewhere()
	_, err = s.Store(slow, true)
	s.must(err)
	latest, err := reports.Latest(s.path("../state"))
	if s.must(err); len(slow.Report.Findings) != 1 || len(latest.Findings) != 0 {
		t.Errorf("the slow sweep found %d, and latest.json has %+v", len(slow.Report.Findings), latest.Findings)
	}
}
