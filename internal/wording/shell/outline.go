package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Outline says which parts of a script a plain run does not carry out.
type Outline struct {
	printed  []span
	branches []branch
}

type span struct{ start, end int }

func spanOf(first, last syntax.Node) span {
	return span{int(first.Pos().Offset()), int(last.End().Offset())}
}

func (s span) holds(offset int) bool { return s.start <= offset && offset < s.end }

// branch is a part that runs only if the script is given one of the flags.
type branch struct {
	span
	flags []string
}

// Prints reports whether the text at offset is only shown, as in a usage message.
func (o *Outline) Prints(offset int) bool {
	return slices.ContainsFunc(o.printed, func(s span) bool { return s.holds(offset) })
}

// FlagsFor returns the arguments of which one must be passed for the text at offset to run, or nil if it always may.
func (o *Outline) FlagsFor(offset int) []string {
	for _, b := range o.branches {
		if b.holds(offset) {
			return b.flags
		}
	}
	return nil
}

// OutlineOf reads a whole script. One that is not valid shell has an empty outline, so all of it counts.
func OutlineOf(text string) *Outline {
	o := outliner{text: text, arguments: []string{"1", "2", "@", "*"}, switches: map[string][]string{}}
	if len(text) > longestLine {
		return &o.Outline
	}
	if file, err := syntax.NewParser().Parse(strings.NewReader(text), ""); err == nil {
		syntax.Walk(file, o.visit)
		o.guardFunctions()
	}
	return &o.Outline
}

type outliner struct {
	Outline
	text string
	// arguments are the variables that hold an argument, and defaults what they hold without one.
	arguments, defaults []string
	// switches maps a variable to the flags whose branches set it.
	switches  map[string][]string
	functions []*syntax.FuncDecl
	calls     []*syntax.CallExpr
	// consumed are the parts whose output goes to a command, a variable or a file.
	consumed []span
}

func (o *outliner) spelling(node syntax.Node) string {
	s := spanOf(node, node)
	return strings.Trim(o.text[min(s.start, len(o.text)):min(max(s.end, s.start), len(o.text))], `"'`)
}

func (o *outliner) visit(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.Assign:
		o.assign(node)
	case *syntax.ForClause:
		if words, ok := node.Loop.(*syntax.WordIter); ok && (len(words.Items) == 0 || o.isArgument(words.Items[0])) {
			o.arguments = append(o.arguments, words.Name.Value)
		}
	case *syntax.FuncDecl:
		o.functions = append(o.functions, node)
	case *syntax.CaseClause:
		o.caseClause(node)
	case *syntax.IfClause:
		if len(node.Cond) == 1 {
			o.guard(node.Then, o.flagsTested(node.Cond[0]))
		}
	case *syntax.BinaryCmd:
		if node.Op == syntax.AndStmt {
			o.guard([]*syntax.Stmt{node.Y}, o.flagsTested(node.X))
		} else if node.Op != syntax.OrStmt {
			o.consumed = append(o.consumed, spanOf(node.X, node.X))
		}
	case *syntax.CmdSubst:
		o.consumed = append(o.consumed, spanOf(node, node))
	case *syntax.Stmt:
		o.statement(node)
	}
	return true
}

func (o *outliner) assign(assign *syntax.Assign) {
	if assign.Name == nil || assign.Value == nil {
		return
	}
	if o.isArgument(assign.Value) {
		o.arguments = append(o.arguments, assign.Name.Value)
	} else if flags := o.FlagsFor(int(assign.Pos().Offset())); flags != nil {
		key := assign.Name.Value + "=" + o.spelling(assign.Value)
		o.switches[key] = append(o.switches[key], flags...)
	}
}

// isArgument reports whether a word is one of the script's arguments. Inside a function, $1 is the function's own.
func (o *outliner) isArgument(word syntax.Node) bool {
	name, fallback := variableIn(o.spelling(word))
	inFunction := slices.ContainsFunc(o.functions, func(f *syntax.FuncDecl) bool {
		return f.Name != nil && f.Name.Value != "main" && spanOf(f, f).holds(int(word.Pos().Offset()))
	})
	if !slices.Contains(o.arguments, name) || inFunction && len(name) == 1 {
		return false
	}
	o.defaults = append(o.defaults, fallback)
	return true
}

