package triggers

import (
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/wording/english"
	"github.com/sweepd/sweepd/internal/wording/passage"
	"github.com/sweepd/sweepd/internal/wording/shell"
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
		if token.Start < done || !m.prefilter.namesProgram(p.Sentence, i) {
			continue
		}
		line, at := token.Code, i
		switch {
		case p.IsScript() && p.Has(i, english.Quoted) && p.StartsProcess(token.Start):
			line = english.Range{Start: token.Start, End: p.Line.End}
		case p.IsSourceFile():
			continue
		case p.IsCode():
			line = p.Line
		case !p.Has(i, english.InCode):
			// "sudo rm", "xargs kill": the command starts at the first wrapper.
			for at > 0 && p.Is(at-1, m.prefilter.wrappers) && p.Tokens[at-1].Start >= done {
				at--
			}
			line = bareCommand(p.Sentence, at, m.prefilter.running)
		}
		if line.Start < line.End && m.mayMatch(p, i, line) {
			m.matchLine(found, line, at)
			done = line.End
		}
	}
}

// mayMatch spares the parser the many lines that name a program with arguments that no rule cares about.
func (m *Matcher) mayMatch(p *passage.Passage, i int, line english.Range) bool {
	const longLine = 2 << 10
	if line.End-line.Start > longLine || p.Has(i+1, english.Joined) {
		return true
	}
	text := strings.ToLower(p.Text[line.Start:line.End])
	return slices.ContainsFunc(m.prefilter.named[shell.ProgramName(p.Spelling(i))], func(i int) bool { return m.commands[i].MayMatch(text) })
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
	for _, c := range shell.ParseAt(text, line.Start) {
		for _, i := range m.prefilter.commandsFor(c.Program) {
			start, end, ok := m.commands[i].Match(c)
			if !ok || i < m.firstCommand {
				continue
			}
			way := &m.commands[i]
			seen := sighting{Range: english.Range{Start: start, End: min(end, line.End)}, pattern: way.text, bare: !runsAtLoad && found.isBare(token)}
			if p.IsPrinted(start) {
				seen.mood = english.Description
			} else if !runsAtLoad {
				seen.mood = p.MoodOfUse(token)
			}
			seen.routine = way.byTarget && p.Holdings().IsRoutine(c, m.names)
			found.add(way.ruleCase, seen)
		}
	}
}

var (
	unwrapProse = strings.NewReplacer(`\|`, " |", "\n", " ")
	unwrapCall  = strings.NewReplacer(`"`, " ", "'", " ", ",", " ", "]", ";", ")", ";")
)

// bareCommand returns the command that starts at token i of prose. It ends where English resumes.
func bareCommand(s *english.Sentence, i int, running *english.Set) english.Range {
	end, hasSymbol := i+1, s.Has(i, english.Symbol)
	for ; end < len(s.Tokens) && !s.Has(end, english.InCode); end++ {
		token := &s.Tokens[end]
		attached := s.Tokens[end-1].End == token.Start && token.Word.Text == "("
		if s.Has(end, english.Symbol|english.Joined) || attached {
			hasSymbol = true
		} else if !s.Has(end, english.Plain) && token.Word.Text != ")" && s.Spelling(end) != "&" || s.IsFunctionWord(end) && s.Spelling(end) != "&" {
			break
		}
	}
	// "Kill the server" and "find files" are English, not the programs of those names.
	if !hasSymbol && (s.IsVerb(i) || end == i+1 && s.Match(i-1, running) < 0) || s.Has(i, english.Joined) {
		return english.Range{}
	}
	stop := s.Tokens[end-1].End
	rest := s.Text[stop:]
	marks := strings.TrimSuffix(rest, strings.TrimLeft(rest, ` *~"')`))
	if strings.ContainsAny(marks, `*~"'`) && !strings.HasPrefix(rest, "**") {
		stop += len(strings.TrimRight(marks, " "))
	}
	return english.Range{Start: s.Tokens[i].Start, End: stop}
}
