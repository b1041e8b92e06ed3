package skill

import (
	"strings"

	"github.com/sweepd/sweepd/internal/text/frontmatter"
	"github.com/sweepd/sweepd/internal/text/source"
	"github.com/sweepd/sweepd/internal/text/tree"
)

// splitFrontMatter ignores a fault: a skill whose YAML is broken still has its keys and a runtime.
func splitFrontMatter(text string, parsed *tree.Node) (front *tree.Node, body string) {
	layout := frontmatter.Locate(text)
	if !layout.Found {
		return nil, text
	}
	if front = parsed; front == nil {
		_, front, _ = frontmatter.Parse(source.FromString(text))
	}
	return front, text[:layout.Open] + text[layout.Body:]
}

// spelling returns a key's value as the file spells it, with the lines under it.
// The cues take a line end for a clause's start, which folding the value would lose.
func spelling(front *tree.Node, key string) string {
	n := front.Child(key)
	if n == nil {
		return ""
	}
	end := len(n.Source.Content)
	for _, other := range front.Items() {
		if other.KeyOffset > n.KeyOffset {
			end = min(end, other.KeyOffset)
		}
	}
	_, value, _ := strings.Cut(n.Source.Content[n.KeyOffset:end], ":")
	return strings.TrimSpace(value)
}
