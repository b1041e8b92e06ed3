// Package reference finds the skills, commands, files and scripts that a text tells its reader to use, run or follow.
// A file that is only mentioned, read as data or written is none of these.
package reference

import (
	"path"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/disk/paths"
	"github.com/sweepd/sweepd/internal/wording/english"
	"github.com/sweepd/sweepd/internal/wording/passage"
	"github.com/sweepd/sweepd/internal/workspace"
)

// Found is a reference with its offsets in the text, and no place yet.
type Found struct {
	workspace.Reference
	english.Range
}

// Links appends only the links of a passage, which take far less work to find than the rest.
func Links(found []Found, p *passage.Passage) []Found {
	first := len(found)
	for i := 0; i < len(p.Links) && !p.IsCode(); i++ {
		found = appendLink(found, p, p.Links[i])
	}
	return placed(found, first, p)
}

// In appends the references that a passage makes. One in an example or a prohibition is none.
func In(found []Found, p *passage.Passage) []Found {
	if p.IsProgram() {
		return found
	}
	found = Links(found, p)
	first := len(found)
	found = appendListedSkill(found, p)
	for i := range p.Tokens {
		var ref Found
		switch word := p.Tokens[i].Word.Text; {
		case (word == "skill" || word == "skills") && !p.IsCode() && !p.Has(i, english.Joined) && !p.Has(i+1, english.Joined):
			found = appendSkills(found, p, i)
			continue
		case p.Has(i, english.Symbol) && !p.Has(i, english.URL|english.Number) || p.Has(i, english.Number) && kindOf(p.Spelling(i)) != other:
			ref = symbolAt(p, i)
		case p.IsInPrompt():
			ref = bareSkillAt(p, i)
		}
		if ref.Name != "" && isLive(p, i) {
			found = append(found, ref)
		}
	}
	return placed(found, first, p)
}

func placed(found []Found, first int, p *passage.Passage) []Found {
	for i := first; i < len(found); i++ {
		found[i].Spot = p.SpotAt(found[i].Start)
	}
	return found
}

// isLive reports whether token i stands outside examples and prohibitions. "The steps are in x.md" only describes, and is live.
func isLive(p *passage.Passage, i int) bool {
	p.Notice()
	mood := english.Order
	if len(p.Tokens) > 0 && p.MoodOfUse(i) == english.Prohibition && !says(p, 0, i, lapses) {
		mood = english.Prohibition
	}
	reason := p.Judge(mood, false)
	return reason == "" || reason == passage.Description || reason == passage.Fence && p.IsStepOfPrompt()
}

func says(p *passage.Passage, start, end int, words []string) bool {
	for i := max(start, 0); i < min(end, len(p.Tokens)); i++ {
		if !p.Has(i, english.Symbol) || p.Tokens[i].Word.Text == "e.g" {
			if slices.ContainsFunc(words, func(word string) bool { return strings.EqualFold(word, p.Spelling(i)) }) {
				return true
			}
		}
	}
	return false
}

func symbolAt(p *passage.Passage, i int) Found {
	spelling, at := p.Spelling(i), p.Tokens[i].Range
	if name, isSlash := strings.CutPrefix(spelling, "/"); isSlash && isName(name) && (!p.IsCode() || i == 0) && !strings.HasSuffix(p.Text[:at.Start], "}") {
		return slashAt(p, i, name)
	}
	if name, isMention := strings.CutPrefix(spelling, "$"); isMention && isName(name) && !p.IsCode() {
		if p.Notice(); p.IsInPrompt() || ordersUse(p, i) {
			return Found{workspace.Reference{Target: workspace.ToSkill, Name: name}, at}
		}
		return Found{}
	}
	if paths.IsWindows(spelling) && i > 0 && strings.EqualFold(p.Spelling(i-1), "cd") {
		return Found{workspace.Reference{Target: workspace.ToFolder, Name: spelling}, at}
	}
	kind := kindOf(spelling)
	if kind == other && (!strings.Contains(spelling, "/") || path.Ext(spelling) != "" && !strings.HasPrefix(spelling, "./")) {
		return Found{}
	}
	p.Notice()
	// The tokenizer stops at braces, so take the whole spelling back from the text.
	before := p.Text[max(at.Start-200, 0):at.Start]
	at.Start -= len(before) - len(strings.TrimRightFunc(before, func(r rune) bool { return r < 0x80 && !strings.ContainsRune(" \t\n`\"'(=*", r) }))
	name, certain := cleanPath(strings.TrimLeft(p.Text[at.Start:at.End], "@["))
	if kind == other && path.Base(path.Dir(strings.TrimSuffix(name, "/"))) == "skills" {
		name, kind = path.Join(name, "SKILL.md"), prose
	}
	// After a cd, a relative path may lead anywhere.
	certain = certain && (kind != other || strings.HasPrefix(name, "./")) && !strings.Contains(p.Text[max(at.Start-400, 0):at.Start], "cd ")
	ref := Found{workspace.Reference{Target: workspace.ToScript, Name: name}, at}
	var isReached bool
	if kind == prose {
		ref.Target, ref.Prompt = workspace.ToFile, p.Text[at.Start] == '@'
		isWritten := strings.HasSuffix(strings.TrimRight(before, " "), ">") && p.Has(i, english.InCode)
		isReached = !isWritten && !isLinkText(p, at) && (ref.Prompt || isFollowed(p, i, name))
	} else {
		ref.Args, isReached = isRun(p, i, kind)
		certain = certain && strings.Contains(name, "/") // a bare name may be on the PATH
	}
	if !isReached {
		return Found{}
	}
	ref.Required = certain && name != "SKILL.md" && !p.IsScript() && isFirm(p, i)
	return ref
}

// isFirm reports whether the passage plainly needs the file at token i, so that its absence is a fault.
func isFirm(p *passage.Passage, i int) bool {
	if p.IsCode() {
		return p.Judge(english.Order, false) == ""
	}
	start, _ := p.ClauseAt(i)
	isHedged := says(p, 0, len(p.Tokens), hedges) || says(p, 0, start, makes)
	return p.UseMood(i) == english.Order && !isHedged && p.Judge(english.Order, false) == ""
}

func isLinkText(p *passage.Passage, at english.Range) bool {
	return slices.ContainsFunc(p.Links, func(link english.Range) bool { return link.Start > at.End && link.Start-at.End < 4 })
}

var topFolders = strings.Fields("tmp etc var usr opt srv home root mnt dev proc sys bin data app api health healthz metrics workspace")

func slashAt(p *passage.Passage, i int, name string) Found {
	p.Notice()
	start, _ := p.ClauseAt(i)
	opens := i == 0 && p.Previous == nil && p.IsInPrompt()
	ordered := opens || says(p, max(start, i-2), i, invokes) && p.UseMood(i) == english.Order
	if !ordered && (!p.IsInPrompt() || p.MoodOfUse(i) != english.Order) {
		return Found{}
	}
	at := p.Tokens[i].Range
	required := ordered && !p.IsCode() && !slices.Contains(topFolders, name)
	return Found{workspace.Reference{Target: workspace.ToSlash, Name: name, Required: required, Opens: at.Start == 0}, at}
}

func isName(text string) bool {
	return len(text) > 1 && text[0] >= 'a' && text[0] <= 'z' && strings.Trim(text, "abcdefghijklmnopqrstuvwxyz0123456789-_:") == ""
}
