package cli

import (
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"
)

// progress is the line that a terminal shows during a long sweep.
type progress struct {
	done, total atomic.Int64
	stopped     chan struct{}
	drawing     sync.WaitGroup
}

func (a *app) startProgress() *progress {
	p := &progress{stopped: make(chan struct{})}
	if isTerminal(a.stderr) && os.Getenv("TERM") != "dumb" {
		p.drawing.Go(func() { p.draw(a.stderr) })
	}
	return p
}

func (p *progress) update(done, total int) {
	p.total.Store(int64(total))
	p.done.Store(int64(done))
}

// stop returns once the line is erased.
func (p *progress) stop() {
	close(p.stopped)
	p.drawing.Wait()
}

func (p *progress) draw(terminal io.Writer) {
	const quietAtFirst, redrawEvery, eraseLine = 500 * time.Millisecond, 100 * time.Millisecond, "\r\x1b[K"
	for wait := quietAtFirst; ; wait = redrawEvery {
		select {
		case <-p.stopped:
			if wait != quietAtFirst {
				fmt.Fprint(terminal, eraseLine)
			}
			return
		case <-time.After(wait):
			fmt.Fprint(terminal, eraseLine, p.text())
		}
	}
}

func (p *progress) text() string {
	switch done, total := p.done.Load(), p.total.Load(); {
	case total == 0:
		return "Looking for files"
	case done < total:
		return fmt.Sprintf("Reading %d of %d files", done, total)
	default:
		return fmt.Sprintf("Checking %d files", total)
	}
}
