// Package systemd tells the service manager how the daemon is doing. Without
// a manager every function does nothing. The unit files lie beside it.
package systemd

import (
	"context"
	"time"

	"github.com/coreos/go-systemd/v22/daemon"

	"github.com/sweepd/sweepd/internal/text/printable"
)

// Ready ends a start or a reload.
func Ready() { notify(daemon.SdNotifyReady) }

// Reloading begins a reload. Ready must follow, whether or not the reload succeeds.
func Reloading() { notify(daemon.SdNotifyReloading) }

// Stopping says that the daemon is ending on purpose.
func Stopping() { notify(daemon.SdNotifyStopping) }

// Status sets the line that systemctl status shows.
func Status(text string) {
	// A line break in a file's name would otherwise begin a new assignment. The manager drops a message over 4 KiB.
	line := []rune(printable.Line(text))
	notify("STATUS=" + string(line[:min(len(line), 500)]))
}

// WatchdogLimit is the unit's WatchdogSec, or zero if no watchdog is set for this process.
func WatchdogLimit() time.Duration {
	limit, _ := daemon.SdWatchdogEnabled(false) // a malformed value gives zero
	return limit
}

// FeedWatchdog keeps the watchdog quiet for as long as isAlive holds. It returns when ctx ends.
func FeedWatchdog(ctx context.Context, isAlive func() bool) {
	limit := WatchdogLimit()
	if limit == 0 {
		return
	}
	ticker := time.NewTicker(limit / 4)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			if isAlive() {
				notify(daemon.SdNotifyWatchdog)
			}
		}
	}
}

func notify(message string) {
	_, _ = daemon.SdNotify(false, message) // a manager that hears nothing acts on its own timeouts
}
