package passage

import (
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/text/markdown"
	"github.com/sweepd/sweepd/internal/wording/english"
)

// leadIn is what a heading, a table header or the last sentence of a paragraph makes of what follows.
type leadIn struct {
	mood      english.Mood
	ordersRun bool
}

// Judge combines the mood that a sentence gives an action with the passage's
// surroundings. bare is true for a command with no verb of its own.
func (p *Passage) Judge(mood english.Mood, bare bool) Reason {
	r := p.reader
	block := &r.doc.Blocks[p.block]
	switch {
	case block.Kind == markdown.Code && !r.isLive(block):
		return Fence
	case block.Quoted && r.examples != Never:
		return Blockquote
	case mood == english.Order && !p.IsCode():
		mood = p.carried(block, bare)
	}
	switch mood {
	case english.Prohibition:
		return Prohibition
	case english.Description:
		return Description
	}
	return ""
}

func (r *Reader) isLive(code *markdown.Block) bool {
	switch {
	case r.examples != Suppress:
		return r.examples == Never
	case code.Unclosed || code.Language == "!":
		return true
	case code.LeadIn == markdown.None || !slices.Contains(shellLanguages, code.Language):
		return false
	}
	lead := &r.doc.Blocks[code.LeadIn]
	return r.readLeadIn(lead).ordersRun && (lead.Kind == markdown.Heading || r.above(lead) == english.Order)
}

// IsStepOfPrompt reports whether the passage is shell code in a prompt, under a lead-in that neither forbids it nor makes an example of it.
func (p *Passage) IsStepOfPrompt() bool {
	r := p.reader
	code := &r.doc.Blocks[p.block]
	if !r.IsPrompt || r.examples == Always || code.Quoted || !slices.Contains(shellLanguages, code.Language) {
		return false
	}
	return code.LeadIn == markdown.None || r.readLeadIn(&r.doc.Blocks[code.LeadIn]).mood == english.Order
}

// carried is the mood that the table, list or section around the passage gives it.
func (p *Passage) carried(block *markdown.Block, bare bool) english.Mood {
	r := p.reader
	if p.namesColumn {
		return english.Description
	}
	if p.cell != (english.Range{}) {
		if mood := r.read(p.header, true).mood; mood != english.Order {
			return mood
		}
		if p.cellGivesOrders(bare) {
			return english.Order
		}
		return english.Description
	}
	if block.Kind == markdown.Heading && (bare || p.IsTitle() && !p.isNumbered()) || p.isLinkText() {
		return english.Description
	}
	if previous := p.Previous; previous != nil && strings.HasSuffix(previous.Spelling(len(previous.Tokens)-1), ":") {
		return previous.Introduces()
	}
	// What follows an item's first sentence is usually the remedy, and stands on its own.
	if p.Previous != nil || p.Insists() {
		return english.Order
	}
	return r.above(block)
}

// cellGivesOrders is mostly false, since most tables list things. Under a header, it must say what to do.
func (p *Passage) cellGivesOrders(bare bool) bool {
	switch header := strings.ToLower(p.Text[p.header.Start:p.header.End]); {
	case header != "":
		return hasAny(header, remedyHeaders) || !bare && hasAny(header, actionHeaders)
	case bare:
		return !p.isRowAboutCommand()
	}
	return len(p.Tokens) > 1
}

// isRowAboutCommand reports whether the passage labels its row, or a command does.
func (p *Passage) isRowAboutCommand() bool {
	label := strings.TrimSpace(p.Text[p.rowLabel.Start:p.rowLabel.End])
	program, _, hasArguments := strings.Cut(label, " ")
	return p.cell == p.rowLabel || hasArguments && strings.HasPrefix(program, "`") && strings.Contains(p.Text[p.cell.Start:p.cell.End], program+" ")
}

var (
	remedyHeaders = []string{"fix", "solution", "remedy", "resolution", "to do", "step"}
	actionHeaders = []string{"action", "task", "instruction", "then", "handling", "response", "behavio", "rule", "how", " do ", "next"}
)

