package reference

import (
	"path"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/wording/english"
	"github.com/sweepd/sweepd/internal/wording/passage"
	"github.com/sweepd/sweepd/internal/wording/shell"
)

var (
	// makes are the verbs whose object is the job's output or its material, not its instructions.
	makes = strings.Fields(`write append save log record create generate produce output add put store export update edit overwrite draft
		summarise summarize translate count proofread delete remove archive rename attach upload publish commit back send copy email move check lint
		spellcheck format compare diff zip sync post share review audit improve fix patch inspect list`)
	hedges = strings.Fields("exists exist present available optional e.g example examples such")
	// lapses, when forbidden, insist on their object: "do not skip x.md".
	lapses  = strings.Fields("skip forget deviate ignore")
	runs    = strings.Fields("run rerun execute exec source invoke call launch start use using via with running executing calling bash sh python python3 node")
	follows = strings.Fields("follow following obey execute run perform carry apply do complete")
	opens   = strings.Fields("read load open consult use using reread")
	uses    = strings.Fields("use run invoke load follow apply call execute carry launch start trigger activate perform do with using via per following")
	// invokes are the verbs before a slash command; pointers are the words that lead to a guide.
	invokes  = strings.Fields("use run invoke follow apply execute carry launch start trigger perform do")
	pointers = strings.Fields("described defined specified explained outlined documented according per")
	guides   = strings.Fields(`instruction instructions step steps checklist playbook runbook procedure workflow protocol process routine
		prompt prompts skill directions recipe sop`)
	// guideNames, in a file's name, show that whoever is told to read it is meant to act on it.
	guideNames = strings.Fields("skill prompt instruction playbook runbook procedure protocol workflow steps checklist heartbeat routine sop")
	// rulebooks hold standing rules and background for all of an agent's work. A job goes through none of them from top to bottom.
	rulebooks = strings.Fields(`agents.md claude.md gemini.md copilot-instructions.md soul.md identity.md user.md tools.md memory.md readme.md contributing.md`)
)

// isFollowed reports whether the reader is told to act on the prose file that token i names.
func isFollowed(p *passage.Passage, i int, name string) bool {
	base := strings.ToLower(path.Base(name))
	isNamedGuide := slices.ContainsFunc(guideNames, func(part string) bool { return strings.Contains(base, part) })
	switch {
	case p.IsCode():
		_, isShown := commandOn(p, p.Line, i, []string{"cat"})
		return isShown && isNamedGuide && !p.IsScript()
	case p.IsForeign():
		return isNamedGuide && p.IsInPrompt()
	}
	start, end := p.ClauseAt(i)
	verb := lastOf(p, start, i, follows, opens, makes)
	if says(p, verb, verb+1, makes) && !says(p, verb+1, i, pointers) {
		return false
	}
	isTold := says(p, verb, verb+1, follows) && p.Mood(verb) == english.Order
	if slices.Contains(rulebooks, base) {
		return isTold && i-verb <= 4 && says(p, verb+1, i, guides) && base != "readme.md"
	}
	switch {
	case isTold && (i-verb <= 3 || says(p, verb, verb+1, []string{"follow", "following", "obey"}) || says(p, i-4, i, pointers)):
		return true
	case says(p, max(start, i-5), i, guides) && (isTold || says(p, verb, verb+1, opens) || p.IsInPrompt() && verb < 0):
		return true
	case !says(p, start, i, opens) && (!p.IsInPrompt() || !says(p, start, i, []string{"see"})):
		return false
	}
	return isNamedGuide && (p.IsInPrompt() || base == "skill.md") || says(p, i+1, min(end, i+6), guides) || isThenObeyed(p, i)
}

// lastOf returns the last token from start up to end that is in one of the lists and no noun, or -1.
func lastOf(p *passage.Passage, start, end int, lists ...[]string) int {
	for i := end - 1; i >= start; i-- {
		isListed := slices.ContainsFunc(lists, func(words []string) bool { return says(p, i, i+1, words) })
		if isListed && (p.OpensClause(i) || p.Mood(i) == english.Order) {
			return i
		}
	}
	return -1
}

