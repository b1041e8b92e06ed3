package alert

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"github.com/sweepd/sweepd/reports"
)

const (
	firstRetry, lastRetry = 2 * time.Second, 10 * time.Minute
	sendTimeout           = 30 * time.Second
)

// news is what a channel is to be brought up to date with.
type news struct {
	to       *destination
	stateDir string
	least    reports.Severity
	report   *reports.Report
}

// channel serves one destination, so that a broken one neither delays another nor makes it repeat itself.
type channel struct {
	name    string
	log     *zap.Logger
	news    chan news
	failing atomic.Bool

	ledger  *ledger
	pending pending
}

func newChannel(name string, log *zap.Logger) *channel {
	return &channel{name: name, log: log.With(zap.String("channel", name)), news: make(chan news, 1)}
}

// run starts deliveries until running ends. A delivery lasts until sending ends.
func (c *channel) run(running, sending context.Context) {
	var latest news
	var wake <-chan time.Time
	var retry backoff
	for {
		select {
		case <-running.Done():
			return
		case next := <-c.news:
			// A reload makes new destinations, and so gives every address another chance.
			if next.to != latest.to {
				retry = backoff{}
			}
			latest = next
		case <-wake:
		}
		if wake = nil; latest.to == nil {
			c.failing.Store(false)
			continue
		}
		u, wait := c.compare(latest)
		if retry.hasGivenUp(latest.to) {
			continue
		}
		// A busy workspace must not hammer a server that is down.
		if left := time.Until(retry.until); left > 0 {
			wake = time.After(left)
			continue
		}
		err := c.deliver(sending, latest, u)
		if c.failing.Store(err != nil); err == nil {
			retry = backoff{}
		} else if wait = retry.fail(err); retry.hasGivenUp(latest.to) {
			c.log.Error("the webhook's address is rejected; nothing more is sent to it until the settings are reloaded", zap.Error(err))
		} else {
			c.log.Error("an alert could not be delivered; it will be tried again", zap.Duration("in", wait), zap.Error(err))
		}
		if wait > 0 {
			wake = time.After(wait)
		} else {
			latest.report = nil // lets go of it
		}
	}
}

// compare returns what is to be told now, and how long it is until there may be more.
func (c *channel) compare(n news) (u update, wait time.Duration) {
	if c.ledger == nil || c.ledger.Destination != n.to.id {
		var err error
		if c.ledger, err = loadLedger(n.stateDir, c.name, n.to.id); err != nil {
			c.log.Warn("the record of sent alerts cannot be used; open findings will be announced again", zap.Error(err))
		}
	}
	u.appeared, u.cleared, u.announced = c.ledger.compare(n.report, n.least)
	u.jobs = compareJobs(c.ledger.Jobs, n.report, n.least)
	wait = c.pending.holdBack(&u, c.ledger, time.Now())
	return u, wait
}

func (c *channel) deliver(ctx context.Context, n news, u update) error {
	hasNews := len(u.appeared)+len(u.cleared) > 0 || u.jobs.isWorthAlert
	if hasNews {
		ctx, cancel := context.WithTimeout(ctx, sendTimeout)
		defer cancel()
		m := newMessage(n.report, u.appeared, u.cleared)
		m.nameJobs(u.jobs.JobChanges)
		if err := n.to.send(ctx, m); err != nil {
			return err
		}
	}
	if isUntold := !hasNews && u.jobs.hasChanges(); !isUntold && (c.ledger.Jobs == nil || !slices.Equal(c.ledger.Jobs, u.jobs.all)) {
		c.ledger.Jobs, c.ledger.unsaved = u.jobs.all, true
	}
	c.pending.forget(u)
	if err := c.ledger.record(n.stateDir, u.announced); err != nil {
		c.log.Error("sent alerts could not be recorded; a restart may repeat them", zap.Error(err))
	}
	if hasNews {
		c.log.Info("sent an alert", zap.Int("new", len(u.appeared)), zap.Int("cleared", len(u.cleared)))
	}
	return nil
}
