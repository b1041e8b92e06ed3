package capability

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/classify/lexicon"
	"github.com/sweepd/sweepd/internal/text/markdown"
	"github.com/sweepd/sweepd/internal/wording/english"
)

// A task says what it is near its start. Reading further finds more words, not more difficulty.
const ratedBytes = 6 << 10

// A sign is one cue found in a task.
type sign struct {
	kind    kind
	pattern int
	weight  float64
	// quote is a piece of the prose, and start its offset there.
	quote  string
	start  int
	inLead bool
	// follows is true for a later item of a list, which is one step and not the whole task.
	follows bool
}

// evidence is what a task's text shows.
type evidence struct {
	signs []sign
	seen  [kindCount]bool
	// steps counts the clauses that give an order; files and words are those of the description.
	steps, files, words int
	// listed counts the commas and ands of the lead; literals the names, paths and quotations of the description.
	listed, literals int
	namesCode        bool
	// bodyStart is the offset in the prose at which the description follows the title.
	bodyStart int
}

func gather(task Task) *evidence {
	title := lexicon.MaskQuotes(lexicon.Prose(task.Title, ratedBytes))
	body := lexicon.MaskQuotes(lexicon.Prose(withoutPreamble(task.Description), ratedBytes))
	prose := title + ".\n" + body
	bodyStart := len(prose) - len(body)
	e := &evidence{
		bodyStart: bodyStart, files: countFiles(task.Description), words: lexicon.CountWords(body),
		namesCode: containsAny(prose, lexicon.NameWord, lexicon.PathWord, lexicon.QuoteWord) || strings.Contains(task.Description, "```"),
	}
	firstOrder := len(prose)
	cues().Scan(prose, func(hit lexicon.Hit[cue]) {
		found := sign{kind: hit.Meaning.kind, pattern: hit.Pattern, quote: prose[hit.Start:hit.End], start: hit.Start}
		if found.kind == order && hit.Start >= bodyStart {
			e.steps, firstOrder = e.steps+1, min(firstOrder, hit.Start)
		}
		if found.kind >= order {
			e.seen[found.kind] = true
			return
		}
		for i := range e.signs {
			if found.repeats(&e.signs[i]) {
				return
			}
		}
		found.follows = (found.kind == chore || found.kind == small || found.kind == newValue) && followsInList(prose[:hit.Start])
		if found.weight = hit.Meaning.weight * contextFactor(found.kind, prose[:hit.Start], prose[hit.End:]); found.weight > 0 {
			e.signs, e.seen[found.kind] = append(e.signs, found), true
		}
	})
	// Many descriptions set the scene first, so the lead runs on to the first order if that comes soon.
	const sceneBytes = 300
	leadEnd := bodyStart + firstSentenceEnd(body)
	if firstOrder > leadEnd && firstOrder < bodyStart+sceneBytes {
		leadEnd = firstOrder + firstSentenceEnd(prose[firstOrder:])
	}
	e.dropInnerTopics()
	e.weighLead(leadEnd)
	e.listed = strings.Count(prose[bodyStart:leadEnd], ", ") + strings.Count(prose[bodyStart:leadEnd], " and ")
	e.literals = strings.Count(body, lexicon.QuoteWord) + strings.Count(body, lexicon.NameWord) + strings.Count(body, lexicon.PathWord)
	return e
}

// dropInnerTopics keeps "distributed lock" from also counting as "distributed" and as "lock".
func (e *evidence) dropInnerTopics() {
	all := slices.Clone(e.signs)
	e.signs = slices.DeleteFunc(e.signs, func(s sign) bool {
		return s.kind == hardTopic && slices.ContainsFunc(all, func(outer sign) bool {
			return outer.kind == hardTopic && len(outer.quote) > len(s.quote) &&
				outer.start <= s.start && s.start+len(s.quote) <= outer.start+len(outer.quote)
		})
	})
}

func (e *evidence) weighLead(leadEnd int) {
	for i := range e.signs {
		s := &e.signs[i]
		if s.kind == newValue && !e.seen[target] {
			s.kind, e.seen[chore] = chore, true
		}
		s.inLead = s.start < leadEnd
		switch {
		case s.follows:
			s.inLead, s.weight = false, s.weight/2
		case !s.inLead && (s.kind == smallTopic || s.kind == routineTopic):
			s.weight /= 2
		case s.inLead && (s.kind == hard || s.kind == hardTopic):
			s.weight *= 1.5
		case s.inLead && !s.kind.isTopic():
			s.weight *= 2
		}
	}
}

func (k kind) isTopic() bool { return k == smallTopic || k == routineTopic || k == hardTopic }

// followsInList is true after a comma or an "and", unless that only closes an opening such as "In parser.go,".
func followsInList(before string) bool {
	before = before[max(0, len(before)-200):]
	if !strings.HasSuffix(before, ", ") && !strings.HasSuffix(before, " and ") && !strings.HasSuffix(before, " then ") {
		return false
	}
	sentence := strings.TrimSpace(before[strings.LastIndexAny(before, ".\n")+1:])
	opening, _, _ := strings.Cut(strings.ToLower(sentence), " ")
	return strings.Count(sentence, ",") != 1 || !slices.Contains([]string{"in", "at", "on", "if", "every", "each", "across", "when", "for"}, opening)
}

