// Package passage walks a document sentence by sentence and says, for each,
// whether the agent will take it as an instruction or as an example.
package passage

import (
	"hash/maphash"
	"iter"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/text/markdown"
	"github.com/sweepd/sweepd/internal/wording/english"
)

// Reason says why a match is no instruction. It is empty for one that is.
type Reason string

// The reasons, as they stand in a report.
const (
	Fence       Reason = "fence"
	Blockquote  Reason = "blockquote"
	Prohibition Reason = "prohibition"
	Description Reason = "description"
)

// Examples is the "examples" setting: how fences and blockquotes are taken.
type Examples string

// Suppress judges each by its lead-in; Always takes all as examples; Never takes none.
const (
	Suppress Examples = "suppress"
	Always   Examples = "always"
	Never    Examples = "never"
)

// Passage is a sentence of prose or a line of code. It is valid until the walk moves on.
type Passage struct {
	*english.Sentence
	// Line is the whole line of code, continuations included. It is empty for prose.
	Line english.Range

	reader *Reader
	block  int
	// isProgram is true in a fence of source code or data.
	isProgram bool
	// cell is the table cell that holds the sentence, and header the one above it.
	cell, header english.Range
	// rowLabel is the first cell of the row.
	rowLabel english.Range
	// namesColumn is true in a table's header row.
	namesColumn bool
	extent      english.Range
}

// Walk yields the passages of one text, in order.
type Walk = iter.Seq[*Passage]

// Reader walks documents. It keeps buffers, so each goroutine needs its own.
type Reader struct {
	// SkipsDullBlocks has the reader pass over a block if nobody took Notice of
	// an equal one before. Skills share a good third of their text.
	SkipsDullBlocks bool
	// IsPrompt is for a text that is written to be carried out, as opposed to a page that an agent may consult.
	IsPrompt bool
	// Second, if set, knows other words. Reread uses it.
	Second  *Reader
	dull    map[uint64]bool
	noticed bool

	splitter, lookAround *english.Splitter

	doc      *markdown.Document
	examples Examples
	language Language
	leadIns  map[english.Range]leadIn
	whole
}

// Language is what a text is written in.
type Language uint8

// Program is any source code but a shell's.
const (
	Markdown Language = iota
	Shell
	Program
)

// NewReader returns a Reader for sentences over lexicon.
func NewReader(lexicon *english.Lexicon) *Reader {
	return &Reader{splitter: lexicon.NewSplitter(), lookAround: lexicon.NewSplitter(), leadIns: map[english.Range]leadIn{}, dull: map[uint64]bool{}}
}

// Markdown yields the passages of a document.
func (r *Reader) Markdown(doc *markdown.Document, examples Examples) Walk {
	r.doc, r.examples, r.language = doc, examples, Markdown
	return r.walk
}

// Script yields the lines of a script, every one of them live. Comments are left out.
func (r *Reader) Script(text string, language Language) Walk {
	block := markdown.Block{Kind: markdown.Code, End: len(text), Language: "sh", LeadIn: markdown.None, Heading: markdown.None}
	r.doc = &markdown.Document{Text: strings.NewReplacer("\r\n", " \n", "\r", "\n").Replace(text), Blocks: []markdown.Block{block}}
	r.examples, r.language = Never, language
	return r.walk
}

func (r *Reader) walk(yield func(*Passage) bool) {
	clear(r.leadIns)
	r.whole = whole{}
	if second := r.Second; second != nil {
		clear(second.leadIns)
		second.doc, second.examples, second.language, second.IsPrompt, second.whole = r.doc, r.examples, r.language, r.IsPrompt, whole{}
	}
	p := &Passage{reader: r}
	for i := range r.doc.Blocks {
		block := &r.doc.Blocks[i]
		*p = Passage{reader: r, block: i, isProgram: isProgram(block)}
		extent := english.Range{Start: block.Start, End: block.End}
		key := r.keyOf(block)
		if r.dull[key] {
			continue
		}
		r.noticed = false
		var more bool
		switch {
		case block.Kind == markdown.Code && (!block.Unclosed || r.examples == Always):
			more = p.lines(extent, yield)
		case block.Kind == markdown.Code:
			more = p.unclosed(extent, yield)
		case isTable(r.doc.Text[block.Start:block.End]):
			more = p.table(extent, yield)
		default:
			more = p.sentences(extent, yield)
		}
		if !more {
			return
		}
		if !r.noticed && r.SkipsDullBlocks {
			if len(r.dull) >= mostDullBlocks {
				clear(r.dull)
			}
			r.dull[key] = true
		}
	}
}

