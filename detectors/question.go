package detectors

import (
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/wording/english"
)

var (
	// needs are how an agent says that the work cannot go on.
	needs = []string{
		"before i ", "before proceeding", "before continuing", "to proceed", "to continue", "i need you", "i need your", "i'll need", "i need to know",
		"please confirm", "please provide", "please specify", "please tell me", "please clarify", "please approve", "please advise", "please choose",
		"waiting for your", "awaiting your", "once you confirm", "let me know which", "let me know how you want",
		"let me know how you would", "let me know how you'd", "so i can", "so that i can",
	}
	// offers are how an agent rounds off work that is done.
	offers = []string{
		"anything else", "any other", "any questions", "want me to", "like me to", "would you like", "shall i also", "should i also", "let me know if",
		"need more", "need anything", "more detail", "happy to", "feel free", "does this help",
		"does that help", "if you", "sound good", "want a ", "want the ", "interested",
	}
	asks = []string{"which ", "what ", "where ", "who ", "when ", "how ", "should i", "shall i",
		"may i", "can i", "could you", "can you", "do you", "do i", "is it ok", "are you sure", "ok to"}
	notBegun = []string{"couldn't", "could not", "can't", "cannot", "unable", "not sure",
		"unclear", "haven't", "have not", "don't know", "didn't", "ambiguous", "missing"}
)

func mentions(text string, phrases []string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}

// openQuestion returns the closing sentence with which the last run asked for something that its work needs, or "".
func openQuestion(item *Item) string {
	runs := &item.Job.Runs
	if prompt := item.Prompt(); !runs.LastOK || runs.Output == "" || prompt != nil && prompt.SendsQuestion {
		return ""
	}
	sentences := splitSentences(runs.Output)
	fold := func(text string) string { return strings.ToLower(strings.ReplaceAll(text, "’", "'")) }
	unfinished := mentions(fold(runs.Output), notBegun)
	for _, sentence := range sentences[max(len(sentences)-2, 0):] {
		text := fold(sentence)
		isQuestion, alone := strings.HasSuffix(strings.TrimRight(text, "*_ "), "?"), len(sentences) == 1
		switch {
		case mentions(text, needs) && (isQuestion || mentions(text, []string{"please", "your", "let me know", "need"})) && !strings.Contains(text, "let me know if"):
			return sentence
		case isQuestion && mentions(text, offers):
			if alone && !strings.Contains(text, "else") || unfinished && strings.Contains(text, " or ") {
				return sentence
			}
		case isQuestion && mentions(text, asks) && (alone || unfinished || mentions(text, []string{" i ", " me ", "you"})):
			return sentence
		}
	}
	return ""
}

// splitSentences leaves out list items, so that a question followed by its options still counts as the ending.
func splitSentences(text string) (sentences []string) {
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		marker, _, _ := strings.Cut(line, " ")
		endsInDigit := strings.TrimRight(marker, "0123456789") != marker
		if strings.Trim(marker, "-*•>.)0123456789") == "" && !endsInDigit {
			continue
		}
		for sentence := range english.Sentences(line) {
			sentences = append(sentences, strings.TrimSpace(sentence))
		}
	}
	return sentences
}

var withoutRefusals = strings.NewReplacer("not ask", "", "n't ask", "", "n’t ask", "", "never ask", "", "without asking", "", "no question", "")

// SendsQuestion reports whether a prompt's purpose is to put a question to someone, so that ending on one is no fault.
func SendsQuestion(prompt string) bool {
	prompt = withoutRefusals.Replace(" " + strings.ToLower(prompt))
	return mentions(prompt, []string{
		" ask me ", " ask him ", " ask her ", " ask them ", " ask us ", " ask the ", " ask how ", " ask whether ", " ask what ", " ask everyone", " asking ",
		" a question", " one question", " question of the", " quiz", " check in with", " check in on",
		" check-in", " survey", " poll ", " trivia", " riddle", " journal", " remind me", "reflection",
	})
}
