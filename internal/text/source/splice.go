package source

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

// Edit replaces Text[Start:End] of a File with New.
type Edit struct {
	Start, End int
	New        string
}

// Newline is the line end that the file uses first, "\n" if it has none.
func (f *File) Newline() string {
	i := strings.IndexAny(f.Text, "\r\n")
	switch {
	case i < 0 || f.Text[i] == '\n':
		return "\n"
	case strings.HasPrefix(f.Text[i:], "\r\n"):
		return "\r\n"
	}
	return "\r"
}

// undecoded stands in Text for bytes that are no character.
const undecoded = "\ufffd"

// Splice returns the file's bytes with the edits made. Every byte outside an
// edit is copied, never re-encoded, and so is a stray byte that an edit carries over.
func (f *File) Splice(edits []Edit) ([]byte, error) {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b Edit) int { return a.Start - b.Start })
	out := slices.Clone(f.raw[:f.BOM])
	rest, at := f.raw[f.BOM:], 0
	decoder, encoder := f.Encoding.codec()
	// take moves on to an offset of Text. The decoder stops when it has filled that much.
	take := func(upTo int) (taken []byte) {
		_, size, _ := decoder.Transform(make([]byte, upTo-at), rest, true)
		taken, rest, at = rest[:size], rest[size:], upTo
		return taken
	}
	for _, edit := range edits {
		if edit.Start < at || edit.End < edit.Start || edit.End > len(f.Text) {
			return nil, fmt.Errorf("the edit at offset %d overlaps another or lies outside the file", edit.Start)
		}
		out = append(out, take(edit.Start)...)
		for i, part := range strings.Split(edit.New, undecoded) {
			if i > 0 {
				gap := strings.Index(f.Text[at:edit.End], undecoded)
				if gap < 0 {
					return nil, errors.New("the new text comes from a file that is not valid UTF-8; save that file as UTF-8")
				}
				take(at + gap)
				out = append(out, take(at+len(undecoded))...)
			}
			encoded, _, err := transform.String(encoder, part)
			if err != nil {
				return nil, err
			}
			out = append(out, encoded...)
		}
		take(edit.End)
	}
	return append(out, rest...), nil
}

func (e Encoding) codec() (decoder, encoder transform.Transformer) {
	if e != UTF16LE && e != UTF16BE {
		return runes.ReplaceIllFormed(), transform.Nop
	}
	wide := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	if e == UTF16BE {
		wide = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return wide.NewDecoder(), wide.NewEncoder()
}

// Apply returns text with the edits made. They must be in order and must not overlap.
func Apply(text string, edits []Edit) string {
	var edited strings.Builder
	at := 0
	for _, edit := range edits {
		edited.WriteString(text[at:edit.Start])
		edited.WriteString(edit.New)
		at = edit.End
	}
	edited.WriteString(text[at:])
	return edited.String()
}
