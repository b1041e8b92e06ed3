// Package autonomy decides whether an agent can finish a task alone (AFK) or
// needs a person in the loop (HITL).
package autonomy

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/text/secret"
)

// Class is AFK or HITL.
type Class string

// The classes.
const (
	AFK  Class = "afk"
	HITL Class = "hitl"
)

// Label is the tracker label that records the class.
func (c Class) Label() string { return "implementation-type:" + string(c) }

// Source names the tier that decided.
type Source string

// The tiers, in the order in which they are tried.
const (
	FromLabel  Source = "label"
	FromType   Source = "type-field"
	FromPhrase Source = "heuristic"
	FromRubric Source = "rubric"
)

// Verdict is a class with its grounds. Class and Source are empty when no tier answered.
type Verdict struct {
	Class  Class
	Source Source
	Reason string
	// Evidence is the part of the description that decided.
	Evidence string
}

// Classify tries the three deterministic tiers: label, Type section, phrases.
func Classify(description string, labels []string) Verdict {
	for _, class := range []Class{AFK, HITL} {
		if slices.Contains(labels, class.Label()) {
			return Verdict{Class: class, Source: FromLabel, Reason: "labelled " + class.Label()}
		}
	}
	folded := foldASCII(description)
	if class, at := typeSection(folded); class != "" {
		return Verdict{class, FromType, "the Type section says " + strings.ToUpper(string(class)), at.copyFrom(description)}
	}
	for _, group := range phraseGroups() {
		if at, ok := group.find(folded); ok {
			evidence := secret.Redact(at.copyFrom(description))
			return Verdict{group.class, FromPhrase, fmt.Sprintf("%s: %q", group.meaning, evidence), evidence}
		}
	}
	return Verdict{Reason: "no label, Type section or known phrase; the rubric must decide"}
}

type span struct{ start, end int }

func (s span) copyFrom(text string) string { return strings.Clone(text[s.start:s.end]) }

// foldASCII lowers case without moving any offset, which strings.ToLower can do.
func foldASCII(text string) string {
	folded := []byte(text)
	for i, b := range folded {
		if 'A' <= b && b <= 'Z' {
			folded[i] = b + 'a' - 'A'
		}
	}
	return string(folded)
}
