package english

import (
	"slices"
	"strings"
)

// Shape is what a token looks like, whatever its word.
type Shape uint16

// The shapes of a token.
const (
	// Symbol is a path, flag, variable, URL or other token that is no English word.
	Symbol Shape = 1 << iota
	Number
	// Name is a capitalised word that the lexicon does not know, or an @handle.
	Name
	InCode
	Quoted
	URL
	Punctuation
	// Plain is any English word, known or not.
	Plain
	// Joined follows a hyphen, like "off" in "sign-off".
	Joined
	// EndsInS is a word that can be a verb with a subject, as in "until she calls".
	EndsInS
	// Trade and Doer are unknown words that end like "florist" and like "porter".
	Trade
	Doer
	// flag and assignment are the symbols that start with - and that hold =.
	flag
	assignment
	capital
	startsLine
)

var shapeNames = map[string]Shape{
	"<symbol>": Symbol, "<number>": Number, "<name>": Name, "<code>": InCode, "<quote>": Quoted, "<url>": URL, "<word>": Plain, "<joined>": Joined,
	"<mark>": Punctuation, "<does>": EndsInS, "<trade>": Trade, "<doer>": Doer,
}

// Range is a run of a text's bytes.
type Range struct{ Start, End int }

// Token is a word, symbol or punctuation mark.
type Token struct {
	Range
	Word  *Word
	Shape Shape
	// Code is the inline code span that the token stands in.
	Code Range
}

// Sentence is a run of tokens. It is valid only until the Splitter moves two sentences on.
type Sentence struct {
	// Text is the whole text that offsets refer to.
	Text   string
	Tokens []Token
	// Links are the destinations of the sentence's markdown links.
	Links []Range
	// Previous is the sentence before this one in the same block, or nil.
	Previous *Sentence

	g       *grammar
	clauses []clause
}

// Range is the extent of the sentence.
func (s *Sentence) Range() Range { return Range{s.Tokens[0].Start, s.Tokens[len(s.Tokens)-1].End} }

// Question is the sentence before this one if that asks something, as in "Out of space? Wipe it.", or else nil.
func (s *Sentence) Question() *Sentence {
	if p := s.Previous; p != nil && p.word(len(p.Tokens)-1) == "?" {
		return p
	}
	return nil
}

// Spelling is token i as written.
func (s *Sentence) Spelling(i int) string { return s.Text[s.Tokens[i].Start:s.Tokens[i].End] }

// Has reports whether token i exists and has any of the shapes.
func (s *Sentence) Has(i int, shapes Shape) bool {
	return i >= 0 && i < len(s.Tokens) && s.Tokens[i].Shape&shapes != 0
}

// Is reports whether an entry of set starts at token i.
func (s *Sentence) Is(i int, set *Set) bool { return s.Match(i, set) > i }

// Match returns the end of the longest entry of set that starts at token i, or -1.
func (s *Sentence) Match(i int, set *Set) int {
	if i < 0 || i >= len(s.Tokens) || !set.mayStartAt(&s.Tokens[i]) {
		return -1
	}
	end := s.matchPart(i, set)
	for _, part := range set.parts {
		end = max(end, s.matchPart(i, part))
	}
	return end
}

func (s *Sentence) matchPart(i int, set *Set) int {
	token := &s.Tokens[i]
	if token.Shape&(set.shapes|set.globShapes) == 0 && !token.Word.mayBeIn(set) {
		return -1
	}
	return s.matchEntries(i, set)
}

func (s *Sentence) matchEntries(i int, set *Set) int {
	token, end := &s.Tokens[i], -1
	for k := 0; k < len(token.Word.entries) && token.Word.mayBeIn(set); k++ {
		e := &token.Word.entries[k]
		if int(e.set) < set.id {
			continue
		}
		if int(e.set) > set.id {
			break // entries are in the order in which their sets were made
		}
		var rest continuation
		if e.rest > 0 {
			rest = set.rests[e.rest-1]
		}
		if s.continuesWith(i+1, rest.words) {
			end = max(end, i+1+len(rest.words))
		} else if rest.separable && s.particleFollows(i, rest.words[0]) {
			end = max(end, i+1)
		}
	}
	if end < 0 && (token.Shape&set.shapes != 0 || token.Shape&set.globShapes != 0 && set.matchesGlob(s.Spelling(i))) {
		end = i + 1
	}
	return end
}

// EndsAt reports whether an entry of set ends with token i.
func (s *Sentence) EndsAt(i int, set *Set) bool {
	const longestPhrase = 5
	for start := i; start >= 0 && start > i-longestPhrase; start-- {
		if s.Match(start, set) == i+1 {
			return true
		}
	}
	return false
}

func (s *Sentence) continuesWith(i int, words []*Word) bool {
	if i+len(words) > len(s.Tokens) {
		return false
	}
	for k, word := range words {
		if s.Tokens[i+k].Word != word {
			return false
		}
	}
	return true
}

func (s *Sentence) particleFollows(verb int, particle *Word) bool {
	for i := verb + 2; i < len(s.Tokens) && i <= verb+8 && !s.Has(i, Punctuation); i++ {
		if s.Tokens[i].Word == particle && !s.Has(i, Joined) {
			return true
		}
		if word := s.Tokens[i].Word; word.is(s.g.conjunction) || word.is(s.g.subordinator) {
			break
		}
	}
	return false
}

// Holds reports whether an entry of set is anywhere in the sentence.
func (s *Sentence) Holds(set *Set) bool { return s.find(set, 0, len(s.Tokens)) >= 0 }

// find returns the first token from start up to end at which an entry of set starts, or -1.
func (s *Sentence) find(set *Set, start, end int) int {
	for i := max(start, 0); i < end; i++ {
		if s.Is(i, set) {
			return i
		}
	}
	return -1
}

func (s *Sentence) word(i int) string {
	if i < 0 || i >= len(s.Tokens) {
		return ""
	}
	return s.Tokens[i].Word.Text
}

func (s *Sentence) isWord(i int, words ...string) bool { return slices.Contains(words, s.word(i)) }

func (s *Sentence) isForm(i int, forms form) bool {
	return i >= 0 && i < len(s.Tokens) && s.Tokens[i].Word.forms&forms != 0
}

func (s *Set) matchesGlob(text string) bool {
	for _, glob := range s.globs {
		// The ends decide nearly every case.
		if last := glob[len(glob)-1]; (last == '*' || last == '/' || last == lower[text[len(text)-1]]) && Glob(glob, text) {
			return true
		}
	}
	return false
}

// Glob matches text against a lower-case pattern in which * stands for any
// characters, slashes included. ASCII case is ignored and \ counts as /.
func Glob(pattern, text string) bool {
	star, resume := -1, 0
	for p, t := 0, 0; ; {
		switch {
		case p < len(pattern) && pattern[p] == '*':
			if p++; p == len(pattern) {
				return true
			}
			star, resume = p, t
		case t == len(text):
			return strings.Trim(pattern[p:], "*") == ""
		case p < len(pattern) && (pattern[p] == lower[text[t]] || pattern[p] == '/' && text[t] == '\\'):
			p, t = p+1, t+1
		case star < 0:
			return false
		default:
			resume++
			p, t = star, resume
		}
	}
}

// IsFunctionWord reports whether token i is an article, pronoun, preposition or the like.
func (s *Sentence) IsFunctionWord(i int) bool {
	return s.Has(i, Plain) && s.Tokens[i].Word.function && !s.IsVerb(i)
}

// IsVerb reports whether token i can be a verb in its bare form.
func (s *Sentence) IsVerb(i int) bool { return s.isForm(i, base) }
