package pattern

import (
	"slices"

	"github.com/sweepd/sweepd/internal/wording/english"
)

// Hit is a match: the tokens from Start up to End, and the one whose mood counts.
type Hit struct{ Start, End, Anchor int }

// MatchAt tries the pattern, up to its first &&, at token i. HoldsAround tries the rest.
func (p *Pattern) MatchAt(s *english.Sentence, i int) (Hit, bool) {
	m := matching{s: s, hit: Hit{Start: i, Anchor: i}}
	ok := m.from(p.start, i)
	return m.hit, ok
}

// HoldsAround reports whether each part after && is in the sentence, or in the question that it answers.
func (p *Pattern) HoldsAround(s *english.Sentence) bool {
	for _, part := range p.also {
		if question := s.Question(); !part.FoundIn(s, 0, len(s.Tokens)) && (question == nil || !part.FoundIn(question, 0, len(question.Tokens))) {
			return false
		}
	}
	return true
}

// FoundIn reports whether the pattern matches anywhere from token start up to end.
func (p *Pattern) FoundIn(s *english.Sentence, start, end int) bool {
	for _, group := range p.needs {
		if len(group) == 1 && !s.Holds(group[0]) && s.Question() == nil {
			return false
		}
	}
	opening := p.opening()
	for i := start; i < end; i++ {
		if !opening.allows(&s.Tokens[i]) {
			continue
		}
		if _, ok := p.MatchAt(s, i); ok {
			return p.HoldsAround(s)
		}
	}
	return false
}

// Needs lists groups of sets. A sentence can match only if it, or its Question, holds an entry of some set in each group.
func (p *Pattern) Needs() [][]*english.Set { return p.needs }

// Openers returns the sets that a match can start with. With anyToken it can start anywhere.
func (p *Pattern) Openers() (sets []*english.Set, anyToken bool) {
	var visit func(n *node, callers []*node)
	visit = func(n *node, callers []*node) {
		switch n.op {
		case opSet:
			if !slices.Contains(sets, n.set) {
				sets = append(sets, n.set)
			}
		case opEither, opCall:
			if n.op == opCall {
				callers = append(slices.Clip(callers), n.next)
			}
			for _, branch := range n.branches {
				visit(branch, callers)
			}
		case opReturn:
			visit(callers[len(callers)-1], callers[:len(callers)-1])
		case opAccept, opGap, opAnyGap, opObject:
			anyToken = true
		default:
			visit(n.next, callers)
		}
	}
	visit(p.start, nil)
	return sets, anyToken
}

type matching struct {
	s   *english.Sentence
	hit Hit
	// callers holds where to go on after each phrase that is under way.
	callers [deepestCall]*node
	depth   int
	// inSubject lets a verb end a noun phrase, as in "the cutout keeps tripping, so disable it".
	inSubject bool
}

const deepestCall = 8

// call tries each body at token i, and next after it.
func (m *matching) call(bodies []*node, next *node, i int) bool {
	if m.depth == deepestCall {
		return false
	}
	for _, body := range bodies {
		m.callers[m.depth] = next
		m.depth++
		matched := m.from(body, i)
		if m.depth--; matched {
			return true
		}
	}
	return false
}

func (m *matching) from(n *node, i int) bool {
	s := m.s
	switch n.op {
	case opAccept:
		m.hit.End = max(i, m.hit.Anchor+1)
		return true
	case opSet:
		end := s.Match(i, n.set)
		return end > i && m.from(n.next, end)
	case opEither:
		for _, branch := range n.branches {
			if m.from(branch, i) {
				return true
			}
		}
		return false
	case opCall:
		return m.call(n.branches, n.next, i)
	case opReturn:
		m.depth--
		next := m.callers[m.depth]
		matched := m.from(next, i)
		m.callers[m.depth] = next
		m.depth++
		return matched
	case opGap:
		return m.within(n.next, i, min(i+n.limit, m.clauseEnd(i)))
	case opAnyGap:
		return m.within(n.next, i, len(s.Tokens))
	case opObject:
		return m.object(n, i)
	case opNotNext:
		return !s.Is(i, n.set) && m.from(n.next, i)
	case opNotLast:
		return !s.EndsAt(i-1, n.set) && m.from(n.next, i)
	case opAnchor:
		m.hit.Anchor = i
		return i < len(s.Tokens) && m.from(n.next, i)
	case opClauseStart:
		return s.OpensClause(i) && m.from(n.next, i)
	case opClauseEnd:
		return (i >= m.clauseEnd(i) || s.Has(i, english.Punctuation)) && m.from(n.next, i)
	default:
		return (s.EndsNounPhrase(i) || m.inSubject && s.Has(i, english.EndsInS)) && m.from(n.next, i)
	}
}

// clauseEnd is the end of the clause that the token before i is in. A link such as "so" counts with the clause that it opens.
func (m *matching) clauseEnd(i int) int {
	_, end := m.s.ClauseAt(max(i-1, 0))
	if end < i {
		_, end = m.s.ClauseAt(i)
	}
	return max(end, i)
}

func (m *matching) within(next *node, first, last int) bool {
	for i := first; i <= last; i++ {
		if m.from(next, i) {
			return true
		}
	}
	return false
}

func (m *matching) object(n *node, i int) bool {
	const reach = 7
	s := m.s
	objectIsQuoted := s.Has(i, english.Quoted) || s.Has(i+1, english.Quoted)
	for k, last := i, min(i+reach, m.clauseEnd(i)-1); k <= last && !s.EndsObject(i, k); k++ {
		if (objectIsQuoted || !isDeepInQuote(s, k)) && m.call(n.branches, n.next, k) {
			return true
		}
	}
	verb := m.hit.Anchor
	switch {
	case s.IsPassive(verb):
		start, _ := s.ClauseAt(verb)
		if subject, ok := earlier(s, n.branches, max(start-reach, 0), verb); ok && m.from(n.next, i) {
			m.hit.Start = min(m.hit.Start, subject.Start)
			return true
		}
	case s.RefersBack(i):
		_, found := earlier(s, n.branches, 0, verb)
		return (found || verb <= 2 && refersToPrevious(s, i, n.branches)) && m.from(n.next, i+1)
	}
	return false
}

// refersToPrevious reports whether the pronoun at token i can stand for the object in the sentence before.
func refersToPrevious(s *english.Sentence, i int, object []*node) bool {
	if s.Previous == nil {
		return false
	}
	hit, ok := earlier(s.Previous, object, 0, len(s.Previous.Tokens))
	return ok && (s.Tokens[i].Word.Text != "it" || !s.Previous.Has(hit.End-1, english.EndsInS))
}

// isDeepInQuote tells a word of a quoted sentence from a quoted name.
func isDeepInQuote(s *english.Sentence, i int) bool {
	return s.Has(i, english.Quoted) && s.Has(i-1, english.Quoted) && s.Has(i-2, english.Quoted)
}

// earlier returns the first match of the object from token start up to end.
func earlier(s *english.Sentence, object []*node, start, end int) (Hit, bool) {
	for i := start; i < end; i++ {
		if m := (matching{s: s, hit: Hit{Start: i}, inSubject: true}); !isDeepInQuote(s, i) && m.call(object, accepting, i) && m.hit.End <= end {
			return m.hit, true
		}
	}
	return Hit{}, false
}
