package passage

import (
	"github.com/sweepd/sweepd/internal/text/markdown"
	"github.com/sweepd/sweepd/internal/wording/english"
)

// Fence returns the closed code block that holds the passage, and its language.
func (p *Passage) Fence() (code english.Range, language string, ok bool) {
	block := &p.reader.doc.Blocks[p.block]
	return english.Range{Start: block.Start, End: block.End}, block.Language, block.Kind == markdown.Code && !block.Unclosed
}
