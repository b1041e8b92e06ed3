// Package source turns files, as people really save them, into UTF-8 text, and
// maps places in that text back to the file.
package source

import (
	"bytes"
	"encoding/binary"
	"errors"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/encoding/charmap"
)

// Encoding is how a file's bytes stand for characters.
type Encoding int

// Latin1 is Windows-1252, the superset that editors write. Mixed is UTF-8 with
// stray Windows-1252 bytes in it.
const (
	UTF8 Encoding = iota
	UTF16LE
	UTF16BE
	Latin1
	Mixed
)

// ErrBinary reports bytes that are no text in any supported encoding.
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

// Decode detects the encoding of raw and decodes it. The caller must not change raw afterwards.
func Decode(raw []byte) (*File, error) {
	file := &File{raw: raw}
	file.Encoding, file.BOM = detect(raw)
	body := raw[file.BOM:]
	if file.Encoding == UTF8 {
		// The bytes are never written again, so the text can share them.
		file.Text = unsafe.String(unsafe.SliceData(body), len(body))
	} else {
		var text strings.Builder
		text.Grow(len(body))
		for len(body) > 0 {
			r, size := file.Encoding.next(body)
			text.WriteRune(r)
			body = body[size:]
		}
		file.Text = text.String()
	}
	if strings.IndexByte(file.Text, 0) >= 0 || file.Encoding != UTF8 && mostlyControls(file.Text) {
		return nil, ErrBinary
	}
	return file, nil
}

func detect(raw []byte) (encoding Encoding, bom int) {
	switch {
	case bytes.HasPrefix(raw, []byte{0xFF, 0xFE}):
		return UTF16LE, 2
	case bytes.HasPrefix(raw, []byte{0xFE, 0xFF}):
		return UTF16BE, 2
	case bytes.HasPrefix(raw, []byte{0xEF, 0xBB, 0xBF}):
		bom = 3
	}
	if wide, ok := bareUTF16(raw); ok {
		return wide, 0
	}
	if utf8.Valid(raw) {
		return UTF8, bom
	}
	for rest := raw; len(rest) > 0; {
		_, size := utf8.DecodeRune(rest)
		if size > 1 {
			return Mixed, bom
		}
		rest = rest[size:]
	}
	return Latin1, 0
}

// bareUTF16 recognises UTF-16 without a mark by the zero half of each ASCII character.
func bareUTF16(raw []byte) (Encoding, bool) {
	sample := raw[:min(len(raw), 512)]
	if len(raw)%2 != 0 || bytes.IndexByte(sample, 0) < 0 {
		return UTF8, false
	}
	var zeros [2]int
	for i, b := range sample {
		if b == 0 {
			zeros[i%2]++
		}
	}
	most := len(sample) * 3 / 8
	switch {
	case zeros[1] > most && zeros[0] == 0:
		return UTF16LE, true
	case zeros[0] > most && zeros[1] == 0:
		return UTF16BE, true
	}
	return UTF8, false
}

func mostlyControls(text string) bool {
	controls := 0
	for _, r := range text {
		if r == utf8.RuneError || r < ' ' && r != '\n' && r != '\r' && r != '\t' {
			controls++
		}
	}
	return controls > len(text)/20
}

// next decodes the first character of raw, which is not empty.
func (e Encoding) next(raw []byte) (r rune, size int) {
	if e != UTF16LE && e != UTF16BE {
		if r, size = utf8.DecodeRune(raw); r == utf8.RuneError && size == 1 {
			r = charmap.Windows1252.DecodeByte(raw[0])
		}
		return r, size
	}
	if len(raw) < 2 {
		return utf8.RuneError, 1
	}
	var order binary.ByteOrder = binary.LittleEndian
	if e == UTF16BE {
		order = binary.BigEndian
	}
	r = rune(order.Uint16(raw))
	if !utf16.IsSurrogate(r) {
		return r, 2
	}
	if len(raw) >= 4 {
		if pair := utf16.DecodeRune(r, rune(order.Uint16(raw[2:]))); pair != utf8.RuneError {
			return pair, 4
		}
	}
	return utf8.RuneError, 2
}
