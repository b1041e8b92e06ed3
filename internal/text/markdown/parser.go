package markdown

import (
	"bytes"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// MaxDepth is the deepest nesting of quotes and lists that is parsed. goldmark's cost is quadratic in it.
const MaxDepth = 32

// MaxBlocks bounds the lines and list or quote markers of one text. goldmark's tree takes up to a kilobyte for each.
const MaxBlocks = 200_000

// withinBudget returns how much of src stays under MaxBlocks.
func withinBudget(src []byte) (size int) {
	if len(src) <= MaxBlocks {
		return len(src)
	}
	budget := MaxBlocks
	for line := range bytes.Lines(src) {
		markers := len(line) - len(bytes.TrimLeft(line, "-*+> \t0123456789.)"))
		markers -= bytes.Count(line[:markers], []byte(" "))
		if budget -= 1 + min(markers, MaxDepth); budget < 0 {
			break
		}
		size += len(line)
	}
	return size
}

// blockParser parses blocks only. goldmark's inline parsers, tables and link
// definitions each have inputs that take minutes or gigabytes.
var blockParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(parser.WithInlineParsers(util.Prioritized(skipInline{}, 100)), parser.WithBlockParsers(
		util.Prioritized(parser.NewSetextHeadingParser(), 100),
		util.Prioritized(parser.NewThematicBreakParser(), 200),
		util.Prioritized(shallow{parser.NewListParser()}, 300),
		util.Prioritized(parser.NewListItemParser(), 400),
		util.Prioritized(parser.NewCodeBlockParser(), 500),
		util.Prioritized(parser.NewATXHeadingParser(), 600),
		util.Prioritized(watchedFence{parser.NewFencedCodeBlockParser()}, 700),
		util.Prioritized(shallow{parser.NewBlockquoteParser()}, 800),
		util.Prioritized(commentsOnly{parser.NewHTMLBlockParser()}, 900),
		util.Prioritized(parser.NewParagraphParser(), 1000),
	))
})

// notes is what the wrapped parsers learn during one parse.
type notes struct {
	openFences map[ast.Node]int
	fences     []fence
	tooDeepAt  int
	// skipped stands in for the inline content of every block.
	skipped ast.Node
}

var notesKey = parser.NewContextKey()

func notesOf(pc parser.Context) *notes { return pc.Get(notesKey).(*notes) }

func parseBlocks(src []byte) (ast.Node, *notes) {
	learned := &notes{openFences: map[ast.Node]int{}, tooDeepAt: -1, skipped: ast.NewString(nil)}
	pc := parser.NewContext()
	pc.Set(notesKey, learned)
	return blockParser().Parse(text.NewReader(src), parser.WithContext(pc)), learned
}

// skipInline takes a whole block at its first character. Even with no inline
// parser, goldmark would walk every byte again and make a node for each line.
type skipInline struct{}

func (skipInline) Trigger() []byte { return []byte(" !\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~") }

func (skipInline) Parse(_ ast.Node, block text.Reader, pc parser.Context) ast.Node {
	for line, _ := block.PeekLine(); line != nil; line, _ = block.PeekLine() {
		block.AdvanceLine()
	}
	return notesOf(pc).skipped
}

// shallow declines to open a container past MaxDepth.
type shallow struct{ parser.BlockParser }

func (s shallow) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	depth := 0
	for node := parent; node != nil; node = node.Parent() {
		if node.Kind() == ast.KindList || node.Kind() == ast.KindBlockquote {
			depth++
		}
	}
	if depth < MaxDepth {
		return s.BlockParser.Open(parent, reader, pc)
	}
	if learned := notesOf(pc); learned.tooDeepAt < 0 {
		_, segment := reader.PeekLine()
		learned.tooDeepAt = segment.Start
	}
	return nil, parser.NoChildren
}

// watchedFence records where fences end and which never close, which goldmark's tree does not show.
type watchedFence struct{ parser.BlockParser }

func (w watchedFence) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	_, segment := reader.PeekLine()
	node, state := w.BlockParser.Open(parent, reader, pc)
	if node != nil {
		learned := notesOf(pc)
		learned.openFences[node] = segment.Start
		learned.fences = append(learned.fences, fence{segment.Start, segment.Stop, languageOf(node, reader.Source())})
	}
	return node, state
}

func (w watchedFence) Continue(node ast.Node, reader text.Reader, pc parser.Context) parser.State {
	learned := notesOf(pc)
	_, segment := reader.PeekLine()
	learned.fences[len(learned.fences)-1].end = segment.Stop
	state := w.BlockParser.Continue(node, reader, pc)
	if state&parser.Close != 0 {
		delete(learned.openFences, node)
	}
	return state
}

// commentsOnly leaves tags such as <example> to the paragraph parser. As HTML
// blocks they would swallow an opening fence and invert the rest of the file.
type commentsOnly struct{ parser.BlockParser }

func (c commentsOnly) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	if line, _ := reader.PeekLine(); !bytes.HasPrefix(bytes.TrimLeft(line, " \t"), []byte("<!--")) {
		return nil, parser.NoChildren
	}
	return c.BlockParser.Open(parent, reader, pc)
}
