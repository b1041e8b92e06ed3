package frontmatter

import (
	"slices"
	"testing"

	"github.com/sweepd/sweepd/internal/text/source"
)

func TestParse(t *testing.T) {
	for _, c := range []struct {
		text, id, body string
		broken         bool
	}{
		{"---\nid: a\n---\nbody", "a", "body", false},
		{"\n\n# Title\n\n--- \r\nID: 18:00:00\r\n---\r\nbody", "18:00:00", "body", false},
		{"---\n# only a comment\n---\nbody", "", "body", false},
		{"---\nid: a\nschedule: */5 * * * *\n---\nbody", "a", "body", true},
		{"---\nid: a\nid: b\n---\nbody", "b", "body", true},
		{"---\nid: a\nbody", "", "---\nid: a\nbody", true},
		{"Intro\n\n---\nNote: wait here\n---\nmore", "", "Intro\n\n---\nNote: wait here\n---\nmore", false},
		{"---\nJust prose after a rule.\n---\nmore", "", "---\nJust prose after a rule.\n---\nmore", false},
	} {
		layout, keys, fault := Parse(source.FromString(c.text))
		if id, body := keys.Get("id").String(), c.text[layout.Body:]; id != c.id || body != c.body || (fault != nil) != c.broken {
			t.Errorf("%q: id %q, body %q, fault %v", c.text, id, body, fault)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("---\na: &x [1, *x]\nb: |\n  text\n\"c\": 'd'\n---\nbody")
	f.Add("# T\r---\rid: a: b\r  c\r...\r")
	f.Fuzz(func(t *testing.T, text string) {
		layout, keys, fault := Parse(source.FromString(text))
		if layout.Found && !slices.IsSorted([]int{0, layout.Open, layout.Start, layout.End, layout.Body, len(text)}) || fault != nil && fault.Offset > len(text) {
			t.Fatalf("%+v, %+v", layout, fault)
		}
		for _, value := range keys.Items() {
			if at := value.Text().Offset(0); at < layout.Start || at > layout.End {
				t.Errorf("the value of %q is placed at %d, outside %+v", value.Key, at, layout)
			}
		}
	})
}
