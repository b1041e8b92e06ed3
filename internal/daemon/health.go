package daemon

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/sweepd/sweepd/internal/daemon/monitor"
	"github.com/sweepd/sweepd/reports"
)

// health is what the sweep loop has to say about itself. Others can read it while the loop hangs.
type health struct {
	pulse *pulse

	mutex sync.Mutex
	state monitor.State
	// summary is the newest report's, and complete whether it is.
	summary  reports.Summary
	complete bool
	// due is when the schedule calls for the sweep after the last good one.
	due time.Time
}

func newHealth(pulse *pulse) *health {
	return &health{pulse: pulse, state: monitor.State{Problems: []string{"the first sweep has not finished"}}}
}

func (h *health) update(change func(*health)) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	change(h)
}

// current adds the problems that only the clock can show.
func (h *health) current() monitor.State {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	state := h.state
	state.Problems = slices.Clone(state.Problems)
	if !h.pulse.isAlive() {
		state.Problems = append(state.Problems, fmt.Sprintf("the sweep loop has hung: it made no progress for %s", h.pulse.patience))
	}
	if !h.due.IsZero() && time.Since(h.due) > h.pulse.patience+2*state.Took {
		state.Problems = append(state.Problems, "the report is stale: a sweep was due at "+h.due.UTC().Format(time.RFC3339))
	}
	return state
}

// statusLine puts what is wrong first, since systemctl cuts a long line.
func (h *health) statusLine(state monitor.State) string {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	parts := slices.Concat(state.Problems, state.Warnings())
	if state.Succeeded > 0 {
		if !h.complete {
			parts = append(parts, "the sweep was incomplete")
		}
		parts = append(parts, fmt.Sprintf("swept at %s: items %d, errors %d, warnings %d",
			state.LastSuccess.Format("Jan 2 15:04:05"), h.summary.Items, h.summary.Errors, h.summary.Warnings))
	}
	return strings.Join(parts, "; ")
}

// rootProblems matters because a sweep that cannot read a root still ends in a report.
func rootProblems(roots []string) (problems []string) {
	for _, root := range roots {
		if err := unix.Access(root, unix.R_OK); err != nil {
			problems = append(problems, fmt.Sprintf("the root %s cannot be read: %v", root, err))
		}
	}
	return problems
}
