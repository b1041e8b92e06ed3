package source

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestDecodeAndSplice(t *testing.T) {
	for name, c := range map[string]struct{ raw, spliced string }{
		"UTF-8":             {"café\r\n", "¡café\r\n"},
		"UTF-8 with a mark": {"\xef\xbb\xbfcafé\r\n", "\xef\xbb\xbf¡café\r\n"},
		"Latin-1":           {"caf\xe9\r\n", "\xa1caf\xe9\r\n"},
		"UTF-16LE":          {"\xff\xfec\x00a\x00f\x00\xe9\x00\r\x00\n\x00", "\xff\xfe\xa1\x00c\x00a\x00f\x00\xe9\x00\r\x00\n\x00"},
		"bare UTF-16BE":     {"\x00c\x00a\x00f\x00\xe9\x00\r\x00\n", "\x00\xa1\x00c\x00a\x00f\x00\xe9\x00\r\x00\n"},
	} {
		file, err := Decode([]byte(c.raw))
		if err != nil || file.Text != "café\r\n" || file.Newline() != "\r\n" {
			t.Fatalf("%s: %+v, %v", name, file, err)
		}
		if got, err := file.Splice([]Edit{{New: "¡"}}); string(got) != c.spliced {
			t.Errorf("%s: spliced to %q, %v", name, got, err)
		}
	}
	if _, err := Decode([]byte("\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR")); !errors.Is(err, ErrBinary) {
		t.Errorf("an image decodes with %v", err)
	}
	latin, _ := Decode([]byte("caf\xe9"))
	if _, err := latin.Splice([]Edit{{New: "→"}}); err == nil {
		t.Error("an arrow was written into a Latin-1 file")
	}
}

func FuzzSpliceKeepsOtherBytes(f *testing.F) {
	f.Add([]byte("caf\xe9 é\r\nx"), 3)
	f.Add([]byte("\xff\xfea\x00\x3d\xd8\x00\xde\x3d\xd8"), 1)
	f.Fuzz(func(t *testing.T, raw []byte, at int) {
		file, err := Decode(raw)
		if err != nil || at < 0 || at > len(file.Text) || at < len(file.Text) && !utf8.RuneStart(file.Text[at]) {
			return
		}
		if got, err := file.Splice([]Edit{{Start: at, End: at}}); err != nil || !bytes.Equal(got, raw) {
			t.Errorf("an empty edit gave %q, %v", got, err)
		}
		if back := file.Offset(file.Position(at)); back != at && !strings.HasSuffix(file.Text[:at], "\r") {
			t.Errorf("offset %d is at %v, which is offset %d", at, file.Position(at), back)
		}
	})
}

// Whatever stands before a word in a JSON string, the word is placed where the file spells it.
func FuzzAlignFindsTheSpelling(f *testing.F) {
	f.Add("line one\n\t\"two\" \\ <é> 😀 ")
	f.Fuzz(func(t *testing.T, before string) {
		const word = "§§marker"
		if !utf8.ValidString(before) || strings.Contains(before, "§") {
			return
		}
		spelt, _ := json.Marshal(before + word)
		text := FromString(string(spelt)).Whole().Align(before+word, 1)
		if at := text.Offset(len(before)); !strings.HasPrefix(string(spelt[at:]), word) {
			t.Errorf("in %s the word is placed at %d", spelt, at)
		}
	})
}
