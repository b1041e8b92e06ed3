package daemon

import (
	"cmp"
	"io"
	"slices"
	"time"

	"github.com/sweepd/sweepd/internal/classify/inbox"
	"github.com/sweepd/sweepd/internal/daemon/monitor"
	"github.com/sweepd/sweepd/reports"
	"github.com/sweepd/sweepd/sweep"
	"github.com/sweepd/sweepd/systemd"
)

// listenAddress is empty when the listener is off.
func (d *daemon) listenAddress() string { return cmp.Or(d.Listen, d.cfg.Listen) }

func (d *daemon) listen() (io.Closer, error) {
	d.listening = true
	return monitor.Listen(monitor.Options{Address: d.listenAddress(), TokenEnv: d.cfg.ListenTokenEnv, Version: d.Version, State: d.state, Log: d.Log})
}

// state is safe to call from any goroutine.
func (d *daemon) state() monitor.State {
	state := d.health.current()
	state.FailingChannels = d.alerts.Failing()
	return state
}

// publish passes on a sweep's outcome. A sweep whose report could not be stored
// has both a result and an error, and people still hear of its findings.
func (d *daemon) publish(result *sweep.Result, failure error, took time.Duration) {
	d.showFailure(failure)
	problems := rootProblems(d.cfg.Roots)
	if failure != nil {
		problems = append(problems, "the last sweep failed: "+failure.Error())
	}
	if result != nil {
		// A root that went or was replaced during the sweep can leave a report that only looks complete.
		report := *result.Report
		report.Complete = report.Complete && slices.Equal(d.roots, identities(d.cfg.Roots))
		d.alerts.Announce(d.notify, d.cfg.StateDir, &report)
	}
	if len(problems) == 0 {
		d.alerts.Ping(d.notify)
	}
	var view *reports.View
	var cards int
	if result != nil && d.listening {
		view = &reports.View{Report: result.Report, Plan: result.Plan, ReportPath: d.lastStored, Rules: d.sweeper.Rules(), Version: d.Version}
		view.Roots, view.Flags, view.Details = d.cfg.Roots, d.cfg.Flags(), result.Details()
		cards, _ = inbox.OpenCards(d.cfg.Base()) // the sweep reports a folder that cannot be read
	}
	d.health.update(func(h *health) {
		if h.state.Problems = problems; failure != nil {
			h.state.Failed++
			return
		}
		h.state.Succeeded++
		h.state.View, h.state.OpenCards, h.state.LastSuccess, h.state.Took = view, cards, time.Now(), took
		h.summary, h.complete, h.due = result.Report.Summary, result.Report.Complete, d.scheduled
	})
}

// showStatus tells systemd the status line, if it has changed.
func (d *daemon) showStatus() {
	if line := d.health.statusLine(d.state()); line != d.status {
		d.status = line
		systemd.Status(line)
	}
}
