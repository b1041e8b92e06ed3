// Package pattern matches sentences against patterns over word classes.
//
// A pattern is a row of terms with blanks between them:
//
//	word|two_words|@class|<shape>   one of these; a trailing ? makes it optional, and |. allows a clause's end
//	&phrase                         a named list of patterns; may take ? too
//	~3                              up to three tokens of the same clause
//	...                             any tokens of the sentence
//	{ terms }                       the verb's object: after it, before a passive, or behind a pronoun
//	!term  <!term                   the next token, or the last one, is not this
//	+term                           the token whose mood is judged (by default the first)
//	^  .  $                         a clause's start, a clause's end, a noun phrase's end
//	&& terms                        these too, anywhere in the sentence or in a question just before it
package pattern

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/sweepd/sweepd/internal/wording/english"
)

type op uint8

const (
	opAccept op = iota
	opSet
	opEither
	opGap
	opAnyGap
	opObject
	opCall
	opReturn
	opNotNext
	opNotLast
	opAnchor
	opClauseStart
	opClauseEnd
	opNounEnd
)

// node is a state of a pattern's automaton.
type node struct {
	op    op
	set   *english.Set
	limit int
	next  *node
	// branches are the choices of an opEither, or the bodies that an opCall or an opObject runs before next.
	branches []*node
}

var accepting, returning = &node{op: opAccept}, &node{op: opReturn}

// Pattern is a compiled pattern.
type Pattern struct {
	text  string
	start *node
	// also holds the parts after each &&.
	also []*Pattern
	// needs lists groups of sets; a sentence can match only if it holds one of each group.
	needs [][]*english.Set
	// opening is worked out at first use, since most patterns are never searched for.
	opening func() *opening
}

// String is the pattern as written.
func (p *Pattern) String() string { return p.text }

// Compiler turns patterns into automata over one lexicon.
type Compiler struct {
	lexicon *english.Lexicon
	phrases map[string]*phrase
	sets    map[setKey]*english.Set
	// pronouns can stand for an object.
	pronouns *english.Set
	// inflection is how the words of the term at hand are taken.
	inflection english.Inflection
}

type setKey struct {
	term       string
	inflection english.Inflection
}

// NewCompiler returns a Compiler that adds its words to lexicon.
func NewCompiler(lexicon *english.Lexicon) *Compiler {
	return &Compiler{
		lexicon: lexicon, inflection: english.Guess, pronouns: lexicon.Class("refers_back"),
		phrases: map[string]*phrase{}, sets: map[setKey]*english.Set{},
	}
}

// AllowReplacing lets later phrases and classes reuse the names defined so far. Compiled patterns keep their meaning.
func (c *Compiler) AllowReplacing() {
	c.lexicon.AllowReplacing()
	clear(c.sets)
	for _, p := range c.phrases {
		p.replaceable = true
	}
}

// DefinePhrase makes &name stand for any of the patterns.
func (c *Compiler) DefinePhrase(name string, patterns []string) error {
	if earlier := c.phrases[name]; earlier != nil && !earlier.replaceable {
		return fmt.Errorf("the phrase %q is defined twice", name)
	}
	c.phrases[name] = &phrase{patterns: patterns}
	return nil
}

// Compile reads a pattern. With opensWithVerb, its first term is taken as a verb even if no class lists it.
func (c *Compiler) Compile(text string, opensWithVerb bool) (*Pattern, error) {
	var whole *Pattern
	for i, partText := range strings.Split(text, "&&") {
		part, err := c.compilePart(partText, opensWithVerb && i == 0)
		switch {
		case err != nil:
			return nil, fmt.Errorf("pattern %q: %w", text, err)
		case i == 0:
			whole, part.text = part, text
		default:
			whole.also, whole.needs = append(whole.also, part), append(whole.needs, part.needs...)
		}
	}
	return whole, nil
}

func (c *Compiler) compilePart(text string, opensWithVerb bool) (*Pattern, error) {
	terms := strings.Fields(spaceBraces.Replace(text))
	if opensWithVerb && len(terms) > 0 && !strings.Contains(text, " +") && !strings.ContainsAny(terms[0][:1], "&~.{!<+^$") {
		verbs := strings.TrimSuffix(terms[0], "?")
		set, err := c.set(verbs, english.Verb)
		if err != nil {
			return nil, err
		}
		c.sets[setKey{verbs, english.Guess}] = set
	}
	start, needs, err := c.sequence(terms, accepting)
	if err == nil && len(needs) == 0 {
		err = errors.New("it has no word that must be there")
	}
	p := &Pattern{start: start, needs: needs}
	p.opening = sync.OnceValue(p.findOpening)
	return p, err
}

var spaceBraces = strings.NewReplacer("{", " { ", "}", " } ")

