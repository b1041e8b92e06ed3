// Package openclaw knows OpenClaw: its settings, job stores, heartbeats and run records.
package openclaw

import (
	"github.com/sweepd/sweepd/internal/disk/paths"
	"github.com/sweepd/sweepd/internal/runtimes/commandline"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
)

// Runtime is OpenClaw.
var Runtime = reader.Runtime{
	Candidate: candidate,

	Folder: ".openclaw",
	Homes:  func() []string { return []string{paths.InHome("OPENCLAW_STATE_DIR", ".openclaw")} },
	Formats: []reader.Format{
		{What: "HEARTBEAT.md", Fits: isHeartbeatFile, Read: readHeartbeatFile},
		{What: "OpenClaw's database", Fits: isDatabase, Read: readDatabase},
	},
	Stores: []reader.Store{{
		IsOwnPlace: reader.Entry.IsJobsFile, Live: liveStore, Tolerant: true,
		Resembles: func(has func(...string) bool) bool { return has("schedule") && has("payload", "jobs") },
		Records:   records, Read: readStore,
	}},
	Programs: map[string]reader.Program{"openclaw": {CLI: commandline.CLI{
		PromptFlags: "-m --message", Starters: "agent", Valued: "--agent --session-id --to --channel --thinking --timeout --profile",
	}}},
	Loads:   reader.Loader{Name: "OpenClaw", LooseYAMLLately: true, NoName: true, LongDescription: true},
	BuiltIn: "new reset stop think reasoning verbose elevated skill approve cron",
}
