package formats

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/text/source"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/reports"
)

func isSkillFile(e Entry) bool { return IsSkillFileName(filepath.Base(e.Path)) }

func isInSkill(e Entry) bool { return e.SkillDir != "" && isMarkdown(e) }

func readSkillDocument(r *reading) bool {
	if r.isRetiredSkill() {
		return true
	}
	if file := r.open(nil, files.MaxMarkdown); file != nil {
		r.Texts = parsePage(r.Path, file).texts(workspace.Note)
	}
	return true
}

func readSkill(r *reading) bool {
	if r.isRetiredSkill() {
		return r.skip("archived")
	}
	item := r.newItem(workspace.KindSkill, "skill", filepath.Base(r.dir()))
	item.Editable = true
	item.Skill = &workspace.Skill{Dir: r.dir(), Scope: cmp.Or(Entry{Path: r.dir()}.ancestor("skills"), up(r.Path, 2)), NamePlace: item.Place}
	item.Skill.Home = skillHome(item.Skill.Scope)
	file := r.open(item, files.MaxMarkdown)
	if file == nil {
		return true
	}
	c := skillCheck{item: item, page: parsePage(r.Path, file), claudeOnly: r.ancestor(".claude") != ""}
	c.isInstalled = r.ancestor(".claude", ".codex", ".hermes", ".openclaw") != ""
	item.Texts = c.texts(workspace.Prompt)
	item.ID = cmp.Or(c.keys.Get("name").String(), item.ID)
	item.Skill.NamePlace = at(item, c.keys.Get("name"))
	if flag := c.keys.Get("disable-model-invocation"); flag.Bool(false) {
		item.Skill.NotInvocable = at(item, flag)
	}
	c.fileName()
	if c.frontMatter() {
		c.name()
		c.description()
		c.keyNames()
	}
	return true
}

func skillHome(scope string) string {
	if !strings.EqualFold(filepath.Base(scope), "skills") {
		return scope
	}
	if slices.Contains([]string{".agents", ".claude", ".openclaw"}, filepath.Base(up(scope, 1))) {
		return up(scope, 2)
	}
	return up(scope, 1)
}

// skillCheck finds why a skill will not load. Loaders disagree, so each message says which are affected.
type skillCheck struct {
	*page
	item *workspace.Item
	// claudeOnly marks a skill in Claude Code's own folder, where every key is optional.
	claudeOnly bool
	// isInstalled marks a skill in the folder of a runtime that loads it whatever its name.
	isInstalled bool
}

func (c skillCheck) add(rule string, severity reports.Severity, place workspace.Place, format string, args ...any) *workspace.Finding {
	return addProblem(c.item, rule, severity, place, fmt.Sprintf(format, args...))
}

func (c skillCheck) fileName() {
	if name := filepath.Base(c.path); name != "SKILL.md" {
		c.add("skill/file-name", reports.Error, c.item.Place,
			"The file is named %s; on a case-sensitive disk, loaders that look for SKILL.md (Claude Code, Codex, OpenClaw) miss it", name).Fix = workspace.RenameSkillFile
	}
}

