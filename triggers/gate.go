package triggers

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/english"
	"github.com/sweepd/sweepd/internal/shell"
)

// gate decides which patterns are worth trying on a sentence. A wording is tried
// only at a word that can open it, and only if the sentence also has the two
// rarest kinds of word that it needs. Most sentences get no try at all.
type gate struct {
	// width is the number of 64-bit words in a set of wordings.
	width int
	// rows holds, for each word and then each shape that matters, the wordings for which it passes each of the tests.
	rows []uint64
	// rowOf maps a word's ID to its row. Row 0 is empty.
	rowOf    []int32
	shapeRow [16]int32
	shapes   english.Shape
	// always is the row of tests that any sentence passes, and inCode the wordings that apply to code.
	always, inCode []uint64

	// programs holds every program that a command pattern names.
	programs, wrappers, running *english.Set
	// named lists the patterns that can match a line because it names a program.
	named map[string][]int
	// commands lists the patterns for each program, with those for any program under "".
	commands map[string][]int
}

// tests is the opening word and the two needs.
const tests = 3

// attempt is a wording to try at a token.
type attempt struct{ wording, token int32 }

func (m *Matcher) buildGate() error {
	g := &m.gate
	if err := g.indexCommands(m); err != nil {
		return err
	}
	anything, err := m.lexicon.NewSet([]string{"<word>", "<symbol>", "<mark>"}, english.Exact)
	if err != nil {
		return err
	}
	g.width = (len(m.wordings) + 63) / 64
	g.rowOf = make([]int32, m.lexicon.Words())
	g.rows = make([]uint64, tests*g.width)
	g.always, g.inCode = make([]uint64, tests*g.width), make([]uint64, g.width)
	costs, marks := map[*english.Set]int{}, setMarks{}
	for i, w := range m.wordings {
		if w.inCode {
			g.inCode[i/64] |= 1 << (i % 64)
		}
		openers, anyToken := w.Openers()
		if anyToken {
			openers = []*english.Set{anything}
		}
		marks.add(g, i, 0, openers)
		// A need that the opener's own test already covers would waste a test.
		needs := slices.DeleteFunc(slices.Clone(w.Needs()), func(group []*english.Set) bool {
			return slices.Equal(group, openers) && commonness(group, costs) >= openerCommonness(group)
		})
		slices.SortStableFunc(needs, func(a, b []*english.Set) int { return commonness(a, costs) - commonness(b, costs) })
		for test := 1; test < tests; test++ {
			if test <= len(needs) {
				marks.add(g, i, test, needs[test-1])
			} else {
				g.always[test*g.width+i/64] |= 1 << (i % 64)
			}
		}
	}
	g.spread(marks)
	return nil
}

// commonness weighs how often a sentence will pass a test for the group by chance.
func commonness(group []*english.Set, known map[*english.Set]int) (total int) {
	for _, set := range group {
		if _, ok := known[set]; !ok {
			known[set] = weigh(set, (*english.Set).Keys)
		}
		total += known[set]
	}
	return total
}

func openerCommonness(group []*english.Set) (total int) {
	for _, set := range group {
		total += weigh(set, (*english.Set).Starts)
	}
	return total
}

func weigh(set *english.Set, words func(*english.Set) []*english.Word) (weight int) {
	for _, part := range set.Parts() {
		if weight += 300 * bits.OnesCount16(uint16(part.Shapes())); part.Shapes()&english.Plain != 0 {
			weight += 100_000
		}
		for _, word := range words(part) {
			weight += word.Commonness()
		}
	}
	return weight
}

// setMarks holds a row for each set, to be spread to its words once all wordings are in.
type setMarks map[*english.Set][]uint64

func (m setMarks) add(g *gate, wording, test int, sets []*english.Set) {
	for _, set := range sets {
		for _, part := range set.Parts() {
			if m[part] == nil {
				m[part] = make([]uint64, tests*g.width)
			}
			m[part][test*g.width+wording/64] |= 1 << (wording % 64)
		}
	}
}

