// Package words looks words up in short lists.
package words

import (
	"strings"
)

// Listed reports whether word is among the blank-separated words of list.
func Listed(list, word string) bool {
	for listed := range strings.FieldsSeq(list) {
		if listed == word {
			return true
		}
	}
	return false
}