// variableIn reads "$NAME" or "${NAME:-fallback}". name is empty for any other word.
func variableIn(word string) (name, fallback string) {
	if !strings.HasPrefix(word, "$") {
		return "", ""
	}
	name, fallback, _ = strings.Cut(strings.Trim(word, "${}"), "-")
	return strings.TrimSuffix(name, ":"), strings.Trim(fallback, `"'`)
}

func (o *outliner) caseClause(clause *syntax.CaseClause) {
	if !o.isArgument(clause.Word) {
		return
	}
	for _, item := range clause.Items {
		var flags []string
		for _, pattern := range item.Patterns {
			flags = append(flags, o.spelling(pattern))
		}
		o.guard(item.Stmts, flags)
	}
}

// flagsTested returns the flags that make a condition such as [ "$1" = --force ] or [ "$FORCE" = 1 ] true.
func (o *outliner) flagsTested(condition *syntax.Stmt) []string {
	var words []syntax.Node
	switch test := condition.Cmd.(type) {
	case *syntax.CallExpr:
		if len(test.Args) == 1 && !condition.Negated {
			name, _ := variableIn(o.spelling(test.Args[0]))
			return o.switches[name+"=true"]
		}
		if len(test.Args) == 5 && slices.Contains([]string{"=", "==", "-eq"}, o.spelling(test.Args[2])) {
			words = []syntax.Node{test.Args[1], test.Args[3]}
		}
	case *syntax.TestClause:
		if both, ok := test.X.(*syntax.BinaryTest); ok && slices.Contains([]string{"=", "==", "-eq"}, both.Op.String()) {
			words = []syntax.Node{both.X, both.Y}
		}
	}
	if words == nil || condition.Negated {
		return nil
	}
	if o.isArgument(words[0]) {
		return []string{o.spelling(words[1])}
	}
	name, _ := variableIn(o.spelling(words[0]))
	return o.switches[name+"="+o.spelling(words[1])]
}

func (o *outliner) guard(body []*syntax.Stmt, flags []string) {
	isTakenAnyway := slices.ContainsFunc(flags, func(flag string) bool {
		return strings.Trim(flag, "*") == "" || strings.Contains(flag, "$") || slices.Contains(o.defaults, flag)
	})
	if len(body) > 0 && len(flags) > 0 && !isTakenAnyway {
		o.branches = append(o.branches, branch{spanOf(body[0], body[len(body)-1]), flags})
	}
}

// guardFunctions puts a function behind the flags of its callers, if each of them is behind one.
func (o *outliner) guardFunctions() {
	for _, function := range slices.Backward(o.functions) {
		var flags []string
		for _, call := range o.calls {
			if function.Name == nil || call.Args[0].Lit() != function.Name.Value {
				continue
			}
			needed := o.FlagsFor(int(call.Pos().Offset()))
			if flags = append(flags, needed...); needed == nil {
				flags = nil
				break
			}
		}
		o.guard([]*syntax.Stmt{function.Body}, flags)
	}
}

var printers = strings.Fields("echo printf cat log logger info warn warning error err die fail usage say")

func (o *outliner) statement(statement *syntax.Stmt) {
	call, ok := statement.Cmd.(*syntax.CallExpr)
	if !ok || len(call.Args) == 0 {
		return
	}
	o.calls = append(o.calls, call)
	program := strings.TrimPrefix(call.Args[0].Lit(), "log_")
	isConsumed := slices.ContainsFunc(o.consumed, func(s span) bool { return s.holds(int(call.Pos().Offset())) })
	if isConsumed || !slices.Contains(printers, program) {
		return
	}
	var shown []span
	for _, redirect := range statement.Redirs {
		if redirect.Hdoc != nil {
			shown = append(shown, spanOf(redirect.Hdoc, redirect.Hdoc))
		} else if redirect.Op != syntax.DplOut && !strings.Contains(strings.ToLower(o.spelling(redirect.Word)), "log") {
			return // it writes a file, which may be run
		}
	}
	for _, arg := range call.Args[1:] {
		if program != "cat" && !strings.Contains(o.spelling(arg), "$(") {
			shown = append(shown, spanOf(arg, arg))
		}
	}
	o.printed = append(o.printed, shown...)
}
