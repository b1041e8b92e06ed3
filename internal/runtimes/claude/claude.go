// Package claude knows Claude Code: its desktop tasks, session tasks and command line.
package claude

import (
	"github.com/sweepd/sweepd/internal/disk/paths"
	"github.com/sweepd/sweepd/internal/runtimes/commandline"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
)

// Runtime is Claude Code.
var Runtime = reader.Runtime{
	Folder:    ".claude",
	Candidate: candidate,
	Loads:     reader.Loader{Name: "Claude Code", NoName: true, LongDescription: true},
	Homes: func() []string {
		return []string{
			paths.InHome("CLAUDE_CONFIG_DIR", ".claude"),
			paths.InHome("", "Library", "Application Support", "Claude", "claude-code-sessions"),
			paths.InHome("XDG_CONFIG_HOME", ".config", "Claude", "claude-code-sessions"),
		}
	},
	Formats: []reader.Format{
		{What: "Claude Code scheduled tasks", Fits: isDesktopTask, Read: readDesktopTask},
		{What: "loop.md", Fits: isLoopFile, Read: readLoopFile},
	},
	Stores: []reader.Store{{
		IsOwnPlace: func(e reader.Entry) bool { return e.Name() == "scheduled-tasks.json" },
		Resembles:  func(has func(...string) bool) bool { return has("scheduledTasks") },
		Records:    desktopRecords, Read: readDesktopRegistry,
	}, {
		IsOwnPlace: isTaskFile, InProjects: true,
		Resembles: func(has func(...string) bool) bool { return has("tasks") && has("cron") },
		Records:   taskRecords, Read: readTasks,
	}},
	Programs: map[string]reader.Program{"claude": {Started: started, CLI: commandline.CLI{
		Headless: "-p --print", HeadlessUnlessTerminal: true,
		Valued: `--model --permission-mode --output-format --input-format --max-turns --append-system-prompt --system-prompt --settings --resume -r
			--session-id --fallback-model --agent --agents --max-budget-usd --effort --json-schema --append-system-prompt-file --system-prompt-file
			--setting-sources --permission-prompt-tool --permission-prompts --plugin-dir --plugin-url --debug-file --name -n --autocompact`,
		Variadic: "--allowedTools --allowed-tools --disallowedTools --disallowed-tools --add-dir --mcp-config --tools --betas --file",
		Chores: `update upgrade doctor mcp config install plugin plugins auth setup-token agents auto-mode gateway import logs purge rm stop kill
			--version -v --help -h`,
	}}},
	BuiltIn: `loop schedule review security-review code-review pr-comments init compact clear help status model memory cost usage context config
		doctor simplify batch debug plan resume mcp agents skills insights export login logout permissions hooks plugin goal diff`,
}
