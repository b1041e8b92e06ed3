// Package reference finds the skills, commands, files and scripts that a text sends its reader to.
package reference

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/english"
	"github.com/sweepd/sweepd/internal/passage"
	"github.com/sweepd/sweepd/internal/shell"
	"github.com/sweepd/sweepd/internal/workspace"
)

// Found is a reference with its offsets in the text, and no place yet.
type Found struct {
	workspace.Reference
	english.Range
}

// In appends the references that a passage makes. One in an example or a prohibition is none.
func In(found []Found, p *passage.Passage) []Found {
	if p.IsProgram() {
		return found
	}
	if !p.IsCode() {
		for _, link := range p.Links {
			found = appendLink(found, p, link)
		}
	}
	found = appendListedSkill(found, p)
	for i := range p.Tokens {
		var ref Found
		switch word := p.Tokens[i].Word.Text; {
		case (word == "skill" || word == "skills") && !p.IsCode():
			found = appendSkills(found, p, i)
			continue
		case p.Has(i, english.Symbol) && !p.Has(i, english.URL|english.Number) || p.Has(i, english.Number) && kindOf(p.Spelling(i)) != other:
			ref = symbolAt(p, i)
		}
		if ref.Name != "" && isLive(p, i) {
			found = append(found, ref)
		}
	}
	return found
}

// isLive is generous: a mere description such as "the steps are in x.md" sends the agent there too.
func isLive(p *passage.Passage, i int) bool {
	p.Notice()
	mood := english.Order
	if !p.IsCode() && len(p.Tokens) > 0 && p.UseMood(i) == english.Prohibition && !says(p, 0, i, []string{"skip", "forget", "deviate", "ignore"}) {
		mood = english.Prohibition
	}
	reason := p.Judge(mood, false)
	return reason == "" || reason == passage.Description
}

type fileKind int

const (
	other fileKind = iota
	prose
	script
	program
)

func kindOf(name string) fileKind {
	extension := path.Ext(name)
	if len(extension) < len(".md") || len(extension) > len(".markdown") {
		return other
	}
	switch strings.ToLower(extension) {
	case ".md", ".markdown", ".txt", ".prompt":
		return prose
	case ".sh", ".bash", ".zsh", ".ps1", ".bat", ".cmd":
		return script
	case ".py", ".js", ".mjs", ".ts", ".rb", ".pl":
		return program
	}
	return other
}

// IsReadable reports whether a file of that name holds text for an agent or a shell, and if so whether it is a script.
func IsReadable(name string) (readable, isScript bool) {
	kind := kindOf(name)
	return kind != other, kind == script || kind == program
}

// ownFolder are the placeholders that runtimes replace with the skill's or the project's folder.
var ownFolder = []string{"{baseDir}/", "${CLAUDE_SKILL_DIR}/", "$CLAUDE_SKILL_DIR/", "${CLAUDE_PROJECT_DIR}/", "$CLAUDE_PROJECT_DIR/", "${CLAUDE_PLUGIN_ROOT}/"}

// cleanPath strips a known placeholder. certain is false if there was one, or if the path is itself a template.
func cleanPath(name string) (cleaned string, certain bool) {
	for _, prefix := range ownFolder {
		if rest, ok := strings.CutPrefix(name, prefix); ok {
			return rest, false
		}
	}
	// In a script, a path that starts with a variable most often leads from the script's own folder.
	if head, rest, ok := strings.Cut(name, "/"); ok && (strings.HasPrefix(head, "$") && head != "$HOME" || strings.HasSuffix(head, ")")) {
		return rest, false
	}
	lower := strings.ToLower(name)
	isTemplate := strings.ContainsAny(name, "{}<>$*[]%|…") || slices.ContainsFunc(
		[]string{"yyyy", "...", "path/to", "path_to", "your-", "your_", "xxx", "nnnn", "example"}, func(sign string) bool { return strings.Contains(lower, sign) })
	return name, !isTemplate
}

func appendLink(found []Found, p *passage.Passage, link english.Range) []Found {
	target := strings.TrimSpace(p.Text[link.Start:link.End])
	if inner, bracketed := strings.CutPrefix(target, "<"); bracketed {
		target, _, _ = strings.Cut(inner, ">")
	} else {
		target, _, _ = strings.Cut(target, ` "`)
	}
	target, _, _ = strings.Cut(target, "#")
	target, _, _ = strings.Cut(target, "?")
	if decoded, err := url.PathUnescape(target); err == nil {
		target = decoded
	}
	// A bare word, as in [title](url), stands for something to fill in.
	if target == "" || strings.Contains(target, ":") || strings.HasPrefix(target, "www.") || !strings.ContainsAny(target, "./") {
		return found
	}
	at := max(slices.IndexFunc(p.Tokens, func(t english.Token) bool { return t.Start > link.Start }), 0) - 1
	if at < 0 {
		at = len(p.Tokens) - 1
	}
	name, certain := cleanPath(target)
	if !isLive(p, at) {
		return found
	}
	required := certain && !p.Has(at, english.Quoted) && !says(p, 0, at, makes) && !says(p, 0, len(p.Tokens), hedges) && p.Judge(english.Order, false) == ""
	return append(found, Found{workspace.Reference{Target: workspace.ToFile, Name: name, Required: required, Link: true}, link})
}

