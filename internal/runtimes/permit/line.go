package permit

import (
	"cmp"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/sweepd/sweepd/internal/text/words"
)

// Line is a command line as a permission check sees it. Unlike the wording rules, such a check looks through no wrapper by itself.
type Line struct {
	Text string
	// Parts are its simple commands, those in substitutions included.
	Parts []Part
	// Construct names the first thing in it that is more than a list or a pipeline, such as "a subshell".
	Construct string
	// Variables are the names that it expands.
	Variables []string
	// Writes and Reads are the files of its redirections, without /dev/null and the like.
	Writes, Reads []string
	// Redirects is true for any redirection at all.
	Redirects bool
}

// Part is one simple command.
type Part struct {
	// Env holds its NAME=value assignments.
	Env []string
	// Words have their quotes removed, and Spelt are the same words as written.
	Words, Spelt []string
}

// The constructs that runtimes tell from the rest.
const (
	Substitution = "a command substitution"
	Subshell     = "a subshell"
	Background   = "a background command"
)

// Program is the first word, or "".
func (p Part) Program() string { return p.Word(0) }

// Word is word i, or "".
func (p Part) Word(i int) string {
	if i < len(p.Words) {
		return p.Words[i]
	}
	return ""
}

// From drops the first n words.
func (p Part) From(n int) Part {
	n = min(n, len(p.Words))
	return Part{Words: p.Words[n:], Spelt: p.Spelt[n:]}
}

// String is the command as written, with single blanks and no redirections.
func (p Part) String() string {
	return strings.TrimSpace(strings.Join(p.Env, " ") + " " + strings.Join(p.Spelt, " "))
}

// Operands are the arguments that are no flags.
func (p Part) Operands() (operands []string) {
	for _, word := range p.From(1).Words {
		if !strings.HasPrefix(word, "-") {
			operands = append(operands, word)
		}
	}
	return operands
}

// Has reports whether one of the listed words is an argument.
func (p Part) Has(list string) bool {
	for _, word := range p.From(1).Words {
		if words.Listed(list, word) {
			return true
		}
	}
	return false
}

// Parse divides a command line. It fails on one that is no valid shell.
func Parse(command string) (Line, bool) {
	line := Line{Text: strings.TrimSpace(command)}
	file, err := syntax.NewParser().Parse(strings.NewReader(line.Text), "")
	if err != nil {
		return line, false
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CallExpr:
			line.addCall(node)
		case *syntax.DeclClause:
			spelt := strings.Fields(line.spelling(node))
			line.Parts = append(line.Parts, Part{Words: spelt, Spelt: spelt})
		case *syntax.Redirect:
			line.addRedirect(node)
		case *syntax.ParamExp:
			line.Variables = append(line.Variables, strings.Trim(line.spelling(node), "${}"))
		}
		line.Construct = cmp.Or(line.Construct, constructOf(node))
		return true
	})
	return line, true
}

func constructOf(node syntax.Node) string {
	switch node := node.(type) {
	case *syntax.CmdSubst, *syntax.ProcSubst:
		return Substitution
	case *syntax.Subshell:
		return Subshell
	case *syntax.Block:
		return "a group in braces"
	case *syntax.ForClause:
		return "a for loop"
	case *syntax.CaseClause:
		return "a case statement"
	case *syntax.Stmt:
		if node.Background {
			return Background
		}
	case *syntax.Redirect:
		if node.Hdoc != nil && node.Word.Lit() != "" && !strings.HasPrefix(node.Word.Lit(), `\`) {
			return "a here-document that the shell expands"
		}
	}
	return ""
}

func (l *Line) spelling(node syntax.Node) string {
	return l.Text[node.Pos().Offset():min(int(node.End().Offset()), len(l.Text))]
}

func (l *Line) addCall(call *syntax.CallExpr) {
	var part Part
	for _, assignment := range call.Assigns {
		part.Env = append(part.Env, l.spelling(assignment))
	}
	for _, word := range call.Args {
		part.Words, part.Spelt = append(part.Words, l.unquoted(word.Parts)), append(part.Spelt, l.spelling(word))
	}
	l.Parts = append(l.Parts, part)
}

func (l *Line) unquoted(parts []syntax.WordPart) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.SglQuoted:
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			text.WriteString(l.unquoted(part.Parts))
		default:
			text.WriteString(l.spelling(part))
		}
	}
	return text.String()
}

func (l *Line) addRedirect(redirect *syntax.Redirect) {
	l.Redirects = true
	target := l.unquoted(redirect.Word.Parts)
	switch op := redirect.Op.String(); {
	case words.Listed("/dev/null /dev/stdout /dev/stderr", target):
	case words.Listed("> >> >| &> &>>", op):
		l.Writes = append(l.Writes, target)
	case op == "<":
		l.Reads = append(l.Reads, target)
	}
}
