package tree

import (
	"errors"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/sweepd/sweepd/internal/text/source"
)

// YAML parses text. Only aliases of scalars are followed, which defuses alias
// bombs. After a fault it returns what a line-by-line reading finds.
func YAML(text source.Text) (*Node, *SyntaxError) {
	lines := source.FromString(text.Content)
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text.Content), &document); err != nil {
		fault := &SyntaxError{Message: err.Error()}
		var load *yaml.LoadError
		if errors.As(err, &load) {
			fault.Message, fault.Offset = load.Message, lines.Offset(source.Position{Line: load.Mark.Line, Column: load.Mark.Column})
		}
		fault.OverLimit = strings.Contains(fault.Message, "max depth")
		return keyLines(&text), fault
	}
	if len(document.Content) == 0 {
		return &Node{Kind: Map, Source: &text}, nil
	}
	c := yamlConverter{text: &text, lines: lines}
	root := c.node(document.Content[0], 0)
	if root.Kind != Map && root.Kind != Null {
		return keyLines(&text), &SyntaxError{Offset: root.Offset, Message: `it is not a set of "key: value" lines`}
	}
	return root, c.fault
}

type yamlConverter struct {
	text  *source.Text
	lines *source.File
	fault *SyntaxError
}

func (c *yamlConverter) offset(n *yaml.Node) int {
	return c.lines.Offset(source.Position{Line: n.Line, Column: n.Column})
}

func (c *yamlConverter) node(from *yaml.Node, depth int) *Node {
	n := &Node{Source: c.text, Offset: c.offset(from)}
	if from.Kind == yaml.AliasNode && from.Alias != nil && from.Alias.Kind == yaml.ScalarNode {
		from = from.Alias
	}
	switch {
	case depth > MaxDepth:
		c.fault = tooDeep(n.Offset)
	case from.Kind == yaml.SequenceNode:
		n.Kind = List
		for _, item := range from.Content {
			n.Children = append(n.Children, c.node(item, depth+1))
		}
	case from.Kind == yaml.MappingNode:
		n.Kind = Map
		keys := map[string]bool{}
		for i := 0; i+1 < len(from.Content); i += 2 {
			key, keyOffset := from.Content[i].Value, c.offset(from.Content[i])
			if keys[key] && c.fault == nil {
				c.fault = &SyntaxError{Offset: keyOffset, Message: fmt.Sprintf("the key %q is there twice", key)}
			}
			child := c.node(from.Content[i+1], depth+1)
			keys[key], child.Key, child.KeyOffset = true, key, keyOffset
			n.Children = append(n.Children, child)
		}
	case from.Kind != yaml.ScalarNode || from.ShortTag() == "!!null":
	case from.Style == 0:
		n.Kind, n.Value = Literal, from.Value
	default:
		n.Kind, n.Value = String, from.Value
	}
	return n
}

// keyLines reads "key: value" lines and one level below them, as lenient runtimes do.
func keyLines(text *source.Text) *Node {
	root := &Node{Kind: Map, Source: text}
	var parent *Node
	for start := 0; start < len(text.Content); {
		end, next := source.LineEnd(text.Content, start)
		line := text.Content[start:end]
		key, value, isPair := strings.Cut(line, ":")
		indented := strings.TrimLeft(line, " \t") != line
		value = strings.TrimLeft(value, " \t")
		n := &Node{Kind: Literal, Key: strings.TrimSpace(key), Value: strings.TrimSpace(value), KeyOffset: start, Offset: end - len(value), Source: text}
		if last := len(n.Value) - 1; last > 0 && n.Value[0] == n.Value[last] && strings.ContainsAny(n.Value[:1], `"'`) {
			n.Kind, n.Value = String, n.Value[1:last]
		}
		isPair = isPair && n.Key != "" && !strings.ContainsAny(n.Key, " #")
		switch {
		case isPair && !indented:
			root.Children, parent = append(root.Children, n), n
		case parent == nil || !indented:
		case isPair && parent.Value == "":
			parent.Kind, parent.Children = Map, append(parent.Children, n)
		case parent.Kind != Map && len(parent.Value) < 8<<10:
			parent.Value = strings.TrimLeft(parent.Value, "|>-") + " " + strings.TrimSpace(line)
		}
		start = next
	}
	return root
}