// isThenObeyed finds "… and follow it" after token i, or at the start of the next sentence.
func isThenObeyed(p *passage.Passage, i int) bool {
	obeysIt := func(s *english.Sentence, from, upTo int) bool {
		for k := from; k < min(upTo, len(s.Tokens)-1); k++ {
			object := strings.ToLower(s.Text[s.Tokens[k].End:s.Tokens[min(k+3, len(s.Tokens)-1)].End])
			pointsBack := slices.ContainsFunc(strings.Fields(object), func(word string) bool {
				return slices.Contains([]string{"it", "its", "them", "what", "exactly", "strictly"}, word) || slices.Contains(guides, word)
			})
			if slices.Contains(follows, s.Tokens[k].Word.Text) && pointsBack && s.Mood(k) == english.Order {
				return true
			}
		}
		return false
	}
	return obeysIt(p.Sentence, i+1, len(p.Tokens)) || p.Surroundings(func(s *english.Sentence, follows bool) bool { return follows && obeysIt(s, 0, 2) })
}

// isRun reports whether the reader is told to run the script that token i names, and with which arguments.
func isRun(p *passage.Passage, i int, kind fileKind) (args []string, ok bool) {
	token := p.Tokens[i]
	switch {
	case p.IsSourceFile():
		return nil, kind != other && p.StartsProcess(token.Start)
	case p.IsCode():
		args, ok = commandOn(p, p.Line, i, shell.Interpreters)
		return args, ok && !p.IsPrinted(token.Start)
	case p.Has(i, english.InCode):
		args, ok = commandOn(p, token.Code, i, shell.Interpreters)
		isWholeCommand := strings.Contains(p.Text[token.Code.Start:token.Code.End], " ")
		isStep := p.MoodOfUse(i) == english.Order && p.Judge(english.Order, p.OpensClause(i)) == ""
		return args, ok && (ordersRun(p, i) || isWholeCommand && (isStep || p.IsInPrompt()))
	}
	for k := i + 1; k < len(p.Tokens) && !p.Has(k, english.Punctuation) && !p.IsFunctionWord(k); k++ {
		args = append(args, strings.Clone(p.Spelling(k)))
	}
	return args, ordersRun(p, i) || kind != other && p.IsInPrompt() && (p.IsForeign() || p.OpensClause(i))
}

// ordersRun reports whether the nearest verb before token i, or the label before its colon, says to run it.
func ordersRun(p *passage.Passage, i int) bool {
	start, _ := p.ClauseAt(i)
	if start > 1 && p.Spelling(start-1) == ":" {
		start, _ = p.ClauseAt(start - 2)
	}
	for k := i - 1; k >= start; k-- {
		switch {
		case p.Has(k, english.InCode):
		case says(p, k, k+1, runs):
			return p.MoodOfUse(i) == english.Order || p.Mood(k) == english.Order
		case says(p, k, k+1, makes) && p.Mood(k) == english.Order:
			return false
		}
	}
	return false
}

// commandOn finds, in a piece of code, the command that is the file at token i or that hands it to one of the programs.
func commandOn(p *passage.Passage, code english.Range, i int, programs []string) (args []string, ok bool) {
	names := func(w shell.Word) bool { return strings.HasSuffix(w.Text, p.Spelling(i)) }
	for _, c := range shell.Parse(strings.TrimPrefix(strings.TrimSpace(p.Text[code.Start:code.End]), "$ ")) {
		at := slices.IndexFunc(c.Args, names)
		// A variable in the program's place, such as $PYTHON, is most often an interpreter.
		isInterpreter := slices.Contains(programs, strings.TrimRight(c.Program, ".0123456789")) || slices.Contains(programs, c.Program)
		takesIt := isInterpreter || strings.HasPrefix(c.Name.Text, "$") && at == 0
		if names(c.Name) {
			at = -1
		} else if at < 0 || !takesIt {
			continue
		}
		for _, arg := range c.Args[at+1:] {
			args = append(args, strings.Clone(arg.Text))
		}
		return args, true
	}
	return nil, false
}
