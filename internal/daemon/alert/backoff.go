package alert

import (
	"errors"
	"time"
)

// backoff spaces out the tries at a destination that fails. Its zero value allows one at once.
type backoff struct {
	pause time.Duration
	until time.Time
	// rejections counts the answers in a row which said that the address is wrong.
	rejections int
}

// fail returns how long to wait after err.
func (b *backoff) fail(err error) time.Duration {
	b.pause = min(max(2*b.pause, firstRetry), lastRetry)
	wait := b.pause
	refused, ok := errors.AsType[*statusError](err)
	if ok {
		wait = min(max(wait, refused.retryAfter), lastRetry)
	}
	if b.rejections++; !ok || !refused.rejectsAddress() {
		b.rejections = 0
	}
	b.until = time.Now().Add(wait)
	return wait
}

func (b *backoff) hasGivenUp(to *destination) bool {
	return b.rejections > 0 && b.rejections >= to.mostRejections
}
