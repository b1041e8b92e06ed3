package skill

import (
	"fmt"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/frontmatter"
	"github.com/sweepd/sweepd/internal/text/source"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/reports"
)

// skillCheck finds why a skill will not load. Loaders disagree, so each message says which are affected.
type skillCheck struct {
	*reader.Page
	item reader.Item
	// claudeOnly marks a skill in Claude Code's own folder, where every key is optional.
	claudeOnly bool
	// owner is the loader of the runtime in whose folder the skill lies, if any.
	owner reader.Loader
}

func (c skillCheck) add(broken *rule.Rule, place workspace.Place, format string, args ...any) *workspace.Finding {
	return c.item.Report(broken, place, fmt.Sprintf(format, args...))
}

// weigh makes a flaw info if the skill's own runtime puts up with it. Today's Codex does with several, and
// the message says so only here, after the key is taken from it, so that the finding keeps its fingerprint.
func (c skillCheck) weigh(f *workspace.Finding, isTolerated bool) {
	f.Message = strings.Replace(f.Message, "Codex", "older Codex", 1)
	if isTolerated {
		f.As(reports.Info).Message += ". It lies in the folder of " + c.owner.Name + ", which loads it"
	}
}

func (c skillCheck) fileName() {
	if name := filepath.Base(c.Path); name != "SKILL.md" {
		c.add(rule.SkillFileName, c.item.Place,
			"The file is named %s; on a case-sensitive disk, loaders that look for SKILL.md (Claude Code, Codex, OpenClaw) miss it", name).
			Fix = workspace.RenameSkillFile
	}
}

const noFrontMatter = "There is no front matter, so Codex, OpenClaw and other Agent Skills loaders skip the skill"

// frontMatter reports whether there are keys to check.
func (c skillCheck) frontMatter() bool {
	switch c.File.Encoding {
	case source.UTF16LE, source.UTF16BE:
		c.add(rule.SkillFrontMatter, c.item.Place, "The file is saved as UTF-16; Claude Code, Codex and OpenClaw read skills as UTF-8").
			Help = "Save it as UTF-8."
	case source.InvalidUTF8:
		c.add(rule.SkillFrontMatter, c.item.Place, "The file is not valid UTF-8; strict loaders such as Codex may skip it, and others garble its accents").
			As(reports.Warning).
			Help = "Save it as UTF-8."
	default:
		if c.File.BOM > 0 {
			finding := c.add(rule.SkillFrontMatter, c.item.Place,
				"The file starts with a byte order mark; loaders that expect \"---\" first (Codex and AgentScope are reported to) drop the skill").As(reports.Warning)
			finding.Fix, finding.Help = workspace.DropBOM, "Save the file as UTF-8 without a byte order mark."
		}
	}
	if c.Layout.Found && c.Layout.Open > 0 {
		c.add(rule.SkillFrontMatter, workspace.PlaceIn(c.Path, c.File.Whole(), c.Layout.Open, c.Layout.Open+3),
			"The front matter does not start on line 1, so Claude Code, Codex and OpenClaw do not see it").
			As(reports.Warning).Help = "Move what stands above the first \"---\" into the body."
	}
	switch {
	case c.Fault != nil:
		finding := c.FaultFinding(rule.SkillFrontMatter)
		if !c.Fault.OverLimit {
			finding.Message += ". Codex and other strict loaders skip the skill; OpenClaw falls back to reading it by line"
		}
		if edits, err := frontmatter.QuoteDescription(c.File); err == nil {
			finding.Fix, finding.Help = workspace.QuoteDescription, "Quote the value: description: "+workspace.Clip(edits[0].New, 100)
		}
		isTolerated := c.owner.LooseYAML && c.Layout.Found || c.owner.BareColon && finding.Fix != ""
		if added := c.item.Problems.Add(finding); isTolerated && !c.Fault.OverLimit {
			c.weigh(added, true)
		} else if c.owner.LooseYAMLLately && !c.Fault.OverLimit {
			added.As(reports.Warning)
		}
	case !c.Layout.Found && c.owner.NoFrontMatter:
		c.add(rule.SkillFrontMatter, c.item.Place, noFrontMatter).As(reports.Info).Message += ". It lies in the folder of " + c.owner.Name + ", which loads it"
	case !c.Layout.Found && c.claudeOnly:
		c.add(rule.SkillFrontMatter, c.item.Place,
			"There is no front matter; Claude Code loads the skill with no description to choose it by, and Codex and OpenClaw skip it").As(reports.Warning)
	case !c.Layout.Found:
		c.add(rule.SkillFrontMatter, c.item.Place, noFrontMatter)
	}
	return c.Keys != nil
}

func (c skillCheck) name() {
	const longest = 64
	value := c.Keys.Get("name")
	name, folder := norm.NFKC.String(value.String()), norm.NFKC.String(filepath.Base(c.item.Skill.Dir))
	isOdd := func(r rune) bool {
		return r != '-' && !unicode.IsDigit(r) && (!unicode.IsLetter(r) || unicode.IsUpper(r))
	}
	var flaw string
	switch {
	case name == "" && c.claudeOnly:
		return
	case name == "":
		const message = "There is no name; Claude Code uses the folder's, but Codex and other Agent Skills loaders require one"
		c.weigh(c.add(rule.SkillName, c.item.Place, message), c.owner.NoName)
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
	if c.owner.Name != "" {
		severity = reports.Info
	}
	c.add(rule.SkillName, c.item.At(value),
		"The name %q %s; strict Agent Skills loaders refuse that, while Claude Code and OpenClaw load it", workspace.Clip(name, 80), flaw).As(severity)
}

func (c skillCheck) description() {
	const longest = 1024
	value := c.Keys.Get("description")
	length := utf8.RuneCountInString(value.String())
	severity := reports.Error
	if c.claudeOnly {
		severity = reports.Warning
	} else if c.owner.NoDescription {
		severity = reports.Info
	}
	switch {
	case value.Is(tree.List) || value.Is(tree.Map):
		c.add(rule.SkillDescription, c.item.At(value),
			"YAML reads the description as a list or a map, not as text, so Codex and other strict loaders skip the skill").As(severity).
			Help = "Put the description in quotes."
	case length == 0:
		c.add(rule.SkillDescription, c.item.At(c.Keys.Child("description")),
			"There is no description; Codex and OpenClaw skip the skill, and Claude Code has nothing to choose it by").As(severity)
	case length > longest:
		const message = "The description has %d characters; Codex refuses a skill with more than %d (Claude Code is reported to accept it)"
		c.weigh(c.add(rule.SkillDescription, c.item.At(value), message, length, longest).As(severity), c.owner.LongDescription)
	}
}

var skillKeys = strings.Fields(`name description license compatibility metadata allowed-tools when_to_use argument-hint arguments disallowed-tools paths
	disable-model-invocation user-invocable background model agent effort context shell hooks version homepage command-dispatch command-tool command-arg-mode`)

// keyNames reports a key that is a near miss of a known one. Other keys are some loader's own business.
func (c skillCheck) keyNames() {
	for value, meant := range reader.NearMisses(c.Keys, skillKeys, 8) {
		if value.Key != "licence" {
			c.add(rule.SkillFrontMatter, reader.KeyPlace(c.Path, value), "Claude Code, Codex and OpenClaw ignore the key %q; it looks like %q", value.Key, meant).
				As(reports.Warning).
				Help = "Spell the key as the loaders do."
		}
	}
}
