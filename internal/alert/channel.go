package alert

import (
	"context"
	"errors"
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

	ledger *ledger
}

func newChannel(name string, log *zap.Logger) *channel {
	return &channel{name: name, log: log.With(zap.String("channel", name)), news: make(chan news, 1)}
}

// run starts deliveries until running ends. A delivery lasts until sending ends.
func (c *channel) run(running, sending context.Context) {
	var latest news
	var retry <-chan time.Time
	backoff := firstRetry
	for {
		select {
		case <-running.Done():
			return
		case next := <-c.news:
			waiting := retry != nil && next.to != nil && next.to.id == latest.to.id
			if latest = next; waiting {
				continue // a busy workspace must not hammer a server that is down
			}
			backoff = firstRetry
		case <-retry:
		}
		retry = nil
		err := c.deliver(sending, latest)
		c.failing.Store(err != nil)
		if err == nil {
			latest = news{} // lets go of the report
			continue
		}
		wait := backoff
		if refused, ok := errors.AsType[*statusError](err); ok {
			wait = min(max(wait, refused.retryAfter), lastRetry)
		}
		c.log.Error("an alert could not be delivered; it will be tried again", zap.Duration("in", wait), zap.Error(err))
		retry, backoff = time.After(wait), min(2*backoff, lastRetry)
	}
}

func (c *channel) deliver(ctx context.Context, n news) error {
	if n.to == nil {
		return nil
	}
	if c.ledger == nil || c.ledger.Destination != n.to.id {
		var err error
		if c.ledger, err = loadLedger(n.stateDir, c.name, n.to.id); err != nil {
			c.log.Warn("the record of sent alerts cannot be used; open findings will be announced again", zap.Error(err))
		}
	}
	appeared, cleared, announced := c.ledger.compare(n.report, n.least)
	if len(appeared)+len(cleared) > 0 {
		ctx, cancel := context.WithTimeout(ctx, sendTimeout)
		defer cancel()
		if err := n.to.send(ctx, newMessage(n.report, appeared, cleared)); err != nil {
			return err
		}
	}
	if err := c.ledger.record(n.stateDir, announced); err != nil {
		c.log.Error("sent alerts could not be recorded; a restart may repeat them", zap.Error(err))
	}
	if len(appeared)+len(cleared) > 0 {
		c.log.Info("sent an alert", zap.Int("new", len(appeared)), zap.Int("cleared", len(cleared)))
	}
	return nil
}
