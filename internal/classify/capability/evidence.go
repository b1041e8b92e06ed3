package capability

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/classify/lexicon"
)

// A task says what it is near its start. Reading further finds more words, not more difficulty.
const ratedBytes = 6 << 10

// A sign is one cue found in a task.
type sign struct {
	kind   kind
	weight float64
	// quote is a piece of the prose, and start its offset there.
	quote  string
	start  int
	inLead bool
}

// evidence is what a task's text shows.
type evidence struct {
	signs []sign
	seen  [kindCount]bool
	// steps counts the clauses that give an order; files and words are those of the description.
	steps, files, words int
	namesCode           bool
}

func gather(task Task) *evidence {
	title := lexicon.Prose(task.Title, ratedBytes)
	body := lexicon.Prose(withoutPreamble(task.Description), ratedBytes)
	prose := title + ".\n" + body
	leadEnd := len(prose) - len(body) + firstSentenceEnd(body)
	e := &evidence{
		files: countFiles(task.Description), words: lexicon.CountWords(body),
		namesCode: containsAny(prose, lexicon.NameWord, lexicon.PathWord) || strings.Contains(task.Description, "```"),
	}
	var patterns []int
	cues().Scan(prose, func(hit lexicon.Hit[cue]) {
		if hit.Meaning.kind == order && hit.Start > len(title) {
			e.steps++
		}
		if slices.Contains(patterns, hit.Pattern) && hit.Meaning.kind != hardTopic {
			return
		}
		found := sign{hit.Meaning.kind, hit.Meaning.weight, prose[hit.Start:hit.End], hit.Start, hit.Start < leadEnd}
		if slices.Contains(patterns, hit.Pattern) && e.hasQuote(found.quote) {
			return
		}
		if found.weight *= contextFactor(found.kind, prose[:hit.Start]); found.weight == 0 {
			return
		}
		if found.inLead {
			found.weight *= 2
		}
		patterns = append(patterns, hit.Pattern)
		e.signs, e.seen[found.kind] = append(e.signs, found), true
	})
	return e
}

// hasQuote lets one pattern list many topics, each of which counts once, singular or plural.
func (e *evidence) hasQuote(quote string) bool {
	const stem = 6
	return slices.ContainsFunc(e.signs, func(s sign) bool {
		return s.kind == hardTopic && strings.EqualFold(s.quote[:min(stem, len(s.quote))], quote[:min(stem, len(quote))])
	})
}

// contextFactor discounts a cue that is ruled out ("no new design") or that
// only says where the work is ("in the lock-free queue").
func contextFactor(k kind, before string) float64 {
	if k != hard && k != hardTopic && k != routine && k != chore && k != small {
		return 1
	}
	const lookBack = 40
	before = before[max(0, len(before)-lookBack):]
	words := strings.Fields(strings.ToLower(before[strings.LastIndexAny(before, ".;:\n")+1:]))
	clause := " " + strings.Join(words[max(0, len(words)-4):], " ") + " "
	switch {
	case containsAny(clause, " not touch", "n't touch", " not change", "n't change", " not a ", " no need", " not need", "n't need", " leave the "),
		k != small && strings.Contains(" "+strings.Join(words[max(0, len(words)-2):], " ")+" ", " no "):
		return 0
	case k != chore && k != small && containsAny(clause, " in the ", " in our ", " of the ", " for the ", " about ", " by the "):
		return 0.5
	}
	return 1
}

// withoutPreamble drops the quoted policy that many jobs open with.
func withoutPreamble(text string) string {
	for line := range lexicon.Lines(text) {
		if line.Text[0] != '>' {
			return text[line.Start:]
		}
	}
	return text
}

// firstSentenceEnd takes in any headings before the sentence.
func firstSentenceEnd(prose string) int {
	for line := range lexicon.Lines(prose) {
		if line.Text[0] == '#' || strings.HasSuffix(strings.TrimRight(line.Text, "*"), ":") && len(line.Text) < 20 {
			continue
		}
		if end := strings.Index(line.Text, ". "); end > len("12") {
			return line.Start + end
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
