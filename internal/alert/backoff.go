package alert

import (
	"errors"
	"time"
)

// backoff spaces out the tries at a destination that fails. Its zero value allows one at once.
type backoff struct {
	pause time.Duration
	until time.Time
}

// fail returns how long to wait after err.
func (b *backoff) fail(err error) time.Duration {
	b.pause = min(max(2*b.pause, firstRetry), lastRetry)
	wait := b.pause
	if refused, ok := errors.AsType[*statusError](err); ok {
		wait = min(max(wait, refused.retryAfter), lastRetry)
	}
	b.until = time.Now().Add(wait)
	return wait
}
