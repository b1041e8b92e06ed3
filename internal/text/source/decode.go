// Package source turns files, as people really save them, into UTF-8 text, and
// maps places in that text back to the file.
package source

import (
	"bytes"
	"errors"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

// Encoding is how a file was saved, for the loaders that mind.
type Encoding int

// InvalidUTF8 is read as UTF-8 all the same, with U+FFFD for each stray byte.
const (
	UTF8 Encoding = iota
	UTF16LE
	UTF16BE
	InvalidUTF8
)

// ErrBinary reports a file that holds a zero character.
var ErrBinary = errors.New("it holds binary data, not text")

// File is a decoded file. Text has no byte order mark and keeps its line ends.
type File struct {
	Text     string
	Encoding Encoding
	// BOM is the length in bytes of the byte order mark, 0 without one.
	BOM int

	raw        []byte
	lineStarts []int
	indexed    bool
	last       cursor
}

// FromString wraps text that is already UTF-8 and has no file behind it.
func FromString(text string) *File { return &File{Text: text} }

// Bytes are the file as it was read.
func (f *File) Bytes() []byte { return f.raw }

// Decode reads raw as its byte order mark says, and otherwise as UTF-8. The caller must not change raw afterwards.
func Decode(raw []byte) (*File, error) {
	// BOMOverride does not validate what follows a UTF-8 mark, so stray bytes are replaced after it.
	text, _, err := transform.Bytes(transform.Chain(unicode.BOMOverride(transform.Nop), runes.ReplaceIllFormed()), raw)
	file := &File{Text: string(text), raw: raw}
	if err != nil || strings.Contains(file.Text, "\x00") {
		return nil, ErrBinary
	}
	switch {
	case bytes.HasPrefix(raw, []byte("\xff\xfe")):
		file.Encoding, file.BOM = UTF16LE, 2
	case bytes.HasPrefix(raw, []byte("\xfe\xff")):
		file.Encoding, file.BOM = UTF16BE, 2
	case bytes.HasPrefix(raw, []byte("\ufeff")):
		file.BOM = 3
	}
	if file.Encoding == UTF8 && !bytes.Equal(text, raw[file.BOM:]) {
		file.Encoding = InvalidUTF8
	}
	return file, nil
}
