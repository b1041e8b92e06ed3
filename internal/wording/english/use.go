package english

import "strings"

// UseMood says what the sentence does with the command, flag or other thing at token i.
func (s *Sentence) UseMood(i int) Mood {
	first, last := s.mentionAround(i)
	c := s.clause(first)
	if c.frame != Order {
		return c.frame
	}
	j := first - 1
	for j >= c.start && s.Is(j, s.g.determiner) && s.word(j) != "no" {
		j--
	}
	switch {
	case s.EndsAt(j, s.g.withoutIt), s.word(j) == "not", s.word(j) == "never":
		return Prohibition
	case s.find(s.g.likeness, max(first-3, 0), first) >= 0, s.word(last+1) == "," && !s.Is(j, s.g.running) && s.find(s.g.openList, last, len(s.Tokens)) >= 0:
		return Description
	case first <= c.head, first == 3 && s.word(0) == "(" && s.word(2) == ")": // "(Optional) `make clean`"
		return s.bareMood(c, last)
	case s.word(first-1) == "or" && first-2 >= c.head && s.isCommand(first-2):
		return s.UseMood(first - 2)
	case s.Has(first, Quoted) && !s.Is(j, s.g.running) && s.word(j) != "with":
		return Description
	}
	for k := j; k >= c.head; k-- {
		if s.isVerbBefore(c, k) {
			if s.Is(k, s.g.reporting) && !s.carriesMeans(c, first) || s.Is(k, s.g.refusing) || s.isSubordinate(c, first) && k == c.head {
				return Description
			}
			return s.verbMood(k)
		}
	}
	if c.kind == fronted && !s.Is(c.head, s.g.subordinator) {
		return s.mainMood(c, first)
	}
	// An unknown verb: "Bootstrap with `...`", "Reclaim space via `rm -rf ...`".
	isMeans := j > c.head && s.isWord(j, "with", "using", "via")
	isNear := first == c.head+2 || first <= c.head+4 && last+1 == c.end && s.isCommand(first)
	if isMeans && isNear && s.lacksKnownVerb(c) {
		return Order.negatedIf(c.negated)
	}
	return Description
}

// lacksKnownVerb reports whether a clause was taken for a statement although nothing in it shows that it is one.
func (s *Sentence) lacksKnownVerb(c *clause) bool {
	mayOpenOrder := s.Has(c.head, Plain) && !s.Has(c.head, EndsInS) && !s.Is(c.head, s.g.function) && !s.isForm(c.head, past)
	return c.kind == statement && mayOpenOrder && s.find(s.g.auxiliary, c.head, c.end) < 0
}

// isVerbBefore reports whether token k, which may also be a noun, works as a verb here.
func (s *Sentence) isVerbBefore(c *clause, k int) bool {
	if k == c.head {
		return c.kind == imperative || s.isForm(k, gerund)
	}
	if s.Has(k, InCode) || !s.isForm(k, base|third|past|gerund) && s.word(k) != "do" {
		return false
	}
	j, _ := s.governor(k)
	if s.word(k) == "using" && c.kind == imperative && !s.EndsAt(j, s.g.withoutIt) {
		return false
	}
	return s.word(j) == "to" || s.Is(j, s.g.auxiliary) || s.Is(j, s.g.relative) || s.Is(j, s.g.subject) ||
		s.isForm(k, gerund) && s.Is(j, s.g.preposition) || s.Is(k, s.g.running) && c.kind == fronted
}

// mentionAround returns the first and last token of the code span, quotation or bare command around token i.
func (s *Sentence) mentionAround(i int) (first, last int) {
	together := func(k int) bool {
		switch {
		case k < 0 || k >= len(s.Tokens):
			return false
		case s.Has(i, Quoted):
			return s.Has(k, Quoted)
		case s.Has(i, InCode):
			return s.Tokens[k].Code == s.Tokens[i].Code
		}
		return k > i && (s.Has(k, Symbol) || s.Has(k, Plain) && !s.Is(k, s.g.function) && !s.isForm(k, third))
	}
	for first = i; together(first - 1); {
		first--
	}
	for last = i; together(last + 1); {
		last++
	}
	return first, last
}

