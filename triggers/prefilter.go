package triggers

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/wording/english"
	"github.com/sweepd/sweepd/internal/wording/shell"
)

// prefilter decides which patterns are worth trying on a sentence. A wording is tried
// only at a word that can open it, and only if the sentence also has the two
// rarest kinds of word that it needs. Most sentences get no try at all.
type prefilter struct {
	rows
	// always is the row of tests that any sentence passes, and inCode the wordings that apply to code.
	always, inCode row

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

func (m *Matcher) buildPrefilter() error {
	f := &m.prefilter
	if err := f.indexCommands(m); err != nil {
		return err
	}
	anything, err := m.lexicon.NewSet([]string{"<word>", "<symbol>", "<mark>"}, english.Exact)
	if err != nil {
		return err
	}
	f.rows = newRows(len(m.wordings), m.lexicon.Words())
	f.always, f.inCode = f.newRow(), make(row, f.width)
	costs := make([]int, m.lexicon.Sets())
	for i, w := range m.wordings {
		if w.inCode {
			f.inCode[i/64] |= 1 << (i % 64)
		}
		openers, anyToken := w.Openers()
		if anyToken {
			openers = []*english.Set{anything}
		}
		f.mark(i, 0, openers)
		// A need that the opener's own test already covers would waste a test.
		needs := slices.DeleteFunc(slices.Clone(w.Needs()), func(group []*english.Set) bool {
			return slices.Equal(group, openers) && commonness(group, costs) >= openerCommonness(group)
		})
		slices.SortStableFunc(needs, func(a, b []*english.Set) int { return commonness(a, costs) - commonness(b, costs) })
		for test := 1; test < tests; test++ {
			if test <= len(needs) {
				f.mark(i, test, needs[test-1])
			} else {
				f.always[test*f.width+i/64] |= 1 << (i % 64)
			}
		}
	}
	f.spread()
	return nil
}

// commonness weighs how often a sentence will pass a test for the group by chance.
func commonness(group []*english.Set, known []int) (total int) {
	for _, set := range group {
		if known[set.ID()] == 0 {
			known[set.ID()] = weigh(set, (*english.Set).Keys)
		}
		total += known[set.ID()]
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

// attempts appends what is worth trying, by token and then in the order of the rule files.
func (f *prefilter) attempts(into []attempt, s *english.Sentence, codeOnly bool) []attempt {
	var buffer [tests * 32]uint64
	passed := append(row(buffer[:0]), f.always...)
	var shapes english.Shape
	for _, read := range [...]*english.Sentence{s, s.Question()} {
		for i := 0; read != nil && i < len(read.Tokens); i++ {
			shapes |= read.Tokens[i].Shape
			passed.include(f.of(read.Tokens[i].Word))
		}
	}
	for shapes &= f.shapes; shapes != 0; shapes &= shapes - 1 {
		passed.include(f.ofShape[bits.TrailingZeros16(uint16(shapes))])
	}
	var liveBuffer [32]int
	live := liveBuffer[:0]
	for k := range f.width {
		if passed[k] &= passed[f.width+k] & passed[2*f.width+k]; codeOnly {
			passed[k] &= f.inCode[k]
		}
		if passed[k] != 0 {
			live = append(live, k)
		}
	}
	for i := 0; i < len(s.Tokens) && len(live) > 0; i++ {
		ofWord := f.of(s.Tokens[i].Word)
		for _, k := range live {
			var opens uint64
			if ofWord != nil {
				opens = ofWord[k]
			}
			for shapes := s.Tokens[i].Shape & f.shapes; shapes != 0; shapes &= shapes - 1 {
				opens |= f.ofShape[bits.TrailingZeros16(uint16(shapes))][k]
			}
			for opens &= passed[k]; opens != 0; opens &= opens - 1 {
				into = append(into, attempt{int32(k*64 + bits.TrailingZeros64(opens)), int32(i)})
			}
		}
	}
	return into
}

func (f *prefilter) indexCommands(m *Matcher) (err error) {
	f.commands, f.named = map[string][]int{}, map[string][]int{}
	names := shell.Wrappers()
	if f.wrappers, err = m.lexicon.NewSet(names, english.Exact); err != nil {
		return err
	}
	for i, c := range m.commands {
		names = append(names, c.Programs()...)
		for _, program := range c.Programs() {
			f.named[program] = append(f.named[program], i)
		}
		for _, program := range c.Runs() {
			if strings.Contains(program, "*") {
				program = ""
			}
			f.commands[program] = append(f.commands[program], i)
		}
	}
	for program, own := range f.commands {
		if program != "" {
			f.commands[program] = slices.Compact(slices.Sorted(slices.Values(append(own, f.commands[""]...))))
		}
	}
	slices.Sort(names)
	f.programs, err = m.lexicon.NewSet(slices.DeleteFunc(slices.Compact(names), func(name string) bool { return strings.Contains(name, "*") }), english.Exact)
	return err
}

func (f *prefilter) commandsFor(program string) []int {
	if own, ok := f.commands[program]; ok {
		return own
	}
	return f.commands[""]
}

// namesProgram reports whether token i can be the start of a command that some rule knows.
func (f *prefilter) namesProgram(s *english.Sentence, i int) bool {
	if s.Is(i, f.programs) {
		return true
	}
	if !s.Has(i, english.Symbol) || s.Has(i, english.URL) {
		return false
	}
	spelling := s.Spelling(i)
	return (strings.Contains(spelling, "bin/") || strings.HasSuffix(spelling, ".exe")) && f.commands[shell.ProgramName(spelling)] != nil
}
