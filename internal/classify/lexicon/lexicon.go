// Package lexicon finds many short word patterns in one pass over a text.
//
// A pattern is a run of steps separated by spaces, matched within a sentence
// and without regard to case or punctuation:
//
//	rename       that word
//	rename*      that word or a regular inflection of it
//	add|create   either word
//	#            a word that starts with a digit
//	_            up to four words of any kind
//	^run         "run" where a clause opens, as an order does
//
// A line may break after a comma or a bar.
package lexicon

import (
	"math/bits"
	"strings"

	"github.com/sweepd/sweepd/internal/wording/english"
)

const maxGap = 4

// Group is a list of patterns with one meaning.
type Group[T any] struct {
	meaning  T
	patterns string
}

// Means gives one meaning to a comma-separated list of patterns.
func Means[T any](meaning T, patterns string) Group[T] { return Group[T]{meaning, patterns} }

// Lexicon is a compiled set of patterns. It is safe for concurrent use.
type Lexicon[T any] struct {
	meanings []T
	steps    []step
	// slots is an open-addressed table of words: a Go map would halve the speed of a scan.
	slots []slot
	shift uint
	words []word
}

type step struct {
	pattern int32
	// gap is how many other words may come before this step.
	gap               int8
	last, opensClause bool
}

type slot struct {
	key  uint64
	word int32
}

// A word lists the steps that it satisfies.
type word struct {
	starts, continues []int32
	// joins marks a word after which a new clause opens.
	joins bool
}

// Compile builds a lexicon. It takes a millisecond or so, so call it lazily.
func Compile[T any](groups ...Group[T]) *Lexicon[T] {
	l := &Lexicon[T]{words: make([]word, 1, 1024)}
	index := make(map[uint64]int32, 1024)
	entry := func(spelling string) *word {
		key := keyOf(spelling)
		if index[key] == 0 {
			index[key] = int32(len(l.words))
			l.words = append(l.words, word{})
		}
		return &l.words[index[key]]
	}
	for _, group := range groups {
		unwrapped := strings.ReplaceAll(strings.ReplaceAll(group.patterns, "\t", ""), "|\n", "|")
		for pattern := range strings.SplitSeq(unwrapped, ",") {
			l.add(pattern, group.meaning, entry)
		}
	}
	for joiner := range strings.FieldsSeq("and then please just also simply") {
		entry(joiner).joins = true
	}
	size := bits.Len(uint(len(index))) + 2
	l.slots, l.shift = make([]slot, 1<<size), uint(64-size)
	for key, id := range index {
		*l.slotFor(key) = slot{key, id}
	}
	return l
}

func (l *Lexicon[T]) add(pattern string, meaning T, entry func(string) *word) {
	first, gap := len(l.steps), 0
	for choices := range strings.FieldsSeq(pattern) {
		if choices == "_" {
			gap += maxGap
			continue
		}
		choices, opensClause := strings.CutPrefix(choices, "^")
		id := int32(len(l.steps))
		l.steps = append(l.steps, step{pattern: int32(len(l.meanings)), gap: int8(gap), opensClause: opensClause})
		gap = 0
		for choice := range strings.SplitSeq(choices, "|") {
			for _, spelling := range spellings(choice) {
				w := entry(spelling)
				list := &w.continues
				if int(id) == first {
					list = &w.starts
				}
				if n := len(*list); n == 0 || (*list)[n-1] != id {
					*list = append(*list, id)
				}
			}
		}
	}
	if len(l.steps) > first {
		l.steps[len(l.steps)-1].last = true
		l.meanings = append(l.meanings, meaning)
	}
}

func (l *Lexicon[T]) slotFor(key uint64) *slot {
	const goldenRatio = 0x9E3779B97F4A7C15
	for at := key * goldenRatio >> l.shift; ; at++ {
		if s := &l.slots[at&uint64(len(l.slots)-1)]; s.key == key || s.key == 0 {
			return s
		}
	}
}

func spellings(choice string) []string {
	if base, inflects := strings.CutSuffix(choice, "*"); inflects {
		return english.Inflections(base)
	}
	return []string{choice}
}

// Patterns is the number of patterns, which is more than any Hit's Pattern.
func (l *Lexicon[T]) Patterns() int { return len(l.meanings) }
