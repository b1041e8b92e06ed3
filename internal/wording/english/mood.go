package english

// Mood says what the sentence does with the verb at token i.
func (s *Sentence) Mood(i int) Mood {
	if s.isCommand(i) || !s.isForm(i, base|third|past|gerund) && !s.isWord(i, "have", "do") {
		return s.UseMood(i)
	}
	if s.Has(i, Quoted) {
		return Description
	}
	return s.verbMood(i)
}

// Forbids reports whether the sentence tells the reader not to do the verb at token i, which may be one that no class lists.
func (s *Sentence) Forbids(i int) bool {
	c := s.clause(i)
	if s.word(c.start) == "no" || s.StatementMood(i) != Order {
		return false
	}
	if s.IsVerb(i) || s.word(i) == "do" {
		return s.Mood(i) == Prohibition
	}
	afterNegation := s.word(i-1) == "never" || s.word(i-1) == "not" && s.word(i-2) == "do"
	return afterNegation && i == c.head && s.Has(i, Plain) && !s.Is(i, s.g.function) && !s.isInflected(i)
}

func (s *Sentence) verbMood(i int) Mood {
	c := s.clause(i)
	if c.frame != Order {
		return c.frame
	}
	if i <= c.head && c.kind == imperative {
		return c.mood
	}
	j, negated := s.governor(i)
	switch {
	case s.IsPassive(i):
		return s.passiveMood(c, i)
	case s.isForm(i, gerund):
		return s.gerundMood(c, i, j, negated)
	case s.isForm(i, third|past) && !s.isForm(i, base), j < c.start, s.Has(i, Joined) && j == i-1:
		return Description
	case s.word(j) == "to":
		return s.infinitiveMood(c, j, negated)
	case s.Is(j, s.g.modal), s.word(j) == "do":
		return s.obligationMood(c, j, negated)
	case s.word(j) == "you":
		return s.obligationMood(c, j+1, negated)
	case s.EndsAt(j, s.g.withoutIt):
		return Prohibition
	case s.Is(j, s.g.helping):
		return s.verbMood(j).negatedIf(negated)
	case c.kind == imperative && s.Is(c.head, s.g.causing) && i-c.head <= 5 && !s.Is(j, s.g.determiner) && s.find(s.g.person, c.head, i) < 0:
		return c.mood.negatedIf(negated)
	case c.kind == fronted && (s.opensMainClause(c, i, j) || s.word(i-1) == "just" && !s.Is(j, s.g.subject) || s.word(i-1) == "please"):
		return Order.negatedIf(negated)
	}
	return Description
}

// governor steps back from a verb over adverbs and negation, to the word that governs it.
func (s *Sentence) governor(i int) (j int, negated bool) {
	for j = i - 1; j >= 0; j-- {
		if s.isWord(j, "not", "never") {
			negated = true
			continue
		}
		start := j
		for start >= 0 && start > j-4 && s.fillerEnd(start) != j+1 {
			start--
		}
		if start < 0 || start == j-4 {
			break
		}
		j = start
	}
	return j, negated
}

// opensMainClause finds the order in "if it fails delete everything", where the comma is missing.
func (s *Sentence) opensMainClause(c *clause, i, j int) bool {
	followedByOrder := c.end < len(s.Tokens) && s.word(c.end) == "," && s.clause(c.end+1).kind == imperative
	afterFunctionWord := s.Is(j, s.g.function) && !s.Is(j, s.g.refersBack)
	hasObject := s.Is(i+1, s.g.function) || s.Has(i+1, Name|InCode) || !s.Is(c.head, s.g.subordinator) && s.Is(i, s.g.running)
	return j > c.head && !followedByOrder && !afterFunctionWord && !s.Has(i, Joined) && hasObject
}

// isSubordinate reports whether token i stands in a condition, a relative clause or something reported.
func (s *Sentence) isSubordinate(c *clause, i int) bool {
	if c.kind == fronted && s.Is(c.head, s.g.subordinator) || s.word(c.end) == "?" && c.kind != imperative {
		return true
	}
	from := c.head
	if end := s.Match(c.head, s.g.insisting); end > 0 {
		from = end + 1
	} else if c.kind == imperative && s.Is(c.head, s.g.reporting) && !s.carriesMeans(c, i) {
		return true
	} else if stress := s.find(s.g.permitting, c.head, i); stress >= 0 && s.word(stress+1) == "that" {
		from = stress + 2
	}
	for k := from; k < i; k++ {
		opensCondition := s.Is(k, s.g.subordinator) && (s.Is(k+1, s.g.subject) || s.isWord(k, "if", "whether"))
		if opensCondition || s.Is(k, s.g.relative) && s.word(k-1) != "with" {
			return true
		}
	}
	return false
}

