package alert

import (
	"context"
	"net/http"
	"time"

	"go.uber.org/zap"
)

func sendPings(ctx context.Context, addresses <-chan string, log *zap.Logger) {
	for {
		select {
		case <-ctx.Done():
			return
		case address := <-addresses:
			if err := ping(ctx, address); err != nil && ctx.Err() == nil {
				log.Warn("the ping failed", zap.Error(err))
			}
		}
	}
}

// ping gives up soon: a late ping would vouch for a daemon that may have hung since.
func ping(ctx context.Context, address string) error {
	const attempts = 3
	for attempt := 1; ; attempt++ {
		limited, cancel := context.WithTimeout(ctx, sendTimeout)
		err := request(limited, http.MethodGet, address, http.Header{}, nil)
		cancel()
		if err == nil || attempt == attempts {
			return err
		}
		select {
		case <-ctx.Done():
			return err
		case <-time.After(firstRetry << attempt):
		}
	}
}
