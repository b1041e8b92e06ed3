package source

import (
	"sort"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Text is a run of text that knows where it stands in its file, even when the
// file spells it with escapes, as JSON and TOML strings do.
type Text struct {
	Content string
	File    *File
	anchors []anchor
}

// An anchor says that from this offset of the content on, bytes match the file's one for one.
type anchor struct{ content, file int }

// Slice is the part of the file from start to end.
func (f *File) Slice(start, end int) Text {
	return Text{Content: f.Text[start:end], File: f, anchors: []anchor{{0, start}}}
}

// Whole is all of the file.
func (f *File) Whole() Text { return f.Slice(0, len(f.Text)) }

// Offset maps an offset of Content to one of the file's Text.
func (t Text) Offset(offset int) int {
	i := sort.Search(len(t.anchors), func(i int) bool { return t.anchors[i].content > offset }) - 1
	if i < 0 {
		return 0
	}
	return t.anchors[i].file + offset - t.anchors[i].content
}

// Position locates an offset of Content in the file.
func (t Text) Position(offset int) Position { return t.File.Position(t.Offset(offset)) }

// Align places content, a decoded value whose spelling starts at offset start of
// t. It walks both together and steps over whatever the spelling adds: quotes,
// escapes, indentation and folded line ends. The format's own parser has done
// the decoding, so a surprise here can only shift a column.
func (t Text) Align(content string, start int) Text {
	aligned := Text{Content: content, File: t.File}
	spelling, at := t.Content, min(max(start, 0), len(t.Content))
	shift := -1 << 62
	for i := 0; i < len(content); {
		r, size := utf8.DecodeRuneInString(content[i:])
		var width int
		at, width = findSpelling(spelling, at, r, content[i:])
		if inFile := t.Offset(at); inFile-i != shift {
			shift = inFile - i
			aligned.anchors = append(aligned.anchors, anchor{i, inFile})
		}
		i, at = i+size, at+width
	}
	if aligned.anchors == nil {
		aligned.anchors = []anchor{{0, t.Offset(at)}}
	}
	return aligned
}

// findSpelling finds r, the first character of rest, near offset from, written plainly or as an escape.
func findSpelling(spelling string, from int, r rune, rest string) (at, width int) {
	const lookAhead = 200
	for at = from; at < len(spelling) && at < from+lookAhead; at++ {
		if spelling[at] == '\\' {
			// In a literal string two backslashes stand for two.
			literal := r == '\\' && leadingBackslashes(spelling[at:]) == leadingBackslashes(rest) && leadingBackslashes(rest) < longestRun
			if escaped, width := unescape(spelling[at:]); escaped == r && !literal {
				return at, width
			}
		}
		plain, width := utf8.DecodeRuneInString(spelling[at:])
		if plain == r || r == ' ' && (plain == '\n' || plain == '\r') {
			return at, width
		}
	}
	return from, 0
}

// longestRun bounds the counting of backslashes. A longer run is taken to be escaped.
const longestRun = 64

func leadingBackslashes(s string) int {
	s = s[:min(len(s), longestRun)]
	return len(s) - len(strings.TrimLeft(s, `\`))
}

func unescape(s string) (r rune, width int) {
	if len(s) < 2 {
		return -1, 0
	}
	if unit, ok := utf16Escape(s); ok {
		if low, ok := utf16Escape(s[6:]); ok && utf16.IsSurrogate(unit) {
			return utf16.DecodeRune(unit, low), 12
		}
		return unit, 6
	}
	if r, _, tail, err := strconv.UnquoteChar(s, '"'); err == nil {
		return r, len(s) - len(tail)
	}
	return rune(s[1]), 2
}

func utf16Escape(s string) (rune, bool) {
	if len(s) < 6 || !strings.HasPrefix(s, `\u`) {
		return 0, false
	}
	unit, err := strconv.ParseUint(s[2:6], 16, 16)
	return rune(unit), err == nil
}
