// Package english splits text into sentences and tells orders from prohibitions
// and descriptions. It works from word classes, not from a trained model, so
// every verdict can be explained.
package english

import (
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// Inflection says which forms of a class's entries belong to it.
type Inflection uint8

// Exact takes entries as written, Noun adds plurals, Verb adds tenses. Guess
// treats a known verb as a verb and any other content word as a noun.
const (
	Exact Inflection = iota
	Noun
	Verb
	Guess
)

// Classes is the TOML form of word classes. Each is a list of entries split at
// commas: a word or phrase, a glob for paths and flags, a <shape>, or @another.
type Classes struct {
	Words map[string]string `toml:"words"`
	Nouns map[string]string `toml:"nouns"`
	Verbs map[string]string `toml:"verbs"`
}

// Word is one spelling that the lexicon knows.
type Word struct {
	Text string
	// ID is small and dense, for tables indexed by word. The unknown word is 0.
	ID      int
	forms   form
	entries []entry
	// negates is "do" for "dont".
	negates  *Word
	plural   *Word
	tenses   []*Word
	function bool
	// inSets has a bit, shared among many sets, for each set that an entry belongs to. Most misses stop at it.
	inSets [4]uint64
}

// Commonness is a rough weight for how often the word is met.
func (w *Word) Commonness() int {
	switch {
	case w.function && len(w.Text) <= 3 || len(w.Text) == 1:
		return 400
	case w.function:
		return 100
	case w.forms&base != 0:
		return 4
	}
	return 1
}

func (w *Word) mayBeIn(set *Set) bool { return w.inSets[set.id>>6&3]&(1<<(set.id&63)) != 0 }

// continuation is the words of an entry after its first.
type continuation struct {
	words []*Word
	// separable allows an object between a verb and its particle: "turn it off".
	separable bool
}

// entry says that a word, followed by rest, is in a set.
type entry struct {
	set int32
	// rest is 0 for a lone word, and else counts from 1 in the set's rests. Entries hold no pointer, since there are so many.
	rest int32
}

// Set is a class of words and phrases.
type Set struct {
	id int
	// parts are the classes that this one includes, and theirs. They are consulted, not copied, to keep start-up short.
	// whole is the set itself, and then its parts.
	parts, whole       []*Set
	globs              []string
	shapes, globShapes Shape
	starts             []*Word
	keys               []*Word
	rests              []continuation
	// anyPart and anyShape stand for the set and its parts together, as inSets does for a word.
	anyPart  [4]uint64
	anyShape Shape
}

// mayStartAt is false for nearly every token that no entry of the set starts with.
func (s *Set) mayStartAt(token *Token) bool {
	in := &token.Word.inSets
	return in[0]&s.anyPart[0]|in[1]&s.anyPart[1]|in[2]&s.anyPart[2]|in[3]&s.anyPart[3] != 0 || token.Shape&s.anyShape != 0
}

type member struct {
	text       string
	inflection Inflection
}

// Parts lists the set and the classes that it includes. Starts, Keys and Shapes each speak of one part.
func (s *Set) Parts() []*Set { return s.whole }

// ID is small and dense, for tables indexed by set.
func (s *Set) ID() int { return s.id }

// Starts lists the words that an entry of the set can start with.
func (s *Set) Starts() []*Word { return s.starts }

// Keys lists one word of each entry, the one least likely to be in a sentence by chance.
func (s *Set) Keys() []*Word { return s.keys }

// Shapes are the shapes of token that can be in the set whatever their word.
func (s *Set) Shapes() Shape {
	return s.shapes | s.globShapes
}

// Lexicon holds the word classes. Once defined, it is safe for concurrent reading.
type Lexicon struct {
	words map[string]*Word
	named map[string]*Set
	// replaceable holds the names that a later Define may take over.
	replaceable map[string]*Set
	sets        int
	g           grammar

	spare        []Word
	spareEntries []entry
}

//go:embed grammar.toml
var grammarFile []byte

var unknown = &Word{}

// NewLexicon returns a lexicon that holds the classes of the grammar.
func NewLexicon() *Lexicon {
	l := &Lexicon{words: make(map[string]*Word, 10_000), named: map[string]*Set{}}
	var classes Classes
	err := toml.Unmarshal(grammarFile, &classes)
	if err == nil {
		err = l.Define(classes)
	}
	if err != nil {
		panic("grammar.toml: " + err.Error())
	}
	l.g = newGrammar(l)
	for _, part := range l.g.function.Parts() {
		for _, word := range part.starts {
			word.function = word.is(l.g.function)
		}
	}
	return l
}

// Words is one more than the highest word ID.
func (l *Lexicon) Words() int { return len(l.words) + 1 }

// Sets is one more than the highest set ID.
func (l *Lexicon) Sets() int { return l.sets }

// Class finds a class by name, or returns nil.
func (l *Lexicon) Class(name string) *Set { return l.named[name] }

// AllowReplacing lets later definitions reuse the names defined so far. Sets that are already made keep their meaning.
func (l *Lexicon) AllowReplacing() { l.replaceable = maps.Clone(l.named) }

// Define adds named classes, which may include each other.
func (l *Lexicon) Define(classes Classes) error {
	pending := map[string]member{}
	for inflection, table := range [...]map[string]string{Exact: classes.Words, Noun: classes.Nouns, Verb: classes.Verbs} {
		for name, list := range table {
			if _, twice := pending[name]; twice || l.named[name] != l.replaceable[name] {
				return fmt.Errorf("the class %q is defined twice", name)
			}
			pending[name] = member{list, Inflection(inflection)}
		}
	}
	open := map[string]bool{}
	var define func(name string) error
	define = func(name string) (err error) {
		class, ok := pending[name]
		if !ok {
			return nil
		}
		delete(pending, name)
		open[name] = true
		defer delete(open, name)
		entries := strings.Split(class.text, ",")
		for i := range entries {
			entries[i] = strings.TrimSpace(entries[i])
			if included, ok := strings.CutPrefix(entries[i], "@"); ok {
				if open[included] && included != name {
					return fmt.Errorf("the classes %q and %q include each other", name, included)
				}
				if err := define(included); err != nil {
					return err
				}
			}
		}
		if l.named[name], err = l.NewSet(entries, class.inflection); err != nil {
			return fmt.Errorf("class %q: %w", name, err)
		}
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(pending)) {
		if err := define(name); err != nil {
			return err
		}
	}
	return nil
}

// NewSet makes an unnamed class.
func (l *Lexicon) NewSet(entries []string, inflection Inflection) (*Set, error) {
	set := &Set{id: l.sets}
	l.sets++
	set.starts, set.keys = make([]*Word, 0, 3*len(entries)), make([]*Word, 0, 3*len(entries))
	for _, text := range entries {
		switch {
		case text == "":
		case text[0] == '@':
			included := l.named[text[1:]]
			if included == nil {
				return nil, fmt.Errorf("there is no class %s", text)
			}
			set.parts = append(append(set.parts, included), included.parts...)
		case text[0] == '<' && strings.HasSuffix(text, ">"):
			shape, known := shapeNames[text]
			if !known {
				return nil, fmt.Errorf("there is no shape %s", text)
			}
			set.shapes |= shape
		case strings.Contains(text, "*"):
			set.globs = append(set.globs, strings.ToLower(text))
			set.globShapes |= narrowestShape(text)
		default:
			l.register(set, member{strings.ToLower(text), inflection})
		}
	}
	set.whole = append([]*Set{set}, set.parts...)
	for _, part := range set.whole {
		set.anyPart[part.id>>6&3] |= 1 << (part.id & 63)
		set.anyShape |= part.Shapes()
	}
	return set, nil
}

// narrowestShape is the rarest shape that a symbol with this spelling, or matching this glob, must have.
func narrowestShape(text string) Shape {
	switch {
	case text[0] == '-':
		return flag
	case strings.Contains(text, "="):
		return assignment
	}
	return Symbol
}

func (l *Lexicon) word(text string) *Word {
	w := l.words[text]
	if w == nil {
		// Words are made in batches, since every start of the program makes thousands.
		if len(l.spare) == 0 {
			l.spare, l.spareEntries = make([]Word, 512), make([]entry, 4*512)
		}
		w, l.spare = &l.spare[0], l.spare[1:]
		w.Text, w.ID = text, len(l.words)+1
		w.entries, l.spareEntries = l.spareEntries[:0:4], l.spareEntries[4:]
		l.words[text] = w
	}
	return w
}

func (l *Lexicon) register(set *Set, m member) {
	text, exact := strings.CutPrefix(m.text, "=")
	if text == "" {
		return
	}
	if strings.IndexByte(text, '-') > 0 && !strings.ContainsAny(text, "./_=") {
		text = strings.ReplaceAll(text, "-", " ")
	}
	firstText, restText, _ := strings.Cut(spaceOut(text), " ")
	first := l.word(firstText)
	var rest []*Word
	for part := range strings.FieldsSeq(restText) {
		rest = append(rest, l.word(part))
	}
	last := first
	if rest != nil {
		last = rest[len(rest)-1]
	}
	add := func(first *Word, rest []*Word, separable bool) {
		if n := len(first.entries); n == 0 || int(first.entries[n-1].set) != set.id {
			set.starts = append(set.starts, first)
		}
		first.entries = append(first.entries, entry{int32(set.id), set.restIndex(continuation{rest, separable})})
		first.inSets[set.id>>6&3] |= 1 << (set.id & 63)
		key := first
		for _, w := range rest {
			if w.Commonness() <= key.Commonness() {
				key = w
			}
		}
		set.keys = append(set.keys, key)
	}
	isFunctionWord := func(w *Word) bool { return w.function }
	switch {
	case exact || m.inflection == Exact:
		add(first, rest, false)
	case m.inflection == Verb && !isFunctionWord(first) && isLetters(firstText), m.inflection != Noun && first.forms&base != 0:
		separable := len(rest) == 1 && slices.Contains([]string{"off", "out", "down", "away"}, last.Text)
		for _, w := range l.tensesOf(first) {
			add(w, rest, separable)
		}
	default:
		add(first, rest, false)
		if isFunctionWord(last) || !isLetters(last.Text) || len(last.Text) < 2 {
			return
		}
		if last.plural == nil {
			last.plural = l.word(withS(last.Text))
		}
		if plural := last.plural; rest == nil {
			add(plural, nil, false)
		} else {
			add(first, append(slices.Clone(rest[:len(rest)-1]), plural), false)
		}
	}
}

// restIndex returns what an entry holds for a continuation. The forms of one verb share theirs.
func (s *Set) restIndex(rest continuation) int32 {
	if rest.words == nil {
		return 0
	}
	if n := len(s.rests); n == 0 || s.rests[n-1].separable != rest.separable || !slices.Equal(s.rests[n-1].words, rest.words) {
		s.rests = append(s.rests, rest)
	}
	return int32(len(s.rests))
}

func (l *Lexicon) tensesOf(verb *Word) []*Word {
	if verb.tenses != nil {
		return verb.tenses
	}
	for f, spellings := range conjugate(verb.Text) {
		for spelling := range strings.FieldsSeq(spellings) {
			w := l.word(spelling)
			if w.forms |= 1 << f; !slices.Contains(verb.tenses, w) {
				verb.tenses = append(verb.tenses, w)
			}
		}
	}
	return verb.tenses
}

// is reports whether the word alone is in set.
func (w *Word) is(set *Set) bool {
	for i := 0; i < len(w.entries) && w.mayBeIn(set); i++ {
		if e := &w.entries[i]; int(e.set) == set.id && e.rest == 0 {
			return true
		}
	}
	return len(set.parts) > 0 && slices.ContainsFunc(set.parts, w.is)
}

func isLetters(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r < 'a' || r > 'z' })
}
