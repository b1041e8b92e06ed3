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
		"UTF-16LE":          {"\xff\xfec\x00a\x00f\x00\xe9\x00\r\x00\n\x00", "\xff\xfe\xa1\x00c\x00a\x00f\x00\xe9\x00\r\x00\n\x00"},
		"UTF-16BE":          {"\xfe\xff\x00c\x00a\x00f\x00\xe9\x00\r\x00\n", "\xfe\xff\x00\xa1\x00c\x00a\x00f\x00\xe9\x00\r\x00\n"},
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
	if _, err := Decode([]byte("h\x00i\x00")); !errors.Is(err, ErrBinary) {
		t.Errorf("UTF-16 without a mark decodes with %v", err)
	}
}

func TestStrayBytesSurviveAnEdit(t *testing.T) {
	for _, mark := range []string{"", "\ufeff"} {
		file, err := Decode([]byte(mark + "caf\xe9: th\xe9\xa0x\n\xfcber"))
		if err != nil || file.Text != "caf\ufffd: th\ufffd\ufffdx\n\ufffdber" || file.Encoding != InvalidUTF8 {
			t.Fatalf("%+v, %v", file, err)
		}
		start, end := strings.Index(file.Text, "th"), strings.Index(file.Text, "\n")
		got, err := file.Splice([]Edit{{Start: start, End: end, New: `"` + file.Text[start:end] + `"`}})
		if want := mark + "caf\xe9: \"th\xe9\xa0x\"\n\xfcber"; string(got) != want {
			t.Errorf("spliced to %q, %v; want %q", got, err, want)
		}
		if _, err := file.Splice([]Edit{{New: "caf\ufffd"}}); err == nil {
			t.Error("text that was not decoded was written")
		}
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
		if got, _ := file.Splice([]Edit{{Start: at, End: at, New: "|"}}); at > 0 {
			if edited, err := Decode(got); err != nil || at < len(file.Text) && edited.Text != file.Text[:at]+"|"+file.Text[at:] {
				t.Errorf("an insertion at %d gave %q, %v", at, got, err)
			}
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
