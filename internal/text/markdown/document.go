// Package markdown splits a document into blocks of prose and code, at the
// offsets of the original text. It is the only package that knows goldmark.
package markdown

import (
	"bytes"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

// Kind is the sort of a block.
type Kind uint8

// The kinds of block. Code is fenced or indented.
const (
	Paragraph Kind = iota
	Heading
	Code
	Comment
)

// None stands in for the index of a block that does not exist.
const None = -1

// Block is a run of lines that belong together.
type Block struct {
	Kind       Kind
	Start, End int
	// Quoted is true inside a blockquote, but not in an alert such as "> [!IMPORTANT]".
	Quoted bool
	// InList is true inside a list item.
	InList bool
	// Unclosed marks a fence that never closes.
	Unclosed bool
	Level    uint8
	// Language is a fence's first word of info, in lower case.
	Language string
	// LeadIn is the paragraph or heading that introduces this block's list, or this code.
	LeadIn int
	// Heading is the heading that this block stands under.
	Heading int
}

// Document is a parsed text.
type Document struct {
	// Text has the length of the input. Line ends are "\n", and the quote marks
	// inside a block are blanked, so that every block is one plain range.
	Text   string
	Blocks []Block
	// UnclosedFences holds the offset of each opening line.
	UnclosedFences []int
	// TooDeepAt is where nesting passed MaxDepth, or None.
	TooDeepAt int
	// CutAt is where the text passed MaxBlocks and parsing stopped, or None.
	CutAt int

	fences []fence
}

// workbench is what one goroutine parses with. It keeps its last document, since the classifiers and the rules read a text in turn.
type workbench struct {
	buffer  bytes.Buffer
	content string
	doc     *Document
}

var workbenches = sync.Pool{New: func() any { return new(workbench) }}

// Parse splits content, which has no front matter, into blocks. The document may be shared, and must not be changed.
func Parse(content string) *Document {
	w := workbenches.Get().(*workbench)
	defer workbenches.Put(w)
	if w.doc == nil || w.content != content {
		w.doc, w.content = parse(content, &w.buffer), content
	}
	return w.doc
}

// Unquoted returns the document with its blockquotes as ordinary text.
func (d *Document) Unquoted() *Document {
	plain := *d
	plain.Blocks = slices.Clone(d.Blocks)
	for i := range plain.Blocks {
		plain.Blocks[i].Quoted = false
	}
	return &plain
}

func parse(content string, buffer *bytes.Buffer) *Document {
	buffer.Reset()
	content = WithLineBreaks(content)
	buffer.WriteString(content)
	src := buffer.Bytes()
	changed := normaliseLineEnds(src)
	parsed := withinBudget(src)
	root, learned := parseBlocks(src[:parsed])
	b := builder{src: src, blocks: make([]Block, 0, min(len(src)/100, 4096)), notes: learned, heading: None, changed: changed}
	b.children(root, place{leadIn: None})
	doc := &Document{Text: content, Blocks: b.blocks, TooDeepAt: learned.tooDeepAt, CutAt: None, fences: learned.fences}
	if parsed < len(src) {
		doc.CutAt = parsed
	}
	if b.changed {
		doc.Text = string(src)
	}
	for _, offset := range learned.openFences {
		doc.UnclosedFences = append(doc.UnclosedFences, offset)
	}
	slices.Sort(doc.UnclosedFences)
	return doc
}

// WithLineBreaks restores the lines of a text that was saved as one, with a backslash and an n for each break.
// An agent reads those as breaks. The result has the same length.
func WithLineBreaks(text string) string {
	isEscaped := strings.Contains(text, `\n\n`) || strings.HasPrefix(text, "#")
	if !isEscaped || strings.ContainsAny(strings.TrimSpace(text), "\r\n") {
		return text
	}
	return strings.ReplaceAll(text, `\n`, " \n")
}

// normaliseLineEnds keeps every offset: CRLF becomes a space and LF, a bare CR becomes LF.
func normaliseLineEnds(src []byte) (changed bool) {
	for {
		i := bytes.IndexByte(src, '\r')
		if i < 0 {
			return changed
		}
		src[i] = '\n'
		if i+1 < len(src) && src[i+1] == '\n' {
			src[i] = ' '
		}
		src, changed = src[i+1:], true
	}
}

type builder struct {
	src     []byte
	notes   *notes
	blocks  []Block
	heading int
	changed bool
}

// place is what a block inherits from its containers.
type place struct {
	quoted, inList bool
	leadIn         int
}

func (b *builder) children(parent ast.Node, at place) {
	previous := at.leadIn
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		inner, first := at, len(b.blocks)
		switch node := node.(type) {
		case *ast.List:
			inner.inList, inner.leadIn = true, previous
			for item := node.FirstChild(); item != nil; item = item.NextSibling() {
				b.children(item, inner)
			}
		case *ast.Blockquote:
			inner.quoted = at.quoted || !b.isAlert(node)
			b.children(node, inner)
		case *ast.FencedCodeBlock, *ast.CodeBlock:
			inner.leadIn = previous
			b.code(node, inner)
			if previous == None && node.PreviousSibling() != nil && first > 0 && len(b.blocks) > first {
				b.blocks[first].LeadIn = b.looseLeadIn(first)
			}
		case *ast.Heading:
			b.addHeading(node, at)
		case *ast.HTMLBlock:
			lines := node.Lines().Sliced(0, node.Lines().Len())
			if node.HasClosure() {
				lines = append(slices.Clone(lines), node.ClosureLine)
			}
			b.add(Comment, lines, place{leadIn: None})
		default:
			b.paragraph(node.Lines().Sliced(0, node.Lines().Len()), at)
		}
		previous = None
		if kind := node.Kind(); len(b.blocks) > first && (kind == ast.KindParagraph || kind == ast.KindTextBlock || kind == ast.KindHeading) {
			previous = len(b.blocks) - 1
		}
	}
}

