// Package gemini knows the Gemini CLI, which has no scheduler of its own.
package gemini

import (
	"github.com/sweepd/sweepd/internal/runtimes/commandline"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
)

// Runtime is the Gemini CLI.
var Runtime = reader.Runtime{
	Programs: map[string]reader.Program{"gemini": {CLI: commandline.CLI{
		PromptFlags: "-p --prompt", Chores: "mcp extensions --version --help",
		Valued: "-m --model --approval-mode -o --output-format --allowed-tools --include-directories -e",
	}}},
}