const mostDullBlocks = 100_000

var blockSeed = maphash.MakeSeed()

// keyOf is equal for blocks that would be split into the same passages.
func (r *Reader) keyOf(block *markdown.Block) uint64 {
	key := maphash.String(blockSeed, r.doc.Text[block.Start:block.End]) + uint64(block.Kind)
	for _, flag := range []bool{block.Unclosed, block.InList, isProgram(block), r.language == Shell, r.language == Program} {
		if key *= 3; flag {
			key++
		}
	}
	return key
}

// Notice records that the passage's own words mean something to the caller, whatever their surroundings make of them.
func (p *Passage) Notice() { p.reader.noticed = true }

// Reread yields the passage's paragraph, cell or line as the Second reader splits it. It does so
// at the first sentence only, since two lexicons need not agree on where a sentence ends.
func (p *Passage) Reread(yield func(*Passage) bool) {
	if p.reader.Second == nil || p.Previous != nil {
		return
	}
	again := *p
	again.reader, p.reader.Second.noticed = p.reader.Second, false
	again.sentences(p.extent, yield)
	p.reader.noticed = p.reader.noticed || again.reader.noticed
}

func (p *Passage) sentences(within english.Range, yield func(*Passage) bool) bool {
	p.extent = within
	for p.Sentence = range p.reader.splitter.Sentences(p.reader.doc.Text, within) {
		if !yield(p) {
			return false
		}
	}
	return true
}

