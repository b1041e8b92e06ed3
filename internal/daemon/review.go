package daemon

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/sweepd/sweepd/internal/llm"
	"github.com/sweepd/sweepd/reports"
	"github.com/sweepd/sweepd/sweep"
)

const (
	firstReviewPause   = 15 * time.Second
	longestReviewPause = time.Hour
	// mostFailuresInARow tells a service that is down from a text that it will not read.
	mostFailuresInARow = 3
)

// backgroundReview is a sweep.Reviewer that never waits for the model. It answers from what is known, and has the
// rest read once the sweep is over. A nil one does nothing.
type backgroundReview struct {
	log   *zap.Logger
	stop  context.CancelFunc
	woken chan struct{}

	mutex    sync.Mutex
	reviewer llm.Reviewer
	// texts are those of the last whole sweep, and asked those of the one under way.
	texts, asked map[[sha256.Size]byte]*reviewedText
	// hasNews is set while an answer waits for a sweep to report it.
	hasNews bool
}

type reviewedText struct {
	// body is dropped once it has been read.
	body     string
	order    int
	concerns []sweep.Concern
	// err is nil once the model has read all of it.
	err error
	// calls counts the failures of its own, and failures also those that it was spared.
	calls, failures int
	retryAt         time.Time
}

func startReview(ctx context.Context, reviewer llm.Reviewer, log *zap.Logger) *backgroundReview {
	b := &backgroundReview{log: log, reviewer: reviewer, woken: make(chan struct{}, 1)}
	ctx, b.stop = context.WithCancel(ctx)
	go b.work(ctx)
	return b
}

// prepareReview gives a request its reviewer, if the settings ask for one. Only the schedule and a reload renew
// max_calls: were a change to do so, a busy workspace could spend without limit.
func (d *daemon) prepareReview(ctx context.Context, request *sweep.Request) {
	if !d.cfg.Model.Review {
		return
	}
	if d.review == nil {
		d.review = startReview(ctx, llm.Reviewer{Client: d.model.NewRun(), Rules: d.sweeper.WordingRules()}, d.Log)
	}
	d.review.begin(request.Cause == reports.CauseSchedule)
	request.Reviewer = d.review
}

func (b *backgroundReview) close() {
	if b != nil {
		b.stop()
	}
}

func (b *backgroundReview) begin(renewCalls bool) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.asked = map[[sha256.Size]byte]*reviewedText{}
	if !renewCalls {
		return
	}
	b.reviewer.Client = b.reviewer.NewRun()
	for _, text := range b.texts {
		if errors.Is(text.err, llm.ErrCallLimit) {
			text.err = llm.ErrNotAsked
		}
	}
}

// Review implements sweep.Reviewer.
func (b *backgroundReview) Review(ctx context.Context, body string) ([]sweep.Concern, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	key := sha256.Sum256([]byte(body))
	text := cmp.Or(b.asked[key], b.texts[key])
	if text == nil {
		text = &reviewedText{}
		if text.concerns, text.err = b.reviewer.FromCache().Review(ctx, body); text.err != nil {
			text.body = body
		}
	}
	b.asked[key], text.order = text, len(b.asked)
	return text.concerns, text.err
}

// end forgets the texts that are on no path any more, and has the new ones read.
func (b *backgroundReview) end() {
	if b == nil {
		return
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.texts, b.asked = b.asked, nil
	select {
	case b.woken <- struct{}{}:
	default:
	}
}

// takeNews reports, once, that a sweep would now have more to say.
func (b *backgroundReview) takeNews() (hasNews bool) {
	if b == nil {
		return false
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	hasNews, b.hasNews = b.hasNews, false
	return hasNews
}

func (b *backgroundReview) work(ctx context.Context) {
	retry := time.NewTicker(firstReviewPause)
	defer retry.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-b.woken:
		case <-retry.C:
		}
		b.readDue(ctx)
	}
}

// readDue has the model read one text at a time. A finding is news at once, and the rest when all is read.
func (b *backgroundReview) readDue(ctx context.Context) {
	read, failed, inARow := 0, 0, 0
	var outage error
	for text, reviewer := b.next(); text != nil; text, reviewer = b.next() {
		if outage != nil {
			b.record(text, reviewer, nil, outage)
			continue
		}
		concerns, err := reviewer.Review(ctx, text.body)
		if ctx.Err() != nil {
			return
		}
		b.record(text, reviewer, concerns, err)
		if err == nil {
			read, inARow = read+1, 0
			continue
		}
		if failed++; errors.Is(err, llm.ErrCallLimit) {
			continue
		}
		b.log.Warn("the model could not review a text; it will be tried again", zap.Error(err))
		text.calls++
		if inARow++; inARow == mostFailuresInARow {
			outage = err
		}
	}
	if read+failed > 0 {
		b.log.Info("reviewed", zap.Int("read", read), zap.Int("failed", failed))
		b.mutex.Lock()
		defer b.mutex.Unlock()
		b.hasNews = true
	}
}

// next puts a text that has failed behind the others, so that it cannot hold them up.
func (b *backgroundReview) next() (*reviewedText, llm.Reviewer) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	now := time.Now()
	due := slices.DeleteFunc(slices.Collect(maps.Values(b.texts)), func(text *reviewedText) bool {
		isSettled := text.err == nil || errors.Is(text.err, llm.ErrCallLimit)
		return isSettled || now.Before(text.retryAt)
	})
	if len(due) == 0 {
		return nil, b.reviewer
	}
	return slices.MinFunc(due, func(a, b *reviewedText) int { return cmp.Or(a.calls-b.calls, a.order-b.order) }), b.reviewer
}

func (b *backgroundReview) record(text *reviewedText, by llm.Reviewer, concerns []sweep.Concern, err error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if len(concerns) > len(text.concerns) {
		text.concerns, b.hasNews = concerns, true
	}
	switch text.err = err; {
	case err == nil:
		text.body = ""
	case !errors.Is(err, llm.ErrCallLimit):
		const longestBackoff = 4 // quadruplings
		text.retryAt = time.Now().Add(min(firstReviewPause<<(2*min(text.failures, longestBackoff)), longestReviewPause))
		text.failures++
	case by.Client != b.reviewer.Client: // the calls were renewed meanwhile
		text.err = llm.ErrNotAsked
	}
}
