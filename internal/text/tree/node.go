// Package tree reads JSON, YAML and TOML into one kind of tree that keeps each
// value's place. Lookups forgive what people vary: case, "_" and "-" in keys,
// and numbers or flags written as strings.
package tree

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/sweepd/sweepd/internal/text/source"
)

// Kind is the sort of a node.
type Kind uint8

// Literal is a number, a flag, or a YAML scalar without quotes.
const (
	Null Kind = iota
	String
	Literal
	List
	Map
)

// MaxDepth is the deepest nesting that is read.
const MaxDepth = 32

// Node is a value. Every method accepts a nil node, which stands for a missing value.
type Node struct {
	Kind Kind
	// Value is a scalar's text, never converted: 18:00:00 and 1.10 stay as written.
	Value string
	// Key is the node's name in its map.
	Key      string
	Children []*Node
	// Offset and KeyOffset are where the value and its key are spelt in Source.
	Offset, KeyOffset int
	Source            *source.Text
}

// SyntaxError is a fault at an offset of the text parsed.
type SyntaxError struct {
	Offset  int
	Message string
	// OverLimit marks input that is too large or too deep, rather than malformed.
	OverLimit bool
}

func (e *SyntaxError) Error() string { return e.Message }

func tooDeep(offset int) *SyntaxError {
	return &SyntaxError{offset, fmt.Sprintf("it nests more than %d deep", MaxDepth), true}
}

// Get returns the first of the named values that is there and not null. A name may be a path such as "context.note".
func (n *Node) Get(names ...string) *Node {
	if !n.Is(Map) {
		return nil
	}
	for _, name := range names {
		found := n
		for key := range strings.SplitSeq(name, ".") {
			found = found.Child(key)
		}
		if found != nil && found.Kind != Null {
			return found
		}
	}
	return nil
}

// Child returns the value under key, null or not. Of duplicates the last counts, as in most parsers.
func (n *Node) Child(key string) (found *Node) {
	if !n.Is(Map) {
		return nil
	}
	for _, child := range n.Children {
		if sameKey(child.Key, key) {
			found = child
		}
	}
	return found
}

func sameKey(a, b string) bool {
	isJoiner := func(c byte) bool { return c == '_' || c == '-' || c == ' ' }
	for {
		switch {
		case a != "" && isJoiner(a[0]):
			a = a[1:]
		case b != "" && isJoiner(b[0]):
			b = b[1:]
		case a == "" || b == "":
			return a == b
		case a[0] != b[0] && (a[0]|0x20 != b[0]|0x20 || a[0]|0x20 < 'a'):
			return false
		default:
			a, b = a[1:], b[1:]
		}
	}
}

// Is reports whether the node is there and of the given kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// String is a scalar's text without blanks around it, and empty for anything else.
func (n *Node) String() string {
	if n == nil {
		return ""
	}
	return strings.Clone(strings.TrimSpace(n.Value))
}

// Lower is String in lower case.
func (n *Node) Lower() string { return strings.ToLower(n.String()) }

// Number is a scalar's value, 0 if it has none.
func (n *Node) Number() float64 {
	if n == nil {
		return 0
	}
	number, _ := strconv.ParseFloat(n.String(), 64)
	return number
}

// Bool reads a flag, or returns otherwise.
func (n *Node) Bool(otherwise bool) bool {
	switch n.Lower() {
	case "true", "yes", "on", "1":
		return true
	case "false", "no", "off", "0":
		return false
	}
	return otherwise
}

// Items are the children of a list or a map.
func (n *Node) Items() []*Node {
	if n == nil {
		return nil
	}
	return n.Children
}

// Strings reads a list of scalars, or one scalar with commas in it.
func (n *Node) Strings() (values []string) {
	parts := strings.Split(strings.Trim(n.String(), "[]"), ",")
	for _, item := range n.Items() {
		parts = append(parts, item.String())
	}
	for _, part := range parts {
		if part = strings.TrimSpace(part); part != "" {
			values = append(values, part)
		}
	}
	return values
}

// Text is a scalar's content, placed in its file. The node must not be nil.
func (n *Node) Text() source.Text {
	start := n.Offset
	if rest := n.Source.Content[min(start, len(n.Source.Content)):]; n.Kind == String && rest != "" {
		switch {
		case strings.HasPrefix(rest, `"""`), strings.HasPrefix(rest, "'''"):
			start += len(`"""`)
		case rest[0] == '"' || rest[0] == '\'':
			start++
		case rest[0] == '|' || rest[0] == '>':
			_, start = source.LineEnd(n.Source.Content, start)
		}
	}
	return n.Source.Align(n.Value, start)
}
