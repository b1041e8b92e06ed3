package triggers

import (
	"cmp"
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
	// Mood is what the sentence itself does with the words: "order", "prohibition" or "description".
	Mood string
	// Proviso and Spot say which of the jobs that use the text the match concerns.
	Proviso proviso.Proviso
	Spot    passage.Spot
}

// Check returns the matches in a markdown prompt that has no front matter.
func (m *Matcher) Check(text string) []Match { return m.check(text, passage.Suppress, nil) }

// Try is Check with the "examples" setting given. It also returns the matches that a rule's
// own exceptions void, which no report lists. Their Reason names the key and its pattern.
func (m *Matcher) Try(text, examples string) []Match {
	var voided []Match
	matches := m.check(text, passage.Examples(examples), &voided)
	matches = append(matches, voided...)
	slices.SortStableFunc(matches, func(a, b Match) int { return a.SentenceStart - b.SentenceStart })
	return slices.Compact(matches)
}

func (m *Matcher) check(text string, examples passage.Examples, voided *[]Match) []Match {
	matches := InBytes(text)
	reader := m.NewReader()
	reader.IsPrompt = true
	walk := reader.Markdown(markdown.Parse(text), examples)
	for p := range walk {
		matches = m.inPassage(matches, p, voided)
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
	return m.inPassage(matches, p, nil)
}

func (m *Matcher) inPassage(matches []Match, p *passage.Passage, voided *[]Match) []Match {
	found := finds{passage: p, voided: voided, matches: matches, first: len(matches), programs: m.prefilter.programs}
	m.matchCommands(&found)
	var buffer [64]attempt
	for _, a := range m.prefilter.attempts(buffer[:0], p.Sentence, p.IsProgram() || p.IsScript()) {
		found.tryWording(&m.wordings[a.wording], int(a.token))
	}
	for again := range p.Reread {
		found.matches = m.own.inPassage(found.matches, again, voided)
	}
	return found.matches
}

// finds collects the matches of one passage.
type finds struct {
	passage *passage.Passage
	matches []Match
	first   int
	// voided is nil unless a person wants to see what the exceptions dropped.
	voided *[]Match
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
	seen := sighting{Range: english.Range{Start: p.Tokens[hit.Start].Start, End: p.Tokens[hit.End-1].End}, pattern: w.String()}
	if why := f.exception(w, hit); why != "" {
		if f.voided != nil {
			seen.mood = f.moodOf(w, hit, i)
			f.void(w.ruleCase, seen, why)
		}
		return
	}
	p.Notice()
	seen.mood, seen.bare = f.moodOf(w, hit, i), w.inCode && f.isBare(hit.Start)
	switch {
	case !w.inCode && f.inCommand(hit.Anchor):
		f.void(w.ruleCase, seen, "the words are part of a command")
	case seen.mood == noMatch:
		f.void(w.ruleCase, seen, "the case needs the words to be forbidden")
	default:
		f.add(w.ruleCase, seen)
	}
}

// exception says which of a case's "after" and "except" voids the hit, if either does.
func (f *finds) exception(w *wording, hit pattern.Hit) string {
	if !f.comesAfter(w.after, hit.Start) {
		return "after: none of its patterns comes first"
	}
	for _, other := range w.except {
		if f.coverage.Covers(other, f.passage.Sentence, hit.Anchor) {
			return "except: " + other.String()
		}
	}
	return ""
}

// moodOf judges a hit that was found from token i.
func (f *finds) moodOf(w *wording, hit pattern.Hit, i int) english.Mood {
	p := f.passage
	switch {
	case !w.inCode:
		return w.mood(p.Sentence, hit.Anchor)
	case !p.IsCode():
		return p.MoodOfUse(hit.Anchor)
	case f.inComment(p.Tokens[i].Start), p.IsPrinted(p.Tokens[i].Start), p.IsSourceFile() && !f.isPassedOn(i):
		return english.Description
	}
	return english.Order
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
	text, before := p.Text[code.Start:code.End], &p.Tokens[max(i-1, 0)]
	isListed := code.Start > p.Tokens[0].Start && before.Code != code && before.Word.Text == ","
	return isListed || !strings.Contains(text, " ") || strings.ContainsAny(text, `-/.=$"[(_|`)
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
	if why := cmp.Or(way.excuseIn(p), way.rule.excuseIn(p)); why != "" {
		f.excused = append(f.excused, way)
		f.void(way, seen, why)
		return
	}
	match := f.matchOf(way, seen, string(p.Judge(seen.mood, seen.bare)))
	match.Spot = p.SpotAt(seen.Start)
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

func (f *finds) void(way *ruleCase, seen sighting, why string) {
	if f.voided != nil {
		*f.voided = append(*f.voided, f.matchOf(way, seen, why))
	}
}

func (f *finds) matchOf(way *ruleCase, seen sighting, reason string) Match {
	sentence := f.passage.Range()
	if f.passage.IsCode() {
		sentence = f.passage.Line
	}
	return Match{
		Rule: way.rule.spec.ID, Message: way.message, Help: way.help, Pattern: seen.pattern, Mood: moodNames[seen.mood], Reason: reason,
		Start: seen.Start, End: seen.End, SentenceStart: min(sentence.Start, seen.Start), SentenceEnd: max(sentence.End, seen.End),
	}
}

var moodNames = map[english.Mood]string{english.Order: "order", english.Prohibition: "prohibition", english.Description: "description"}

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

// excuseIn names the key and the pattern that void a match in the passage, or returns "".
func (e *excuses) excuseIn(p *passage.Passage) (why string) {
	holds := func(key string, patterns []*pattern.Pattern, s *english.Sentence) bool {
		if found := firstFound(patterns, s); found != nil {
			why = key + ": " + found.String()
		}
		return why != ""
	}
	if !holds("unless", e.unless, p.Sentence) && len(e.unlessAfter)+len(e.unlessUnder) > 0 {
		p.Surroundings(func(s *english.Sentence, follows bool) bool {
			if follows {
				return holds("unless_after", e.unlessAfter, s)
			}
			return holds("unless_under", e.unlessUnder, s)
		})
	}
	return why
}

func firstFound(patterns []*pattern.Pattern, s *english.Sentence) *pattern.Pattern {
	for _, p := range patterns {
		if p.FoundIn(s, 0, len(s.Tokens)) {
			return p
		}
	}
	return nil
}

func anyFound(patterns []*pattern.Pattern, s *english.Sentence) bool {
	return firstFound(patterns, s) != nil
}
