package tree

import (
	"errors"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/sweepd/sweepd/internal/text/source"
)

// TOML parses the top-level keys of text. After a fault it returns those before it.
func TOML(text source.Text) (*Node, *SyntaxError) {
	root := &Node{Kind: Map, Source: &text}
	data := []byte(text.Content)
	var parser unstable.Parser
	parser.Reset(data)
	for parser.NextExpression() && parser.Expression().Kind == unstable.KeyValue {
		pair := parser.Expression()
		key := pair.Key()
		key.Next()
		n := tomlValue(pair.Value(), &text, int(key.Node().Raw.Offset))
		n.Key = string(key.Node().Data)
		root.Children = append(root.Children, n)
	}
	// The low-level parser knows places, but only the decoder checks the whole document.
	var syntax *toml.DecodeError
	if err := toml.Unmarshal(data, &struct{}{}); errors.As(err, &syntax) {
		line, column := syntax.Position()
		offset := source.FromString(text.Content).Offset(source.Position{Line: line, Column: column})
		return root, &SyntaxError{Offset: offset, Message: strings.TrimPrefix(err.Error(), "toml: ")}
	} else if err != nil {
		return root, &SyntaxError{Message: strings.TrimPrefix(err.Error(), "toml: ")}
	}
	return root, nil
}

func tomlValue(value *unstable.Node, text *source.Text, keyOffset int) *Node {
	n := &Node{Kind: Literal, Value: string(value.Data), Offset: max(int(value.Raw.Offset), keyOffset), KeyOffset: keyOffset, Source: text}
	switch value.Kind {
	case unstable.String:
		n.Kind = String
	case unstable.Array:
		n.Kind, n.Value = List, ""
		for items := value.Children(); items.Next(); {
			if items.Node().Kind == unstable.String {
				n.Children = append(n.Children, tomlValue(items.Node(), text, keyOffset))
			}
		}
	}
	return n
}
