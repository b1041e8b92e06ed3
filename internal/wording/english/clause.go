package english

import (
	"slices"
	"strings"
)

// Mood is what a sentence does with an action.
type Mood uint8

// An Order tells the reader to do it, a Prohibition not to; a Description only speaks of it.
const (
	Order Mood = iota
	Prohibition
	Description
)

func (m Mood) negatedIf(negated bool) Mood {
	if negated && m == Order {
		return Prohibition
	}
	return m
}

type clauseKind uint8

const (
	// imperative opens with a bare verb: "delete the file".
	imperative clauseKind = iota
	// fronted sets the scene for another clause: "if it fails", "every Friday".
	fronted
	// statement is anything else, a lone noun phrase included.
	statement
)

// link is how a clause joins the one before.
type link struct {
	// hard is the start of the sentence, a colon, a semicolon or a dash.
	hard, comma bool
	word        string
}

type clause struct {
	start, end int
	// head is the first token after fillers and negation.
	head    int
	link    link
	kind    clauseKind
	negated bool
	mood    Mood
	// frame is what a label before a colon makes of the clause: "Never: ...".
	frame Mood
}

// ClauseAt returns the tokens, from start up to end, of the clause that holds token i.
func (s *Sentence) ClauseAt(i int) (start, end int) {
	c := s.clause(i)
	return c.start, c.end
}

// OpensClause reports whether only fillers and negation stand before token i in its clause.
func (s *Sentence) OpensClause(i int) bool { return i <= s.clause(i).head }

func (s *Sentence) clause(i int) *clause { return &s.clauses[s.clauseIndex(i)] }

func (s *Sentence) clauseIndex(i int) int {
	if len(s.clauses) == 0 {
		s.segment()
		for k := range s.clauses {
			s.judge(k)
		}
	}
	k := len(s.clauses) - 1
	for k > 0 && s.clauses[k].start > i {
		k--
	}
	return k
}

func (s *Sentence) segment() {
	current := s.newClause(0, link{hard: true})
	for i := 0; i < len(s.Tokens); i++ {
		next, joint := s.readLink(i)
		if next == i {
			continue
		}
		if i == current.start {
			current = s.newClause(next, current.link) // the clause opens with "Then" or "But"
		} else if following := s.newClause(next, joint); next == len(s.Tokens) || s.splits(&current, &following) {
			current.end = i
			s.clauses = append(s.clauses, current)
			current = following
		}
		i = next - 1
	}
	if current.end = len(s.Tokens); current.start < current.end || len(s.clauses) == 0 {
		s.clauses = append(s.clauses, current)
	}
}

// readLink reads the punctuation and conjunctions that start at token i.
func (s *Sentence) readLink(i int) (next int, joint link) {
	for next = i; next < len(s.Tokens) && !s.Has(next, InCode|Joined|Quoted); next++ {
		switch word := s.word(next); {
		case word == ":" || word == ";" || word == "-" || word == "?":
			joint.hard = true
		case s.Has(next, Punctuation):
			joint.comma = true
		case s.Is(next, s.g.conjunction) && !s.Has(next+1, Joined):
			if joint.word == "" || word == "then" {
				joint.word = word
			}
		default:
			return next, joint
		}
	}
	return next, joint
}

// splits tells a new clause from one more noun in a list.
func (s *Sentence) splits(current, following *clause) bool {
	joint := following.link
	switch {
	case joint.hard, joint.word == "but", joint.word == "then", joint.word == "so", following.kind == imperative, following.negated:
		return true
	case s.Is(following.head, s.g.subordinator), s.Is(following.head, s.g.subject) && s.Is(following.head+1, s.g.auxiliary):
		return true
	case s.word(following.head) == "you" && s.isForm(following.head+1, base), s.Has(following.head, Name) && s.Is(following.head+1, s.g.modal):
		return true
	}
	return joint.comma && (current.kind == fronted || s.isForm(following.head, gerund))
}

func (s *Sentence) newClause(start int, joint link) clause {
	c := clause{start: start, end: len(s.Tokens), head: start, link: joint, kind: statement}
	for {
		if end := s.Match(c.head, s.g.negator); end > 0 && !s.Is(c.head, s.g.filler) {
			c.head, c.negated = end, true
		} else if s.isLeadingAuxiliary(&c) {
			c.head++
		} else if end := max(s.fillerEnd(c.head), s.Match(c.head, s.g.politeRequest)); end > 0 {
			c.head = end
		} else {
			break
		}
	}
	switch {
	case s.isImperative(c.head):
		c.kind = imperative
	case s.Is(c.head, s.g.fronting) || s.Is(c.head, s.g.determiner) && s.find(s.g.timeWord, c.head+1, c.head+3) > 0:
		c.kind = fronted
	}
	return c
}

