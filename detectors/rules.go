package detectors

import "github.com/sweepd/sweepd/internal/workspace/rule"

// Rules documents every rule that is not about wording. Those are in the triggers package.
var Rules = rule.Defined

// The severities of the wording rules, in words.
const (
	TriggerSeverity = rule.TriggerWhen
	StallSeverity   = rule.StallWhen
)
