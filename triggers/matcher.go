package triggers

import (
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/text/markdown"
	"github.com/sweepd/sweepd/internal/wording/english"
	"github.com/sweepd/sweepd/internal/wording/passage"
	"github.com/sweepd/sweepd/internal/wording/pattern"
	"github.com/sweepd/sweepd/internal/wording/proviso"
	"github.com/sweepd/sweepd/internal/wording/shell"
)

// Matcher runs the rules. It is safe for concurrent use.
type Matcher struct {
	specs map[string]*ruleSpec
	// compiled waits until the fields below are ready.
	compiled func() error

	lexicon   *english.Lexicon
	wordings  []wording
	commands  []command
	prefilter prefilter
	// converses and guards are those of every rule's sorting.
	converses, guards []*pattern.Pattern
	names             shell.Names
	// own runs the user's rules, if there are any. Its commands before firstCommand are the built-in ones.
	own          *Matcher
	firstCommand int
}

// Match is a place where a rule's words stand.
type Match struct {
	Rule    string
	Message string
	// Help is advice that replaces the rule's, if there is any.
	Help string
	// Start and End are the byte offsets of the words; SentenceStart and SentenceEnd those of their sentence.
	Start, End                 int
	SentenceStart, SentenceEnd int
	// Reason is empty for an instruction, else "fence", "blockquote", "prohibition", "description", "message", "standing-rule" or "routine".
	Reason string
	// Pattern is the pattern or command that matched, as its rule file spells it.
	Pattern string
	// Proviso and Spot say which of the jobs that use the text the match concerns.
	Proviso proviso.Proviso
	Spot    passage.Spot
}

// Check returns the matches in a markdown prompt that has no front matter.
func (m *Matcher) Check(text string) []Match {
	matches := InBytes(text)
	reader := m.NewReader()
	reader.IsPrompt = true
	walk := reader.Markdown(markdown.Parse(text), passage.Suppress)
	for p := range walk {
		matches = m.InPassage(matches, p)
	}
	Excuse(matches, m.Gist(walk))
	return matches
}

// NewReader returns a reader whose passages InPassage understands.
func (m *Matcher) NewReader() *passage.Reader {
	if err := m.compiled(); err != nil {
		panic("the built-in rules do not compile: " + err.Error())
	}
	reader := passage.NewReader(m.lexicon)
	if m.own != nil {
		reader.Second = passage.NewReader(m.own.lexicon)
	}
	return reader
}

// InPassage appends the matches in one passage, at most one for each rule.
func (m *Matcher) InPassage(matches []Match, p *passage.Passage) []Match {
	found := finds{passage: p, matches: matches, first: len(matches), programs: m.prefilter.programs}
	m.matchCommands(&found)
	var buffer [64]attempt
	for _, a := range m.prefilter.attempts(buffer[:0], p.Sentence, p.IsProgram() || p.IsScript()) {
		found.tryWording(&m.wordings[a.wording], int(a.token))
	}
	for again := range p.Reread {
		found.matches = m.own.InPassage(found.matches, again)
	}
	return found.matches
}

// finds collects the matches of one passage.
type finds struct {
	passage *passage.Passage
	matches []Match
	first   int
	// incomplete lists the wordings whose parts after && the sentence lacks, so that they are looked for once.
	incomplete []*wording
	// programs are the names that start a command.
	programs *english.Set
	// coverage and excused spare a sentence with many hits from being searched again for each.
	coverage pattern.Coverage
	excused  []*ruleCase
}

func (f *finds) tryWording(w *wording, i int) {
	p := f.passage
	isFinding := func(match Match) bool { return match.Rule == w.rule.spec.ID && match.isFirm() }
	if slices.Contains(f.incomplete, w) || slices.ContainsFunc(f.matches[f.first:], isFinding) {
		return
	}
	hit, ok := w.MatchAt(p.Sentence, i)
	if !ok {
		return
	}
	if !w.HoldsAround(p.Sentence) {
		f.incomplete = append(f.incomplete, w)
		return
	}
	covers := func(other *pattern.Pattern) bool { return f.coverage.Covers(other, p.Sentence, hit.Anchor) }
	if !f.comesAfter(w.after, hit.Start) || slices.ContainsFunc(w.except, covers) {
		return
	}
	if p.Notice(); !w.inCode && f.inCommand(hit.Anchor) {
		return
	}
	mood := english.Order
	switch {
	case !w.inCode:
		mood = w.mood(p.Sentence, hit.Anchor)
	case !p.IsCode():
		mood = p.MoodOfUse(hit.Anchor)
	case f.inComment(p.Tokens[i].Start), p.IsPrinted(p.Tokens[i].Start), p.IsSourceFile() && !f.isPassedOn(i):
		mood = english.Description
	}
	if mood != noMatch {
		words := english.Range{Start: p.Tokens[hit.Start].Start, End: p.Tokens[hit.End-1].End}
		f.add(w.ruleCase, sighting{Range: words, pattern: w.String(), mood: mood, bare: w.inCode && f.isBare(hit.Start)})
	}
}