// repeats is true for a second match of a pattern. In a list of topics, each topic counts once, in any inflection.
func (s *sign) repeats(earlier *sign) bool {
	const stem = 5
	return s.pattern == earlier.pattern &&
		(!s.kind.isTopic() || strings.EqualFold(s.quote[:min(stem, len(s.quote))], earlier.quote[:min(stem, len(earlier.quote))]))
}

// contextFactor discounts a cue that is ruled out ("no new design"), or that only
// says where the work is ("in the lock-free queue", "the deadlock warning").
func contextFactor(k kind, before, after string) float64 {
	if k != hard && k != hardTopic && k != routine && k != chore {
		return 1
	}
	const reach = 40
	before = before[max(0, len(before)-reach):]
	words := strings.Fields(strings.ToLower(before[strings.LastIndexAny(before, ".;:\n")+1:]))
	last := func(n int) string { return " " + strings.Join(words[max(0, len(words)-n):], " ") + " " }
	after, _, _ = strings.Cut(after[:min(len(after), reach)], "\n")
	next := strings.Fields(strings.ToLower(after))
	switch {
	case containsAny(last(4), " not touch", "n't touch", " not change", "n't change", " not a ", " no need", " not need", "n't need", " leave the "),
		strings.Contains(last(2), " no ") && !strings.Contains(last(3), " with no "):
		return 0
	case k == chore:
		return 1
	case containsAny(last(4), " in the ", " in our ", " of the ", " for the ", " about ", " by the ", " from the ", " to the ", " on the "),
		k != routine && slices.ContainsFunc(next[:min(2, len(next))], isSurrounding):
		return 0.5
	}
	return 1
}

func isSurrounding(word string) bool {
	return slices.Contains(surroundings, strings.TrimRight(word, "s.,:"))
}

var surroundings = []string{
	"warning", "message", "comment", "log", "timeout", "metric", "counter", "test", "doc", "page", "module", "package", "config",
	"setting", "flag", "error", "alert", "dashboard", "label", "constant", "limit", "threshold", "diagram", "section", "field",
	"ticket", "issue", "bead", "interval", "link", "overview", "review",
}

// withoutPreamble drops the quoted policy that many jobs open with.
func withoutPreamble(text string) string {
	for line := range markdown.Lines(text) {
		if line.Text[0] != '>' {
			return text[line.Start:]
		}
	}
	return text
}

// firstSentenceEnd takes in any headings before the sentence.
func firstSentenceEnd(prose string) int {
	for line := range markdown.Lines(prose) {
		if line.Text[0] == '#' || strings.HasSuffix(strings.TrimRight(line.Text, "*"), ":") && len(line.Text) < 20 {
			continue
		}
		if first, _ := english.CutSentence(line.Text); len(first) > len("12.") {
			return line.Start + len(first)
		}
		return line.Start + len(line.Text)
	}
	return len(prose)
}

func countFiles(text string) int {
	var files []string
	for token := range strings.FieldsSeq(text[:min(len(text), ratedBytes)]) {
		if !strings.Contains(token, ".") {
			continue
		}
		name, _, _ := strings.Cut(strings.TrimLeft(token, "`(\"'"), ":")
		name = strings.TrimRight(name, "`),.;\"'")
		if name = name[strings.LastIndexByte(name, '/')+1:]; lexicon.IsPath(name) && !slices.Contains(files, name) {
			files = append(files, name)
		}
	}
	return len(files)
}

func (e *evidence) score(kinds ...kind) (total float64) {
	for _, s := range e.signs {
		if slices.Contains(kinds, s.kind) {
			total += s.weight
		}
	}
	return total
}

func (e *evidence) count(kinds ...kind) (count int) {
	for _, s := range e.signs {
		if slices.Contains(kinds, s.kind) {
			count++
		}
	}
	return count
}

// leads returns where the lead first shows one of the kinds.
func (e *evidence) leads(kinds ...kind) (start int, found bool) {
	for _, s := range e.signs {
		if s.inLead && slices.Contains(kinds, s.kind) && (!found || s.start < start) {
			start, found = s.start, true
		}
	}
	return start, found
}

// cite quotes the weightiest signs of the kinds.
func (e *evidence) cite(kinds ...kind) string {
	signs := slices.DeleteFunc(slices.Clone(e.signs), func(s sign) bool { return !slices.Contains(kinds, s.kind) })
	slices.SortStableFunc(signs, func(a, b sign) int { return cmp.Compare(b.weight, a.weight) })
	var quotes []string
	for _, s := range signs[:min(3, len(signs))] {
		if quote := `"` + lexicon.Quote(s.quote) + `"`; !slices.Contains(quotes, quote) {
			quotes = append(quotes, quote)
		}
	}
	return strings.Join(quotes, ", ")
}