var (
	// makes are the verbs whose object is the job's output or its material, not its instructions.
	makes = strings.Fields(`write append save log record create generate produce output add put store export update edit overwrite draft
		summarise summarize translate count proofread delete remove archive rename attach upload publish commit back send copy email move check lint
		spellcheck format compare diff zip sync post share`)
	// digests, after a file, show that it is read as material.
	digests = strings.Fields("summary summarise summarize")
	hedges  = strings.Fields("exists exist present available optional e.g example examples such")
	follows = strings.Fields("follow run execute source invoke call launch bash sh python python3 node")
	uses    = strings.Fields("use run invoke load follow apply call execute carry launch start trigger activate perform do with using via per")
	// invokes are the verbs before a slash command; pointers are the words that lead to a guide.
	invokes  = strings.Fields("use run invoke follow apply execute carry launch start trigger perform do")
	pointers = strings.Fields("described following according per see defined specified explained outlined")
	guides   = strings.Fields("instructions step steps rules checklist playbook runbook guide procedure")
)

func says(p *passage.Passage, start, end int, words []string) bool {
	for i := max(start, 0); i < end; i++ {
		if !p.Has(i, english.Symbol) || p.Tokens[i].Word.Text == "e.g" {
			if slices.Contains(words, p.Tokens[i].Word.Text) {
				return true
			}
		}
	}
	return false
}

func symbolAt(p *passage.Passage, i int) Found {
	spelling, at := p.Spelling(i), p.Tokens[i].Range
	if name, isSlash := strings.CutPrefix(spelling, "/"); isSlash && isName(name) && (!p.IsCode() || i == 0) && !strings.HasSuffix(p.Text[:at.Start], "}") {
		start, _ := p.ClauseAt(i)
		ordered := i == 0 && p.Previous == nil || says(p, max(start, i-2), i, invokes) && p.UseMood(i) == english.Order
		return Found{workspace.Reference{Target: workspace.ToSlash, Name: name, Ordered: ordered, Required: ordered && !p.IsCode() && !slices.Contains(topFolders, name), Opens: at.Start == 0}, at}
	}
	if name, isMention := strings.CutPrefix(spelling, "$"); isMention && isName(name) && !p.IsCode() {
		return Found{workspace.Reference{Target: workspace.ToSkill, Name: name}, at}
	}
	kind := kindOf(spelling)
	if kind == other && (!strings.Contains(spelling, "/") || path.Ext(spelling) != "" && !strings.HasPrefix(spelling, "./")) {
		return Found{}
	}
	// The tokenizer stops at braces, so take the whole spelling back from the text.
	at.Start = max(at.Start-200, 0) + strings.LastIndexAny(p.Text[max(at.Start-200, 0):at.Start], " \t\n`\"'(=*") + 1
	name, certain := cleanPath(strings.TrimLeft(p.Text[at.Start:at.End], "@["))
	if kind == other && path.Base(path.Dir(strings.TrimSuffix(name, "/"))) == "skills" {
		name, kind = path.Join(name, "SKILL.md"), prose
	}
	ref := Found{workspace.Reference{Target: workspace.ToScript, Name: name}, at}
	if kind == prose {
		ref.Target = workspace.ToFile
	}
	// After a cd, a relative path may lead anywhere.
	certain = certain && (kind != other || strings.HasPrefix(name, "./")) && !strings.Contains(p.Text[max(at.Start-400, 0):at.Start], "cd ")
	if p.IsCode() {
		ref.Required = certain && kind != prose && strings.Contains(name, "/") && !p.IsScript()
		if kind == prose && p.IsScript() || !isLive(p, i) || !isRunOrShown(p, spelling) {
			return Found{}
		}
		return ref
	}
	return inProse(p, i, ref, kind, certain)
}

// inProse tells a file that the agent is to follow or run from one that is the material of its work.
func inProse(p *passage.Passage, i int, ref Found, kind fileKind, certain bool) Found {
	start, _ := p.ClauseAt(i)
	isSkill := strings.HasSuffix(ref.Name, "SKILL.md")
	guiding := says(p, max(start, i-4), i, follows) || kind == prose && (says(p, start, i, guides) || says(p, max(start, i-3), i, pointers) || says(p, i, len(p.Tokens), []string{"follow"}))
	isLinkText := slices.ContainsFunc(p.Links, func(link english.Range) bool { return link.Start > ref.End && link.Start-ref.End < 4 })
	if isLinkText || !guiding && (kind == other || (says(p, start, i, makes) || says(p, i, len(p.Tokens), digests)) && !says(p, i, len(p.Tokens), guides)) {
		return Found{}
	}
	ref.Required = certain && (guiding || isSkill) && p.UseMood(i) == english.Order && !says(p, 0, len(p.Tokens), hedges) && !says(p, 0, start, makes) && p.Judge(english.Order, false) == ""
	return ref
}

var topFolders = strings.Fields("tmp etc var usr opt srv home root mnt dev proc sys bin data app api health healthz metrics workspace")

var readers = slices.Concat(shell.Shells, strings.Fields("source . python python3 node ruby perl uv bun cat"))

// isRunOrShown reports whether a line of code runs or prints the file whose path ends so.
func isRunOrShown(p *passage.Passage, ending string) bool {
	names := func(w shell.Word) bool { return strings.HasSuffix(w.Text, ending) }
	return slices.ContainsFunc(shell.Parse(strings.TrimPrefix(strings.TrimSpace(p.Text[p.Line.Start:p.Line.End]), "$ ")), func(c *shell.Command) bool {
		return names(c.Name) || slices.Contains(readers, c.Program) && slices.ContainsFunc(c.Args, names)
	})
}

func isName(text string) bool {
	return len(text) > 1 && text[0] >= 'a' && text[0] <= 'z' && strings.Trim(text, "abcdefghijklmnopqrstuvwxyz0123456789-_:") == ""
}
