package triggers

import (
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/english"
	"github.com/sweepd/sweepd/internal/shell"
)

// gate decides which patterns are worth trying at a token. Most words start none.
type gate struct {
	// byWord lists, by word ID, the wordings that can start with that word.
	byWord [][]int32
	// byShape lists the wordings that can start with any token of some shape.
	byShape []shaped
	// programs holds the first word of every program that a command pattern names.
	programs *english.Set
	// byProgram lists the commands that a line naming this program may match.
	byProgram map[string]bool
}

type shaped struct {
	shapes  english.Shape
	wording int32
}

const anyShape = ^english.Shape(0)

func (m *Matcher) buildGate() (err error) {
	g := &m.gate
	g.byProgram = map[string]bool{}
	var firstWords []string
	add := func(programs []string) {
		for _, program := range programs {
			if !strings.Contains(program, "*") && !g.byProgram[program] {
				g.byProgram[program] = true
				firstWords = append(firstWords, program)
			}
		}
	}
	add(shell.Wrappers())
	for _, c := range m.commands {
		add(c.Programs())
	}
	if g.programs, err = m.lexicon.NewSet(firstWords, english.Exact); err != nil {
		return err
	}

	g.byWord = make([][]int32, m.lexicon.Words())
	for i, w := range m.wordings {
		id := int32(i)
		sets, anyToken := w.Openers()
		var shapes english.Shape
		if anyToken {
			sets, shapes = nil, anyShape
		}
		for _, set := range sets {
			shapes |= set.Shapes()
			for _, word := range set.Starts() {
				if list := g.byWord[word.ID]; len(list) == 0 || list[len(list)-1] != id {
					g.byWord[word.ID] = append(list, id)
				}
			}
		}
		if shapes != 0 {
			g.byShape = append(g.byShape, shaped{shapes, id})
		}
	}
	return nil
}

// candidates appends the wordings that may start at a token, in the order of the rule files.
func (g *gate) candidates(into []int32, token *english.Token) []int32 {
	into = append(into, g.byWord[token.Word.ID]...)
	byWord := len(into)
	for _, s := range g.byShape {
		if s.shapes&token.Shape != 0 {
			into = append(into, s.wording)
		}
	}
	if byWord > 0 && len(into) > byWord {
		slices.Sort(into)
		into = slices.Compact(into)
	}
	return into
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
	return (strings.Contains(spelling, "bin/") || strings.HasSuffix(spelling, ".exe")) && g.byProgram[shell.ProgramName(spelling)]
}
