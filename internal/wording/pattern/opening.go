package pattern

import (
	"math/big"

	"github.com/sweepd/sweepd/internal/wording/english"
)

// opening tells in one step the tokens at which a pattern cannot start, however many phrases it opens with.
type opening struct {
	// words has a bit for each word's ID.
	words    big.Int
	shapes   english.Shape
	anyToken bool
}

func (p *Pattern) findOpening() *opening {
	sets, anyToken := p.Openers()
	o := &opening{anyToken: anyToken}
	for _, set := range sets {
		for _, part := range set.Parts() {
			o.shapes |= part.Shapes()
			for _, word := range part.Starts() {
				o.words.SetBit(&o.words, word.ID, 1)
			}
		}
	}
	return o
}

func (o *opening) allows(token *english.Token) bool {
	return o.anyToken || token.Shape&o.shapes != 0 || o.words.Bit(token.Word.ID) != 0
}