func hasAny(text string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// isNumbered reports whether a heading is a step, such as "Step 3: Wait For Approval".
func (p *Passage) isNumbered() bool {
	return p.Has(0, english.Number) || p.Has(1, english.Number) || p.Previous != nil && p.Previous.Has(len(p.Previous.Tokens)-1, english.Number)
}

// isLinkText reports whether the whole passage is the text of a link, which names a page.
func (p *Passage) isLinkText() bool {
	whole := p.Range()
	return len(p.Links) == 1 && p.Links[0].Start > whole.End && strings.HasSuffix(strings.TrimRight(p.Text[:whole.Start], "*`"), "[")
}

// above is the mood that a block gets from its list's lead-ins and then from its heading.
func (r *Reader) above(block *markdown.Block) english.Mood {
	for item := block; item.InList && item.LeadIn != markdown.None; {
		item = &r.doc.Blocks[item.LeadIn]
		if item.Kind == markdown.Heading {
			break
		}
		if mood := r.readLeadIn(item).mood; mood != english.Order {
			return mood
		}
		if !item.InList && strings.HasSuffix(strings.TrimRight(r.doc.Text[item.Start:item.End], "*_ \n"), ":") && r.readLeadIn(item).ordersRun {
			return english.Order
		}
	}
	if block.Heading == markdown.None || block.Kind == markdown.Heading {
		return english.Order
	}
	heading := &r.doc.Blocks[block.Heading]
	mood := r.readLeadIn(heading).mood
	// A title names the whole document, and a paragraph under "Examples" may be anything.
	if mood == english.Description && (heading.Level == 1 || !block.InList) {
		return english.Order
	}
	if mood == english.Prohibition && !block.InList && block != &r.doc.Blocks[block.Heading+1] {
		return english.Order
	}
	return mood
}

func (r *Reader) readLeadIn(block *markdown.Block) leadIn {
	return r.read(english.Range{Start: block.Start, End: block.End}, block.Kind == markdown.Heading)
}

func (r *Reader) read(within english.Range, isLabel bool) leadIn {
	lead, known := r.leadIns[within]
	if known {
		return lead
	}
	text := r.doc.Text[within.Start:within.End]
	isLabel = isLabel || !strings.HasSuffix(strings.TrimRight(text, "*_ \n"), ".")
	for s := range r.lookAround.Sentences(r.doc.Text, within) {
		// "Run the following. Report any errors." still orders the run.
		lead = leadIn{ordersRun: s.OrdersRun() || lead.ordersRun && s.Previous.PointsOn() && !strings.HasSuffix(s.Spelling(len(s.Tokens)-1), ":")}
		if isLabel || s.PointsOn() {
			lead.mood = s.Introduces()
		}
		if r.IsPrompt && r.isForeignAt(s.Range()) {
			if lead.ordersRun = !s.DeniedAbroad(len(s.Tokens) - 1); !lead.ordersRun && isLabel {
				lead.mood = english.Prohibition
			}
		}
	}
	r.leadIns[within] = lead
	return lead
}

// Surroundings yields the sentence before the passage, the two after it, and
// its lead-in and heading, where a timeout or an "interactive only" may stand.
func (p *Passage) Surroundings(visit func(s *english.Sentence, follows bool) (stop bool)) bool {
	r := p.reader
	each := func(within english.Range, limit int, follows bool) bool {
		for s := range r.lookAround.Sentences(r.doc.Text, within) {
			if visit(s, follows) {
				return true
			}
			if limit--; limit == 0 {
				break
			}
		}
		return false
	}
	whole := func(i int) english.Range {
		return english.Range{Start: r.doc.Blocks[i].Start, End: r.doc.Blocks[i].End}
	}
	block := &r.doc.Blocks[p.block]
	if p.Previous != nil && visit(p.Previous, false) || each(english.Range{Start: p.Range().End, End: p.extent.End}, 2, true) {
		return true
	}
	next, endsBlock := p.block+1, p.extent.End-p.Range().End < 8
	paragraphFollows := next < len(r.doc.Blocks) && r.doc.Blocks[next].Kind == markdown.Paragraph
	if endsBlock && paragraphFollows && each(whole(next), 1, true) {
		return true
	}
	return block.LeadIn != markdown.None && each(whole(block.LeadIn), 4, false) || block.Heading != markdown.None && each(whole(block.Heading), 1, false)
}