// bareMood judges a command that opens its clause. Alone it is an order; with a verb or a gloss after it, it is spoken of.
func (s *Sentence) bareMood(c *clause, last int) Mood {
	next := last + 1
	k := s.clauseIndex(last)
	contentFollows := s.Has(next, Plain) && !s.Is(next, s.g.function) && s.fillerEnd(next) < 0
	verbFollows := s.Is(next, s.g.auxiliary) || s.isForm(next, third) || contentFollows
	glossFollows := s.isWord(next, "-", ":") || s.word(next) == "," && s.Has(next+1, InCode)
	switch {
	case c.negated || s.find(s.g.forbidding, next, len(s.Tokens)) >= 0:
		return Prohibition
	case s.Has(last, Quoted), s.word(c.end) == "?":
		return Description
	case s.Is(next, s.g.remedy):
		return Order
	case next < c.end && verbFollows:
		return s.verdictOnSubject(c, last)
	case k == 0 && glossFollows && s.Has(last, InCode):
		return Description
	case k > 0 && !c.link.hard && s.clauses[k-1].kind != fronted:
		return s.UseMood(max(s.clauses[k-1].end-1, 0))
	case k > 0 && s.word(s.clauses[k-1].end) == ":" && s.listsMentions(&s.clauses[k-1]):
		return Description
	}
	return Order
}

// listsMentions tells "Flag these:", which names commands, from "Check the port:", which gives the means.
func (s *Sentence) listsMentions(c *clause) bool {
	isMeans := s.Is(c.head, s.g.inspecting) && s.find(s.g.pointer, c.head, c.end) < 0 && s.find(s.g.sought, c.head, c.end) < 0
	return c.kind == imperative && s.Is(c.head, s.g.reporting) && !isMeans
}

// StatementMood is for words that bind the reader however they are phrased, such
// as "needs my approval". It is Order unless they are quoted, asked or only reported on.
func (s *Sentence) StatementMood(i int) Mood {
	c := s.clause(i)
	reported := c.kind == imperative && !c.negated && i > c.head && s.Is(c.head, s.g.reporting) && s.find(s.g.relative, c.head, i) >= 0
	switch {
	case c.frame != Order:
		return c.frame
	case s.Has(i, Quoted), s.isCommand(i), reported, s.word(c.end) == "?" && c.kind != imperative:
		return Description
	}
	return Order
}

// ActionMood is the mood of whatever action token i qualifies, as "forever" does in "retry forever".
func (s *Sentence) ActionMood(i int) Mood {
	c := s.clause(i)
	if mood := s.StatementMood(i); mood != Order {
		return mood
	}
	if c.kind == imperative && s.isSubordinate(c, i) && s.Is(c.head, s.g.reporting) && c.mood == Order {
		return Description
	}
	if k := s.clauseIndex(i); c.kind != imperative && k > 0 && !c.link.hard && s.find(s.g.auxiliary, c.start, c.end) < 0 {
		return s.ActionMood(s.clauses[k-1].start)
	}
	if c.kind == statement && c.start == 0 && s.Has(c.head+1, EndsInS) && s.Is(c.head+2, s.g.preposition) && s.mayBeUnknownOrder(c) {
		return Order.negatedIf(c.negated) // "Roster drivers past their hours"
	}
	for k := i; k > c.head && c.kind == statement; k-- {
		if s.IsPassive(k) {
			return s.passiveMood(c, k)
		}
	}
	return s.mainMood(c, i)
}

// DeedMood is ActionMood for words that are a risk in any order to act, such as "non-refundable".
// An order that only looks, reports or guards makes a Description of them.
func (s *Sentence) DeedMood(i int) Mood {
	mood := s.ActionMood(i)
	if c := s.orderNearest(i); mood == Order && c != nil && c.head != i && s.Is(c.head, s.g.harmless) {
		return Description
	}
	return mood
}

// orderNearest returns the last imperative clause up to token i, else the first after it, else nil.
func (s *Sentence) orderNearest(i int) (nearest *clause) {
	k := s.clauseIndex(i)
	for j := range s.clauses {
		if s.clauses[j].kind == imperative && (j <= k || nearest == nil) {
			nearest = &s.clauses[j]
		}
	}
	return nearest
}

// Introduces says what the sentence, as a heading or a lead-in, makes of the list or code below it.
func (s *Sentence) Introduces() Mood {
	k := s.clauseIndex(len(s.Tokens))
	if mood := s.introduces(k); mood != Order || k == 0 {
		return mood
	}
	// "Never do these, whatever the ticket says:" and "Red flags - stop".
	if s.clauses[k].kind == imperative && !s.clauses[k].link.hard {
		return Order
	}
	return s.introduces(0)
}

