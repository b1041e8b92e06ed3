// Package daemon sweeps at start, on a schedule and on change, one sweep at a time.
package daemon

import (
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"github.com/gofrs/flock"
	"go.uber.org/zap"

	"github.com/sweepd/sweepd/config"
	"github.com/sweepd/sweepd/internal/daemon/alert"
	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/reports"
	"github.com/sweepd/sweepd/sweep"
	"github.com/sweepd/sweepd/systemd"
)

// Options say how the daemon runs.
type Options struct {
	// Load reads the configuration, at start and on each reload.
	Load   func() (*config.Config, error)
	Repair bool
	// Listen overrides the configuration's listen.
	Listen  string
	Version string
	Log     *zap.Logger
	// Reload delivers SIGHUP.
	Reload <-chan os.Signal
}

const (
	// tick bounds every wait, so that a replaced root, a suspend or a clock step is noticed.
	tick = time.Second
	// pollEvery is how often a daemon without watches sweeps, and the first wait before a failed sweep is tried again.
	pollEvery = 3 * time.Second
)

type daemon struct {
	Options
	*settings
	watcher *watcher
	lock    *flock.Flock
	// failing is held while sweeps fail.
	failing *flock.Flock
	pulse   *pulse
	health  *health
	alerts  *alert.Notifier

	listening bool
	// status is the line that systemd was last given.
	status string

	// rejected is the digest of the configuration that last failed to load, so that it is reported once.
	rejected string
	roots    []files.ID
	// lastDigest is that of latest.json, and lastNews that of the newest report in the history.
	lastDigest, lastNews string
	// unstored is a result that is no news, and that latest.json gets at catchUp.
	unstored   *sweep.Result
	catchUp    time.Time
	lastStored string
	// repaired maps each file that the last sweep repaired to what it then was.
	repaired map[string]files.Stamp
	failures int

	lastSweep time.Time
	// These are when the next sweep is due for each reason, zero if never.
	scheduled, deadline, retry, intakeRetry time.Time
}

// Run sweeps until ctx ends. It returns an error only if it cannot start, or if another daemon has its state directory.
func Run(ctx context.Context, options Options) error {
	settings, err := loadSettings(options.Load)
	if err != nil {
		return err
	}
	d := &daemon{Options: options, settings: settings, watcher: newWatcher(options.Log), pulse: newPulse(systemd.WatchdogLimit())}
	d.health = newHealth(d.pulse)
	defer d.watcher.close()
	defer d.unlock()
	defer d.showFailure(nil)
	if err := d.holdLock(); err != nil && !errors.Is(err, errRootMissing) {
		return err
	}
	d.alerts = alert.Start(d.Log)
	defer d.alerts.Close()
	if d.listenAddress() != "" {
		server, err := d.listen()
		if err != nil {
			return err
		}
		defer server.Close()
	}
	// Ready comes before the first sweep, which may outlast systemd's limit on a start.
	d.showStatus()
	systemd.Ready()
	watching, stopWatching := context.WithCancel(ctx)
	defer stopWatching()
	go systemd.FeedWatchdog(watching, d.pulse.isAlive)

	d.Log.Info("started", zap.Strings("roots", d.cfg.Roots), zap.String("state_dir", d.cfg.StateDir),
		zap.String("schedule", d.cfg.Schedule), zap.Bool("repair", d.Repair))
	d.scheduled = d.nextScheduled()
	for cause := reports.CauseStart; ctx.Err() == nil; cause = d.wait(ctx) {
		if err := d.sweep(ctx, cause); errors.Is(err, errOtherDaemon) {
			return err
		}
	}
	d.storeLatest()
	systemd.Stopping()
	d.Log.Info("stopped")
	return nil
}

// nextScheduled is on the wall clock, which unlike Go's timers goes on through a suspend.
func (d *daemon) nextScheduled() time.Time {
	now := time.Now().Round(0)
	if d.schedule.Every > 0 {
		return now.Add(d.schedule.Every)
	}
	return d.schedule.Next(now)
}

// wait blocks until a sweep is due, and returns why.
func (d *daemon) wait(ctx context.Context) reports.Cause {
	timer := time.NewTimer(tick)
	defer timer.Stop()
	for {
		d.pulse.beat()
		d.showStatus()
		now := time.Now()
		changed := d.watcher.due(d.lastSweep)
		switch {
		case len(d.Reload) > 0: // a daemon that always has a sweep due must still reload
			<-d.Reload
			return reports.CauseSignal
		case isDue(d.scheduled):
			d.scheduled = d.nextScheduled()
			return reports.CauseSchedule
		case isDue(d.deadline):
			return reports.CauseDeadline
		case d.review.takeNews():
			return reports.CauseChange
		case isDue(changed) && d.watcher.dismiss(d.matters):
			d.Log.Debug("the changes do not matter")
			continue
		case isDue(d.catchUp):
			d.storeLatest()
			continue
		case isDue(changed), isDue(d.retry), isDue(d.intakeRetry), !slices.Equal(d.roots, identities(d.cfg.Roots)):
			return reports.CauseChange
		}
		// A clock set back must not put off the next sweep by the size of the step.
		d.scheduled = earliest(d.scheduled, d.nextScheduled())
		timer.Reset(earliest(now.Add(tick), changed, d.scheduled, d.deadline, d.retry, d.intakeRetry, d.catchUp).Sub(now))
		woken := d.watcher.woken
		if !changed.IsZero() && time.Until(changed) <= editQuiet {
			woken = nil // more events cannot bring the sweep forward
		}
		select {
		case <-ctx.Done():
			return ""
		case <-d.Reload:
			return reports.CauseSignal
		case <-woken:
		case <-timer.C:
		}
	}
}

func identities(paths []string) []files.ID {
	ids := make([]files.ID, len(paths))
	for i, path := range paths {
		ids[i] = files.StampAt(path).ID
	}
	return ids
}