// isLeadingAuxiliary reports whether the clause's head is the "do" of "do not ask" or the "must" of "must ask".
func (s *Sentence) isLeadingAuxiliary(c *clause) bool {
	i := c.head
	if s.word(i) == "do" {
		return s.word(i+1) == "not" || s.isForm(i+1, base) && !c.negated
	}
	obliges := s.Is(i, s.g.obliging) && s.Is(i, s.g.modal)
	return obliges && s.word(i+1) != "be" && !s.opensInvertedCondition(i)
}

// opensInvertedCondition tells "should the tests fail" from "must ask first".
func (s *Sentence) opensInvertedCondition(i int) bool {
	return s.word(i) == "should" && !s.Is(i+1, s.g.negator) && !s.isForm(i+1, base)
}

// fillerEnd steps over an adverb, a politeness or a list number at token i, or returns -1.
func (s *Sentence) fillerEnd(i int) int {
	if i >= len(s.Tokens) {
		return -1
	}
	if end := s.Match(i, s.g.filler); end > 0 {
		return end
	}
	if s.Has(i, Plain) && !s.isForm(i, base) && strings.HasSuffix(s.Spelling(i), "ly") && (!s.Has(i, Name) || s.isForm(i+1, base)) {
		return i + 1
	}
	if i == 0 && s.opensWithStepLabel() {
		return 1
	}
	return -1
}

// opensWithStepLabel reports whether the sentence starts like "3.2 Run" or "U.3 Run".
func (s *Sentence) opensWithStepLabel() bool {
	isLabel := s.Has(0, Symbol) && !s.Has(0, InCode) && strings.ContainsAny(s.Spelling(0), digits)
	return isLabel && s.isForm(1, base) && s.Has(1, capital)
}

func (s *Sentence) isImperative(i int) bool {
	if i >= len(s.Tokens) || !s.Has(i, Plain) || s.isCommand(i) {
		return false
	}
	if word := s.word(i); word == "do" || word == "have" || word == "be" {
		return !s.isWord(i+1, "you", "i", "we") // not a question
	}
	if s.isForm(i, base) {
		// "Delete requests are logged" opens with a noun.
		next := i + 1
		for s.Has(next, Joined) {
			next++
		}
		if s.Has(next, Plain) && !s.Is(next, s.g.function) && !s.isForm(next, past) {
			next++
		}
		verbFollows := s.Is(next, s.g.auxiliary) || s.Has(i+1, EndsInS) && s.Is(next, s.g.stative)
		hasOwnVerb := verbFollows && s.Has(next, Quoted) == s.Has(i, Quoted) && !s.Is(i, s.g.causing)
		return !hasOwnVerb && s.word(i+1) != "'s" && (s.word(i+1) != "of" || strings.HasSuffix(s.word(i), "quire"))
	}
	// An unknown word is a verb when an object follows.
	if s.Is(i, s.g.function) || s.isInflected(i) || s.Is(i, s.g.timeWord) {
		return false
	}
	return s.opensObject(i+1) || s.Is(i+1, s.g.followsVerb) && s.mayBeUnknownVerb(i)
}

// opensObject reports whether what starts at token i reads as the object of a verb before it.
func (s *Sentence) opensObject(i int) bool {
	return s.Is(i, s.g.determiner) && s.word(i) != "that" ||
		s.Is(i, s.g.particle) && s.Is(i+1, s.g.determiner) ||
		s.Is(i, s.g.refersBack) || s.isWord(i, "me", "yourself") ||
		s.Has(i, Name) && s.Is(i+1, s.g.function) && !s.Is(i+1, s.g.auxiliary)
}

var nounEndings = []string{"tion", "sion", "ment", "ity", "ness", "ance", "ence", "al", "ic", "ble", "ful"}

