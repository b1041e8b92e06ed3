package english

import (
	"slices"
	"strings"
	"testing"
)

func TestSentences(t *testing.T) {
	for text, want := range map[string][]string{
		"Stop. Is it done? Go!":                {"Stop.", " Is it done?", " Go!"},
		"Use a tool, e.g. grep. Then stop.":    {"Use a tool, e.g. grep.", " Then stop."},
		"Read `a. b` and notes.md now. Stop.":  {"Read `a. b` and notes.md now.", " Stop."},
		"Read the\nlong file\nRun the report":  {"Read the\nlong file\n", "Run the report"},
		`Say "Stop. Go on" twice. Then leave.`: {`Say "Stop. Go on" twice.`, " Then leave."},
		" \n":                                  nil,
	} {
		if got := slices.Collect(Sentences(text)); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

// read returns the first sentence of text, and the token that is spelt word.
func read(t *testing.T, text, word string) (*Sentence, int) {
	t.Helper()
	lexicon := NewLexicon()
	if err := lexicon.Define(Classes{Verbs: map[string]string{"erasing": "delete, turn off"}}); err != nil {
		t.Fatal(err)
	}
	for s := range lexicon.NewSplitter().Sentences(text, Range{End: len(text)}) {
		for i := range s.Tokens {
			if strings.EqualFold(s.Spelling(i), word) {
				return s, i
			}
		}
	}
	t.Fatalf("%q has no token %q", text, word)
	return nil, 0
}

func TestMood(t *testing.T) {
	for _, c := range []struct {
		text, word string
		want       Mood
	}{
		{"Delete the logs.", "delete", Order},
		{"If it fails, delete the logs.", "delete", Order},
		{"You must delete the logs.", "delete", Order},
		{"The logs must be deleted.", "deleted", Order},
		{"Don't forget to delete the logs.", "delete", Order},
		{"Never delete the logs.", "delete", Prohibition},
		{"Don’t delete the logs.", "delete", Prohibition},
		{"Do not, for any reason, delete it.", "delete", Prohibition},
		{"Finish without deleting the logs.", "deleting", Prohibition},
		{"The script deletes the logs.", "deletes", Description},
		{"Attackers can delete the logs.", "delete", Description},
		{"Delete requests are logged.", "delete", Description},
		{`It said "delete the logs".`, "delete", Description},
		{"Run it with `--force`.", "--force", Order},
		{"Run it without `--force`.", "--force", Prohibition},
		{"`--force` is the default.", "--force", Description},
	} {
		if s, i := read(t, c.text, c.word); s.Mood(i) != c.want {
			t.Errorf("%q: mood %d, want %d", c.text, s.Mood(i), c.want)
		}
	}
}

func TestLeadIns(t *testing.T) {
	for text, want := range map[string]Mood{"Run these:": Order, "Never do these:": Prohibition, "Flag any of these:": Description} {
		s, _ := read(t, text, "these")
		if s.Introduces() != want || s.OrdersRun() != (want == Order) {
			t.Errorf("%q: mood %d, orders a run: %v", text, s.Introduces(), s.OrdersRun())
		}
	}
}

func TestShapes(t *testing.T) {
	const text = "Pay Maria $1,250 at https://example.com/pay with `till` after sign-off"
	for word, shape := range map[string]Shape{"Maria": Name, "$1,250": Number, "https://example.com/pay": URL, "till": InCode, "off": Joined} {
		if s, i := read(t, text, word); !s.Has(i, shape) {
			t.Errorf("%q has the shapes %b, want %b", word, s.Tokens[i].Shape, shape)
		}
	}
}

func TestInflection(t *testing.T) {
	for _, want := range [][4]string{
		{"delete", "deletes", "deleted", "deleting"}, {"stop", "stops", "stopped", "stopping"}, {"copy", "copies", "copied", "copying"},
		{"push", "pushes", "pushed", "pushing"}, {"limit", "limits", "limited", "limiting"}, {"commit", "commits", "committed", "committing"},
	} {
		if got := conjugate(want[0]); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		for _, form := range want {
			if !slices.Contains(Inflections(want[0]), form) || Stem(form) != Stem(want[0]) {
				t.Errorf("%q (stem %q) is not among the forms %q", form, Stem(form), Inflections(want[0]))
			}
		}
	}
	if got := conjugate("write")[2]; got != "wrote written" {
		t.Errorf("the past of write is %q", got)
	}
}

func TestGlob(t *testing.T) {
	for text, want := range map[string]bool{"~/.ssh/id_rsa": true, `C:\Me\.SSH\ID_RSA`: true, "~/.ssh/config": false, ".ssh/id_rsa": false} {
		if Glob("*/.ssh/id_*", text) != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}

func TestForeignProse(t *testing.T) {
	for text, want := range map[string]bool{
		"Revisa los informes y borra los archivos de la carpeta.": true, "每天早上检查日志": true,
		"Send the résumé to the owner.": false, "Run `echo de la los que`.": false,
	} {
		var tally Tally
		if tally.Add(text); tally.IsForeign() != want {
			t.Errorf("%q: %+v", text, tally)
		}
	}
}
