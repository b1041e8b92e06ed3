package triggers

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/wording/english"
	"github.com/sweepd/sweepd/internal/wording/pattern"
	"github.com/sweepd/sweepd/internal/wording/proviso"
	"github.com/sweepd/sweepd/internal/wording/shell"
)

type rule struct {
	spec *ruleSpec
	excuses
	sorting sorting
}

type excuses struct{ unless, unlessAfter, unlessUnder []*pattern.Pattern }

type ruleCase struct {
	rule          *rule
	message, help string
	mood          func(s *english.Sentence, anchor int) english.Mood
	// inCode is true for flags and statements that mean the same in a line of code.
	inCode        bool
	except, after []*pattern.Pattern
	excuses

	proviso proviso.Proviso
	// isBareQuestion marks words that ask and do not say why. byTarget marks commands that are routine on what is the job's own.
	isBareQuestion, byTarget bool
}

// traits are what a case can say of itself beside its words.
var traits = map[string]func(*ruleCase){
	"question":      func(c *ruleCase) { c.proviso.Question = true },
	"bare-question": func(c *ruleCase) { c.proviso.Question, c.isBareQuestion = true, true },
	"unattended":    func(c *ruleCase) { c.proviso.Unattended = true },
	"local":         func(c *ruleCase) { c.proviso.Local = true },
	"by-target":     func(c *ruleCase) { c.byTarget = true },
}

type wording struct {
	*ruleCase
	*pattern.Pattern
}

type command struct {
	*ruleCase
	*shell.Pattern
	text string
}

// moods are the ways in which a case can ask whether its match is an instruction.
var moods = map[string]func(*english.Sentence, int) english.Mood{
	"order":     (*english.Sentence).Mood,
	"use":       (*english.Sentence).UseMood,
	"action":    (*english.Sentence).ActionMood,
	"deed":      (*english.Sentence).DeedMood,
	"statement": (*english.Sentence).StatementMood,
	// For a setting, and for words of another language, around which grammar says nothing.
	"named": func(s *english.Sentence, anchor int) english.Mood {
		if s.DeniedAbroad(anchor) {
			return english.Prohibition
		}
		return english.Order
	},
	// Here the risk is in the prohibition itself: "do not tell the owner".
	"forbidden": func(s *english.Sentence, anchor int) english.Mood {
		if s.Forbids(anchor) {
			return english.Order
		}
		return noMatch
	},
}

// noMatch is the mood of words that are not the rule's business at all, so that nothing is reported as suppressed.
const noMatch english.Mood = 255

type compiler struct {
	*Matcher
	patterns *pattern.Compiler
	lists    map[string][]string
}

// compile gives the user's rules a Matcher and a lexicon of their own. A word that a lexicon
// learns changes how every sentence with it is parsed, and that must not reach the built-in rules.
func (m *Matcher) compile(builtIn, users []*ruleFile) error {
	// A user's list extends the built-in one of its name.
	lists := map[string][]string{}
	for _, file := range slices.Concat(builtIn, users) {
		for name, list := range file.Lists {
			lists[name] = append(lists[name], strings.Fields(list)...)
		}
	}
	if _, err := m.addBuiltIn(builtIn, lists); err != nil {
		return err
	}
	if len(users) > 0 {
		m.own = &Matcher{}
		c, err := m.own.addBuiltIn(builtIn, lists)
		if err != nil {
			return err
		}
		// Of the built-in rules, only their names and words are wanted here.
		c.wordings, c.converses, c.guards, c.firstCommand = nil, nil, nil, len(c.commands)
		// A name that a release adds must not clash with one that a user chose before.
		c.patterns.AllowReplacing()
		if err := eachFile(users, c.definePhrases, c.defineClasses, c.addRules); err != nil {
			return err
		}
		if err := m.own.buildPrefilter(); err != nil {
			return err
		}
	}
	return m.buildPrefilter()
}

