package workspace

import (
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/wording/english"
	"github.com/sweepd/sweepd/internal/wording/passage"
	"github.com/sweepd/sweepd/internal/wording/proviso"
)

// Route is how a launching item reaches a document.
type Route struct {
	From *Item
	Via  *Chain
	// Args are what the document, a script, is given.
	Args []string
	// Whole marks a prompt, of which no section is passed by.
	Whole bool
}

// Chain is the files from an item's own to a document's. Chains share their beginnings, since there can be one for each job and file.
type Chain struct {
	Path   string
	Before *Chain
}

// To extends the chain, unless it ends at path already.
func (c *Chain) To(path string) *Chain {
	if c.Path == path {
		return c
	}
	return &Chain{path, c}
}

// Paths lists the files, the item's own first.
func (c *Chain) Paths() (paths []string) {
	for ; c != nil; c = c.Before {
		paths = append(paths, c.Path)
	}
	slices.Reverse(paths)
	return paths
}

// Passes reports whether the item's path goes through a spot of the document.
func (r *Route) Passes(spot passage.Spot) bool {
	if spot.Aside && !r.Whole && !slices.ContainsFunc(strings.Split(spot.Topics, "\n"), r.From.Gist().IsAbout) {
		return false
	}
	return spot.Flags == "" || slices.ContainsFunc(r.Args, func(arg string) bool {
		matches := func(flag string) bool { return english.Glob(strings.ToLower(flag), arg) }
		return strings.HasPrefix(arg, "$") || slices.ContainsFunc(strings.Fields(spot.Flags), matches)
	})
}

// Gist is what the item's prompt tells its agent to do. It is empty without a prompt.
func (i *Item) Gist() *proviso.Gist {
	if prompt := i.Prompt(); prompt != nil && prompt.Gist != nil {
		return prompt.Gist
	}
	return &proviso.Gist{}
}
