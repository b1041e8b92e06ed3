package shell

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/wording/english"
)

// Pattern matches commands. Its text is a program, then terms that hold in any order:
//
//	git push -f|--force !--dry-run   some argument is each of these, and none is --dry-run
//	rm -r ^@scratch                  not every operand is in the list named scratch
//	* >*/authorized_keys             any program that writes there
//	env .                            no argument at all
//	cat .env =                       its output is shown, not piped or redirected
//	curl|wget | @shell               the second gets the output of the first
//
// Each alternative is a glob, or literal after a backslash. A one-letter flag also matches inside a cluster such as -rf.
type Pattern struct {
	programs []string
	terms    []term
	fedBy    *Pattern
}

type term struct {
	kind  byte
	globs []string
	// needles has, for each glob, text that a line must hold for it to match. It is nil if some glob needs none.
	needles []string
}

// Compile reads a pattern. lists gives the alternatives that each @name stands for.
func Compile(text string, lists map[string][]string) (*Pattern, error) {
	var p *Pattern
	for stage := range strings.SplitSeq(text, " | ") {
		p = &Pattern{fedBy: p}
		for i, field := range strings.Fields(stage) {
			t := term{}
			if field == "." || field == "=" || i > 0 && strings.IndexByte("!^>", field[0]) >= 0 {
				t.kind, field = field[0], field[1:]
			}
			for glob := range strings.SplitSeq(field, "|") {
				name, isList := strings.CutPrefix(glob, "@")
				switch {
				case !isList:
					t.globs = append(t.globs, glob)
				case lists[name] == nil:
					return nil, fmt.Errorf("command %q: there is no list %s", text, glob)
				default:
					t.globs = append(t.globs, lists[name]...)
				}
			}
			if i == 0 {
				p.programs = t.globs
			} else {
				p.terms = append(p.terms, t.withNeedles())
			}
		}
		if p.programs == nil {
			return nil, errors.New("a command pattern is empty")
		}
	}
	return p, nil
}

func (t term) withNeedles() term {
	if t.kind != 0 && t.kind != '>' {
		return t
	}
	for _, glob := range t.globs {
		literals := strings.FieldsFunc(glob+"*-", func(r rune) bool { return strings.ContainsRune(`*/\`, r) })
		needle := slices.MaxFunc(literals, func(a, b string) int { return len(a) - len(b) })
		if len(glob) == 2 && glob[0] == '-' {
			needle = "-"
		} else if !strings.Contains(glob, needle) {
			return term{kind: t.kind, globs: t.globs}
		}
		t.needles = append(t.needles, strings.ToLower(needle))
	}
	return t
}

// MayMatch is a quick test on a line in lower case: false means that parsing it would find no match.
func (p *Pattern) MayMatch(line string) bool {
	holds := func(needle string) bool { return strings.Contains(line, strings.Trim(needle, "*")) }
	for _, t := range p.terms {
		if t.needles != nil && !slices.ContainsFunc(t.needles, holds) {
			return false
		}
	}
	return p.fedBy == nil || slices.ContainsFunc(p.programs, holds) && p.fedBy.MayMatch(line) &&
		(strings.ContainsAny(line, "|(`;&"))
}

// Programs lists the programs, one of which every matching line names. It is ["*"] for any.
func (p *Pattern) Programs() []string {
	if p.fedBy != nil && !slices.Contains(p.fedBy.Programs(), "*") {
		return p.fedBy.Programs()
	}
	return p.programs
}

// Runs lists the programs of the pattern's last command.
func (p *Pattern) Runs() []string { return p.programs }

// Match returns the extent of what matches, with c as the last command of the pattern.
func (p *Pattern) Match(c *Command) (start, end int, ok bool) {
	runs := func(glob string) bool {
		return english.Glob(glob, c.Program) || strings.Contains(glob, "/") && english.Glob(glob, c.Name.Text)
	}
	if !slices.ContainsFunc(p.programs, runs) || slices.ContainsFunc(p.terms, func(t term) bool { return !t.holds(c) }) {
		return 0, 0, false
	}
	if p.fedBy == nil {
		return c.Start, c.End, true
	}
	for _, feeder := range c.FedBy {
		if start, end, ok := p.fedBy.Match(feeder); ok {
			return min(start, c.Start), max(end, c.End), true
		}
	}
	return 0, 0, false
}

func (t term) holds(c *Command) bool {
	switch t.kind {
	case '.':
		return len(c.Args) == 0 && len(c.Env) == 0 && !c.Piped
	case '=':
		return !c.Piped && len(c.Writes) == 0
	case '>':
		return slices.ContainsFunc(c.Writes, t.matches)
	case '^':
		operands := c.Operands()
		return len(operands) == 0 || slices.ContainsFunc(operands, func(w Word) bool { return !t.matches(w) || strings.Contains(w.Text, "..") })
	}
	found := slices.ContainsFunc(c.Args, t.matches) || slices.ContainsFunc(c.Reads, t.matches) ||
		slices.ContainsFunc(c.Env, func(assignment string) bool { return t.matches(Word{Text: assignment}) })
	return found != (t.kind == '!')
}

func (t term) matches(w Word) bool {
	return slices.ContainsFunc(t.globs, func(glob string) bool {
		if len(glob) == 2 && glob[0] == '-' && glob[1] != '*' {
			return isCluster(w.Text) && strings.IndexByte(w.Text[1:], glob[1]) >= 0
		}
		if literal, ok := strings.CutPrefix(glob, `\`); ok {
			return w.Text == literal
		}
		return english.Glob(glob, w.Text)
	})
}

// isCluster tells -rf from --force and from PowerShell's -Force.
func isCluster(arg string) bool {
	if len(arg) < 2 || arg[0] != '-' || arg[1] == '-' {
		return false
	}
	isCapital := 'A' <= arg[1] && arg[1] <= 'Z'
	return len(arg) <= 4 || len(arg) <= 6 && !isCapital
}
