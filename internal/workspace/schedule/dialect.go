package schedule

// Dialect is what one scheduler accepts in a cron expression.
type Dialect struct {
	// Seconds allows a sixth field, which comes first.
	Seconds bool
	// Names allows JAN and MON; Macros allows @daily and the like.
	Names, Macros bool
	// Extensions allows ?, L, W and # in the day fields, and a leading + that demands both days.
	Extensions bool
	// Prefixes allows "@every 5m" and a leading CRON_TZ=.
	Prefixes bool

	// fields reads the fields for a scheduler whose grammar is its own.
	fields func([]string) (*Schedule, error)
	// whole stands in for Any, for a scheduler that takes none of the common phrases.
	whole func(string) (*Schedule, error)
}

var (
	// Lenient is for schedulers whose dialect is unknown: it takes what any common one takes.
	Lenient = Dialect{Seconds: true, Names: true, Macros: true, Extensions: true, Prefixes: true}
	// Croner is the JavaScript library, version 10, that OpenClaw uses.
	Croner = Dialect{Macros: true, fields: cronerFields}
	// Croniter is the Python library that Hermes uses.
	Croniter = Dialect{Macros: true, fields: croniterFields}
	// Debian is Debian's cron, 3.0pl1.
	Debian = Dialect{Macros: true, fields: debianFields}
	// GitHub is on.schedule in GitHub Actions.
	GitHub = Dialect{Names: true, whole: func(text string) (*Schedule, error) { return Cron(text, Dialect{Names: true}) }}
	// Agentic is the gh-aw compiler. Any reads it with AgenticPhrase.
	Agentic = Dialect{whole: AgenticPhrase}
)
