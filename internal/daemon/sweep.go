package daemon

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"go.uber.org/zap"

	"github.com/sweepd/sweepd/config"
	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/repair"
	"github.com/sweepd/sweepd/reports"
	"github.com/sweepd/sweepd/sweep"
)

// sweep does one round of work, and arranges for another soon if this one fails.
func (d *daemon) sweep(ctx context.Context, cause reports.Cause) error {
	started := time.Now()
	d.reload(cause == reports.CauseSignal)
	d.roots, d.deadline, d.retry = identities(d.cfg.Roots), time.Time{}, time.Time{}
	result, err := d.sweepAndStore(ctx, cause)
	d.lastSweep = time.Now()
	if ctx.Err() == nil && !errors.Is(err, errOtherDaemon) {
		d.publish(result, err, d.lastSweep.Sub(started))
	}
	switch {
	case ctx.Err() != nil:
	case err != nil:
		const longestBackoff = 5 // doublings
		d.retry = d.lastSweep.Add(pollEvery << min(d.failures, longestBackoff))
		d.failures, d.lastNews = d.failures+1, ""
		d.Log.Error("the sweep failed; it will be tried again", zap.String("cause", string(cause)), zap.Error(err))
	case d.watcher.blind:
		// Polling gets a tenth of the time at most.
		d.failures, d.retry = 0, d.lastSweep.Add(max(pollEvery, 10*time.Since(started)))
	default:
		d.failures = 0
	}
	return err
}

// sweepAndStore returns the result even if it could not be stored.
func (d *daemon) sweepAndStore(ctx context.Context, cause reports.Cause) (*sweep.Result, error) {
	started := time.Now()
	if err := d.holdLock(); err != nil {
		d.watcher.forget()
		return nil, err
	}
	d.watcher.begin(d.cfg.StateDir)
	for _, path := range append(d.sources(), d.cfg.Baseline) {
		d.watcher.watch(filepath.Dir(path))
	}
	d.routeCaptures(ctx)

	request := sweep.Request{
		Cause:    cause,
		Progress: func(int, int) { d.pulse.beat() },
		Watch:    func(dir string) { d.pulse.beat(); d.watcher.watch(dir) },
	}
	d.prepareReview(ctx, &request)
	var result *sweep.Result
	var err error
	if d.Repair {
		result, err = d.sweeper.Repair(ctx, request, true)
	} else {
		result, err = d.sweeper.Run(ctx, request)
	}
	if err != nil {
		return nil, err
	}
	d.pulse.beat()
	d.watcher.end()
	d.review.end()
	d.noteRepairs(result.Plan)
	if !result.Deadline.IsZero() {
		d.deadline = result.Deadline.Add(50 * time.Millisecond).Round(0)
	}

	digest, news := reports.Digest(result.Report, result.Plan), reports.NewsDigest(result.Report, result.Plan)
	summary := result.Report.Summary
	fields := []zap.Field{
		zap.String("cause", string(cause)), zap.Int("items", summary.Items), zap.Int("errors", summary.Errors), zap.Int("warnings", summary.Warnings),
		zap.Bool("complete", result.Report.Complete), zap.Int("parsed", result.Parsed),
	}
	isUnchanged := news == d.lastNews && !result.HasNews()
	if cause == reports.CauseChange && isUnchanged && !isAbsent(reports.LatestPath(d.cfg.StateDir)) {
		d.Log.Debug("nothing changed", fields...)
		d.putOff(result, digest)
		return result, nil
	}
	// The root may have gone during the sweep.
	if err := d.holdLock(); err != nil {
		return nil, err
	}
	path, err := d.sweeper.Store(result, true)
	if err != nil {
		return result, err
	}
	d.lastDigest, d.lastNews, d.lastStored, d.unstored, d.catchUp = digest, news, path, nil, time.Time{}
	d.Log.Info("swept", append(fields, zap.Duration("took", time.Since(started).Round(time.Millisecond)), zap.String("report", path))...)
	return result, nil
}

func (d *daemon) routeCaptures(ctx context.Context) {
	if d.intakeRetry = (time.Time{}); d.intake == nil {
		return
	}
	if err := d.cfg.CheckPath(d.cfg.Intake.Dir); err != nil {
		d.Log.Error("the intake folder is not read", zap.String("dir", d.cfg.Intake.Dir), zap.Error(err))
		return
	}
	d.watcher.watch(d.cfg.Intake.Dir)
	routed, retryAt, err := d.intake.Poll(d.pulse.excuseRequests(ctx, d.cfg.Model.Timeout.Duration), time.Now())
	for _, capture := range routed {
		d.Log.Info("routed a capture", zap.String("id", capture.ID), zap.String("outcome", string(capture.Outcome)))
	}
	if d.intakeRetry = retryAt; err != nil {
		d.Log.Error("a capture could not be routed; it is kept for a retry", zap.Error(err))
	}
}

// noteRepairs logs what became of each repair, and remembers the files so that their events wake nothing.
func (d *daemon) noteRepairs(plan *reports.Plan) {
	d.repaired = map[string]files.Stamp{}
	base, _ := filepath.EvalSymlinks(d.cfg.Base())
	for _, action := range plan.Actions {
		fields := []zap.Field{zap.String("path", action.Path), zap.String("action", action.Kind)}
		switch action.Status {
		case reports.StatusSkipped:
			// Closing a file raises no event.
			if action.Detail == repair.BeingWritten {
				d.retry = time.Now().Add(pollEvery)
			}
		case reports.StatusFailed:
			d.Log.Error("a repair failed", append(fields, zap.String("reason", action.Detail))...)
		case reports.StatusApplied:
			d.Log.Info("repaired", fields...)
			for _, path := range []string{action.Path, cmp.Or(action.MoveTo, action.Path)} {
				if !filepath.IsAbs(path) {
					path = filepath.Join(base, path)
				}
				d.repaired[path] = files.StampAt(path)
			}
		}
	}
}

// matters reports whether an event at a path calls for a sweep.
func (d *daemon) matters(real, given string) bool {
	if left, repaired := d.repaired[real]; repaired && left == files.StampAt(real) {
		return false
	}
	isCapture := d.intake != nil && strings.HasPrefix(given+"/", d.cfg.Intake.Dir+"/")
	isSettings := slices.Contains(d.sources(), given) || filepath.Base(given) == config.FileName
	// After a failure, any change may be the cure.
	return isCapture || isSettings || d.failures > 0 || d.sweeper.Matters(given, d.watcher.watch)
}
