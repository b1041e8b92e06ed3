// Package capability says whether a task is clear enough to hand to an agent,
// and how capable a model it needs.
package capability

import (
	"slices"
	"strings"
)

// Level is a difficulty, and the model tier that matches it.
type Level string

// The levels, cheapest first.
const (
	Low      Level = "low"
	Standard Level = "standard"
	High     Level = "high"
)

const labelPrefix = "capability:"

var levels = []Level{Low, Standard, High}

// Label is the tracker label that records the level.
func (l Level) Label() string { return labelPrefix + string(l) }

// Labelled returns the first valid level among labels. With none it is Standard.
func Labelled(labels []string) (level Level, found bool) {
	for _, label := range labels {
		for _, level := range levels {
			if label == level.Label() {
				return level, true
			}
		}
	}
	return Standard, false
}

// Rivals returns the capability labels that must go when l is set.
func (l Level) Rivals(labels []string) []string {
	return slices.DeleteFunc(slices.Clone(labels), func(label string) bool {
		return label == l.Label() || !strings.HasPrefix(label, labelPrefix)
	})
}

// Pick chooses the level's model among models, which are ordered smallest first and not empty.
func (l Level) Pick(models []string) string {
	last := len(models) - 1
	switch l {
	case Low:
		return models[0]
	case High:
		return models[last]
	}
	return models[last/2]
}

// Task is the text to judge.
type Task struct {
	Title, Description string
	// Acceptance holds acceptance criteria that a tracker keeps apart from the description.
	Acceptance string
}

// The sources of a verdict.
const (
	FromLabel    = "label"
	FromEvidence = "heuristic"
	FromDefault  = "default"
	FromModel    = "model"
)

// Verdict is the outcome of the clarity check and of the rating, which are independent.
type Verdict struct {
	// Missing says what the description lacks. The check passes when it is empty.
	Missing    []string
	Difficulty Level
	Source     string
	Reason     string

	// RunsScript marks a job that only runs a given command, and PointsOn one whose prompt may only say where its work is described.
	RunsScript, PointsOn bool

	// doubtful is true when the evidence is absent or nearly balanced.
	doubtful bool
	// neverHigh is true for chores and documentation, whatever they are about.
	neverHigh bool
}

// Passed reports whether the task is clear enough to be given a level.
func (v Verdict) Passed() bool { return len(v.Missing) == 0 }

// Assess judges a task with no model. A strict check demands all six questions of the cold-completion test.
func Assess(task Task, strict bool) Verdict {
	e := gather(task)
	verdict := e.rate()
	verdict.Missing = e.missing(task, strict)
	return verdict
}
