package triggers

import (
	"math/bits"
	"slices"
	"sync/atomic"

	"github.com/sweepd/sweepd/internal/wording/english"
)

// row holds, test after test, a bit for each wording whose test a word or a shape passes.
type row []uint64

func (r row) include(other row) {
	r = r[:len(other)]
	for i, set := range other {
		r[i] |= set
	}
}

func (r row) isEmpty() bool {
	return !slices.ContainsFunc(r, func(set uint64) bool { return set != 0 })
}

// rows finds the row of a word or a shape. A word's row is put together at its
// first use, since a short run meets few of the thousands of words.
type rows struct {
	// width is the number of 64-bit words that one test takes.
	width int
	// ofWord is indexed by a word's ID.
	ofWord  []wordRow
	ofShape [16]row
	shapes  english.Shape

	ofSet map[*english.Set]row
	links []link
}

type wordRow struct {
	built atomic.Pointer[row]
	// lastLink is 0 for a word that passes no test.
	lastLink int32
}

// link says that a word opens, or is the key of, an entry of a set.
type link struct {
	set      *english.Set
	previous int32
	opens    bool
}

func newRows(wordings, words int) rows {
	return rows{width: (wordings + 63) / 64, ofWord: make([]wordRow, words), ofSet: make(map[*english.Set]row, 2*wordings), links: make([]link, 1, 5*words)}
}

func (r *rows) newRow() row { return make(row, tests*r.width) }

// mark records that an entry of any of the sets passes a test of a wording.
func (r *rows) mark(wording, test int, sets []*english.Set) {
	for _, set := range sets {
		for _, part := range set.Parts() {
			marks := r.ofSet[part]
			if marks == nil {
				marks = r.newRow()
				r.ofSet[part] = marks
			}
			marks[test*r.width+wording/64] |= 1 << (wording % 64)
		}
	}
}

// spread hands the marks of each set on to its words and shapes.
func (r *rows) spread() {
	for set, marks := range r.ofSet {
		if !marks[:r.width].isEmpty() {
			r.link(set, set.Starts(), true)
		}
		if !marks[r.width:].isEmpty() {
			r.link(set, set.Keys(), false)
		}
		r.shapes |= set.Shapes()
		for shapes := set.Shapes(); shapes != 0; shapes &= shapes - 1 {
			bit := bits.TrailingZeros16(uint16(shapes))
			if r.ofShape[bit] == nil {
				r.ofShape[bit] = r.newRow()
			}
			r.ofShape[bit].include(marks)
		}
	}
}

func (r *rows) link(set *english.Set, words []*english.Word, opens bool) {
	for _, word := range words {
		w := &r.ofWord[word.ID]
		r.links = append(r.links, link{set, w.lastLink, opens})
		w.lastLink = int32(len(r.links) - 1)
	}
}

// of returns the word's row, or nil if it passes no test.
func (r *rows) of(word *english.Word) row {
	w := &r.ofWord[word.ID]
	if w.lastLink == 0 {
		return nil
	}
	if built := w.built.Load(); built != nil {
		return *built
	}
	return r.build(w)
}

// build may run twice for one word, with equal results.
func (r *rows) build(w *wordRow) row {
	built := r.newRow()
	for i := w.lastLink; i != 0; i = r.links[i].previous {
		if marks := r.ofSet[r.links[i].set]; r.links[i].opens {
			built.include(marks[:r.width])
		} else {
			built[r.width:].include(marks[r.width:])
		}
	}
	w.built.Store(&built)
	return built
}
