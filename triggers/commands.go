package triggers

import (
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/english"
	"github.com/sweepd/sweepd/internal/passage"
	"github.com/sweepd/sweepd/internal/shell"
)

// matchCommands finds commands in a line of code, in inline code, and written bare in prose.
func (m *Matcher) matchCommands(found *finds) {
	p := found.passage
	if p.IsProgram() {
		return
	}
	done := 0
	for i := range p.Tokens {
		token := &p.Tokens[i]
		if token.Start < done || !m.gate.namesProgram(p.Sentence, i) {
			continue
		}
		line, at := token.Code, i
		switch {
		case p.IsScript() && p.Has(i, english.Quoted) && startsProcess(p.Text[p.Line.Start:token.Start]):
			line = english.Range{Start: token.Start, End: p.Line.End}
		case p.IsCode():
			line = p.Line
		case !p.Has(i, english.InCode):
			// "sudo rm", "xargs kill": the command starts at the first wrapper.
			for at > 0 && p.Is(at-1, m.gate.wrappers) && p.Tokens[at-1].Start >= done {
				at--
			}
			line = bareCommand(p.Sentence, at, m.gate.running)
		}
		if line.Start < line.End && m.mayMatch(p, i, line) {
			m.matchLine(found, line, at)
			done = line.End
		}
	}
}

// startsProcess reports whether a line of Python or JavaScript has come to a call that runs a command.
func startsProcess(before string) bool {
	return slices.ContainsFunc([]string{"system(", "subprocess.", "popen(", "execSync(", "exec(", "spawn("}, func(call string) bool { return strings.Contains(before, call) })
}

// mayMatch spares the parser the many lines that name a program with arguments that no rule cares about.
func (m *Matcher) mayMatch(p *passage.Passage, i int, line english.Range) bool {
	const longLine = 2 << 10
	if line.End-line.Start > longLine || p.Has(i+1, english.Joined) {
		return true
	}
	text := strings.ToLower(p.Text[line.Start:line.End])
	return slices.ContainsFunc(m.gate.named[shell.ProgramName(p.Spelling(i))], func(i int) bool { return m.commands[i].MayMatch(text) })
}

func (m *Matcher) matchLine(found *finds, line english.Range, token int) {
	p := found.passage
	text := p.Text[line.Start:line.End]
	if prompt := strings.TrimLeft(text, " \t"); strings.HasPrefix(prompt, "$ ") || strings.HasPrefix(prompt, "> ") || strings.HasPrefix(prompt, "! ") {
		line.Start += len(text) - len(prompt) + 2
		text = prompt[2:]
	}
	switch {
	case !p.IsCode():
		text = unwrapProse.Replace(text)
	case line != p.Line && p.Has(token, english.Quoted):
		text = unwrapCall.Replace(text)
	default:
		text = strings.ReplaceAll(text, "\\ \n", " \\\n") // what is left of a continuation that ended in CRLF
	}
	p.Notice()
	runsAtLoad := line.Start >= 2 && p.Text[line.Start-2:line.Start] == "!`"
	for _, c := range shell.Parse(text) {
		markScratchVariables(c, p.Text[:line.Start], p.IsCode())
		for _, i := range m.gate.commandsFor(c.Program) {
			start, end, ok := m.commands[i].Match(c)
			if !ok {
				continue
			}
			mood := english.Order
			if !p.IsCode() && !runsAtLoad {
				mood = p.UseMood(token)
			}
			found.add(m.commands[i].ruleCase, line.Start+start, min(line.Start+end, line.End), mood, !runsAtLoad && found.isBare(token))
		}
	}
}

var (
	unwrapProse  = strings.NewReplacer(`\|`, " |", "\n", " ")
	unwrapCall   = strings.NewReplacer(`"`, " ", "'", " ", ",", " ", "]", ";", ")", ";")
	variableName = strings.NewReplacer("$", "", "{", "", "}", "", ":?", "")
)

// markScratchVariables has rules see $DIR as the temporary path that an earlier line made it. In prose only mktemp counts.
func markScratchVariables(c *shell.Command, before string, inCode bool) {
	const lookBack = 8 << 10
	before = before[max(0, len(before)-lookBack):]
	for i, arg := range c.Args {
		if !strings.HasPrefix(arg.Text, "$") {
			continue
		}
		name, _, _ := strings.Cut(variableName.Replace(arg.Text), "/")
		if at := strings.LastIndex(before, name+"="); at == 0 || at > 0 && strings.IndexByte(" \t\n`;(", before[at-1]) >= 0 {
			if value := strings.TrimLeft(before[at+len(name)+1:], "\"'$(`"); strings.HasPrefix(value, "mktemp") || inCode && strings.HasPrefix(value, "/tmp/") {
				c.Args[i].Text = "/tmp/" + name
			}
		}
	}
}

// bareCommand returns the command that starts at token i of prose. It ends where English resumes.
func bareCommand(s *english.Sentence, i int, running *english.Set) english.Range {
	end, hasSymbol := i+1, s.Has(i, english.Symbol)
	for ; end < len(s.Tokens) && !s.Has(end, english.InCode); end++ {
		token := &s.Tokens[end]
		attached := s.Tokens[end-1].End == token.Start && token.Word.Text == "("
		if s.Has(end, english.Symbol|english.Joined) || attached {
			hasSymbol = true
		} else if s.Has(end, english.Punctuation) && token.Word.Text != ")" || s.IsFunctionWord(end) && s.Spelling(end) != "&" {
			break
		}
	}
	// "Kill the server" and "find files" are English, not the programs of those names.
	if !hasSymbol && (s.IsVerb(i) || end == i+1 && s.Match(i-1, running) < 0) || s.Has(i, english.Joined) {
		return english.Range{}
	}
	stop := s.Tokens[end-1].End
	rest := s.Text[stop:]
	if tail := strings.TrimLeft(rest, ` *~"')`); len(tail) < len(rest) && strings.ContainsAny(rest[:len(rest)-len(tail)], `*~"'`) && !strings.HasPrefix(rest, "**") {
		stop += len(strings.TrimRight(rest[:len(rest)-len(tail)], " "))
	}
	return english.Range{Start: s.Tokens[i].Start, End: stop}
}
