package markdown

import (
	"iter"
	"strings"
)

// fence is the extent of a fenced block, its opening and closing lines included.
type fence struct {
	start, end int
	language   string
}

// Line is a line of a document, trimmed.
type Line struct {
	Text string
	// Indent counts the blanks before Text; Start is Text's offset in the document.
	Indent, Start int
	// Fenced is true from a fence's opening line to its closing one.
	Fenced, OpensFence bool
	Language           string
	// Level and Title are set on the first line of a heading that is not quoted.
	Level int
	Title string
}

// Lines yields the lines of content that are not blank, with their list and quote marks.
func Lines(content string) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		doc := Parse(content)
		fences, blocks, end := doc.fences, doc.Blocks, 0
		content := WithLineBreaks(content)
		for parsed := range strings.Lines(doc.Text) {
			start := end
			end += len(parsed)
			raw := content[start:end]
			line := Line{Text: strings.TrimSpace(raw)}
			if line.Text == "" {
				continue
			}
			line.Indent = strings.Index(raw, line.Text)
			line.Start = start + line.Indent
			for len(fences) > 0 && fences[0].end <= start {
				fences = fences[1:]
			}
			if len(fences) > 0 && fences[0].start < end {
				line.Fenced, line.OpensFence, line.Language = true, fences[0].start >= start, fences[0].language
			}
			for ; len(blocks) > 0 && blocks[0].Start < end; blocks = blocks[1:] {
				if block := &blocks[0]; block.Kind == Heading && !block.Quoted {
					line.Level, line.Title = int(block.Level), doc.Text[block.Start:block.End]
				}
			}
			if !yield(line) {
				return
			}
		}
	}
}
