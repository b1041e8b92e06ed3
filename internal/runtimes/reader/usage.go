package reader

import (
	"cmp"
	"encoding/json"
	"iter"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sweepd/sweepd/internal/workspace"
)

// usageTail is how much of the end of a log is read for usage: a week of runs every five minutes, at 4 KiB each.
const usageTail = 8 << 20

// DecodeLines yields the records at the end of a JSON Lines log that decode into T.
func DecodeLines[T any](r *Reading, path string) iter.Seq[T] {
	return func(yield func(T) bool) {
		text, _, _ := r.Files.Tail(path, usageTail)
		for line := range strings.Lines(text) {
			var record T
			if json.Unmarshal([]byte(line), &record) == nil && !yield(record) {
				return
			}
		}
	}
}

// Count is a number that a record may hold, kept within what can be added up.
type Count float64

// Whole is the number as a count.
func (c Count) Whole() int64 { return int64(min(max(c, 0), 1e12)) }

// Milliseconds is the number as a length of time.
func (c Count) Milliseconds() time.Duration {
	return time.Duration(min(c.Whole(), 1e9)) * time.Millisecond
}

// SessionsOf returns the session logs in dirs whose start holds a job's prompt. It opens only the newest files.
func (r *Reading) SessionsOf(prompt string, dirs ...string) (found []string) {
	const mostOpened, headSize, shortest, longest = 300, 256 << 10, 12, 120
	// The prompt is cut where JSON might spell it otherwise.
	opening := strings.TrimSpace(prompt)
	opening = opening[:min(len(opening), longest, strings.IndexAny(opening+"\n", "\n\r\t\"\\<>&"))]
	modified := map[string]time.Time{}
	for i := 0; i < len(dirs) && len(opening) >= shortest; i++ {
		for _, entry := range r.Files.List(dirs[i]) {
			if info, err := entry.Info(); err == nil && filepath.Ext(entry.Name()) == ".jsonl" {
				modified[filepath.Join(dirs[i], entry.Name())] = info.ModTime()
			}
		}
	}
	newest := slices.SortedFunc(maps.Keys(modified), func(a, b string) int { return cmp.Or(modified[b].Compare(modified[a]), strings.Compare(b, a)) })
	for _, path := range newest[:min(len(newest), mostOpened)] {
		if head, _ := r.Files.Head(path, headSize); strings.Contains(head, opening) {
			found = append(found, path)
		}
	}
	return found
}

// SessionLine is a line of a log that holds one run.
type SessionLine interface {
	// Time is zero if the line has none.
	Time() time.Time
	// AddTo adds what the line says was used. seen is for logs that repeat a message.
	AddTo(run *workspace.Run, seen map[string]bool)
}

// Stamped is the time of a session's line.
type Stamped struct{ Timestamp time.Time }

// Time implements part of SessionLine.
func (s Stamped) Time() time.Time { return s.Timestamp }

// UsageOfSessions makes a run of each log, from the newest on, until one is too old to count.
func UsageOfSessions[T SessionLine](r *Reading, newestFirst []string) (runs []workspace.Run) {
	for _, path := range newestFirst {
		run, seen := workspace.Run{}, map[string]bool{}
		for line := range DecodeLines[T](r, path) {
			if line.AddTo(&run, seen); !line.Time().IsZero() {
				run.At = cmp.Or(run.At, line.Time())
				run.Duration = max(run.Duration, line.Time().Sub(run.At))
			}
		}
		if len(runs) > 0 && !run.At.IsZero() && runs[0].At.Sub(run.At) > workspace.UsageWindow {
			break
		} else if !run.At.IsZero() {
			runs = append(runs, run)
		}
	}
	return runs
}
