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
	TriggerSeverity = "error on a job's path, else warning"
	StallSeverity   = "error on a job's path; warning in other goals; info elsewhere"
)
