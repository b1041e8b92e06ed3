package pattern

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/sweepd/sweepd/internal/wording/english"
)

func coversByDefinition(p *Pattern, s *english.Sentence, i int) bool {
	for start := range i + 1 {
		if hit, ok := p.MatchAt(s, start); ok && hit.End > i {
			return p.HoldsAround(s)
		}
	}
	return false
}

func TestCoverageAgreesWithTryingEveryStart(t *testing.T) {
	lexicon := english.NewLexicon()
	compiler := NewCompiler(lexicon)
	var patterns []*Pattern
	for _, text := range []string{"red", "red ~2 box", "green ... box", "red box? && lid", "box !lid"} {
		p, err := compiler.Compile(text, false)
		if err != nil {
			t.Fatal(err)
		}
		patterns = append(patterns, p)
	}
	random, words, covered := rand.New(rand.NewPCG(1, 1)), strings.Fields("red green box lid shelf crate"), 0
	for range 200 {
		text := ""
		for range 1 + random.IntN(12) {
			text += words[random.IntN(len(words))] + " "
		}
		for s := range lexicon.NewSplitter().Sentences(text, english.Range{End: len(text)}) {
			var coverage Coverage
			for _, i := range random.Perm(len(s.Tokens)) {
				for _, p := range patterns {
					want := coversByDefinition(p, s, i)
					if coverage.Covers(p, s, i) != want {
						t.Fatalf("%q at token %d of %q: want %v", p, i, text, want)
					}
					if want {
						covered++
					}
				}
			}
		}
	}
	if covered == 0 {
		t.Error("no token was covered")
	}
}
