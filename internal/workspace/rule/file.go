package rule

import "github.com/sweepd/sweepd/reports"

// The rules about stores and files as a whole.
var (
	StoreInvalid = define(Rule{
		ID: "store/invalid", Severity: reports.Error, Health: reports.WontStart,
		When:  "error or warning",
		Title: "A job store has a broken record or an unknown form",
		Why:   "One bad record can stop every job in the store, with no error shown.",
		Help:  "Fix it with the runtime's own tools. sweepd never edits a runtime's store.",
	})
	StoreStale = define(Rule{
		ID: "store/stale", Severity: reports.Error, Health: reports.WontStart,
		Title: "Jobs lie in a store that their runtime no longer reads",
		Why:   "After an upgrade the old file looks intact, but nothing runs its jobs.",
		Help:  "Run the runtime's migration, or create the jobs again in it.",
	})
	StoreEmptied = define(Rule{
		ID: "store/emptied", Severity: reports.Error, Health: reports.WontStart,
		Title: "A store or job folder has lost all its jobs",
		Why:   "An upgrade, a crash or an agent can wipe a store. Jobs that are gone raise no error; their work just stops.",
		Help:  "Restore the jobs from a backup, or switch them on again. If you meant them to go, waive this finding.",
	})
	FileUnreadable = define(Rule{
		ID: "file/unreadable", Severity: reports.Error, Health: reports.Unknown,
		Title: "A file could not be read",
		Why:   "What was not read was not checked, so the sweep is incomplete.",
		Help:  "Fix the file or its permissions, or add it to exclude.",
	})
	FileTooLarge = define(Rule{
		ID: "file/too-large", Severity: reports.Error, Health: reports.Unknown,
		Title: "A file is past a limit",
		Why:   "What was not read was not checked, so the sweep is incomplete.",
		Help:  "Split or shorten the file, or add it to exclude.",
	})
	FileUnclosedFence = define(Rule{
		ID: "file/unclosed-fence", Severity: reports.Warning, Health: reports.Attention,
		Title: "A code fence never closes",
		Why:   "Everything after it is shown as code, though the agent still reads it. sweepd checks that text as instructions.",
		Help:  "Close the fence. To show a fence inside a fence, give the outer one more backticks.",
	})
	StoreUncompiled = define(Rule{
		ID: "store/uncompiled", Severity: reports.Error, Health: reports.WontStart,
		Title: "A workflow differs from its lock file",
		Why:   "GitHub runs only the lock file, and a run stops at its start when the two differ.",
		Help:  "Run gh aw compile, and commit the lock file.",
	})
)
