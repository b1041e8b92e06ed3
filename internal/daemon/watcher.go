package daemon

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/fsnotify/fsnotify"
	"go.uber.org/zap"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/runtimes"
	"github.com/sweepd/sweepd/sweep"
)

// watcher turns file events into a time at which to sweep. Events are only hints: the sweep finds out what changed.
type watcher struct {
	log     *zap.Logger
	backend backend
	// released is set once the watches have been given up for good, because the sweep needs their descriptors.
	released bool
	// events is nil while nothing can be watched.
	events *fsnotify.Watcher
	// woken gets a token when the due time may have moved.
	woken chan struct{}

	// watched is keyed by identity, so that a folder with two names, or a new name, has one watch.
	watched map[files.ID]*watch
	// given maps the real name of a watched folder to the one by which the sweep knows it.
	given map[string]string
	round int
	// blind is true while some folder could not be watched, so that the daemon must poll.
	blind, wasBlind bool

	mutex    sync.Mutex
	stateDir string
	edits    burst
	logs     burst
	// touched holds the paths of the pending events, and is nil once there are too many to matter.
	touched map[string]bool
}

type watch struct {
	given, real string
	round       int
}

// burst is a run of events that is to end in one sweep.
type burst struct{ first, last time.Time }

func (b *burst) note(now time.Time) {
	if b.last = now; b.first.IsZero() {
		b.first = now
	}
}

// due is when the burst has been quiet for long enough, or has gone on for too long. It is zero without events.
func (b burst) due(quiet, longest time.Duration) time.Time {
	if b.first.IsZero() {
		return time.Time{}
	}
	return earliest(b.last.Add(quiet), b.first.Add(longest))
}

const (
	editQuiet, editLongest = 150 * time.Millisecond, 2 * time.Second
	// Logs, transcripts and databases are written all through a run, so they get a sweep when they pause, or once a minute.
	logQuiet, logLongest, logGap = 2 * time.Second, time.Minute, 5 * time.Second
)

func newWatcher(log *zap.Logger) *watcher {
	return &watcher{
		log: log, backend: systemBackend(), woken: make(chan struct{}, 1),
		watched: map[files.ID]*watch{}, touched: map[string]bool{}, given: map[string]string{},
	}
}

func (w *watcher) close() {
	if w.events != nil {
		_ = w.events.Close() // nothing more is wanted of it
	}
}

// begin starts a sweep's round of watches, and forgets the events that the sweep will cover.
func (w *watcher) begin(stateDir string) {
	w.round, w.wasBlind, w.blind = w.round+1, w.blind, w.released
	if real, err := filepath.EvalSymlinks(stateDir); err == nil {
		stateDir = real
	}
	w.mutex.Lock()
	w.stateDir = stateDir
	w.mutex.Unlock()
	w.forget()
	if w.events != nil || w.released {
		return
	}
	events, err := fsnotify.NewWatcher()
	if err != nil {
		w.goBlind(w.backend.noInstance, err)
		return
	}
	w.events = events
	go w.drain(events)
}

func (w *watcher) forget() {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.edits, w.logs, w.touched = burst{}, burst{}, map[string]bool{}
}

func (w *watcher) goBlind(why string, err error) {
	if !w.blind && !w.wasBlind {
		w.log.Warn(why+"; polling instead", zap.Error(err))
	}
	w.blind = true
}

// watch is called for each folder before the sweep lists it.
func (w *watcher) watch(dir string) {
	info, err := os.Stat(dir)
	if err != nil || w.events == nil {
		return
	}
	id := files.IDOf(info)
	known := w.watched[id]
	if known != nil && known.round == w.round {
		return
	}
	if known == nil || known.given != dir {
		real, err := filepath.EvalSymlinks(dir)
		if err != nil {
			return
		}
		if known != nil && known.real != real {
			_ = w.events.Remove(known.real) // the kernel may have dropped it already
		}
		known = &watch{given: dir, real: real}
		w.watched[id], w.given[real] = known, dir
	}
	known.round = w.round
	// Adding again is cheap, and heals a watch that the kernel dropped with a deleted folder whose inode was reused.
	switch err := w.backend.add(w.events, known.real); {
	case isOutOfDescriptors(err):
		w.close()
		w.events, w.released = nil, true
		clear(w.watched)
		w.goBlind(w.backend.noWatch, err)
	case errors.Is(err, syscall.ENOSPC):
		w.goBlind(w.backend.noWatch, err)
	}
}

