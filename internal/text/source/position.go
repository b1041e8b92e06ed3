package source

import (
	"sort"
	"strings"
	"unicode/utf8"
)

// Position is a place in a file. Both start at 1; Column counts characters.
type Position struct{ Line, Column int }

// cursor remembers the last answer, so that many places on one huge line cost one pass.
type cursor struct {
	offset int
	at     Position
}

// Position locates an offset of Text. LF, CRLF and a bare CR each end a line.
func (f *File) Position(offset int) Position {
	offset = min(max(offset, 0), len(f.Text))
	f.indexLines(func(last int) bool { return last > offset })
	line := sort.SearchInts(f.lineStarts, offset+1)
	if f.last.at.Line != line || f.last.offset > offset {
		f.last = cursor{f.lineStarts[line-1], Position{line, 1}}
	}
	f.last.at.Column += utf8.RuneCountInString(f.Text[f.last.offset:offset])
	f.last.offset = offset
	return f.last.at
}

// Offset is the inverse of Position. A place past the end of its line is that line's end.
func (f *File) Offset(at Position) int {
	f.indexLines(func(int) bool { return len(f.lineStarts) >= at.Line })
	if at.Line > len(f.lineStarts) {
		return len(f.Text)
	}
	if at.Line = max(at.Line, 1); f.last.at.Line != at.Line || f.last.at.Column > at.Column {
		f.last = cursor{f.lineStarts[at.Line-1], Position{at.Line, 1}}
	}
	for c := &f.last; c.at.Column < at.Column && c.offset < len(f.Text) && f.Text[c.offset] != '\n' && f.Text[c.offset] != '\r'; c.at.Column++ {
		_, size := utf8.DecodeRuneInString(f.Text[c.offset:])
		c.offset += size
	}
	return f.last.offset
}

// indexLines extends the table of line starts until enough, given the last of them, holds.
func (f *File) indexLines(enough func(last int) bool) {
	if f.lineStarts == nil {
		f.lineStarts = []int{0}
	}
	for last := f.lineStarts[len(f.lineStarts)-1]; !f.indexed && !enough(last); {
		end, next := LineEnd(f.Text, last)
		if f.indexed = next == end; !f.indexed {
			f.lineStarts, last = append(f.lineStarts, next), next
		}
	}
}

// LineEnd returns where the line that holds offset ends, and where the next one starts.
func LineEnd(text string, offset int) (end, next int) {
	for end = offset; end < len(text); end++ {
		if c := text[end]; c == '\n' || c == '\r' {
			if c == '\r' && end+1 < len(text) && text[end+1] == '\n' {
				return end, end + 2
			}
			return end, end + 1
		}
	}
	return len(text), len(text)
}

// LineStart returns where the line that holds offset starts.
func LineStart(text string, offset int) int {
	return strings.LastIndexAny(text[:offset], "\r\n") + 1
}
