// Package pattern matches sentences against patterns over word classes.
//
// A pattern is a row of terms with blanks between them:
//
//	word|two_words|@class|<shape>   one of these; a trailing ? makes it optional
//	&phrase                         a named list of patterns; may take ? too
//	~3                              up to three tokens of the same clause
//	...                             any tokens of the sentence
//	{ terms }                       the verb's object: after it, before a passive, or behind a pronoun
//	!term  <!term                   the next token, or the last one, is not this
//	+term                           the token whose mood is judged (by default the first)
//	^  .  $                         a clause's start, a clause's end, a noun phrase's end
package pattern

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sweepd/sweepd/internal/english"
)

type op uint8

const (
	opAccept op = iota
	opSet
	opEither
	opGap
	opAnyGap
	opObject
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
	// branches are an opEither's choices. An opObject has two: the object followed by next, and the object alone.
	branches []*node
}

// Pattern is a compiled pattern.
type Pattern struct {
	start *node
	// needs lists groups of sets; a sentence can match only if it holds one of each group.
	needs [][]*english.Set
}

// Compiler turns patterns into automata over one lexicon.
type Compiler struct {
	lexicon *english.Lexicon
	phrases map[string][]string
	sets    map[setKey]*english.Set
	depth   int
}

type setKey struct {
	term       string
	inflection english.Inflection
}

// NewCompiler returns a Compiler that adds its words to lexicon.
func NewCompiler(lexicon *english.Lexicon) *Compiler {
	return &Compiler{lexicon: lexicon, phrases: map[string][]string{}, sets: map[setKey]*english.Set{}}
}

// DefinePhrase makes &name stand for any of the patterns.
func (c *Compiler) DefinePhrase(name string, patterns []string) error {
	if _, twice := c.phrases[name]; twice {
		return fmt.Errorf("the phrase %q is defined twice", name)
	}
	c.phrases[name] = patterns
	return nil
}

// Compile reads a pattern. With opensWithVerb, its first term is taken as a verb even if no class lists it.
func (c *Compiler) Compile(text string, opensWithVerb bool) (*Pattern, error) {
	terms := strings.Fields(spaceBraces.Replace(text))
	if opensWithVerb && len(terms) > 0 && !strings.Contains(text, " +") && !strings.ContainsAny(terms[0][:1], "&~.{!<+^$") {
		set, err := c.set(strings.TrimSuffix(terms[0], "?"), english.Verb)
		if err != nil {
			return nil, fmt.Errorf("pattern %q: %w", text, err)
		}
		key := setKey{strings.TrimSuffix(terms[0], "?"), english.Guess}
		c.sets[key] = set
	}
	start, needs, err := c.sequence(terms, &node{op: opAccept})
	if err == nil && len(needs) == 0 {
		err = errors.New("it has no word that must be there")
	}
	if err != nil {
		return nil, fmt.Errorf("pattern %q: %w", text, err)
	}
	return &Pattern{start, needs}, nil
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
	after, needs, err := c.sequence(terms, next)
	if err != nil {
		return nil, nil, err
	}
	alone, _, err := c.sequence(terms, &node{op: opAccept})
	for i := range needs {
		needs[i] = append(slices.Clone(needs[i]), c.lexicon.Class("refers_back"))
	}
	return &node{op: opObject, next: next, branches: []*node{after, alone}}, needs, err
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
	if name, ok := strings.CutPrefix(term, "&"); ok {
		return c.phrase(name, next)
	}
	if term == "{" {
		return nil, nil, errors.New("a { has no }")
	}
	set, err := c.set(term, english.Guess)
	return &node{op: opSet, set: set, next: next}, [][]*english.Set{{set}}, err
}

func (c *Compiler) phrase(name string, next *node) (*node, [][]*english.Set, error) {
	const deepest = 8
	patterns, known := c.phrases[name]
	if !known || c.depth > deepest {
		return nil, nil, fmt.Errorf("the phrase &%s is not defined, or refers to itself", name)
	}
	c.depth++
	defer func() { c.depth-- }()
	either, anyOf, always := &node{op: opEither}, []*english.Set{}, true
	for _, text := range patterns {
		branch, needs, err := c.sequence(strings.Fields(text), next)
		if err != nil {
			return nil, nil, err
		}
		either.branches = append(either.branches, branch)
		if always = always && len(needs) > 0; always {
			anyOf = append(anyOf, needs[0]...)
		}
	}
	if !always {
		return either, nil, nil
	}
	return either, [][]*english.Set{anyOf}, nil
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