func (b *builder) add(kind Kind, lines []text.Segment, at place) *Block {
	if len(lines) == 0 {
		return &Block{}
	}
	for i := 1; i < len(lines); i++ {
		for gap := lines[i-1].Stop; gap < lines[i].Start; gap++ {
			if b.src[gap] == '>' {
				b.src[gap], b.changed = ' ', true
			}
		}
	}
	b.blocks = append(b.blocks, Block{
		Kind: kind, Start: lines[0].Start, End: max(lines[0].Start, lines[len(lines)-1].Stop),
		Quoted: at.quoted, InList: at.inList, LeadIn: at.leadIn, Heading: b.heading,
	})
	return &b.blocks[len(b.blocks)-1]
}

// paragraph ends a quote at its first unmarked line. Markdown would continue the
// quote lazily, but whoever wrote that line meant it as their own text.
func (b *builder) paragraph(lines []text.Segment, at place) {
	if at.quoted {
		lazy := slices.IndexFunc(lines, func(line text.Segment) bool {
			return !bytes.ContainsRune(b.src[bytes.LastIndexByte(b.src[:line.Start], '\n')+1:line.Start], '>')
		})
		if lazy > 0 {
			b.add(Paragraph, lines[:lazy], at)
			lines, at.quoted = lines[lazy:], false
		}
	}
	b.add(Paragraph, lines, at)
}

// looseLeadIn finds what introduces code that follows more code of its language, or a list's last item without being indented under it.
func (b *builder) looseLeadIn(code int) int {
	switch before := &b.blocks[code-1]; {
	case before.Kind == Code && before.Language == b.blocks[code].Language:
		return before.LeadIn
	case before.Kind == Paragraph && before.InList && bytes.HasSuffix(bytes.TrimRight(b.src[before.Start:before.End], "*_ \n"), []byte(":")):
		return code - 1
	}
	return None
}

func (b *builder) code(node ast.Node, at place) {
	block := b.add(Code, node.Lines().Sliced(0, node.Lines().Len()), at)
	_, block.Unclosed = b.notes.openFences[node]
	block.Language = languageOf(node, b.src)
}

func languageOf(code ast.Node, src []byte) string {
	fenced, ok := code.(*ast.FencedCodeBlock)
	if !ok || fenced.Info == nil {
		return ""
	}
	language, _, _ := strings.Cut(string(src[fenced.Info.Segment.Start:fenced.Info.Segment.Stop]), " ")
	return strings.ToLower(language)
}

func (b *builder) addHeading(node *ast.Heading, at place) {
	for b.heading != None && int(b.blocks[b.heading].Level) >= node.Level {
		b.heading = b.blocks[b.heading].Heading
	}
	if lines := node.Lines(); lines.Len() > 0 {
		at.leadIn = None
		b.add(Heading, lines.Sliced(0, lines.Len()), at).Level = uint8(node.Level)
		b.heading = len(b.blocks) - 1
	}
}

func (b *builder) isAlert(quote *ast.Blockquote) bool {
	first := quote.FirstChild()
	if first == nil || first.Type() != ast.TypeBlock || first.Lines().Len() == 0 {
		return false
	}
	return bytes.HasPrefix(b.src[first.Lines().At(0).Start:], []byte("[!"))
}
