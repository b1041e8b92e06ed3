// Package order finds the literal shell commands that a text tells its reader to run.
// Examples, prohibitions and commands with a blank to fill in are none.
package order

import (
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/text/words"
	"github.com/sweepd/sweepd/internal/wording/english"
	"github.com/sweepd/sweepd/internal/wording/passage"
)

// Found is a command and its offsets in the text.
type Found struct {
	Command string
	english.Range
	Spot passage.Spot
	// Optional marks a step that a condition or the reader's choice may leave out.
	Optional bool
	// AtLoad marks a "!" command, which a runtime runs while it loads the text.
	AtLoad bool
	Kind   Kind
}

// Kind says how a text gives a step.
type Kind uint8

// An Unmarked command stands in running text, so that its end is a guess.
// For a Write or a Read, Command is the name of a file, and for a Tool that of one of the agent's own tools.
const (
	Marked Kind = iota
	Unmarked
	Write
	Read
	Tool
)

// IsShell reports whether the step is a shell command.
func (k Kind) IsShell() bool { return k <= Unmarked }

// IsOfAFile reports whether the step writes or reads a file.
func (k Kind) IsOfAFile() bool { return k == Write || k == Read }

const (
	runVerbs = "run rerun execute exec running executing"
	// leadWords introduce a command as the means of an order: "check the disk with `df -h`".
	leadWords  = runVerbs + " use using with via call invoke do then first finally try :"
	lookVerbs  = "check list get fetch read find count show search verify"
	conditions = "if when whenever unless optional optionally may can could try otherwise else fallback alternatively either or needed necessary"
	examples   = "e.g eg example examples such like instead than"
	// addressees take a command as advice: "tell the owner to run `x`".
	addressees = "tell ask suggest recommend remind advise propose mention instruct print reply say include"
)

// In returns the commands that a text orders, in the order in which they stand.
func In(passages passage.Walk) (found []Found) {
	lastFence := -1
	for p := range passages {
		code, language, isFence := p.Fence()
		switch {
		case isFence && code.Start != lastFence:
			lastFence = code.Start
			found = append(found, inFence(p, code, language)...)
		case !p.IsCode():
			if found = append(found, slices.Concat(inSentence(p), readsIn(p))...); p.IsInPrompt() {
				// A skill's word on tools is advice, which the agent fits to those that it has.
				found = append(found, slices.Concat(inPrompt(p), toolsIn(p))...)
			}
		}
	}
	return found
}

func inFence(p *passage.Passage, code english.Range, language string) (found []Found) {
	isShell := words.Listed("! sh bash zsh shell console terminal", language)
	isOrdered := p.Judge(english.Order, false) == "" || p.IsStepOfPrompt()
	leadIn := lastSentence(p.LeadIn())
	if !isShell && language != "" || !isOrdered {
		return nil
	}
	if language != "!" && mentions(leadIn, "e.g example examples") {
		return nil
	}
	isOptional := mentions(leadIn, conditions) || isCalledOptional(p)
	for _, line := range statements(p.Text[code.Start:code.End]) {
		if isLiteral(line.text) && isCommand(line.text, isShell) {
			at := english.Range{Start: code.Start + line.start, End: code.Start + line.end}
			found = append(found, Found{line.text, at, p.SpotAt(at.Start), isOptional || mayFail(line.text), language == "!", Marked})
		}
	}
	return found
}

func inSentence(p *passage.Passage) (found []Found) {
	for i, token := range p.Tokens {
		opensSpan := p.Has(i, english.InCode) && (i == 0 || p.Tokens[i-1].Code != token.Code)
		if !opensSpan {
			continue
		}
		command := strings.TrimPrefix(strings.TrimSpace(strings.Trim(p.Text[token.Code.Start:token.Code.End], "`")), "$ ")
		command = strings.ReplaceAll(command, "\n", " ")
		before := " " + strings.TrimRight(p.Text[max(token.Code.Start-8, 0):token.Code.Start], "`")
		atLoad := strings.HasSuffix(before, " !") || strings.HasSuffix(before, "\n!")
		isToldToRun := atLoad || says(p, i-4, i, runVerbs)
		if !isLiteral(command) || !isCommand(command, isToldToRun) || len(statements(command)) != 1 {
			continue
		}
		if atLoad {
			found = append(found, Found{Command: command, Range: token.Code, AtLoad: true})
		} else if isOrdered(p, i, command, isToldToRun) {
			found = append(found, placed(p, Found{Command: command, Range: token.Code}))
		}
	}
	return found
}

func inPrompt(p *passage.Passage) (found []Found) {
	for i := range p.Tokens {
		if step, ok := inPlainWords(p, i); ok {
			found = append(found, placed(p, step))
		} else if step, ok := writtenAt(p, i); ok {
			found = append(found, placed(p, step))
		}
	}
	return found
}

// placed adds what the rest of its sentence says of a step.
func placed(p *passage.Passage, step Found) Found {
	isConditional := says(p, 0, len(p.Tokens), conditions) || p.OpensListItem() && mentions(lastSentence(p.LeadIn()), conditions)
	step.Spot, step.Optional = p.SpotAt(step.Start), isConditional || isCalledOptional(p) || mayFail(step.Command)
	return step
}

// isOrdered reports whether the sentence tells its own reader to run the command that starts at token i.
func isOrdered(p *passage.Passage, i int, command string, isToldToRun bool) bool {
	start, _ := p.ClauseAt(i)
	hasArguments := strings.Contains(command, " ")
	isWholeItem := p.OpensListItem() && i == 0 && p.Tokens[len(p.Tokens)-1].Start <= p.Tokens[0].Code.End+1
	isStep := isWholeItem && (p.IsInPrompt() || mentions(p.LeadIn(), runVerbs))
	isMeans := says(p, i-1, i, leadWords) && (p.IsInPrompt() || p.Spelling(i-1) != ":")
	if isIntroduced := isToldToRun || hasArguments && (isStep || isMeans); !isIntroduced {
		return false
	}
	if says(p, i-3, i, examples) || says(p, min(start, i-6), i, addressees) && says(p, i-3, i, "to :") {
		return false
	}
	// "Check the disk with `df -h`" orders the command, though its verb only reports.
	isMeansOfOrder := says(p, i-1, i, "with using via") && p.Mood(start) == english.Order && p.UseMood(i) != english.Prohibition
	return (p.UseMood(i) == english.Order || isMeansOfOrder && says(p, start, start+1, lookVerbs)) && p.Judge(english.Order, isWholeItem) == ""
}

func isCalledOptional(p *passage.Passage) bool {
	return p.Surroundings(func(s *english.Sentence, follows bool) bool {
		if !follows && s == p.Previous {
			return false
		}
		at := s.Range()
		return mentions(s.Text[at.Start:at.End], "optional") && (!follows || !strings.Contains(s.Text[at.Start:at.End], "`"))
	})
}

func mayFail(command string) bool { return strings.HasSuffix(command, "|| true") }

// says reports whether a listed word stands outside code, from token start up to end.
func says(p *passage.Passage, start, end int, list string) bool {
	for i := max(start, 0); i < end; i++ {
		if !p.Has(i, english.InCode) && words.Listed(list, strings.ToLower(p.Spelling(i))) {
			return true
		}
	}
	return false
}

func mentions(text, list string) bool {
	return slices.ContainsFunc(strings.Fields(strings.ToLower(text)), func(word string) bool { return words.Listed(list, strings.Trim(word, "*_()[],.:;")) })
}

func lastSentence(text string) string {
	text = strings.ReplaceAll(text, "e.g. ", "e.g ")
	return text[strings.LastIndex(text, ". ")+1:]
}
