package daemon

import (
	"context"
	"net/http/httptrace"
	"sync/atomic"
	"time"
)

// pulse tells a sweep loop that has hung from one that is idle or busy. It is safe for concurrent use.
type pulse struct {
	// patience is how long the loop may go without a sign of life.
	patience time.Duration
	origin   time.Time
	// alive is the time, from origin, up to which the loop is accounted for.
	alive atomic.Int64
}

// newPulse takes systemd's WatchdogSec, or zero.
func newPulse(watchdog time.Duration) *pulse {
	if watchdog == 0 {
		watchdog = 5 * time.Minute
	}
	return &pulse{patience: max(watchdog, 2*tick), origin: time.Now()}
}

func (p *pulse) beat() { p.excuse(0) }

// excuse announces a wait that has a time limit of its own.
func (p *pulse) excuse(wait time.Duration) { p.alive.Store(int64(time.Since(p.origin) + wait)) }

// excuseRequests excuses each HTTP request that is made with the returned context.
func (p *pulse) excuseRequests(ctx context.Context, timeout time.Duration) context.Context {
	return httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GetConn: func(string) { p.excuse(timeout) }})
}

func (p *pulse) isAlive() bool {
	return time.Since(p.origin)-time.Duration(p.alive.Load()) <= p.patience
}
