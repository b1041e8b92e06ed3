package launchd

import (
	"encoding/xml"
	"errors"
	"fmt"
	"html"
	"io"
	"regexp"
	"strings"
	"sync"

	"github.com/sweepd/sweepd/internal/text/source"
	"github.com/sweepd/sweepd/internal/text/tree"
)

var (
	comment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)<!--.*?-->`) })
	markup  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)&#?\w+;|<!\[CDATA\[|\]\]>|<!--.*?-->|\r\n`) })
)

// parseXML reads a property list with the place of every value, which the plist library does not keep.
// After a fault it returns what a forgiving reading finds.
func parseXML(text source.Text) (*tree.Node, *tree.SyntaxError) {
	// Apple's parser takes two dashes in a comment, and Go's does not.
	plain := comment().ReplaceAllStringFunc(text.Content, func(old string) string { return strings.Repeat(" ", len(old)) })
	root, fault := decodeXML(&text, plain, true)
	if fault != nil {
		root, _ = decodeXML(&text, plain, false)
	}
	return root, fault
}

func decodeXML(text *source.Text, plain string, isStrict bool) (*tree.Node, *tree.SyntaxError) {
	decoder := xml.NewDecoder(strings.NewReader(plain))
	decoder.Strict = isStrict
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	document := &tree.Node{Kind: tree.List}
	open, key := []*tree.Node{document}, &tree.Node{}
	root := func() *tree.Node { return append(document.Children, nil)[0] }
	for {
		before := int(decoder.InputOffset())
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return root(), nil
		} else if err != nil {
			return root(), &tree.SyntaxError{Offset: int(decoder.InputOffset()), Message: err.Error()}
		}
		parent := open[len(open)-1]
		switch token := token.(type) {
		case xml.StartElement:
			if len(open) > tree.MaxDepth {
				return root(), &tree.SyntaxError{Offset: before, Message: fmt.Sprintf("it nests more than %d deep", tree.MaxDepth), OverLimit: true}
			}
			n := newNode(token.Name.Local)
			n.Source, n.Offset = text, int(decoder.InputOffset())
			switch token.Name.Local {
			case "plist":
				n = parent
			case "key":
				key = n
			default:
				n.Key, n.KeyOffset, key = key.Value, key.Offset, &tree.Node{}
				parent.Children = append(parent.Children, n)
			}
			open = append(open, n)
		case xml.EndElement:
			if parent.Kind == tree.String || parent.Kind == tree.Literal && parent.Value == "" {
				parent.Value = text.Content[parent.Offset:max(before, parent.Offset)] // as it is spelt; textOf decodes it
			}
			open = open[:max(len(open)-1, 1)]
		}
	}
}

func newNode(element string) *tree.Node {
	switch element {
	case "dict":
		return &tree.Node{Kind: tree.Map}
	case "array":
		return &tree.Node{Kind: tree.List}
	case "string", "key":
		return &tree.Node{Kind: tree.String}
	case "true", "false":
		return &tree.Node{Kind: tree.Literal, Value: element}
	}
	return &tree.Node{Kind: tree.Literal}
}

// textOf decodes a scalar. The node must not be nil.
func textOf(n *tree.Node) source.Text {
	if n.Kind != tree.String {
		return n.Source.Align(n.Value, n.Offset)
	}
	spelt, isVerbatim := n.Source.Cut(n.Offset, n.Offset+len(n.Value)), false
	return spelt.Replace(markup().FindAllStringIndex(spelt.Content, -1), func(old string) string {
		switch {
		case old == "\r\n":
			return "\n"
		case old == "<![CDATA[" || old == "]]>":
			isVerbatim = old != "]]>"
		case isVerbatim:
			return old
		case old[0] == '&':
			return html.UnescapeString(old)
		}
		return ""
	})
}

// get minds the case of a key, as launchd does.
func get(dict *tree.Node, key string) (found *tree.Node) {
	for _, child := range dict.Items() {
		if child.Key == key {
			found = child
		}
	}
	return found
}

func stringAt(dict *tree.Node, key string) string {
	if n := get(dict, key); n.Is(tree.String) {
		return strings.Clone(textOf(n).Content)
	}
	return ""
}
