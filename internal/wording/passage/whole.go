package passage

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sweepd/sweepd/internal/text/markdown"
	"github.com/sweepd/sweepd/internal/wording/english"
	"github.com/sweepd/sweepd/internal/wording/shell"
)

// whole holds what is known of the text as a whole. Few passages need any of it, so each part is worked out at its first use.
type whole struct {
	outline      *shell.Outline
	holdings     *shell.Holdings
	tally        *english.Tally
	sectionCount int
}

func (r *Reader) outlined() *shell.Outline {
	if r.outline == nil {
		r.outline = shell.OutlineOf(r.doc.Text)
	}
	return r.outline
}

// IsPrinted reports whether a script only shows the text at offset.
func (p *Passage) IsPrinted(offset int) bool {
	return p.reader.language == Shell && p.reader.outlined().Prints(offset)
}

// Holdings tells what the text's own commands make and start.
func (p *Passage) Holdings() *shell.Holdings {
	r := p.reader
	if r.holdings != nil {
		return r.holdings
	}
	var commands []*shell.Command
	for _, block := range r.doc.Blocks {
		text := r.doc.Text[block.Start:block.End]
		if block.Kind == markdown.Code {
			commands = append(commands, shell.ParseAt(text, block.Start)...)
			continue
		}
		offset := block.Start
		for i, part := range strings.Split(text, "`") {
			// Prose may name a value in order to forbid it, but nobody forbids mktemp.
			if isCode := i%2 == 1; isCode && (!strings.Contains(part, "=") || strings.Contains(part, "mktemp")) {
				commands = append(commands, shell.ParseAt(part, offset)...)
			}
			offset += len(part) + 1
		}
	}
	r.holdings = shell.Survey(commands)
	return r.holdings
}

// IsForeign reports whether the text that was last walked is mostly in another language than English.
func (r *Reader) IsForeign() bool {
	const sample = 16 << 10
	if r.tally == nil {
		r.tally = &english.Tally{}
		isASCII := !strings.ContainsFunc(r.doc.Text[:min(len(r.doc.Text), sample)], func(r rune) bool { return r >= utf8.RuneSelf && unicode.IsLetter(r) })
		for _, block := range r.doc.Blocks {
			if isASCII && r.tally.IsPlainlyEnglish() {
				break
			}
			if block.Kind != markdown.Code && block.Start < sample {
				r.tally.Add(r.doc.Text[block.Start:min(block.End, sample)])
			}
		}
	}
	return r.tally.IsForeign()
}

// IsForeign reports whether the passage is prose in another language, of whose grammar nothing is known.
func (p *Passage) IsForeign() bool {
	return !p.IsCode() && p.reader.isForeignAt(p.Range())
}

func (r *Reader) isForeignAt(within english.Range) bool {
	var own english.Tally
	// The range of a sentence starts inside the code that opens it.
	if within.Start > 0 && r.doc.Text[within.Start-1] == '`' {
		within.Start--
	}
	own.Add(r.doc.Text[within.Start:within.End])
	return own.IsForeign() || own.Foreign >= own.English && r.IsForeign()
}

// MoodOfUse says what the passage does with the command, flag or file at token i.
// In another language a prompt is taken to order what it names, unless it holds a word of denial.
func (p *Passage) MoodOfUse(i int) english.Mood {
	switch {
	case p.IsCode():
		return english.Order
	case !p.reader.IsPrompt || !p.IsForeign():
		return p.UseMood(i)
	case p.DeniedAbroad(i):
		return english.Prohibition
	}
	return english.Order
}
