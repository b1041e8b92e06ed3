package skill

import (
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/classify/lexicon"
	"github.com/sweepd/sweepd/internal/text/markdown"
	"github.com/sweepd/sweepd/internal/text/tree"
)

// zone is where in a skill a cue stands. The nearer the top, the more it says about the whole.
type zone int

const (
	inSummary zone = iota // the name, and the description up to its first ". "
	inDescription
	inHeading
	inBody
	inOpening // the description's first word, usually the skill's main verb; it is in the summary too
	zoneCount
)

// proseBudget bounds the body text searched for cues. Headings and commands are read to the end.
const proseBudget = 4 << 10

// tally is the weight of one kind of cue in each zone, and the first words that showed it.
type tally struct {
	weight [zoneCount]float64
	quotes []string
}

// document is what one pass over a skill's instructions found.
type document struct {
	front   *tree.Node
	tallies [topicCount]tally
	outline outline
	calls   calls
	// code is the Python, JSON and YAML that defines an agent.
	code       []file
	bytes      int
	hasScripts bool

	// counted holds how often each pattern has matched in each zone.
	counted [][zoneCount]uint8
	scanned int
}

func read(source *Source) *document {
	d := &document{counted: make([][zoneCount]uint8, cues().Patterns()), hasScripts: source.hasScripts}
	pages := source.instructions()
	if !slices.ContainsFunc(pages, file.isSkillFile) {
		d.code = source.definitions()
	}
	for _, page := range pages {
		d.readFrontMatter(page.front)
		if page.isSkillFile() && page.front.Child("description") == nil {
			d.readSummary("", openingParagraph(page.body))
		}
		d.readBody(page.body)
	}
	// An agent defined in code has its instructions in strings.
	for _, f := range d.code {
		for i, piece := range strings.Split(f.text[:min(len(f.text), 8*proseBudget)], `"`) {
			if i%2 == 1 && strings.Count(piece, " ") > 1 {
				d.scan(piece, inDescription)
			}
		}
	}
	return d
}

func (d *document) readFrontMatter(front *tree.Node) {
	if d.front == nil {
		d.front = front
	}
	d.readSummary(spelling(front, "name"), spelling(front, "description"))
}

// openingParagraph stands in for the description of a skill that has none.
func openingParagraph(body string) string {
	for line := range strings.Lines(body[:min(len(body), proseBudget)]) {
		if line = strings.TrimSpace(line); line != "" && !strings.ContainsAny(line[:1], "#-`<|") {
			return line
		}
	}
	return ""
}

func (d *document) readSummary(name, description string) {
	summary, rest, _ := strings.Cut(description, ". ")
	summary = strings.TrimLeft(summary, "\"'>|- \t\r\n")
	verb, _, _ := strings.Cut(summary, " ")
	d.scan(verb, inOpening)
	d.scan(name, inSummary)
	d.scan(summary, inSummary)
	d.scan(rest, inDescription)
	if hasForeignLetters(summary) {
		d.scanForeign(summary)
	}
}

func (d *document) readBody(body string) {
	d.bytes += len(body)
	var previous string
	proseStart := 0
	for line := range markdown.Lines(body) {
		if line.OpensFence || line.Level > 0 {
			d.scanSection(body[proseStart:line.Start])
		}
		if line.Fenced || line.Level > 0 {
			proseStart = line.Start + len(line.Text)
		}
		switch {
		case line.OpensFence:
			d.calls.openFence(line.Language, previous, d.outline.place())
		case line.Fenced:
			d.calls.fencedLine(line.Text)
		case line.Level > 0:
			d.outline.heading(line.Level, line.Title)
			d.scan(line.Title, inHeading)
		default:
			d.outline.line(line)
			d.calls.proseLine(line.Text, d.outline.place())
			previous = line.Text
		}
	}
	d.scanSection(body[proseStart:])
}

// scanSection passes over set-up notes and examples, which say little of what a run does.
func (d *document) scanSection(text string) {
	if d.outline.place().role < aside {
		d.scan(text, inBody)
	}
}

func (d *document) scan(text string, z zone) {
	// A repeat adds evidence only in the body, and only so far.
	repeats := uint8(1)
	if z == inBody {
		repeats = 3
		text = text[:min(len(text), proseBudget-d.scanned)]
		d.scanned += len(text)
	}
	if len(text) < len("api") {
		return
	}
	cues().Scan(text, func(hit lexicon.Hit[cue]) {
		seen := &d.counted[hit.Pattern][z]
		if *seen == repeats {
			return
		}
		*seen++
		t := &d.tallies[hit.Meaning.topic]
		t.weight[z] += hit.Meaning.weight / float64(*seen)
		if *seen == 1 && len(t.quotes) < 3 {
			t.quotes = append(t.quotes, text[hit.Start:hit.End])
		}
	})
}

// weigh sums a topic's cues, with a factor for each zone.
func (d *document) weigh(t topic, factors [zoneCount]float64) (total float64) {
	for z, weight := range d.tallies[t].weight {
		total += weight * factors[z]
	}
	return total
}

func (d *document) mentions(t topic) float64 { return d.weigh(t, [zoneCount]float64{1, 1, 1, 1}) }

func (d *document) cite(t topic) string {
	var quotes []string
	for _, match := range d.tallies[t].quotes {
		if quote := `"` + lexicon.Quote(match) + `"`; !slices.Contains(quotes, quote) {
			quotes = append(quotes, quote)
		}
	}
	return strings.Join(quotes, ", ")
}

// inCode counts the literals in the code that defines the agent.
func (d *document) inCode(literals ...string) (count int) {
	for _, f := range d.code {
		for _, literal := range literals {
			count += strings.Count(f.text, literal)
		}
	}
	return count
}
