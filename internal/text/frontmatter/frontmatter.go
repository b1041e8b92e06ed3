// Package frontmatter separates a markdown file's YAML front matter from its body.
package frontmatter

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/text/source"
	"github.com/sweepd/sweepd/internal/text/tree"
)

// MaxSize is the most front matter that is parsed, in bytes.
const MaxSize = 256 << 10

// Layout says where the parts of a file lie. Without front matter it is all zero.
type Layout struct {
	Found bool
	// Open is where the opening "---" starts. Text before it is a title or blank lines.
	Open int
	// Start and End enclose the YAML; Body is the line after the closing "---".
	Start, End, Body int
	// Unclosed marks an opening "---" with keys below it and no closing one. The whole file is then the body.
	Unclosed bool
}

// mostLinesAbove is how far down front matter is looked for.
const mostLinesAbove = 12

// itemKeys tell front matter under a title from prose between two rules.
var itemKeys = []string{"id", "name", "description", "schedule", "cron", "enabled", "mode", "on", "timezone", "task_id", "created_at", "attended"}

// Locate finds the front matter of text.
func Locate(text string) Layout {
	underText := false
	for start, lines := 0, 0; start < len(text) && lines < mostLinesAbove; {
		end, next := source.LineEnd(text, start)
		switch line := strings.TrimSpace(text[start:end]); {
		case line == "---":
			if layout, ok := enclose(text, start, next, underText); ok {
				return layout
			}
			underText = true
		case strings.HasPrefix(line, "```"), strings.HasPrefix(line, "~~~"):
			return Layout{}
		case line != "":
			underText = true
			lines++
		}
		if start = next; start > MaxSize {
			break
		}
	}
	return Layout{}
}

func enclose(text string, open, first int, underText bool) (Layout, bool) {
	sawKey, sawItemKey := false, false
	for start := first; start < len(text); {
		end, next := source.LineEnd(text, start)
		line := strings.TrimRight(text[start:end], " \t")
		if line == "---" || line == "..." {
			return Layout{Found: true, Open: open, Start: first, End: start, Body: next}, sawItemKey || !underText
		}
		key, _, isPair := strings.Cut(strings.TrimSpace(line), ":")
		isPair = isPair && !strings.ContainsAny(strings.TrimSpace(key), " *")
		if trimmed := strings.TrimSpace(line); !sawKey && !isPair && trimmed != "" && trimmed[0] != '#' {
			// Prose follows a rule, unless it is broken front matter at the very top.
			if underText || !opensWithKeys(text[start:]) {
				return Layout{}, false
			}
		}
		sawKey = sawKey || isPair || line != "" && line[0] != '#'
		sawItemKey = sawItemKey || isPair && slices.Contains(itemKeys, strings.ToLower(strings.TrimSpace(key)))
		start = next
	}
	return Layout{Unclosed: true, Open: open}, sawItemKey && !underText
}

func opensWithKeys(text string) bool {
	block, _, _ := strings.Cut(text[:min(len(text), 2000)], "\n---")
	return slices.ContainsFunc(itemKeys, func(key string) bool { return strings.Contains(block, "\n"+key+":") })
}

// Parse reads the front matter of file. Offsets in the fault are the file's.
func Parse(file *source.File) (Layout, *tree.Node, *tree.SyntaxError) {
	layout := Locate(file.Text)
	switch {
	case layout.Unclosed:
		return layout, nil, &tree.SyntaxError{Offset: layout.Open, Message: `it has no closing "---"`}
	case !layout.Found:
		return layout, nil, nil
	case layout.End-layout.Start > MaxSize:
		return layout, nil, &tree.SyntaxError{Offset: layout.Open, Message: fmt.Sprintf("it is over the limit of %d KiB", MaxSize>>10), OverLimit: true}
	}
	keys, fault := tree.YAML(file.Slice(layout.Start, layout.End))
	if fault != nil {
		fault.Offset += layout.Start
	}
	return layout, keys, fault
}
