package reference

import (
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/english"
	"github.com/sweepd/sweepd/internal/passage"
	"github.com/sweepd/sweepd/internal/workspace"
)

// vague are the words before "skill" that name none.
var vague = strings.Fields(`right correct appropriate relevant matching same best usual following next previous other new existing installed available
	proper suitable corresponding related above own first last current agent claude required needed necessary right specific named`)

// appendSkills reads "the X skill", "the X and Y skills" and "the skill X" around token i.
func appendSkills(found []Found, p *passage.Passage, i int) []Found {
	start, _ := p.ClauseAt(i)
	add := func(first, last int) {
		at := english.Range{Start: p.Tokens[first].Start, End: p.Tokens[last].End}
		name := strings.TrimLeft(p.Text[at.Start:at.End], "/$")
		if slices.Contains(vague, strings.ToLower(name)) || name == "" || strings.ContainsAny(name, "/.") || !isLive(p, i) {
			return
		}
		marked := p.Has(first, english.InCode|english.Quoted) || first < last
		afterThe := slices.Contains([]string{"the", "and", ","}, wordAt(p, first-1))
		ordered := says(p, start, i, uses) && p.UseMood(i) == english.Order && !says(p, 0, len(p.Tokens), hedges)
		found = append(found, Found{workspace.Reference{Target: workspace.ToSkill, Name: name, Ordered: says(p, start, i, uses), Required: ordered && (marked || afterThe && first < i)}, at})
	}

	after := i + 1
	if word := wordAt(p, after); word == ":" || word == "(" || word == "called" || word == "named" {
		after++
	}
	if after < len(p.Tokens) && isNamePart(p, after) && (p.Has(after, english.InCode|english.Quoted) || after > i+1 || !isNamePart(p, i-1) || slices.Contains(uses, wordAt(p, i-1))) {
		last := after
		for p.Has(last+1, english.Joined) {
			last++
		}
		add(after, last)
	}
	for last := i - 1; isNamePart(p, last) && !slices.Contains(uses, wordAt(p, last)) || p.Has(last, english.Joined); {
		first := last
		for p.Has(first, english.Joined) && first > 0 {
			first--
		}
		add(first, last)
		if joiner := wordAt(p, first-1); wordAt(p, i) != "skills" || joiner != "and" && joiner != "," {
			// "the shelf count skill" may mean shelf-count.
			if first == last && isNamePart(p, first-1) && wordAt(p, first-2) == "the" && len(found) > 0 && found[len(found)-1].End == p.Tokens[last].End {
				found = found[:len(found)-1]
				add(first-1, last)
			}
			break
		}
		last = first - 2
	}
	return found
}

// appendListedSkill reads an item of a list that "Use these skills:" introduces.
func appendListedSkill(found []Found, p *passage.Passage) []Found {
	if !p.OpensListItem() {
		return found
	}
	last := 0
	for p.Has(last+1, english.Joined) {
		last++
	}
	if last+1 < len(p.Tokens) && !p.Has(last+1, english.Punctuation) {
		return found
	}
	if p.Notice(); !strings.HasSuffix(strings.ToLower(strings.TrimRight(p.LeadIn(), ":* \n")), "skills") || !isLive(p, 0) {
		return found
	}
	at := english.Range{Start: p.Tokens[0].Start, End: p.Tokens[last].End}
	return append(found, Found{workspace.Reference{Target: workspace.ToSkill, Name: p.Text[at.Start:at.End]}, at})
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