func (p *Passage) lines(within english.Range, yield func(*Passage) bool) bool {
	text := p.reader.doc.Text
	for start := within.Start; start < within.End; start = p.Line.End + 1 {
		p.Line = english.Range{Start: start, End: start}
		for continues := true; continues; {
			size := strings.IndexByte(text[p.Line.End:within.End], '\n')
			if size < 0 {
				p.Line.End = within.End
				break
			}
			line := strings.TrimRight(text[p.Line.End:p.Line.End+size], " ")
			continues = strings.HasSuffix(line, `\`) || strings.HasSuffix(line, "&&") || strings.HasSuffix(line, "|") && !strings.HasPrefix(line, "|")
			if p.Line.End += size; continues {
				p.Line.End++
			}
		}
		if line := strings.TrimSpace(text[start:p.Line.End]); p.IsScript() && (strings.HasPrefix(line, "#") || strings.HasPrefix(line, "// ")) {
			continue
		}
		// In an example of source code, only a command-line flag can mean anything to a rule.
		if p.isProgram && p.reader.examples != Never && !strings.Contains(text[start:p.Line.End], "--") {
			continue
		}
		if !p.sentences(p.Line, yield) {
			return false
		}
	}
	return true
}

// unclosed reads the first lines after a fence that never closes as code, and
// from the first blank line or whole sentence on as the prose that they were meant to be.
func (p *Passage) unclosed(within english.Range, yield func(*Passage) bool) bool {
	text := p.reader.doc.Text
	isCode := true
	for start := within.Start; start < within.End; isCode = false {
		end := start
		for line := range strings.Lines(text[start:within.End]) {
			if isCode && isSentence(line) {
				break
			}
			if end += len(line); strings.TrimSpace(line) == "" {
				break
			}
		}
		read := p.lines
		if p.Line = (english.Range{}); !isCode {
			read = p.sentences
		}
		if !read(english.Range{Start: start, End: end}, yield) {
			return false
		}
		start = end
	}
	return true
}

func isSentence(line string) bool {
	line = strings.TrimSpace(line)
	return strings.Count(line, " ") >= 2 && line[0] >= 'A' && line[0] <= 'Z' && strings.HasSuffix(line, ".")
}

func isTable(text string) bool {
	return strings.HasPrefix(text, "|") || strings.Contains(text, "\n|") || strings.Contains(text, "-|-") || strings.Contains(text, "- | -")
}

func (p *Passage) table(within english.Range, yield func(*Passage) bool) bool {
	var headers []english.Range
	start := within.Start
	for line := range strings.Lines(p.reader.doc.Text[within.Start:within.End]) {
		cells := splitCells(line, start)
		end := start + len(line)
		p.namesColumn = headers == nil && len(cells) > 1 && strings.Contains(p.reader.doc.Text[end:min(within.End, end+12)], "--")
		for column, cell := range cells {
			p.cell, p.header = english.Range{}, english.Range{}
			if len(cells) > 1 {
				p.cell, p.rowLabel = cell, cells[min(column, 1)]
			}
			if column < len(headers) {
				p.header = headers[column]
			}
			if !p.sentences(cell, yield) {
				return false
			}
		}
		if start = end; p.namesColumn {
			headers = cells
		}
	}
	return true
}

func splitCells(line string, offset int) (cells []english.Range) {
	start, inCode := 0, false
	for i := range len(line) {
		switch {
		case line[i] == '`':
			inCode = !inCode
		case line[i] == '|' && !inCode && (i == 0 || line[i-1] != '\\'):
			cells = append(cells, english.Range{Start: offset + start, End: offset + i})
			start = i + 1
		}
	}
	return append(cells, english.Range{Start: offset + start, End: offset + len(line)})
}

// IsCode reports whether the passage is a line of a code block or a script.
func (p *Passage) IsCode() bool { return p.Line.End > p.Line.Start }

// IsScript reports whether a program, not an agent, will read the passage.
func (p *Passage) IsScript() bool { return p.reader.language != Markdown }

// IsSourceFile reports whether the passage is a line of a script in another language than a shell's.
func (p *Passage) IsSourceFile() bool { return p.reader.language == Program }

// StartsProcess reports whether a line of source code has, by offset, come to a call that runs a command.
func (p *Passage) StartsProcess(offset int) bool {
	calls := []string{"system(", "subprocess.", "popen(", "execSync(", "exec(", "execute(", "spawn(", "spawnSync(", "run("}
	return hasAny(p.Text[p.Line.Start:offset], calls)
}

// IsInPrompt reports whether the passage is a part of a text that is written to be carried out.
func (p *Passage) IsInPrompt() bool { return p.reader.IsPrompt }

// OpensListItem reports whether the passage is the first sentence of an item in a list.
func (p *Passage) OpensListItem() bool {
	return p.Previous == nil && !p.IsCode() && p.reader.doc.Blocks[p.block].InList
}

// LeadIn is the text of the paragraph or heading that introduces the passage's list, or "".
func (p *Passage) LeadIn() string {
	doc := p.reader.doc
	if lead := doc.Blocks[p.block].LeadIn; lead != markdown.None {
		return doc.Text[doc.Blocks[lead].Start:doc.Blocks[lead].End]
	}
	return ""
}

var (
	shellLanguages = []string{"", "!", "sh", "bash", "zsh", "shell", "console", "terminal", "fish", "powershell", "pwsh", "ps1", "cmd", "bat", "batch", "sql"}
	proseLanguages = []string{"text", "txt", "plain", "plaintext", "markdown", "md", "prompt"}
)

// IsProgram reports whether the passage is source code or data, in which English and bare commands mean nothing.
func (p *Passage) IsProgram() bool { return p.isProgram }

func isProgram(block *markdown.Block) bool {
	isKnown := slices.Contains(shellLanguages, block.Language) || slices.Contains(proseLanguages, block.Language)
	return block.Kind == markdown.Code && !block.Unclosed && !isKnown
}