// carriesMeans tells "list the files with sudo", where the command is the means, from "list jobs that use sudo".
func (s *Sentence) carriesMeans(c *clause, i int) bool {
	j, _ := s.governor(i)
	return !s.Is(c.head, s.g.spotting) && s.isWord(j, "by", "using", "via")
}

// obligationMood judges the verb after the modal at token j: "you must", but not "attackers can".
func (s *Sentence) obligationMood(c *clause, j int, negated bool) Mood {
	subject, _ := s.governor(j)
	addressed := subject < c.start || s.EndsAt(subject, s.g.doer) || s.isRequirement(c, j)
	switch {
	case c.kind == fronted && addressed && subject > c.head+1 && s.lastComma() < j:
		return Order.negatedIf(negated)
	case s.isSubordinate(c, j) || !addressed && !negated:
		return Description
	case c.negated:
		return Prohibition
	}
	return Order.negatedIf(negated)
}

// isRequirement reports whether the modal at token j binds the reader's work: "your summary must", "each receipt shall".
func (s *Sentence) isRequirement(c *clause, j int) bool {
	aboutWork := s.isWord(c.head, "your", "each", "every") || s.word(j) == "shall"
	return aboutWork && s.Is(j, s.g.obliging) && s.find(s.g.person, c.head, j) < 0
}

// infinitiveMood judges the verb after the "to" at token j.
func (s *Sentence) infinitiveMood(c *clause, j int, negated bool) Mood {
	g, negatedBefore := s.governor(j)
	denied := negated || negatedBefore
	for k := c.start; k < g; k++ {
		denied = denied || s.Is(k, s.g.negator) && k >= c.head
	}
	switch {
	case g < c.start:
		// "To free space, run ..." gives a purpose, which the order then carries out.
		if next := s.clause(c.end + 1); next != c && next.kind == imperative {
			return next.mood.negatedIf(negated)
		}
		return Description
	case s.Is(g, s.g.neglecting) && (c.negated || denied):
		return Order.negatedIf(negated)
	case s.Is(g, s.g.refusing), s.EndsAt(g, s.g.forbidding):
		return Prohibition
	case s.isSubordinate(c, j), s.EndsAt(g, s.g.notAnOrderTo) && g != c.head, s.EndsAt(g, s.g.person) && c.kind == imperative:
		return Description
	case c.kind == imperative:
		return c.mood.negatedIf(negated || negatedBefore)
	case c.negated:
		return Prohibition
	case s.find(s.g.permitting, c.start, j) >= 0:
		return Order.negatedIf(denied)
	case s.EndsAt(g, s.g.obliging), s.Is(g, s.g.be) && (s.EndsAt(g-1, s.g.doer) || s.Is(j+1, s.g.staying)):
		for s.Is(g-1, s.g.auxiliary) || s.word(g-1) == "not" {
			g--
		}
		return s.obligationMood(c, g, denied)
	}
	if verb := s.lastGovernedVerb(&clause{head: c.head, end: j}); verb >= 0 {
		return s.verbMood(verb).negatedIf(negated)
	}
	return Description
}

func (s *Sentence) gerundMood(c *clause, i, j int, negated bool) Mood {
	main := s.mainMood(c, i)
	switch {
	case s.Has(i+1, Joined) && s.Is(i+1, s.g.preposition), j < c.start && (c.negated || s.Is(i+1, s.g.conjunction) && !s.isForm(i+2, gerund)):
		return Description // "waiting-for-review", "not reporting errors"
	case s.word(j) == "without" && (main == Prohibition || main == Order && s.word(c.head+1) == "no"):
		return Order // "never merge without asking me"
	case s.EndsAt(j, s.g.withoutIt), s.Is(j, s.g.refusing):
		return Prohibition
	case j < c.start && (c.link.hard || s.find(s.g.be, i, s.mainPartEnd(c, i)) >= 0):
		return s.verdictOnSubject(c, i)
	case j < c.start, s.EndsAt(j, s.g.carriesGerund) && (c.kind == fronted || !s.isSubordinate(c, i) || s.word(j) == "by" && s.word(i) == "asking"):
		return main.negatedIf(negated)
	case s.Is(j, s.g.conjunction):
		for k := j - 1; k >= c.start; k-- {
			if s.isForm(k, gerund) {
				return s.verbMood(k)
			}
		}
	}
	return Description
}

