package source

import (
	"iter"
	"strings"
)

// Lines yields every line of the file that is not blank.
func (f *File) Lines() iter.Seq[Text] {
	return func(yield func(Text) bool) {
		for start := 0; start < len(f.Text); {
			end, next := LineEnd(f.Text, start)
			if strings.TrimSpace(f.Text[start:end]) != "" && !yield(f.Slice(start, end)) {
				return
			}
			start = next
		}
	}
}
