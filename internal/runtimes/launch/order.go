package launch

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/sweepd/sweepd/internal/runtimes/commandline"
	"github.com/sweepd/sweepd/internal/wording/shell"
)

type span struct{ start, end int }

func (s span) holds(c *shell.Command) bool { return s.start <= c.Start && c.Start < s.end }

type function struct {
	span
	name string
}

// layout is where a script's functions and subshells are, which its flat list of commands does not show.
type layout struct {
	functions []function
	subshells []span
}

func layoutOf(s commandline.Script) (found layout) {
	const most = 500
	text := s.Text.Content
	if len(text) > shell.MaxLength {
		return found
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(strings.ReplaceAll(text, "\r\n", " \n")), "")
	if err != nil {
		return found
	}
	spanOf := func(node syntax.Node) span { return span{int(node.Pos().Offset()), int(node.End().Offset())} }
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.FuncDecl:
			if node.Name != nil {
				found.functions = append(found.functions, function{spanOf(node), node.Name.Value})
			}
		case *syntax.Subshell:
			found.subshells = append(found.subshells, spanOf(node))
		}
		return len(found.functions)+len(found.subshells) < most
	})
	return found
}

// inRunOrder puts each function's commands before its first call, since that is where they find their folder and PATH.
// The functions that nothing is seen to call come last.
func (l layout) inRunOrder(commands []*shell.Command) (ordered []*shell.Command) {
	var top []*shell.Command
	bodies := map[string][]*shell.Command{}
	for _, c := range commands {
		if i := slices.IndexFunc(l.functions, func(f function) bool { return f.holds(c) }); i >= 0 {
			bodies[l.functions[i].name] = append(bodies[l.functions[i].name], c)
		} else {
			top = append(top, c)
		}
	}
	var enter func(name string)
	add := func(commands []*shell.Command) {
		for _, c := range commands {
			enter(c.Name.Text)
			ordered = append(ordered, c)
		}
	}
	enter = func(name string) {
		body := bodies[name]
		delete(bodies, name)
		add(body)
	}
	add(top)
	for _, f := range l.functions {
		enter(f.name)
	}
	return ordered
}

// subshellOf returns the innermost subshell that holds a command.
func (l layout) subshellOf(c *shell.Command) (span, bool) {
	for _, subshell := range slices.Backward(l.subshells) {
		if subshell.holds(c) {
			return subshell, true
		}
	}
	return span{}, false
}

// isInFunction reports whether a command is in a function that is defined outside the span.
func (l layout) isInFunction(c *shell.Command, outside span) bool {
	return slices.ContainsFunc(l.functions, func(f function) bool {
		return f.holds(c) && (outside.start < f.start || outside.start >= f.end)
	})
}

// detour is a cd that ends with its subshell.
type detour struct {
	span
	before commandline.Script
}

// leave undoes the detours that have ended before a command.
func (l layout) leave(detours []detour, s commandline.Script, c *shell.Command) ([]detour, commandline.Script) {
	for len(detours) > 0 {
		last := detours[len(detours)-1]
		if last.holds(c) || l.isInFunction(c, last.span) {
			break
		}
		detours, s = detours[:len(detours)-1], last.before
	}
	return detours, s
}