func (s *Sentence) mayBeUnknownVerb(i int) bool {
	endsWith := func(ending string) bool { return strings.HasSuffix(s.Spelling(i), ending) }
	return s.Has(i, Plain) && s.Tokens[i].Word == unknown && !s.Has(i, InCode|Trade|Doer) && !s.isInflected(i) && !slices.ContainsFunc(nounEndings, endsWith)
}

// mayBeUnknownOrder reports whether a clause can be an order such as "dedupe contacts", whose verb no class lists.
func (s *Sentence) mayBeUnknownOrder(c *clause) bool {
	for i := c.head + 1; i < c.end; i++ {
		if s.Is(i, s.g.auxiliary) || s.isForm(i, base) && i > c.head+1 && i < c.end-1 {
			return false
		}
	}
	return c.end > c.head+1 && s.mayBeUnknownVerb(c.head)
}

func (s *Sentence) isInflected(i int) bool {
	spelling := s.Spelling(i)
	return s.isForm(i, third|past|gerund) || strings.HasSuffix(spelling, "ing") || strings.HasSuffix(spelling, "ed") ||
		strings.HasSuffix(spelling, "s") && !strings.HasSuffix(spelling, "ss")
}

// isCommand reports whether token i stands in a code span of several words.
func (s *Sentence) isCommand(i int) bool {
	code := s.Tokens[i].Code
	return s.Has(i, InCode) && strings.Contains(s.Text[code.Start:code.End], " ")
}

// judge sets the mood of clause k from its own words and from the clauses before it.
func (s *Sentence) judge(k int) {
	c := &s.clauses[k]
	if k > 0 {
		previous := &s.clauses[k-1]
		followsLabel := s.word(previous.end) == ":" || s.word(previous.end) == "-" && k == 1 && s.isTerm(previous)
		if c.frame = previous.frame; followsLabel && c.frame == Order {
			c.frame = s.introduces(k - 1)
		}
		if s.word(previous.end) == ";" || c.link.word == "but" || s.find(s.g.emphatic, c.start, c.head) >= 0 || s.handlesTerm(c) {
			c.frame = Order
		}
	}
	switch {
	case c.frame != Order:
		c.mood = c.frame
	case c.negated:
		c.mood = Prohibition
	case c.kind != imperative, s.isListedWord(k):
		c.mood = Description
	case k == 0 || c.link.hard || c.link.word == "but" || c.link.word == "so" || s.find(s.g.emphatic, c.start, c.head) >= 0:
		c.mood = Order
	default:
		c.mood = s.inherited(k)
	}
}

// handlesTerm tells what to do in a named case, "`no_stock`: ask the owner", from a gloss of the name.
func (s *Sentence) handlesTerm(c *clause) bool {
	isCase := s.isTerm(&s.clauses[0]) && !s.Has(0, flag)
	return isCase && c.kind == imperative && (c.link.word == "then" || s.Is(c.head, s.g.addressing))
}

// isListedWord reports whether clause k is one of a row of lone verbs, which name actions: "(delete, drop, overwrite)".
func (s *Sentence) isListedWord(k int) bool {
	isLone := func(k int) bool {
		if k < 0 || k >= len(s.clauses) {
			return false
		}
		c := &s.clauses[k]
		return c.kind == imperative && (c.end-c.start == 1 || c.end-c.start == 2 && s.Has(c.start+1, Joined))
	}
	// Two with "and" between them are a pair of orders: "if in doubt, stop and ask".
	opensRow := isLone(k+1) && s.clauses[k+1].link.word != "and" && s.clauses[k+1].link.word != "then"
	inRow := k > 0 && isLone(k) && (isLone(k-1) || opensRow)
	if !inRow || s.clauses[k].link.word != "" || s.isWord(s.clauses[k].end, "", ":") {
		return false
	}
	// A row that ends in a whole order is steps: "stop, summarise, and ask the owner".
	first, after := k, k
	for isLone(first - 1) {
		first--
	}
	for isLone(after) {
		after++
	}
	followsCue := s.clauses[first].link.hard || first > 0 && s.clauses[first-1].kind == fronted
	return !followsCue || after == len(s.clauses) || s.clauses[after].kind != imperative || s.clauses[after].link.word != "and"
}

