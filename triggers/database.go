// Package triggers holds the database of wording rules, for risky instructions
// and for waits on a person, and the matcher that runs them.
package triggers

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/sweepd/sweepd/internal/text/stricttoml"
	"github.com/sweepd/sweepd/internal/wording/english"
	"github.com/sweepd/sweepd/reports"
)

//go:embed rules/*.toml
var builtIn embed.FS

// ruleFile is the TOML form of a rule file, built in or a user's.
type ruleFile struct {
	english.Classes
	Version int                 `toml:"version"`
	Phrases map[string][]string `toml:"phrases"`
	// Lists are the named alternatives of command patterns.
	Lists map[string]string `toml:"lists"`
	Rules []ruleSpec        `toml:"rule"`

	name string
}

type ruleSpec struct {
	ID      string   `toml:"id"`
	Title   string   `toml:"title"`
	Why     string   `toml:"why"`
	Help    string   `toml:"help"`
	Matches []string `toml:"matches"`
	Ignores []string `toml:"ignores"`
	// The rule's own patterns and commands are its first case.
	Patterns []string   `toml:"patterns"`
	Commands []string   `toml:"commands"`
	Cases    []caseSpec `toml:"case"`
	excuseSpec
	Sorting sortingSpec `toml:"sorting"`
}

// excuseSpec voids the matches of a rule or of one case: Unless from the same
// sentence, UnlessAfter from what follows and UnlessUnder from what leads in.
type excuseSpec struct {
	Unless      []string `toml:"unless"`
	UnlessAfter []string `toml:"unless_after"`
	UnlessUnder []string `toml:"unless_under"`
}

// caseSpec is one way of breaking a rule.
type caseSpec struct {
	Message string `toml:"message"`
	// Help replaces the rule's.
	Help     string   `toml:"help"`
	Mood     string   `toml:"mood"`
	Patterns []string `toml:"patterns"`
	Commands []string `toml:"commands"`
	excuseSpec
	// Except voids a match only where it covers the word that is judged: another sense of that word.
	Except []string `toml:"except"`
	// After, if set, demands one of these earlier in the sentence, or in the sentence before.
	After []string `toml:"after"`
	// Traits are the names in traits that hold for the case.
	Traits []string `toml:"traits"`
}

// Load builds a Matcher from the built-in rules and the user's rule files.
// A user's rule must hold on its own examples.
func Load(paths ...string) (*Matcher, error) {
	names, _ := fs.Glob(builtIn, "rules/*.toml")
	var files []*ruleFile
	for i, name := range append(names, paths...) {
		file, err := readRuleFile(name, i < len(names))
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	m := &Matcher{specs: map[string]*ruleSpec{}}
	for _, file := range files {
		for i := range file.Rules {
			spec := &file.Rules[i]
			if m.specs[spec.ID] != nil {
				return nil, fmt.Errorf("%s: another rule has the id %q", file.name, spec.ID)
			}
			m.specs[spec.ID] = spec
		}
	}
	m.compiled = sync.OnceValue(func() error { return m.compile(files[:len(names)], files[len(names):]) })
	if len(paths) == 0 {
		// The built-in rules are known to compile, so the caller can walk its roots meanwhile.
		go m.compiled() //nolint:errcheck // NewReader looks at the result
		return m, nil
	}
	if err := m.compiled(); err != nil {
		return nil, err
	}
	for _, file := range files[len(names):] {
		for i := range file.Rules {
			if err := m.checkExamples(&file.Rules[i]); err != nil {
				return nil, fmt.Errorf("%s: %w", file.name, err)
			}
		}
	}
	return m, nil
}

func readRuleFile(name string, isBuiltIn bool) (*ruleFile, error) {
	read := stricttoml.Read
	if isBuiltIn {
		read = func(name string) (string, error) {
			raw, err := builtIn.ReadFile(name)
			return string(raw), err
		}
	}
	text, err := read(name)
	if err != nil {
		return nil, fmt.Errorf("rule file: %w", err)
	}
	file := &ruleFile{name: name}
	return file, stricttoml.Decode(name, text, file, &file.Version, 1)
}

func (spec *ruleSpec) validate() error {
	family, name, _ := strings.Cut(spec.ID, "/")
	switch {
	case family != "trigger" && family != "stall" || name == "" || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-") != "":
		return errors.New(`its id must be "trigger/" or "stall/" and then lower-case words joined by hyphens`)
	case spec.Why == "" || spec.Help == "":
		return errors.New(`it needs "why" (why it matters) and "help" (the safer action)`)
	case len(spec.Matches) == 0:
		return errors.New(`it needs "matches", at least one sentence that it must find`)
	}
	return nil
}

func (m *Matcher) checkExamples(spec *ruleSpec) error {
	finds := func(sentence string) bool {
		return slices.ContainsFunc(m.Check(sentence), func(match Match) bool { return match.Rule == spec.ID && match.Reason == "" })
	}
	for _, sentence := range spec.Matches {
		if !finds(sentence) {
			return fmt.Errorf("rule %s does not find its own example %q", spec.ID, sentence)
		}
	}
	for _, sentence := range spec.Ignores {
		if finds(sentence) {
			return fmt.Errorf("rule %s finds %q, which it lists under ignores", spec.ID, sentence)
		}
	}
	return nil
}

// Rules documents every rule, in order of ID.
func (m *Matcher) Rules() []reports.Rule {
	var rules []reports.Rule
	for _, id := range slices.Sorted(maps.Keys(m.specs)) {
		spec := m.specs[id]
		rules = append(rules, reports.Rule{ID: id, Title: spec.title(), Why: spec.Why, Help: spec.Help, Matches: spec.Matches, Ignores: spec.Ignores})
	}
	return rules
}

func (spec *ruleSpec) title() string {
	if spec.Title == "" {
		return "Matches the rule " + spec.ID
	}
	return spec.Title
}
