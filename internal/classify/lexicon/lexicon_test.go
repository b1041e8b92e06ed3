package lexicon

import (
	"slices"
	"testing"
)

func TestScan(t *testing.T) {
	for _, test := range []struct {
		pattern, text string
		want          []string
	}{
		{"lock free", "A Lock-Free queue, unlock free", []string{"Lock-Free"}},
		{"copy*, stop*, rename*", "copies stopped renaming copyright", []string{"copies", "stopped", "renaming"}},
		{"from # to #", "from 30s to 60", []string{"from 30s to 60"}},
		{"add|\n\tcreate _ flag", "create a new flag; add one two three four five flag", []string{"create a new flag"}},
		{"data race", "the data. Race on; a data\nrace", []string{"data\nrace"}},
		{"data race", "- data\n- race", nil},
		{"^run", "Run it, run more and run again, but do not run away", []string{"Run", "run", "run"}},
		{"race", "race_test", nil},
	} {
		var got []string
		Compile(Means(0, test.pattern)).Scan(test.text, func(hit Hit[int]) { got = append(got, test.text[hit.Start:hit.End]) })
		if !slices.Equal(got, test.want) {
			t.Errorf("%q in %q: got %q, want %q", test.pattern, test.text, got, test.want)
		}
	}
}

func TestProseLeavesOutCode(t *testing.T) {
	got := MaskQuotes(Prose("Fix `mu.Lock()` in (race.go:12), set maxRetries to `3`.\n```go\ndeadlock()\n```\nIt's \"lock free\" on GitHub.", 1000))
	if want := "Fix xname in (xfile), set xname to 3.\nIt's xquote on GitHub.\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
