package reader

import (
	"iter"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/text/words"
	"github.com/sweepd/sweepd/internal/workspace"
)

// NearMisses yields each key that looks like a known one that is absent, with that key.
// A known key of fewer than shortest letters has too many honest neighbours, so only its case is checked.
func NearMisses(record *tree.Node, known []string, shortest int) iter.Seq2[*tree.Node, string] {
	const mostKeys, longestKey = 100, 40
	return func(yield func(*tree.Node, string) bool) {
		keys := record.Items()
		for _, value := range keys[:min(len(keys), mostKeys)] {
			if slices.Contains(known, value.Key) || len(value.Key) > longestKey {
				continue
			}
			i := slices.IndexFunc(known, func(name string) bool {
				return strings.EqualFold(name, value.Key) || len(name) >= shortest && levenshtein.ComputeDistance(name, value.Key) <= 1+len(name)/11
			})
			if i >= 0 && !slices.ContainsFunc(keys, func(n *tree.Node) bool { return n.Key == known[i] }) && !yield(value, known[i]) {
				return
			}
		}
	}
}

// Misspelt returns the listed name that a name is a slip for, or "". A name that is like none may be a plugin's.
func Misspelt(name, list string) string {
	const shortest = 5
	for known := range strings.FieldsSeq(list) {
		if len(known) >= shortest && !words.Listed(list, name) && levenshtein.ComputeDistance(known, name) <= len(known)/4 {
			return known
		}
	}
	return ""
}

// KeyPlace locates a value's key.
func KeyPlace(path string, value *tree.Node) workspace.Place {
	return workspace.PlaceIn(path, *value.Source, value.KeyOffset, value.KeyOffset+len(value.Key))
}
