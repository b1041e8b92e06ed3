package reader

import (
	"encoding/json"
	"iter"
	"strings"
	"time"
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
