// Package shell reads command lines, so that flag order, quoting, pipes and
// wrappers such as sudo do not change what a rule sees. It runs nothing.
package shell

import (
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

// Word is an argument with its quotes removed. Expansions stay as written.
type Word struct {
	Text       string
	Start, End int
}

// Command is one simple command, at Start to End of the text parsed.
type Command struct {
	Start, End int
	// Program is the lower-case base name, without ".exe". It is empty for bare assignments.
	Program string
	// Name is the program as written.
	Name Word
	Args []Word
	// Env holds the NAME=value assignments.
	Env []string
	// Writes and Reads are the targets of redirections.
	Writes, Reads []Word
	// Input is the text of a here-document or here-string.
	Input *Word
	// FedBy holds the commands whose output this one gets, by a pipe, a substitution or a file that they wrote.
	FedBy []*Command
	// Piped is true when another command or a variable takes this one's output.
	Piped bool
}

// longestLine bounds the cost of parsing, which recurses once per nesting.
const longestLine = 64 << 10

// Parse returns the commands of a line or short script, those inside wrappers
// and substitutions included. What is not valid shell is split at blanks.
func Parse(text string) []*Command { return ParseAt(text, 0) }

// ParseAt is Parse for a part of a larger text, which starts at offset.
func ParseAt(text string, offset int) []*Command {
	r := reader{text: text[:min(len(text), longestLine)], offset: offset}
	r.parse()
	for i, later := range r.commands {
		for _, download := range r.commands[max(i-8, 0):i] {
			if later.runsFileOf(download) {
				later.FedBy = append(later.FedBy, download)
			}
		}
	}
	return r.commands
}

type reader struct {
	text     string
	offset   int
	depth    int
	commands []*Command
}

var parsers = sync.Pool{New: func() any { return syntax.NewParser(syntax.RecoverErrors(4)) }}

// IsUnfinished reports whether a shell would reach the end of text inside a quotation or another open construct.
func IsUnfinished(text string) bool {
	if len(text) > longestLine {
		return false
	}
	// The pooled parsers recover from just this error.
	_, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	return syntax.IsIncomplete(err)
}

func (r *reader) parse() {
	parser := parsers.Get().(*syntax.Parser)
	file, err := parser.Parse(strings.NewReader(r.text), "")
	parsers.Put(parser)
	if err != nil {
		r.splitAtBlanks()
		return
	}
	r.statements(file.Stmts, nil)
}

func (r *reader) statements(list []*syntax.Stmt, fedBy []*Command) (all []*Command) {
	for _, statement := range list {
		all = append(all, r.statement(statement, fedBy)...)
	}
	return all
}

func (r *reader) statement(statement *syntax.Stmt, fedBy []*Command) []*Command {
	first := len(r.commands)
	switch node := statement.Cmd.(type) {
	case *syntax.BinaryCmd:
		left := r.statement(node.X, fedBy)
		if node.Op == syntax.Pipe || node.Op == syntax.PipeAll {
			fedBy = markPiped(left)
		}
		r.statement(node.Y, fedBy)
	case *syntax.CallExpr:
		r.call(statement, node.Assigns, node.Args, fedBy)
	case *syntax.DeclClause:
		r.call(statement, node.Args, nil, fedBy)
	case *syntax.ForClause:
		r.loopVariable(statement, node)
		r.nested(node, fedBy)
	case nil:
		r.call(statement, nil, nil, fedBy)
	default:
		r.nested(node, fedBy)
	}
	return slices.Clip(r.commands[first:])
}

// loopVariable records "for f in one-thing" as an assignment.
func (r *reader) loopVariable(statement *syntax.Stmt, loop *syntax.ForClause) {
	if words, ok := loop.Loop.(*syntax.WordIter); ok && len(words.Items) == 1 {
		start, _ := r.extent(statement)
		r.commands = append(r.commands, &Command{Start: start, End: start, Env: []string{words.Name.Value + "=" + r.word(words.Items[0]).Text}})
	}
}

// nested reads the statements inside a compound command or a word.
func (r *reader) nested(node syntax.Node, fedBy []*Command) (all []*Command) {
	syntax.Walk(node, func(inner syntax.Node) bool {
		statement, ok := inner.(*syntax.Stmt)
		if ok {
			all = append(all, r.statement(statement, fedBy)...)
		}
		return !ok
	})
	return all
}

// markPiped keeps only the nearest feeders, so that an endless pipeline costs no more than a long one.
func markPiped(commands []*Command) []*Command {
	const nearest = 8
	commands = commands[max(len(commands)-nearest, 0):]
	for _, command := range commands {
		command.Piped = true
	}
	return commands
}

func (r *reader) call(statement *syntax.Stmt, assigns []*syntax.Assign, args []*syntax.Word, fedBy []*Command) {
	command := Command{FedBy: slices.Clone(fedBy)}
	command.Start, command.End = r.extent(statement)
	for _, assign := range assigns {
		if assign.Name != nil && assign.Value != nil {
			command.Env = append(command.Env, assign.Name.Value+"="+r.word(assign.Value).Text)
			markPiped(r.nested(assign.Value, nil))
		}
	}
	var words []Word
	for _, arg := range args {
		words = append(words, r.word(arg))
		command.FedBy = append(command.FedBy, markPiped(r.nested(arg, nil))...)
	}
	for _, redirect := range statement.Redirs {
		if redirect.Word == nil {
			continue
		}
		target := r.word(redirect.Word)
		command.FedBy = append(command.FedBy, markPiped(r.nested(redirect.Word, nil))...)
		switch operator := redirect.Op.String(); {
		case redirect.Hdoc != nil:
			target = r.word(redirect.Hdoc)
			command.Input = &target
		case operator == "<<<":
			command.Input = &target
		case operator == "<":
			command.Reads = append(command.Reads, target)
		case strings.Contains(operator, ">") && operator != ">&":
			command.Writes = append(command.Writes, target)
		}
	}
	r.add(command, words)
}

func (r *reader) extent(node syntax.Node) (start, end int) {
	start, end = min(int(node.Pos().Offset()), len(r.text)), len(r.text)
	if stop := node.End(); stop.IsValid() && !stop.IsRecovered() {
		end = min(max(int(stop.Offset()), start), end)
	}
	return r.offset + start, r.offset + start + len(strings.TrimRight(r.text[start:end], "; &\n"))
}

func (r *reader) spelling(node syntax.Node) string {
	start, end := min(int(node.Pos().Offset()), len(r.text)), len(r.text)
	if stop := node.End(); stop.IsValid() && !stop.IsRecovered() {
		end = min(max(int(stop.Offset()), start), end)
	}
	return r.text[start:end]
}

var unescapeQuoted = strings.NewReplacer(`\"`, `"`, `\$`, `$`, "\\`", "`", `\\`, `\`, "\\\n", "")

func (r *reader) word(word *syntax.Word) Word {
	var text strings.Builder
	for _, part := range word.Parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text.WriteString(part.Value) // backslashes stay, for the sake of Windows paths
		case *syntax.SglQuoted:
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			for _, inner := range part.Parts {
				text.WriteString(unescapeQuoted.Replace(r.spelling(inner)))
			}
		default:
			text.WriteString(r.spelling(part))
		}
	}
	start, end := r.extent(word)
	return Word{text.String(), start, end}
}

// splitAtBlanks serves PowerShell, cmd and commands with <placeholders>.
func (r *reader) splitAtBlanks() {
	var words, writes []Word
	var fedBy []*Command
	finish := func(feeds bool) {
		first := len(r.commands)
		if len(words) > 0 {
			r.add(Command{Start: words[0].Start, End: words[len(words)-1].End, FedBy: fedBy, Writes: writes}, words)
		}
		if words, writes, fedBy = nil, nil, nil; feeds {
			fedBy = markPiped(slices.Clip(r.commands[first:]))
		}
	}
	for i := 0; i < len(r.text); {
		size := strings.IndexAny(r.text[i:], " \t\n|;&()")
		switch {
		case size < 0:
			size = len(r.text) - i
		case size == 0:
			c := r.text[i]
			endsCaseLabel := c == ')' && len(words) == 1 && i < 200 && !strings.Contains(r.text[:i], "(")
			if endsCaseLabel || c == '|' || c == ';' || c == '&' || c == '\n' {
				finish(c == '|' && len(words) > 0 && !strings.HasPrefix(r.text[i:], "||"))
			}
			i++
			continue
		}
		text := strings.Trim(r.text[i:i+size], `"'`)
		if last := len(words) - 1; last > 0 && strings.Trim(words[last].Text, ">") == "" {
			words, writes = words[:last], append(writes, Word{text, r.offset + i, r.offset + i + size})
		} else if len(words) > 0 || !slices.Contains([]string{"if", "then", "else", "elif", "do", "while", "until", "!", "{"}, text) {
			words = append(words, Word{text, r.offset + i, r.offset + i + size})
		}
		i += size
	}
	finish(false)
}

// runsFileOf reports whether c runs a file that download fetched.
func (c *Command) runsFileOf(download *Command) bool {
	if !slices.Contains([]string{"curl", "wget", "iwr", "invoke-webrequest"}, download.Program) {
		return false
	}
	script := c.Name.Text
	if operands := c.Operands(); !strings.Contains(script, "/") && len(operands) > 0 {
		script = operands[0].Text
	}
	return strings.ContainsAny(script, "./") && slices.ContainsFunc(slices.Concat(download.Args, download.Writes), func(w Word) bool {
		return baseName(w.Text) == baseName(script) && c.Program != download.Program
	})
}

// Operands are the arguments that are not flags.
func (c *Command) Operands() []Word {
	return slices.DeleteFunc(slices.Clone(c.Args), func(w Word) bool {
		return strings.HasPrefix(w.Text, "-") || len(w.Text) == 2 && w.Text[0] == '/' && w.Text[1] != '*'
	})
}

func baseName(path string) string { return path[strings.LastIndexAny(path, `/\`)+1:] }

// ProgramName is how Command.Program would spell a program.
func ProgramName(written string) string {
	return strings.TrimSuffix(strings.ToLower(baseName(written)), ".exe")
}