// frontMatter reports whether there are keys to check.
func (c skillCheck) frontMatter() bool {
	const rule = "skill/front-matter"
	switch c.file.Encoding {
	case source.UTF16LE, source.UTF16BE:
		c.add(rule, reports.Error, c.item.Place, "The file is saved as UTF-16; Claude Code, Codex and OpenClaw read skills as UTF-8").Help = "Save it as UTF-8."
	case source.Latin1, source.Mixed:
		c.add(rule, reports.Warning, c.item.Place, "The file is not valid UTF-8; strict loaders such as Codex may skip it, and others garble its accents").Help = "Save it as UTF-8."
	default:
		if c.file.BOM > 0 {
			finding := c.add(rule, reports.Warning, c.item.Place, "The file starts with a byte order mark; loaders that expect \"---\" first (Codex and AgentScope are reported to) drop the skill")
			finding.Fix, finding.Help = workspace.DropBOM, "Save the file as UTF-8 without a byte order mark."
		}
	}
	if c.layout.Found && c.layout.Open > 0 {
		c.add(rule, reports.Warning, workspace.PlaceIn(c.path, c.file.Whole(), c.layout.Open, c.layout.Open+3),
			"The front matter does not start on line 1, so Claude Code, Codex and OpenClaw do not see it").Help = "Move what stands above the first \"---\" into the body."
	}
	switch {
	case c.fault != nil:
		finding := c.faultFinding(rule)
		if !c.fault.OverLimit {
			finding.Message += ". Codex and other strict loaders skip the skill; OpenClaw falls back to reading it by line"
		}
		if edits, err := QuoteDescription(c.file); err == nil {
			finding.Fix, finding.Help = workspace.QuoteDescription, "Quote the value: description: "+workspace.Clip(edits[0].New, 100)
		}
		c.item.Problems = append(c.item.Problems, finding)
	case !c.layout.Found && c.claudeOnly:
		c.add(rule, reports.Warning, c.item.Place, "There is no front matter; Claude Code loads the skill with no description to choose it by, and Codex and OpenClaw skip it")
	case !c.layout.Found:
		c.add(rule, reports.Error, c.item.Place, "There is no front matter, so Codex, OpenClaw and other Agent Skills loaders skip the skill")
	}
	return c.keys != nil
}

func (c skillCheck) name() {
	const rule, longest = "skill/name", 64
	value := c.keys.Get("name")
	name, folder := norm.NFKC.String(value.String()), norm.NFKC.String(filepath.Base(c.item.Skill.Dir))
	isOdd := func(r rune) bool {
		return r != '-' && !unicode.IsDigit(r) && (!unicode.IsLetter(r) || unicode.IsUpper(r))
	}
	var flaw string
	switch {
	case name == "" && c.claudeOnly:
		return
	case name == "":
		c.add(rule, reports.Warning, c.item.Place, "There is no name; Claude Code uses the folder's, but Codex and other Agent Skills loaders require one")
		return
	case utf8.RuneCountInString(name) > longest:
		flaw = "is longer than 64 characters"
	case strings.ContainsFunc(name, isOdd) || strings.Trim(name, "-") != name || strings.Contains(name, "--"):
		flaw = "is not lower-case letters and digits joined by single hyphens"
	case name != folder:
		flaw = fmt.Sprintf("differs from its folder, %q", folder)
	default:
		return
	}
	severity := reports.Warning
	if c.isInstalled {
		severity = reports.Info
	}
	c.add(rule, severity, at(c.item, value), "The name %q %s; strict Agent Skills loaders refuse that, while Claude Code and OpenClaw load it", workspace.Clip(name, 80), flaw)
}

func (c skillCheck) description() {
	const rule, longest = "skill/description", 1024
	value := c.keys.Get("description")
	length := utf8.RuneCountInString(value.String())
	severity := reports.Error
	if c.claudeOnly {
		severity = reports.Warning
	}
	switch {
	case value.Is(tree.List) || value.Is(tree.Map):
		c.add(rule, severity, at(c.item, value), "YAML reads the description as a list or a map, not as text, so Codex and other strict loaders skip the skill").Help = "Put the description in quotes."
	case length == 0:
		c.add(rule, severity, at(c.item, c.keys.Child("description")), "There is no description; Codex and OpenClaw skip the skill, and Claude Code has nothing to choose it by")
	case length > longest:
		c.add(rule, severity, at(c.item, value), "The description has %d characters; Codex refuses a skill with more than %d (Claude Code is reported to accept it)", length, longest)
	}
}

var skillKeys = strings.Fields(`name description license compatibility metadata allowed-tools when_to_use argument-hint arguments disallowed-tools paths
	disable-model-invocation user-invocable background model agent effort context shell hooks version homepage command-dispatch command-tool command-arg-mode`)

// keyNames reports a key that is a near miss of a known one. Other keys are some loader's own business.
func (c skillCheck) keyNames() {
	for value, meant := range nearMisses(c.keys, skillKeys, 8) {
		if value.Key != "licence" {
			c.add("skill/front-matter", reports.Warning, keyPlace(c.path, value), "Claude Code, Codex and OpenClaw ignore the key %q; it looks like %q", value.Key, meant).Help = "Spell the key as the loaders do."
		}
	}
}
