// Package skill reads SKILL.md trees, and finds why a skill will not load.
package skill

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/disk/paths"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/text/words"
	"github.com/sweepd/sweepd/internal/workspace"
)

// Runtime is the Agent Skills layout, which all runtimes share.
var Runtime = reader.Runtime{Formats: []reader.Format{
	{What: "SKILL.md", Fits: reader.Entry.IsSkillFile, Read: readSkill, OfSkill: true},
	{Fits: isInSkill, Read: readSkillDocument, OfSkill: true},
}}

// IsRetired reports whether the file is in a skill that has been put away, or in a copy of a whole folder of skills.
func IsRetired(e reader.Entry) bool {
	scope := reader.Entry{Path: e.SkillDir}.Ancestor("skills")
	return e.NearRoot(e.Ancestor(".archive", "_archive", ".trash"), 0) || slices.ContainsFunc(e.Below(e.SkillDir), reader.IsPutAway) ||
		scope != "" && e.IsCopied(filepath.Dir(scope))
}

func isInSkill(e reader.Entry) bool { return e.SkillDir != "" && e.IsMarkdown() }

func readSkillDocument(r *reader.Reading) bool {
	if IsRetired(r.Entry) {
		return true
	}
	if file := r.Open(files.MaxMarkdown); file != nil {
		r.Texts = reader.ParsePage(r.Path, file).Texts(workspace.Note)
	}
	return true
}

func readSkill(r *reader.Reading) bool {
	if IsRetired(r.Entry) {
		return r.Skip("archived")
	}
	item := r.NewItem(workspace.KindSkill, "skill", filepath.Base(r.Dir()))
	item.Editable = true
	item.Skill = &workspace.Skill{Dir: r.Dir(), Scope: cmp.Or(reader.Entry{Path: r.Dir()}.Ancestor("skills"), paths.Up(r.Path, 2)), NamePlace: item.Place}
	item.Skill.Home = skillHome(item.Skill.Scope)
	file := r.Open(files.MaxMarkdown)
	if file == nil {
		return true
	}
	c := skillCheck{item: item, Page: reader.ParsePage(r.Path, file), claudeOnly: r.Ancestor(".claude") != ""}
	if owner := r.Owner(); owner != nil {
		c.owner = owner.Loads
	}
	item.Texts = c.Texts(workspace.Prompt)
	item.ID = cmp.Or(c.Keys.Get("name").String(), item.ID)
	item.Skill.Keys = flatKeys(c.Keys)
	item.Skill.NamePlace = item.At(c.Keys.Get("name"))
	if flag := c.Keys.Get("disable-model-invocation"); flag.Bool(false) {
		item.Skill.NotInvocable = item.At(flag)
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
	if slices.Contains([]string{".agents", ".claude", ".openclaw"}, filepath.Base(paths.Up(scope, 1))) {
		return paths.Up(scope, 2)
	}
	return paths.Up(scope, 1)
}

// flatKeys keeps the settings in front matter, by which runtimes decide whether to offer a skill.
func flatKeys(front *tree.Node) workspace.Keys {
	const mostKeys, longestValue = 200, 1000
	var keys workspace.Keys
	budget := 10 * mostKeys // aliases can make a small file a huge tree
	var visit func(path string, n *tree.Node)
	visit = func(path string, n *tree.Node) {
		if len(keys) >= mostKeys || words.Listed("name description license version author", path) {
			return
		}
		if value := n.String(); value != "" && len(value) <= longestValue && len(keys[path]) < mostKeys {
			if keys == nil {
				keys = workspace.Keys{}
			}
			keys[path] = append(keys[path], value)
		}
		for _, child := range n.Items() {
			if budget--; budget > 0 {
				visit(strings.Trim(path+"."+strings.ToLower(child.Key), "."), child)
			}
		}
	}
	visit("", front)
	return keys
}
