package source

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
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

// Splice returns the file's bytes with the edits made. Every byte outside an
// edit is copied, never re-encoded.
func (f *File) Splice(edits []Edit) ([]byte, error) {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b Edit) int { return a.Start - b.Start })
	out := slices.Clone(f.raw[:f.BOM])
	rest, at := f.raw[f.BOM:], 0
	take := func(upTo int) []byte {
		size := 0
		for at < upTo {
			r, n := f.Encoding.next(rest[size:])
			at, size = at+utf8.RuneLen(r), size+n
		}
		taken := rest[:size]
		rest = rest[size:]
		return taken
	}
	for _, edit := range edits {
		if edit.Start < at || edit.End < edit.Start || edit.End > len(f.Text) {
			return nil, fmt.Errorf("the edit at offset %d overlaps another or lies outside the file", edit.Start)
		}
		out = append(out, take(edit.Start)...)
		take(edit.End)
		var err error
		if out, err = f.Encoding.append(out, edit.New); err != nil {
			return nil, err
		}
	}
	return append(out, rest...), nil
}

func (e Encoding) append(out []byte, text string) ([]byte, error) {
	switch e {
	case UTF16LE, UTF16BE:
		var order binary.AppendByteOrder = binary.LittleEndian
		if e == UTF16BE {
			order = binary.BigEndian
		}
		for _, unit := range utf16.Encode([]rune(text)) {
			out = order.AppendUint16(out, unit)
		}
	case Latin1:
		for _, r := range text {
			b, ok := charmap.Windows1252.EncodeRune(r)
			if !ok {
				return nil, fmt.Errorf("the file is saved as Latin-1, which cannot hold %q; save it as UTF-8", r)
			}
			out = append(out, b)
		}
	default:
		out = append(out, text...)
	}
	return out, nil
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
