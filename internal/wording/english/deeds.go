package english

import (
	"iter"
	"strings"
)

// Stem is equal for the forms of a word, such as "copy" and "copied". It need not be a word itself.
func Stem(word string) string {
	word = strings.ToLower(word)
	for _, ending := range []string{"ing", "ed", "es", "s"} {
		if stem, ok := strings.CutSuffix(word, ending); ok && len(stem) >= 3 && !strings.HasSuffix(word, "ss") {
			word = stem
			break
		}
	}
	word = strings.TrimRight(word, "eiy")
	if n := len(word); n > 2 && word[n-1] == word[n-2] {
		word = word[:n-1]
	}
	return strings.Clone(word)
}

// Orders yields the stem of each verb that the sentence orders, with the stems of the other words of its clause.
func (s *Sentence) Orders() iter.Seq2[string, []string] {
	return func(yield func(string, []string) bool) {
		for i := range s.Tokens {
			c := s.clause(i)
			isVerb := s.IsVerb(i) || i == c.head && c.kind == imperative
			if !isVerb || s.Has(i, InCode|Quoted) || s.verbMood(i) != Order {
				continue
			}
			if !yield(Stem(s.Spelling(i)), s.Stems(i+1, c.end, nil)) {
				return
			}
		}
	}
}

// Stems returns the stems of the content words from token start up to end, but for those in the class except.
func (s *Sentence) Stems(start, end int, except *Set) (stems []string) {
	for i := start; i < end; i++ {
		isContent := s.Has(i, Plain) && !s.IsFunctionWord(i) && s.fillerEnd(i) < 0 && s.word(i) != "'s"
		if isContent && (except == nil || !s.Is(i, except)) {
			stems = append(stems, Stem(s.Spelling(i)))
		}
	}
	return stems
}