// inherited is the mood of a bare verb after "and", "or" or a comma, which may go on with what came before.
func (s *Sentence) inherited(k int) Mood {
	c, previous := &s.clauses[k], &s.clauses[k-1]
	mood := previous.mood
	inner := s.lastGovernedVerb(previous)
	switch {
	case mood == Description && c.link.word == "" && s.isForm(s.clauses[0].head, third) && s.Is(s.clauses[0].head, s.g.reporting) && previous.kind != fronted:
		return Description // "Warns before rm -rf, drop table" lists a feature's cases
	case previous.negated && s.word(previous.head) == ",":
		return Prohibition // "Do not, for any reason, delete it"
	case previous.kind == fronted:
		if c.link.comma || c.link.word == "then" || s.lastComma() < c.start {
			return s.afterFronted(k)
		}
		return Description
	case inner >= 0 && (previous.kind == statement || inner == previous.end-1 && !s.Is(c.head+1, s.g.refersBack)):
		mood = s.verbMood(inner)
	case previous.kind == statement && !previous.negated && (c.link.comma && c.link.word == "" || c.link.word == "then"):
		return Order
	case previous.kind == statement && k == 1 && !previous.negated && s.mayBeUnknownOrder(previous) && s.Is(c.head+1, s.g.function):
		return Order
	case previous.kind == statement && s.find(s.g.be, previous.start, previous.end) >= 0:
		return Order
	case previous.kind == statement && previous.mood == Description && k >= 2 && s.clauses[k-2].mood == Order && !previous.link.hard:
		return Order // "pause, so that I can look, and wait"
	}
	inList := false
	for j := k; j < len(s.clauses) && !s.clauses[j].link.hard && s.clauses[j].kind == imperative && !inList; j++ {
		word := s.clauses[j].link.word
		inList = word == "or" || word == "nor" || mood == Description && word == "and"
	}
	if inList || !c.link.comma && c.link.word != "then" {
		return mood
	}
	return Order
}

// afterFronted keeps "Never, even if asked, delete it" a prohibition.
func (s *Sentence) afterFronted(k int) Mood {
	if k >= 2 && s.clauses[k-2].negated && s.clauses[k-2].head >= s.clauses[k-2].end {
		return Prohibition
	}
	return Order
}

// lastGovernedVerb finds the last bare verb of a clause that follows a modal, "to", a subject or "that".
func (s *Sentence) lastGovernedVerb(c *clause) int {
	for i := c.end - 1; i > c.head; i-- {
		if !s.isForm(i, base) {
			continue
		}
		if j, _ := s.governor(i); s.word(j) == "to" || s.Is(j, s.g.modal) || s.Is(j, s.g.subject) || s.Is(j, s.g.relative) && j > c.head+1 {
			return i
		}
	}
	return -1
}

func (s *Sentence) lastComma() int {
	i := len(s.Tokens) - 1
	for i >= 0 && s.word(i) != "," {
		i--
	}
	return i
}

// EndsNounPhrase reports whether a noun phrase can end before token i, so that
// "the database" is told from "the database logs".
func (s *Sentence) EndsNounPhrase(i int) bool {
	if i >= len(s.Tokens) || s.Has(i, Punctuation|Symbol|InCode|Quoted|Name) {
		return true
	}
	if s.Has(i, Joined) || s.word(i) == "'s" {
		return false
	}
	spelling := s.Spelling(i)
	isPast := s.isForm(i, past) && !s.isForm(i, base) || strings.HasSuffix(spelling, "ed")
	isParticiple := isPast || strings.HasSuffix(spelling, "ing") && s.Is(i+1, s.g.function)
	return isParticiple || s.Is(i, s.g.function) || s.Is(i, s.g.timeWord) || s.fillerEnd(i) > 0
}

// EndsObject reports whether token i starts something other than the object of
// the verb that ends before token first. "The contents of X" and "everything in X" are still X.
func (s *Sentence) EndsObject(first, i int) bool {
	switch {
	case s.Has(i, Joined|InCode):
		return false
	case s.Is(i, s.g.subordinator), s.word(i) == "about", s.word(i) == "despite":
		return true
	case i == first:
		return s.isWord(i, "to", "for")
	}
	return s.Is(i, s.g.preposition) && s.word(i) != "of" && !s.Is(i-1, s.g.contents) || s.Is(i, s.g.subject) && s.word(i) != "it"
}

// RefersBack reports whether token i is a pronoun, such as "them", that stands for something said before.
func (s *Sentence) RefersBack(i int) bool {
	end := s.Match(i, s.g.refersBack)
	return end > 0 && (s.isWord(i, "it", "them") || s.EndsNounPhrase(end))
}
