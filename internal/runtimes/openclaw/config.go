package openclaw

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/disk/paths"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/source"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/workspace"
)

// config is openclaw.json with its includes. It holds tokens, so it is decoded into settings and dropped.
type config struct {
	*tree.Node
	r *reader.Reading
	// paths maps each parsed text to its file.
	paths map[*source.Text]string
	// broken is the first of the files that cannot be parsed.
	broken *string
}

func readConfig(r *reader.Reading, dir string) config {
	c := config{r: r, paths: map[*source.Text]string{}, broken: new("")}
	c.Node = c.load(filepath.Join(dir, "openclaw.json"), 0)
	return c
}

func (c config) load(path string, depth int) *tree.Node {
	const deepest, mostFiles = 10, 100
	if depth > deepest || len(c.paths) >= mostFiles {
		return nil
	}
	file, err := c.r.Files.Read(path, files.MaxMarkdown)
	if err != nil {
		return nil
	}
	root, isWhole := tree.JSON5(file.Whole())
	if !isWhole {
		*c.broken = cmp.Or(*c.broken, path)
	}
	if root != nil {
		c.paths[root.Source] = path
		c.include(root, filepath.Dir(path), depth)
	}
	return root
}

// include replaces each $include under n with what it names. Later files beat earlier ones, and the keys beside it beat them all.
func (c config) include(n *tree.Node, dir string, depth int) {
	for _, child := range n.Items() {
		if child.Is(tree.Map) {
			c.include(child, dir, depth)
		}
	}
	for _, name := range slices.Backward(n.Child("$include").Strings()) {
		included := c.load(paths.Expand(name, dir), depth+1)
		if included.Is(tree.List) {
			n.Kind, n.Children = tree.List, included.Children
		} else if included != nil {
			underlay(n, included)
		}
	}
	n.Children = slices.DeleteFunc(n.Children, func(child *tree.Node) bool { return child.Key == "$include" })
}

// underlay gives n whatever it lacks of base.
func underlay(n, base *tree.Node) {
	for _, child := range base.Items() {
		if own := n.Child(child.Key); own == nil {
			n.Children = append(n.Children, child)
		} else if own.Is(tree.Map) {
			underlay(own, child)
		}
	}
}

// origin says which setting a value comes from. It is zero for one that is not set.
type origin struct {
	// name is the key and the file, for a message.
	name  string
	place workspace.Place
}

func (o origin) isSet() bool { return o.name != "" }

// at returns the value of a key, with its origin.
func (c config) at(scope *tree.Node, scopeName, key string) (*tree.Node, origin) {
	n := scope.Get(key)
	if n == nil {
		return nil, origin{}
	}
	path := c.paths[n.Source]
	return n, origin{strings.TrimPrefix(scopeName+"."+key, ".") + " in " + workspace.Relative(c.r.Root, path), reader.SettingPlace(path, n)}
}

// switchedOff returns the origin of a flag that is set to false.
func (c config) switchedOff(scope *tree.Node, scopeName, key string) origin {
	if flag, from := c.at(scope, scopeName, key); !flag.Bool(true) {
		return from
	}
	return origin{}
}