// end drops the watches that the sweep did not ask for again.
func (w *watcher) end() {
	current := make(map[string]bool, len(w.watched))
	for _, known := range w.watched {
		current[known.real] = current[known.real] || known.round == w.round
	}
	for id, known := range w.watched {
		if known.round != w.round {
			if delete(w.watched, id); !current[known.real] {
				delete(w.given, known.real)
				_ = w.events.Remove(known.real) // it is gone with its folder
			}
		}
	}
}

// drain must never call Add or Remove: fsnotify can hold its lock until an error is read.
func (w *watcher) drain(events *fsnotify.Watcher) {
	for {
		select {
		case event, open := <-events.Events:
			if !open {
				return
			}
			w.note(event)
		case _, open := <-events.Errors:
			if !open {
				return
			}
			w.note(fsnotify.Event{Op: fsnotify.Create}) // events may have been lost
		}
	}
}

func (w *watcher) note(event fsnotify.Event) {
	const mostTouched = 20_000
	w.mutex.Lock()
	defer w.mutex.Unlock()
	path := event.Name
	isStateDirMade := path == w.stateDir && event.Has(fsnotify.Create|fsnotify.Chmod)
	isOwnWrite := isStateDirMade || strings.HasPrefix(path, w.stateDir+"/")
	if isOwnWrite || sweep.IsIgnoredName(filepath.Base(path)) {
		return
	}
	switch isLog := runtimes.IsRunLog(path); {
	case isLog && (event.Op == fsnotify.Chmod || strings.HasSuffix(path, "-shm")):
		return // reading a database does this
	case isLog:
		w.logs.note(time.Now())
	default:
		w.edits.note(time.Now())
	}
	if w.touched != nil {
		if w.touched[path] = true; len(w.touched) > mostTouched || path == "" {
			w.touched = nil
		}
	}
	select {
	case w.woken <- struct{}{}:
	default:
	}
}

// due is when the pending events call for a sweep, zero if there are none.
func (w *watcher) due(lastSweep time.Time) time.Time {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	logs := w.logs.due(logQuiet, logLongest)
	if !logs.IsZero() && logs.Before(lastSweep.Add(logGap)) {
		logs = lastSweep.Add(logGap)
	}
	return earliest(w.edits.due(editQuiet, editLongest), logs)
}

// dismiss drops the pending events if none of their paths matters, and reports whether it did.
// If one does, a sweep must follow, and covers whatever was dropped here.
func (w *watcher) dismiss(matters func(real, given string) bool) bool {
	w.mutex.Lock()
	touched, edits, logs := w.touched, w.edits, w.logs
	w.edits, w.logs, w.touched = burst{}, burst{}, map[string]bool{}
	w.mutex.Unlock()
	busyLogs, isEditsTurn := map[string]bool{}, isDue(edits.due(editQuiet, editLongest)) && !isDue(logs.first.Add(logLongest))
	for path := range touched {
		dir := filepath.Dir(path)
		switch {
		case !matters(path, filepath.Join(cmp.Or(w.given[dir], dir), filepath.Base(path))):
		case runtimes.IsRunLog(path) && isEditsTurn:
			busyLogs[path] = true
		default:
			return false
		}
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if len(busyLogs) > 0 && w.touched != nil {
		maps.Copy(w.touched, busyLogs)
		w.logs = burst{logs.first, cmp.Or(w.logs.last, logs.last)}
	}
	return touched != nil
}

func isDue(t time.Time) bool { return !t.IsZero() && !time.Now().Before(t) }

// earliest ignores zero times.
func earliest(times ...time.Time) (first time.Time) {
	for _, t := range times {
		if !t.IsZero() && (first.IsZero() || t.Before(first)) {
			first = t
		}
	}
	return first
}
