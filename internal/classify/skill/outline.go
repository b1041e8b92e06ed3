package skill

import (
	"strings"
	"sync"

	"github.com/sweepd/sweepd/internal/classify/lexicon"
	"github.com/sweepd/sweepd/internal/text/markdown"
)

// role is what a section is for, going by its heading.
type role int

const (
	plain role = iota
	procedure
	// catalogue sections number things that are not steps; asides are not part of a run.
	catalogue
	aside
	example
)

var roles = sync.OnceValue(func() *lexicon.Lexicon[role] {
	return lexicon.Compile(
		lexicon.Means(procedure, `workflow|process|steps|procedure|instructions|pipeline|phases|stages|methodology|protocol|
			sequence|flow|execution|playbook|loop|cycle,
			how it|this works, how to run|proceed, step by step, what to do`),
		lexicon.Means(catalogue, `capabilities|concepts|principles|patterns|practices|rules|features|types|tips|pitfalls|mistakes|workflows|cases|tasks|options|
			components|categories|guidelines|resources|references|notes|checklist|operations|standards|conventions, when to`),
		lexicon.Means(aside, `setup|install*|installation|prerequisites|requirements|troubleshooting|configuration|authentication|preamble|telemetry|uninstall,
			^integration|integrations, related skills`),
		lexicon.Means(example, `example|examples|sample|template|templates`),
	)
})

// The ways to number phases, most telling first.
const (
	phaseHeadings = iota
	stepHeadings
	numberedHeadings
	listedSteps
	looseSteps
	numberingCount
)

// outline follows a document's headings and finds its longest run of numbered phases.
type outline struct {
	// open holds the role of the section open at each heading level.
	open     [7]role
	level    int
	headings int
	// hasProcedure is true once a heading has announced steps, numbered or not.
	hasProcedure bool
	runs         [numberingCount]run
	// phase is the number of the phase being read, or 0 outside one; phaseLevel is its heading's.
	phase, phaseLevel int
}

type run struct{ last, length, longest int }

func (r *run) add(number int) {
	switch {
	case r.length > 0 && number == r.last:
	case r.length > 0 && number == r.last+1:
		r.length++
	default:
		r.length = 1
	}
	r.last, r.longest = number, max(r.longest, r.length)
}

// place says where a line stands.
type place struct {
	role  role
	phase int
}

func (o *outline) place() place { return place{o.open[o.level], o.phase} }

func (o *outline) heading(level int, title string) {
	o.headings++
	parent := o.open[min(level-1, o.level)]
	for skipped := o.level + 1; skipped < level; skipped++ {
		o.open[skipped] = parent
	}
	if level <= o.phaseLevel {
		o.phase, o.phaseLevel = 0, 0
	}
	o.level, o.open[level] = level, parent
	o.runs[listedSteps].length, o.runs[looseSteps].length = 0, 0
	numbering, number, numbered := numberOf(title)
	switch {
	case !numbered && level > 1:
		own := plain
		roles().Scan(title, func(hit lexicon.Hit[role]) { own = max(own, hit.Meaning) })
		if own == plain && hasForeignLetters(title) {
			own = foreignRole(title)
		}
		if own != plain && parent < aside {
			o.open[level], o.hasProcedure = own, o.hasProcedure || own == procedure
		}
	case !numbered || parent >= aside:
	case numbering != numberedHeadings || parent == procedure || parent == plain && opensWithOrder(title):
		o.runs[numbering].add(number)
		if o.phaseLevel == 0 {
			o.phase, o.phaseLevel = o.runs[numbering].length, level
		}
	}
}

func (o *outline) line(line markdown.Line) {
	first, section := line.Text[0], o.open[o.level]
	mayBeNumbered := isDigit(first) || first == 'S' || first == 'P' || strings.HasPrefix(line.Text, "**")
	if line.Indent > 1 || !mayBeNumbered || section >= catalogue || o.phaseLevel > 0 {
		return
	}
	numbering, number, numbered := numberOf(line.Text)
	switch {
	case !numbered:
	case numbering != numberedHeadings:
		o.runs[numbering].add(number)
		o.phase = o.runs[numbering].length
	case section == procedure:
		o.runs[listedSteps].add(number)
		o.phase = number
	case opensWithOrder(line.Text):
		o.runs[looseSteps].add(number)
		o.phase = number
	}
}

// numberOf reads "Phase 2", "Step 2" or "2." at the start of a heading or line.
func numberOf(text string) (numbering, number int, ok bool) {
	text, numbering = strings.TrimLeft(text, "*_ "), numberedHeadings
	if text != "" && !isDigit(text[0]) {
		for _, label := range []struct {
			word      string
			numbering int
		}{
			{"phase", phaseHeadings}, {"stage", phaseHeadings}, {"step", stepHeadings}, {"pass", stepHeadings},
			{"フェーズ", phaseHeadings}, {"阶段", phaseHeadings}, {"ステップ", stepHeadings}, {"步骤", stepHeadings},
		} {
			if len(text) > len(label.word) && strings.EqualFold(text[:len(label.word)], label.word) {
				text, numbering = strings.TrimLeft(text[len(label.word):], " "), label.numbering
				break
			}
		}
	}
	digits := 0
	for ; digits < min(len(text), 2) && isDigit(text[digits]); digits++ {
		number = 10*number + int(text[digits]-'0')
	}
	rest := text[digits:]
	return numbering, number, digits > 0 && (numbering != numberedHeadings || strings.HasPrefix(rest, ". ") || strings.HasPrefix(rest, ") "))
}

func opensWithOrder(numbered string) bool {
	text := strings.TrimLeft(numbered, "0123456789.)*_ ")
	verb, _, _ := strings.Cut(text, " ")
	found := false
	orders().Scan(verb, func(lexicon.Hit[struct{}]) { found = true })
	return found
}

var orders = sync.OnceValue(func() *lexicon.Lexicon[struct{}] {
	return lexicon.Compile(lexicon.Means(struct{}{}, `ask|analyze|analyse|apply|assess|build|calculate|call|check|choose|classify|collect|compare|
		compute|confirm|create|decide|define|deliver|deploy|detect|determine|dispatch|draft|evaluate|extract|fetch|find|fix|form|format|gather|generate|get|
		identify|inspect|list|load|map|merge|open|outline|parse|pick|plan|prepare|present|produce|propose|pull|query|rank|read|render|report|reproduce|
		research|return|review|run|save|scan|score|search|select|send|spawn|summarize|summarise|synthesize|test|understand|update|validate|verify|write`))
})