// sequence compiles terms from right to left, each leading to the one after it.
func (c *Compiler) sequence(terms []string, next *node) (start *node, needs [][]*english.Set, err error) {
	for end := len(terms); end > 0; {
		var more [][]*english.Set
		if terms[end-1] == "}" {
			open := end - 1
			for open >= 0 && terms[open] != "{" {
				open--
			}
			if open < 0 {
				return nil, nil, errors.New("a } has no {")
			}
			next, more, err = c.object(terms[open+1:end-1], next)
			end = open
		} else {
			end--
			next, more, err = c.term(terms[end], next)
		}
		if err != nil {
			return nil, nil, err
		}
		needs = append(needs, more...)
	}
	return next, needs, nil
}

func (c *Compiler) object(terms []string, next *node) (*node, [][]*english.Set, error) {
	// An object is a noun: "process" there is not "processing".
	c.inflection = english.Noun
	body, needs, err := c.sequence(terms, returning)
	c.inflection = english.Guess
	for i := range needs {
		needs[i] = append(slices.Clone(needs[i]), c.pronouns)
	}
	return &node{op: opObject, next: next, branches: []*node{body}}, needs, err
}

var marks = map[string]op{"...": opAnyGap, "^": opClauseStart, ".": opClauseEnd, "$": opNounEnd}

func (c *Compiler) term(term string, next *node) (*node, [][]*english.Set, error) {
	if mark, ok := marks[term]; ok {
		return &node{op: mark, next: next}, nil, nil
	}
	if count, ok := strings.CutPrefix(term, "~"); ok && strings.Trim(count, "0123456789") == "" {
		limit, err := strconv.Atoi(count)
		return &node{op: opGap, limit: limit, next: next}, nil, err
	}
	if before, rest, ok := strings.Cut(term, "!"); ok && (before == "" || before == "<") {
		negation := opNotNext
		if before == "<" {
			negation = opNotLast
		}
		set, err := c.set(rest, english.Guess)
		return &node{op: negation, set: set, next: next}, nil, err
	}
	if rest, ok := strings.CutPrefix(term, "+"); ok && rest != "" {
		inner, needs, err := c.term(rest, next)
		return &node{op: opAnchor, next: inner}, needs, err
	}
	if rest, ok := strings.CutSuffix(term, "?"); ok && rest != "" && !strings.HasSuffix(rest, "|") {
		inner, _, err := c.term(rest, next)
		return &node{op: opEither, branches: []*node{inner, next}}, nil, err
	}
	if words, ok := strings.CutSuffix(term, "|."); ok {
		inner, _, err := c.term(words, next)
		return &node{op: opEither, branches: []*node{inner, {op: opClauseEnd, next: next}}}, nil, err
	}
	if name, ok := strings.CutPrefix(term, "&"); ok {
		return c.call(name, next)
	}
	if term == "{" {
		return nil, nil, errors.New("a { has no }")
	}
	set, err := c.set(term, c.inflection)
	return &node{op: opSet, set: set, next: next}, [][]*english.Set{{set}}, err
}

// phrase is a named list of patterns. It is compiled at its first use, and called from every use.
type phrase struct {
	patterns               []string
	compiling, replaceable bool
	bodies                 []*node
	needs                  [][]*english.Set
}

func (c *Compiler) call(name string, next *node) (*node, [][]*english.Set, error) {
	p := c.phrases[name]
	if p == nil || p.compiling {
		return nil, nil, fmt.Errorf("the phrase &%s is not defined, or refers to itself", name)
	}
	if p.bodies == nil {
		defer func(outer english.Inflection) { c.inflection = outer }(c.inflection)
		p.compiling, c.inflection = true, english.Guess
		anyOf, always := []*english.Set{}, len(p.patterns) > 0
		for _, text := range p.patterns {
			body, needs, err := c.sequence(strings.Fields(text), returning)
			if err != nil {
				return nil, nil, err
			}
			p.bodies = append(p.bodies, body)
			if always = always && len(needs) > 0; always {
				anyOf = append(anyOf, needs[0]...)
			}
		}
		if p.compiling = false; always {
			p.needs = [][]*english.Set{anyOf}
		}
	}
	return &node{op: opCall, next: next, branches: p.bodies}, p.needs, nil
}

func (c *Compiler) set(term string, inflection english.Inflection) (*english.Set, error) {
	if class := c.lexicon.Class(strings.TrimPrefix(term, "@")); class != nil && strings.HasPrefix(term, "@") {
		return class, nil
	}
	key := setKey{term, inflection}
	if set := c.sets[key]; set != nil {
		return set, nil
	}
	entries := strings.Split(term, "|")
	for i, entry := range entries {
		if !strings.ContainsAny(entry, "@*.") {
			entries[i] = strings.ReplaceAll(entry, "_", " ")
		}
	}
	set, err := c.lexicon.NewSet(entries, inflection)
	c.sets[key] = set
	return set, err
}