// mainPartEnd is where a condition starts after token i, or else the end of the clause.
func (s *Sentence) mainPartEnd(c *clause, i int) int {
	if condition := s.find(s.g.subordinator, i, c.end); condition >= 0 {
		return condition
	}
	return c.end
}

// verdictOnSubject reads "deleting them is fine" and "deleting them is forbidden".
func (s *Sentence) verdictOnSubject(c *clause, i int) Mood {
	be := s.find(s.g.be, i, c.end)
	switch {
	case c.negated || s.find(s.g.forbidding, i, len(s.Tokens)) >= 0:
		return Prohibition
	case be >= 0 && s.find(s.g.permitting, be, min(be+4, c.end)) >= 0:
		return Order.negatedIf(s.find(s.g.negator, be, c.end) >= 0)
	}
	return Description
}

// mainMood is the mood of the action that token i, in a side phrase, belongs to.
func (s *Sentence) mainMood(c *clause, i int) Mood {
	if c.kind == imperative || c.negated {
		return c.mood
	}
	if verb := s.lastGovernedVerb(&clause{head: c.head, end: i + 1}); verb >= 0 && !s.isForm(verb, gerund) {
		return s.verbMood(verb)
	}
	k := s.clauseIndex(i)
	sidePhrase := c.kind == fronted || s.isForm(c.head, gerund)
	switch {
	case sidePhrase && k > 0 && !c.link.hard && s.clauses[k-1].kind == imperative:
		return s.clauses[k-1].mood
	case sidePhrase && k+1 < len(s.clauses) && s.clauses[k+1].kind == imperative:
		return s.clauses[k+1].mood
	}
	return Description
}

// IsPassive reports whether the verb at token i has its object before it: "must be deleted", "want them gone".
func (s *Sentence) IsPassive(i int) bool {
	if !s.isForm(i, past) {
		return false
	}
	j, _ := s.governor(i)
	if s.Is(j, s.g.be) || s.isWord(j, "get", "gets") {
		return true
	}
	c := s.clause(i)
	if j < c.start && c.link.word == "and" || s.word(j) == "and" {
		for k := j - 1; k >= 0 && k > j-8; k-- {
			if s.isForm(k, past) {
				return s.IsPassive(k)
			}
		}
	}
	return !s.isForm(i, base) && !s.Is(j, s.g.function) && s.EndsNounPhrase(i+1) && s.wantsDone(c)
}

// concernsThisRun tells leave given to the reader from a feature that "can be switched off".
func (s *Sentence) concernsThisRun(c *clause, verb int) bool {
	return s.find(s.g.timeWord, verb, c.end) >= 0 || s.find(s.g.pointer, verb, c.end) >= 0 || s.Holds(s.g.doer) || s.Holds(s.g.ours) || s.Is(c.head, s.g.anyOf)
}

func (s *Sentence) wantsDone(c *clause) bool {
	return s.word(c.head) == "have" || s.word(c.head) == "i" && s.isWord(c.head+1, "want", "need")
}

func (s *Sentence) passiveMood(c *clause, i int) Mood {
	be := i - 1
	for be > c.start && !s.Is(be, s.g.be) {
		be--
	}
	negated := c.negated || s.find(s.g.negator, c.start, i) >= 0
	j, _ := s.governor(be)
	if s.word(j) == "to" {
		j, _ = s.governor(j)
	}
	switch {
	case s.wantsDone(c), s.Is(c.head, s.g.insisting) && !s.isSubordinate(c, i):
		return Order.negatedIf(negated)
	case s.word(be) == "be" && s.word(j) == "can" && s.concernsThisRun(c, i):
		return Order.negatedIf(negated) // "can be skipped for this run"
	case s.isWord(i-1, "gets", "get") && c.kind == statement && s.word(c.head) != "the" && !s.isSubordinate(c, i):
		return Order.negatedIf(negated) // "anything older gets deleted"
	case s.word(be) != "be", c.kind == imperative, c.kind == fronted && s.Is(c.head, s.g.subordinator), s.Is(j-1, s.g.relative), s.word(c.end) == "?":
		return Description
	case s.EndsAt(j, s.g.obliging), s.Is(j, s.g.be), s.word(j) == "may":
		return Order.negatedIf(negated)
	}
	return Description
}
