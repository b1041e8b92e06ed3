package tree

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/sweepd/sweepd/internal/text/source"
)

// JSON parses text. After a fault it returns what came before it. Comments,
// trailing commas and raw control characters in strings are read through, and
// the first of them is returned as lax, since only some runtimes accept them.
func JSON(text source.Text) (root *Node, lax, fault *SyntaxError) {
	strict, lax := tighten(text.Content)
	p := jsonParser{text: &text, strict: strict}
	p.decoder = jsontext.NewDecoder(bytes.NewBuffer(strict), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	root = &Node{Source: p.text}
	err := p.value(root, 0)
	if err == nil {
		if end := p.nextOffset(); end < len(strict) {
			return root, lax, &SyntaxError{Offset: end, Message: "there is more text after the JSON value"}
		}
		return root, lax, nil
	}
	var syntax *jsontext.SyntacticError
	switch {
	case errors.As(err, &fault):
	case strings.TrimSpace(text.Content) == "":
		fault = &SyntaxError{Message: "the file is empty"}
	case errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF):
		fault = &SyntaxError{Offset: len(strings.TrimRight(text.Content, " \t\r\n")), Message: "the JSON ends too early"}
	case errors.As(err, &syntax):
		fault = &SyntaxError{Offset: int(syntax.ByteOffset), Message: syntax.Err.Error()}
	default:
		fault = &SyntaxError{Message: err.Error()}
	}
	return root, lax, fault
}

// JSON5 reads settings that may also have bare keys and single quotes, which YAML's flow style shares. It returns what it can.
func JSON5(text source.Text) (root *Node, isWhole bool) {
	root, _, fault := JSON(text)
	if fault != nil {
		strict, _ := tighten(text.Content)
		root, fault = YAML(source.FromString(string(strict)).Whole())
	}
	return root, fault == nil
}

type jsonParser struct {
	text    *source.Text
	strict  []byte
	decoder *jsontext.Decoder
}

func (p *jsonParser) nextOffset() int {
	return len(p.strict) - len(bytes.TrimLeft(p.strict[p.decoder.InputOffset():], " \t\r\n,:"))
}

func (p *jsonParser) value(n *Node, depth int) error {
	n.Offset = p.nextOffset()
	if depth > MaxDepth {
		return tooDeep(n.Offset)
	}
	token, err := p.decoder.ReadToken()
	if err != nil {
		return err
	}
	switch token.Kind() {
	case 'n':
	case '"':
		n.Kind, n.Value = String, token.String()
		if end := p.decoder.InputOffset(); p.text.Content[n.Offset:end] != string(p.strict[n.Offset:end]) {
			n.Value = unquoteRaw(p.text.Content[n.Offset:end])
		}
	case '{', '[':
		return p.children(n, token.Kind() == '{', depth)
	default:
		n.Kind, n.Value = Literal, token.String()
	}
	return nil
}

func (p *jsonParser) children(n *Node, named bool, depth int) error {
	if n.Kind = List; named {
		n.Kind = Map
	}
	for kind := p.decoder.PeekKind(); kind != '}' && kind != ']'; kind = p.decoder.PeekKind() {
		child := &Node{Source: p.text, KeyOffset: p.nextOffset()}
		if named {
			key, err := p.decoder.ReadToken()
			if err != nil {
				return err
			}
			child.Key = key.String()
		}
		err := p.value(child, depth+1)
		if err == nil || child.Children != nil {
			n.Children = append(n.Children, child)
		}
		if err != nil {
			return err
		}
	}
	_, err := p.decoder.ReadToken()
	return err
}

// unquoteRaw decodes a string that holds raw control characters.
func unquoteRaw(quoted string) string {
	var escaped []byte
	for i := range len(quoted) {
		if c := quoted[i]; c < ' ' {
			escaped = fmt.Appendf(escaped, `\u%04x`, c)
		} else {
			escaped = append(escaped, c)
		}
	}
	value, _ := jsontext.AppendUnquote(nil, escaped)
	return string(value)
}

// tighten blanks what strict JSON forbids, keeping every offset.
func tighten(content string) (strict []byte, lax *SyntaxError) {
	strict = []byte(content)
	blank := func(start, end int, what string) {
		copy(strict[start:end], strings.Repeat(" ", end-start))
		if lax == nil {
			lax = &SyntaxError{Offset: start, Message: "JSON allows no " + what}
		}
	}
	inString, comma := false, -1
	for i := 0; i < len(content); i++ {
		switch c := content[i]; {
		case inString && c == '\\':
			i++
		case c == '"':
			inString, comma = !inString, -1
		case inString && c < ' ':
			blank(i, i+1, "raw line break or control character in a string")
		case inString || c <= ' ':
		case strings.HasPrefix(content[i:], "//"):
			end, _ := source.LineEnd(content, i)
			blank(i, end, "comment")
			i = end
		case strings.HasPrefix(content[i:], "/*"):
			size := strings.Index(content[i+2:], "*/")
			if size < 0 {
				return strict, lax
			}
			blank(i, i+size+len("/**/"), "comment")
			i += size + len("/**/") - 1
		case c == ',':
			comma = i
		case comma >= 0 && (c == '}' || c == ']'):
			blank(comma, comma+1, "comma after the last value")
			fallthrough
		default:
			comma = -1
		}
	}
	return strict, lax
}
