package skill

import (
	"strings"

	"github.com/sweepd/sweepd/internal/text/frontmatter"
	"github.com/sweepd/sweepd/internal/text/source"
	"github.com/sweepd/sweepd/internal/text/tree"
)

// splitFrontMatter ignores a fault: a skill whose YAML is broken still has its keys and a runtime.
func splitFrontMatter(text string) (front *tree.Node, body string) {
	layout, front, _ := frontmatter.Parse(source.FromString(text))
	if !layout.Found {
		return nil, text
	}
	return front, text[:layout.Open] + text[layout.Body:]
}

// wordsIn joins a value with the keys and values below it.
func wordsIn(n *tree.Node) string {
	words := []string{n.String()}
	for _, item := range n.Items() {
		words = append(words, item.Key, wordsIn(item))
	}
	return strings.TrimSpace(strings.Join(words, " "))
}
