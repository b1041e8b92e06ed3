package reference

import (
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/wording/english"
	"github.com/sweepd/sweepd/internal/wording/passage"
	"github.com/sweepd/sweepd/internal/workspace"
)

// vague are the words before "skill" that name none.
var vague = strings.Fields(`right correct appropriate relevant matching same best usual following next previous other new existing installed available
	proper suitable corresponding related above own first last current agent claude required needed necessary specific named loaded attached preloaded full`)

// appendSkills reads "the X skill", "the X and Y skills" and "the skill X" around token i.
func appendSkills(found []Found, p *passage.Passage, i int) []Found {
	add := func(first, last int, aliases ...string) {
		at := english.Range{Start: p.Tokens[first].Start, End: p.Tokens[last].End}
		name := strings.TrimLeft(p.Text[at.Start:at.End], "/$")
		if slices.Contains(vague, strings.ToLower(name)) || name == "" || strings.ContainsAny(name, "/.") || !isLive(p, i) {
			return
		}
		isOrdered := ordersUse(p, i)
		// "Skill: x" heads a prompt, and the verbs of another language cannot be read.
		if !isOrdered && (!p.IsInPrompt() || i > 0 && !p.IsForeign()) {
			return
		}
		isMarked := p.Has(first, english.InCode|english.Quoted) || first < last
		afterThe := slices.Contains([]string{"the", "and", ","}, wordAt(p, first-1))
		isNamed := isMarked || afterThe && first < i
		required := isOrdered && isNamed && p.UseMood(i) == english.Order && !says(p, 0, len(p.Tokens), hedges)
		found = append(found, Found{workspace.Reference{Target: workspace.ToSkill, Name: name, Aliases: aliases, Required: required}, at})
	}

	after := i + 1
	if word := wordAt(p, after); word == ":" || word == "(" || word == "called" || word == "named" {
		after++
	}
	isSetOff := p.Has(after, english.InCode|english.Quoted) || after > i+1
	if isNamePart(p, after) && (isSetOff || !isNamePart(p, i-1) || slices.Contains(uses, wordAt(p, i-1))) {
		add(after, endOfName(p, after))
	}
	for last := i - 1; isNamePart(p, last) && !slices.Contains(uses, wordAt(p, last)) || p.Has(last, english.Joined); {
		first := last
		for p.Has(first, english.Joined) && first > 0 {
			first--
		}
		if joiner := wordAt(p, first-1); wordAt(p, i) == "skills" && (joiner == "and" || joiner == ",") {
			add(first, last)
			last = first - 2
			continue
		}
		// "The shelf count skill" may mean shelf-count, shelf or count, whichever exists.
		hasTwoWords := first == last && !p.Has(last, english.InCode|english.Quoted) && isNamePart(p, first-1) && wordAt(p, first-2) == "the"
		if hasTwoWords && !says(p, first-1, first, vague) {
			add(first-1, last, strings.Clone(p.Spelling(last)), strings.Clone(p.Spelling(first-1)))
		} else {
			add(first, last)
		}
		break
	}
	return found
}

// ordersUse reports whether the verb before token i says to use what stands there, as opposed to editing or listing it.
func ordersUse(p *passage.Passage, i int) bool {
	start, _ := p.ClauseAt(i)
	if verb := lastOf(p, start, i, uses, opens, makes); says(p, verb, verb+1, makes) {
		return says(p, verb+1, i, uses) && p.UseMood(i) == english.Order
	}
	return (says(p, start, i, uses) || says(p, start, i, opens)) && (p.IsInPrompt() || p.UseMood(i) == english.Order)
}

// bareSkillAt reads "run stock-count", which means a skill if there is one of that name.
func bareSkillAt(p *passage.Passage, i int) Found {
	verb := i - 1
	if wordAt(p, verb) == "the" {
		verb--
	}
	if p.IsCode() || !p.Has(i+1, english.Joined) || p.Has(i, english.Joined) || !slices.Contains(invokes, wordAt(p, verb)) && wordAt(p, verb) != "load" {
		return Found{}
	}
	last := endOfName(p, i)
	if next := wordAt(p, last+1); next == "skill" || next == "skills" {
		return Found{}
	}
	at := english.Range{Start: p.Tokens[i].Start, End: p.Tokens[last].End}
	return Found{workspace.Reference{Target: workspace.ToSkill, Name: p.Text[at.Start:at.End]}, at}
}

// appendListedSkill reads an item of a list that "Use these skills:" introduces.
func appendListedSkill(found []Found, p *passage.Passage) []Found {
	if !p.OpensListItem() {
		return found
	}
	last := endOfName(p, 0)
	if last+1 < len(p.Tokens) && !p.Has(last+1, english.Punctuation) {
		return found
	}
	p.Notice()
	lead := strings.Fields(strings.ToLower(strings.Trim(p.LeadIn(), ":* \n")))
	if len(lead) == 0 || lead[len(lead)-1] != "skills" || !p.IsInPrompt() && !slices.Contains(uses, lead[0]) || !isLive(p, 0) {
		return found
	}
	at := english.Range{Start: p.Tokens[0].Start, End: p.Tokens[last].End}
	return append(found, Found{workspace.Reference{Target: workspace.ToSkill, Name: p.Text[at.Start:at.End]}, at})
}

// endOfName returns the last of the words that hyphens join to token i.
func endOfName(p *passage.Passage, i int) int {
	for p.Has(i+1, english.Joined) {
		i++
	}
	return i
}

func wordAt(p *passage.Passage, i int) string {
	if i < 0 || i >= len(p.Tokens) {
		return ""
	}
	return p.Tokens[i].Word.Text
}

func isNamePart(p *passage.Passage, i int) bool {
	return p.Has(i, english.Plain|english.Symbol) && wordAt(p, i) != "'s" && (!p.IsFunctionWord(i) || p.Has(i, english.InCode))
}