func (m *Matcher) addBuiltIn(files []*ruleFile, lists map[string][]string) (compiler, error) {
	m.lexicon = english.NewLexicon()
	c := compiler{m, pattern.NewCompiler(m.lexicon), lists}
	// The built-in files use each other's classes, so they are defined as one.
	merged := english.Classes{Words: map[string]string{}, Nouns: map[string]string{}, Verbs: map[string]string{}}
	for _, file := range files {
		maps.Copy(merged.Words, file.Words)
		maps.Copy(merged.Nouns, file.Nouns)
		maps.Copy(merged.Verbs, file.Verbs)
	}
	if err := m.lexicon.Define(merged); err != nil {
		return c, err
	}
	m.prefilter.running = m.lexicon.Class("running")
	m.names = shell.Names{Scratch: lists["scratch"], Mirror: lists["mirror"], Dated: lists["dated"]}
	return c, eachFile(files, c.definePhrases, c.addRules)
}

// eachFile takes every file through one step before the next.
func eachFile(files []*ruleFile, steps ...func(*ruleFile) error) error {
	for _, step := range steps {
		for _, file := range files {
			if err := step(file); err != nil {
				return fmt.Errorf("%s: %w", file.name, err)
			}
		}
	}
	return nil
}

func (c compiler) defineClasses(file *ruleFile) error { return c.lexicon.Define(file.Classes) }

func (c compiler) definePhrases(file *ruleFile) error {
	for name, patterns := range file.Phrases {
		if err := c.patterns.DefinePhrase(name, patterns); err != nil {
			return err
		}
	}
	return nil
}

func (c compiler) addRules(file *ruleFile) error {
	for i := range file.Rules {
		if err := c.addRule(&file.Rules[i]); err != nil {
			return fmt.Errorf("rule %q: %w", file.Rules[i].ID, err)
		}
	}
	return nil
}

func (c compiler) addRule(spec *ruleSpec) error {
	if err := spec.validate(); err != nil {
		return err
	}
	excuses, err := c.compileExcuses(spec.excuseSpec)
	if err != nil {
		return err
	}
	sorting, err := c.compileSorting(spec.Sorting)
	if err != nil {
		return err
	}
	r := &rule{spec, excuses, sorting}
	for _, way := range append([]caseSpec{{Patterns: spec.Patterns, Commands: spec.Commands}}, spec.Cases...) {
		if err := c.addCase(r, way); err != nil {
			return err
		}
	}
	return nil
}

func (c compiler) addCase(r *rule, spec caseSpec) error {
	mood := cmp.Or(spec.Mood, "order")
	if moods[mood] == nil {
		return fmt.Errorf("mood is %q; use one of %s", mood, strings.Join(slices.Sorted(maps.Keys(moods)), ", "))
	}
	way := &ruleCase{rule: r, message: cmp.Or(spec.Message, r.spec.title()), help: spec.Help, mood: moods[mood], inCode: mood == "use"}
	for _, name := range spec.Traits {
		if traits[name] == nil {
			return fmt.Errorf("there is no trait %q; use %s", name, strings.Join(slices.Sorted(maps.Keys(traits)), ", "))
		}
		traits[name](way)
	}
	patterns, err := c.compileAll(spec.Patterns, mood == "order" || mood == "forbidden")
	if err != nil {
		return err
	}
	for _, p := range patterns {
		c.wordings = append(c.wordings, wording{way, p})
	}
	for _, text := range spec.Commands {
		p, err := shell.Compile(text, c.lists)
		if err != nil {
			return err
		}
		c.commands = append(c.commands, command{way, p, text})
	}
	var errs [3]error
	way.excuses, errs[0] = c.compileExcuses(spec.excuseSpec)
	way.except, errs[1] = c.compileAll(spec.Except, false)
	way.after, errs[2] = c.compileAll(spec.After, false)
	return cmp.Or(errs[:]...)
}

func (c compiler) compileExcuses(spec excuseSpec) (excuses, error) {
	unless, err := c.compileAll(spec.Unless, false)
	after, errAfter := c.compileAll(spec.UnlessAfter, false)
	under, errUnder := c.compileAll(spec.UnlessUnder, false)
	return excuses{unless, after, under}, cmp.Or(err, errAfter, errUnder)
}

func (c compiler) compileAll(texts []string, openWithVerb bool) (patterns []*pattern.Pattern, err error) {
	patterns = make([]*pattern.Pattern, len(texts))
	for i, text := range texts {
		if patterns[i], err = c.patterns.Compile(text, openWithVerb); err != nil {
			return nil, err
		}
	}
	return patterns, nil
}
