// This test tries every pattern at every word on one goroutine, which takes minutes under the race detector and shows it nothing.
//go:build !race

package triggers

import (
	"slices"
	"testing"

	"github.com/sweepd/sweepd/internal/text/markdown"
	"github.com/sweepd/sweepd/internal/wording/passage"
)

// A pattern that nothing matches is usually one that nothing can.
func TestEveryPatternMatchesAndThePrefilterTriesIt(t *testing.T) {
	m := builtInMatcher()
	reader := m.NewReader()
	texts := slices.Concat(readTexts(t, "stalls"), readTexts(t, "triggers"), readTexts(t, "harmless"))
	matched := make([]bool, len(m.wordings))
	for _, text := range texts {
		for p := range reader.Markdown(markdown.Parse(text), passage.Suppress) {
			tried := m.prefilter.attempts(nil, p.Sentence, false)
			for token := range p.Tokens {
				for i, w := range m.wordings {
					if _, ok := w.MatchAt(p.Sentence, token); !ok || !w.HoldsAround(p.Sentence) {
						continue
					}
					if matched[i] = true; !slices.Contains(tried, attempt{int32(i), int32(token)}) {
						t.Fatalf("the prefilter skips %q on %q", w.Pattern, text)
					}
				}
			}
		}
	}
	for i, w := range m.wordings {
		if !matched[i] {
			t.Errorf("%s: no line in testdata matches %q", w.rule.spec.ID, w.Pattern)
		}
	}
}
