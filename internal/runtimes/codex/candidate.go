package codex

import (
	"strings"

	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/tree"
)

var candidate = reader.Candidate{
	Place: "automations/new-job/automation.toml", Marks: []string{"automations"},
	Fits: func(name, content string) bool {
		record, _ := tree.TOML(reader.TextOf(content))
		return name == "automation.toml" || record.Get("prompt", "rrule") != nil || strings.Contains(content, "\nrrule = \"")
	},
}