// isPassedOn reports whether source code hands token i to a program: in a call that starts one, or as a string of its own.
func (f *finds) isPassedOn(i int) bool {
	p, token := f.passage, f.passage.Tokens[i]
	before, after := p.Text[p.Line.Start:token.Start], p.Text[token.End:p.Line.End]
	isWholeString := strings.TrimRight(before, `"'`) != before && strings.TrimLeft(after, `"'`) != after
	return p.StartsProcess(token.Start) || !p.Has(i, english.Quoted) && p.Has(i, english.Symbol) && !strings.HasPrefix(p.Spelling(i), "-") ||
		isWholeString && !strings.Contains(before, "add_argument(")
}

func (f *finds) comesAfter(patterns []*pattern.Pattern, i int) bool {
	s := f.passage.Sentence
	return len(patterns) == 0 || slices.ContainsFunc(patterns, func(p *pattern.Pattern) bool { return p.FoundIn(s, 0, i) }) ||
		s.Previous != nil && anyFound(patterns, s.Previous)
}

// inCommand reports whether token i is part of a command or an expression, where words such as "add" and "list" are not English.
func (f *finds) inCommand(i int) bool {
	p := f.passage
	if p.IsCode() {
		return f.opensWithProgram() || f.inComment(p.Tokens[i].Start) && p.Judge(english.Order, false) == ""
	}
	code := p.Tokens[i].Code
	if !p.Has(i, english.InCode) {
		return false
	}
	// Words in code are an order only if the sentence is little else.
	return !strings.Contains(p.Text[code.Start:code.End], " ") || strings.ContainsAny(p.Text[code.Start:code.End], `-/.=$"[(_|`) || code.Start > p.Tokens[0].Start && p.Has(i, english.InCode) && p.Tokens[max(i-1, 0)].Code != code && p.Tokens[max(i-1, 0)].Word.Text == ","
}

// opensWithProgram reports whether a line of code starts with a program or a path. A lone "wait" is the shell's.
func (f *finds) opensWithProgram() bool {
	p := f.passage
	switch p.Tokens[0].Word.Text {
	case "echo", "cat":
		return true
	case "wait":
		if len(p.Tokens) == 1 {
			return true
		}
	}
	return p.Is(0, f.programs) && !p.IsVerb(0) || p.Has(0, english.Symbol) && !p.Has(0, english.Number)
}

// isBare reports whether no verb of the sentence's own stands before the code at token i.
func (f *finds) isBare(i int) bool {
	p := f.passage
	for i > 0 && p.Has(i, english.InCode) && p.Tokens[i-1].Code == p.Tokens[i].Code {
		i--
	}
	return p.OpensClause(i)
}

func (f *finds) inComment(offset int) bool {
	before := f.passage.Text[f.passage.Line.Start:offset]
	return strings.HasPrefix(strings.TrimSpace(before), "#") || strings.Contains(before, " # ")
}

// sighting is where a pattern matched, and what the sentence does with those words.
type sighting struct {
	english.Range
	pattern string
	mood    english.Mood
	// bare is true for a command with no verb of its own.
	bare, routine bool
}

func (f *finds) add(way *ruleCase, seen sighting) {
	p := f.passage
	id := way.rule.spec.ID
	i := slices.IndexFunc(f.matches[f.first:], func(match Match) bool { return match.Rule == id })
	if i >= 0 && (f.matches[f.first+i].isFirm() || seen.mood != english.Order) || slices.Contains(f.excused, way) {
		return
	}
	if way.isExcusedIn(p) || way.rule.isExcusedIn(p) {
		f.excused = append(f.excused, way)
		return
	}
	sentence := p.Range()
	if p.IsCode() {
		sentence = p.Line
	}
	match := Match{
		Rule: id, Message: way.message, Help: way.help, Pattern: seen.pattern, Reason: string(p.Judge(seen.mood, seen.bare)), Spot: p.SpotAt(seen.Start),
		Start: seen.Start, End: seen.End, SentenceStart: min(sentence.Start, seen.Start), SentenceEnd: max(sentence.End, seen.End),
	}
	if match.Reason == "" && seen.routine {
		match.Reason = proviso.Routine
	} else if match.Reason == "" {
		match.Proviso, match.Reason = way.provisoIn(p.Sentence)
	}
	switch {
	case i >= 0 && match.isFirmerThan(&f.matches[f.first+i]):
		f.matches[f.first+i] = match
	case i < 0 && !f.repeats(match):
		f.matches = append(f.matches, match)
	}
}

// repeats catches a line of code that the splitter made several sentences of.
func (f *finds) repeats(match Match) bool {
	for _, earlier := range slices.Backward(f.matches[:f.first]) {
		if earlier.SentenceStart != match.SentenceStart {
			break
		}
		if earlier.Rule == match.Rule && (earlier.Reason == "" || match.Reason != "") {
			return true
		}
	}
	return false
}

func (e *excuses) isExcusedIn(p *passage.Passage) bool {
	return anyFound(e.unless, p.Sentence) || len(e.unlessAfter)+len(e.unlessUnder) > 0 && p.Surroundings(func(s *english.Sentence, follows bool) bool {
		return follows && anyFound(e.unlessAfter, s) || !follows && anyFound(e.unlessUnder, s)
	})
}

func anyFound(patterns []*pattern.Pattern, s *english.Sentence) bool {
	return slices.ContainsFunc(patterns, func(p *pattern.Pattern) bool { return p.FoundIn(s, 0, len(s.Tokens)) })
}
