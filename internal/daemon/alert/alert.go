// Package alert tells people when findings appear and when they clear.
//
// Each channel remembers what it has announced and sends the difference from
// the newest report. So a failed delivery needs no queue: it is tried again
// with whatever is true by then.
package alert

import (
	"context"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/sweepd/sweepd/reports"
)

// Notifier delivers in the background. No method but Close waits for a delivery.
type Notifier struct {
	webhook, command *channel
	pings            chan string

	stop, abort context.CancelFunc
	workers     sync.WaitGroup
}

// Start returns a notifier that runs until Close.
func Start(log *zap.Logger) *Notifier {
	n := &Notifier{webhook: newChannel("webhook", log), command: newChannel("command", log), pings: make(chan string, 1)}
	running, stop := context.WithCancel(context.Background())
	sending, abort := context.WithCancel(context.Background())
	n.stop, n.abort = stop, abort
	n.workers.Go(func() { n.webhook.run(running, sending) })
	n.workers.Go(func() { n.command.run(running, sending) })
	n.workers.Go(func() { sendPings(running, n.pings, log) })
	return n
}

// Announce brings each channel up to date with a report.
func (n *Notifier) Announce(settings *Settings, stateDir string, report *reports.Report) {
	news := news{stateDir: stateDir, least: settings.least, report: report}
	news.to = settings.webhook
	replace(n.webhook.news, news)
	news.to = settings.command
	replace(n.command.news, news)
}

// Ping tells the dead man's switch, if there is one, that a sweep went well.
func (n *Notifier) Ping(settings *Settings) {
	if settings.pingURL != "" {
		replace(n.pings, settings.pingURL)
	}
}

// Failing names the channels whose last delivery failed.
func (n *Notifier) Failing() (names []string) {
	for _, c := range []*channel{n.webhook, n.command} {
		if c.failing.Load() {
			names = append(names, c.name)
		}
	}
	return names
}

// Close gives a delivery under way a moment to be confirmed, so that the next start does not repeat it.
func (n *Notifier) Close() {
	n.stop()
	defer time.AfterFunc(3*time.Second, n.abort).Stop()
	n.workers.Wait()
	n.abort()
}

// replace puts a value in a one-slot mailbox that has one sender, in place of any that is still there.
func replace[T any](mailbox chan T, value T) {
	select {
	case <-mailbox:
	default:
	}
	mailbox <- value
}
