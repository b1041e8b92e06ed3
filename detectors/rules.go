package detectors

import (
	_ "embed"
	"sync"

	"github.com/pelletier/go-toml/v2"

	"github.com/sweepd/sweepd/reports"
)

//go:embed rules.toml
var rulesFile []byte

// Rules documents every rule that is not about wording. Those are in the triggers package.
var Rules = sync.OnceValue(func() []reports.Rule {
	var file struct{ Rule []reports.Rule }
	if err := toml.Unmarshal(rulesFile, &file); err != nil {
		panic("rules.toml: " + err.Error())
	}
	return file.Rule
})

// The severities of the wording rules, in words.
const (
	TriggerSeverity = "error if unattended or reached by a job, else warning"
	StallSeverity   = "error if unattended or reached by a job; warning in other goals; info elsewhere"
)