func (g *gate) spread(marks setMarks) {
	g.rows = slices.Grow(g.rows, tests*g.width*len(g.rowOf))
	merge := func(row *int32, from []uint64, offset int) {
		if *row == 0 {
			*row = int32(len(g.rows))
			g.rows = append(g.rows, make([]uint64, tests*g.width)...)
		}
		into := g.rows[int(*row)+offset:][:len(from)]
		for i, set := range from {
			into[i] |= set
		}
	}
	isSet := func(word uint64) bool { return word != 0 }
	for set, row := range marks {
		opens, needs := row[:g.width], row[g.width:]
		for i := 0; i < len(set.Starts()) && slices.ContainsFunc(opens, isSet); i++ {
			merge(&g.rowOf[set.Starts()[i].ID], opens, 0)
		}
		for i := 0; i < len(set.Keys()) && slices.ContainsFunc(needs, isSet); i++ {
			merge(&g.rowOf[set.Keys()[i].ID], needs, g.width)
		}
		g.shapes |= set.Shapes()
		for shapes := set.Shapes(); shapes != 0; shapes &= shapes - 1 {
			merge(&g.shapeRow[bits.TrailingZeros16(uint16(shapes))], row, 0)
		}
	}
}

// attempts appends what is worth trying, by token and then in the order of the rule files.
func (g *gate) attempts(into []attempt, s *english.Sentence, codeOnly bool) []attempt {
	var buffer [64]uint64
	passed := append(buffer[:0], g.always...)
	include := func(row int32) {
		for i, set := range g.rows[row:][:len(passed)] {
			passed[i] |= set
		}
	}
	var shapes english.Shape
	for read := s; read != nil; read = read.Question() {
		for i := range read.Tokens {
			if shapes |= read.Tokens[i].Shape; g.rowOf[read.Tokens[i].Word.ID] != 0 {
				include(g.rowOf[read.Tokens[i].Word.ID])
			}
		}
	}
	for shapes &= g.shapes; shapes != 0; shapes &= shapes - 1 {
		include(g.shapeRow[bits.TrailingZeros16(uint16(shapes))])
	}
	var liveBuffer [32]int
	live := liveBuffer[:0]
	for k := range g.width {
		if passed[k] &= passed[g.width+k] & passed[2*g.width+k]; codeOnly {
			passed[k] &= g.inCode[k]
		}
		if passed[k] != 0 {
			live = append(live, k)
		}
	}
	for i := 0; i < len(s.Tokens) && len(live) > 0; i++ {
		for _, k := range live {
			opens := g.rows[int(g.rowOf[s.Tokens[i].Word.ID])+k]
			for shapes := s.Tokens[i].Shape & g.shapes; shapes != 0; shapes &= shapes - 1 {
				opens |= g.rows[int(g.shapeRow[bits.TrailingZeros16(uint16(shapes))])+k]
			}
			for opens &= passed[k]; opens != 0; opens &= opens - 1 {
				into = append(into, attempt{int32(k*64 + bits.TrailingZeros64(opens)), int32(i)})
			}
		}
	}
	return into
}

func (g *gate) indexCommands(m *Matcher) (err error) {
	g.commands, g.named = map[string][]int{}, map[string][]int{}
	names := shell.Wrappers()
	if g.wrappers, err = m.lexicon.NewSet(names, english.Exact); err != nil {
		return err
	}
	for i, c := range m.commands {
		names = append(names, c.Programs()...)
		for _, program := range c.Programs() {
			g.named[program] = append(g.named[program], i)
		}
		for _, program := range c.Runs() {
			if strings.Contains(program, "*") {
				program = ""
			}
			g.commands[program] = append(g.commands[program], i)
		}
	}
	for program, own := range g.commands {
		if program != "" {
			g.commands[program] = slices.Compact(slices.Sorted(slices.Values(append(own, g.commands[""]...))))
		}
	}
	slices.Sort(names)
	g.programs, err = m.lexicon.NewSet(slices.DeleteFunc(slices.Compact(names), func(name string) bool { return strings.Contains(name, "*") }), english.Exact)
	return err
}

func (g *gate) commandsFor(program string) []int {
	if own, ok := g.commands[program]; ok {
		return own
	}
	return g.commands[""]
}

// namesProgram reports whether token i can be the start of a command that some rule knows.
func (g *gate) namesProgram(s *english.Sentence, i int) bool {
	if s.Is(i, g.programs) {
		return true
	}
	if !s.Has(i, english.Symbol) || s.Has(i, english.URL) {
		return false
	}
	spelling := s.Spelling(i)
	return (strings.Contains(spelling, "bin/") || strings.HasSuffix(spelling, ".exe")) && g.commands[shell.ProgramName(spelling)] != nil
}