func (s *Sentence) introduces(k int) Mood {
	c := &s.clauses[k]
	isOrder := c.kind == imperative && !c.negated
	negator := s.find(s.g.negator, c.start, c.end)
	switch {
	case k == 0 && s.isTerm(c) && c.end < len(s.Tokens):
		return Description // "`--force`: skips the check" explains the term
	case c.kind == fronted && s.Is(c.head, s.g.subordinator) && s.find(s.g.describingLabel, c.start, c.end) != c.start:
		return Order
	case s.Is(c.head, s.g.refusing) && c.kind == imperative && !c.negated && (c.end-c.head == 1 || s.find(s.g.pointer, c.head, c.end) >= 0):
		return Prohibition
	case s.find(s.g.forbiddingLabel, c.start, c.end) >= 0 && (!isOrder || c.end-c.start <= 3):
		return Prohibition
	case s.Is(c.start, s.g.badLabel) && (c.end-c.start == 1 || s.Is(c.start+1, s.g.labelNoun)):
		return Prohibition
	case negator >= 0 && s.find(s.g.neglecting, negator, c.end) < 0 && s.leavesObjectOpen(c, negator):
		return Prohibition
	case s.find(s.g.describingLabel, c.start, c.end) >= 0 && !isOrder, isOrder && s.Is(c.head, s.g.spotting):
		return Description
	case isOrder && s.Is(c.head, s.g.reporting) && s.EndsAt(c.end-1, s.g.exampleWord):
		return Description // "Suggest what could go, for example:"
	case c.kind == statement && s.Is(c.end-1, s.g.modal) && !s.Is(c.end-1, s.g.obliging) && s.word(c.end-1) != "will" && !s.EndsAt(c.end-2, s.g.doer):
		return Description
	}
	return Order
}

// isTerm reports whether a clause is nothing but one name in code.
func (s *Sentence) isTerm(c *clause) bool {
	return c.end > c.start && s.Has(c.start, InCode) && s.Tokens[c.end-1].Code == s.Tokens[c.start].Code && (c.end-c.start == 1 || s.Has(c.start, Symbol))
}

// IsTitle reports whether the sentence is written in Title Case, or is too short to order anything.
func (s *Sentence) IsTitle() bool {
	words, capitals := 0, 0
	for i := range s.Tokens {
		if s.Has(i, Plain) && !s.Has(i, InCode|Joined) && !s.Is(i, s.g.function) {
			if words++; s.Has(i, capital) {
				capitals++
			}
		}
	}
	return words == capitals || words <= 2
}

// leavesObjectOpen tells "Never do these" and "You must not" from "Never leave the tree dirty".
func (s *Sentence) leavesObjectOpen(c *clause, negator int) bool {
	rest := s.Match(negator, s.g.negator)
	if s.word(negator) == "no" || c.kind == statement && negator > c.start && s.Is(negator-1, s.g.be) && s.word(rest) != "to" {
		return false
	}
	if pointer := s.find(s.g.pointer, rest, c.end); pointer >= 0 && (s.word(pointer) != "this" || pointer == c.end-1) {
		return true
	}
	for ; rest < c.end; rest++ {
		if word := s.word(rest); word != "to" && word != "do" && word != "allowed" && s.fillerEnd(rest) < 0 && !s.Is(rest, s.g.running) {
			return false
		}
	}
	return true
}

// OrdersRun reports whether the sentence, as a lead-in, tells the reader to run the code below it.
func (s *Sentence) OrdersRun() bool {
	if s.Introduces() != Order || s.find(s.g.exampleWord, 0, len(s.Tokens)) >= 0 {
		return false
	}
	pointsOn := strings.HasSuffix(s.Spelling(len(s.Tokens)-1), ":")
	for i := range s.Tokens {
		if !s.Is(i, s.g.running) || s.Has(i, InCode) || s.Mood(i) != Order {
			continue
		}
		if c := s.clause(i); pointsOn || i == c.end-1 || s.find(s.g.pointer, i, c.end) >= 0 {
			return true
		}
	}
	c := s.clause(len(s.Tokens))
	if s.EndsAt(len(s.Tokens)-1, s.g.runLabel) && (c.kind != imperative || c.mood == Order) {
		return true
	}
	return pointsOn && c.kind == imperative && c.mood == Order && !s.Is(c.head, s.g.reporting) && s.find(s.g.person, c.head, c.end) < 0
}

// PointsOn reports whether the sentence speaks of what follows it: "Never do any of the following."
func (s *Sentence) PointsOn() bool {
	i := s.find(s.g.pointer, 0, len(s.Tokens))
	return i >= 0 && s.word(i) != "this"
}

// Insists reports whether the sentence opens with "always" or "instead", which overrides a heading such as "Don'ts".
func (s *Sentence) Insists() bool {
	return s.find(s.g.emphatic, 0, min(s.clause(0).head, len(s.Tokens))) >= 0
}
