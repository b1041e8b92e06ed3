package order

import (
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/sweepd/sweepd/internal/text/words"
	"github.com/sweepd/sweepd/internal/wording/english"
	"github.com/sweepd/sweepd/internal/wording/passage"
)

// proseResumes is where a command that nothing sets off most likely ends.
var proseResumes = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\s(?:and|then|to|with|in|on|for|from|if|which|so|using|via|every|before|after|first|now|once|[-—–(])\s|\s\(|[,;]\s|\S\.(?:\s|$)|\n|$`)
})

// inPlainWords reads "Run npm test and report", as a prompt on a command line must put it, since the shell would take backticks.
func inPlainWords(p *passage.Passage, i int) (Found, bool) {
	verb := i - 1
	if verb > 0 && p.Spelling(verb) == ":" {
		verb--
	}
	if p.Has(i, english.InCode) || !says(p, verb, verb+1, "run rerun execute exec") {
		return Found{}, false
	}
	start := p.Tokens[i].Start
	rest := p.Text[start:min(len(p.Text), start+1000)]
	end := proseResumes().FindStringIndex(rest)
	if strings.HasPrefix(rest[min(end[0]+1, len(rest)):], ".") {
		end[0]++
	}
	command := strings.TrimSpace(rest[:end[0]])
	program, _, hasArguments := strings.Cut(command, " ")
	isKnown := hasArguments && words.Listed(programs, path.Base(program)) || strings.Contains(program, "/") && path.Ext(program) == ".sh"
	if !isKnown || !isLiteral(command) || len(statements(command)) != 1 || !isOrdered(p, i, command, true) {
		return Found{}, false
	}
	return Found{Command: command, Range: english.Range{Start: start, End: start + len(command)}, Kind: Unmarked}, true
}

// writtenAt reads "Save the totals to notes/today.md" and "Update CHANGELOG.md", at the file's name.
func writtenAt(p *passage.Passage, i int) (Found, bool) {
	const verbs = "write save append update edit create overwrite"
	name := p.Spelling(i)
	if !p.Has(i, english.Symbol) || p.Has(i, english.URL) || !isDocument(name) {
		return Found{}, false
	}
	verb, _ := p.ClauseAt(i)
	for verb < i && !says(p, verb, verb+1, verbs) {
		verb++
	}
	isTarget := verb == i-1 || verb < i && says(p, i-1, i, "to into as")
	isOrder := isTarget && p.Mood(verb) == english.Order && p.Judge(english.Order, false) == ""
	return Found{Command: name, Range: p.Tokens[i].Range, Kind: Write}, isOrder
}

func isDocument(name string) bool {
	return words.Listed(".md .txt .json .jsonl .csv .html .log .yaml .yml", path.Ext(name)) && isLiteral(name) && !strings.ContainsAny(name, "$*'")
}
