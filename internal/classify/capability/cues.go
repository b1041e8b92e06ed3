package capability

import (
	"slices"
	"sync"

	"github.com/sweepd/sweepd/internal/classify/lexicon"
)

// kind is what a cue is evidence of.
type kind int

const (
	// chore names a mechanical act; small only hints that the work is bounded.
	chore kind = iota
	small
	routine
	writing
	// hard is a phrase about difficulty; hardTopic a list of subjects, each counted once.
	hard
	hardTopic
	// undertaking is a verb that hard work can follow; precedent points to code that has done it before.
	undertaking
	precedent
	// The rest serve the clarity gate.
	order
	outcome
	vague
	exploration
	kindCount
)

const (
	weak = iota + 1
	fair
	strong
)

type cue struct {
	kind   kind
	weight float64
}

// In patterns, xname stands for an identifier or code span, and xfile for a path.
const (
	edit    = `^change|set|update|bump|raise|lower|increase|decrease|reduce|adjust|extend|shorten|lengthen|double|halve|tweak|correct|switch`
	setting = `constant|const|default|timeout|limit|threshold|ttl|interval|port|version|value|setting|url|hostname|colour|color|size|count|` +
		`level|year|delay|duration|retries|max|maximum|minimum|padding|margin|width|height|font|retention|expiry|replicas|tag|address|number|date`
	wording  = `message|text|label|wording|title|string|placeholder|tooltip|heading|caption|copyright|link|comment|docstring|name|copy|footer|banner`
	ticket   = `bead|beads|issue|issues|ticket|tickets|epic|card|milestone|task`
	document = `docs|doc|documentation|readme|guide|tutorial|runbook|changelog|docstrings|comments|godoc|javadoc|jsdoc|wiki|faq|manual|` +
		`description|descriptions|article|post|explainer|overview|handbook|notes|diagram|paragraph|section`
	manyParts = `services|subsystems|microservices|components|systems|regions|nodes|shards|replicas|datacenters|repositories|teams|clusters`
)

var cues = sync.OnceValue(func() *lexicon.Lexicon[cue] {
	return lexicon.Compile(slices.Concat(lowCues(), standardCues(), highCues(), gateCues())...)
})

func means(k kind, weight float64, patterns string) lexicon.Group[cue] {
	return lexicon.Means(cue{k, weight}, patterns)
}

func lowCues() []lexicon.Group[cue] {
	return []lexicon.Group[cue]{
		// Edits whose result the text already states.
		means(chore, strong, `^rename|renaming, typo|typos|misspelled|misspelt|misspelling*|spelling|misspells, off by one, ^bump|pin|unpin,
			^reword|rephrase|capitalize|capitalise|alphabetize|alphabetise|uncomment|reformat|reindent|reorder|unexport, ^comment out,
			`+edit+` _ `+setting+`, `+edit+`|fix|edit|replace _ `+wording+`, `+edit+` _ _ from _ to, `+edit+` _ xname to, `+edit+` _ to #|true|false,
			^replace|swap _ xname|xfile with|for|by, ^replace _ occurrence*|instance*|reference*|use*|usage*|call*, find|search and replace,
			^remove|delete|drop _ unused|dead|stale|obsolete|leftover|deprecated|commented|duplicate|duplicated|stray|trailing|redundant|debug|extra,
			^enable|disable|flip|toggle _ flag|option|setting|xname|rule|toggle, ^turn on|off, ^fix|update|correct _ broken|dead link*,
			^run gofmt|prettier|black|rustfmt|goimports|isort, ^sort _ imports|alphabetically|keys|entries, ^regenerate,
			^add _ case|arm|branch _ _ switch|match|select|statement, switch|enum case|value|variant|member|entry, one more case|entry|value|option|row,
			^add _ field|property|attribute|member _ _ struct|class|interface|type|dataclass|record, struct field|tag,
			^add _ constant|const|alias|getter|setter|accessor|import|comment|docstring|entry|badge|annotation|header|tag|tags|synonym|translation,
			^add _ nil|null|none check|guard, ^add _ log|debug|logging line|statement|message|call, ^add _ missing,
			^add _ _ to _ _ allowlist|whitelist|blocklist|denylist|gitignore|codeowners|list|map|enum|array|dictionary,
			^copy|duplicate|clone _ xname|function|helper|method|xfile, copy|copying|clone of _ xname|existing,
			^add|write _ helper|function|method|wrapper|xname _ _ copying|mirroring|mirrors|copies|identical|copied`),
		// Tracker chores.
		means(chore, strong, `^create|file|open|add|log|raise a|an|new|one|two|three _ `+ticket+`,
			^close|reopen|assign|reassign|unassign|label|relabel|tag|link|mark|move|retitle|defer|archive|claim|reprioritize _ `+ticket+`|bd|duplicate|done,
			^add|remove|apply|set|change|update|post|leave _ label|labels|priority|assignee|status|milestone|owner|comment|dependency _ _ `+ticket+`|bd|pr,
			^set|change|update|raise|lower _ priority|assignee|status, bd create|close|update|label|tag|comment|dep`),
		// Errands and housekeeping.
		means(chore, fair, `^remind|ping|nudge|forward|acknowledge|greet|echo|print|say, ^send|post _ reminder|greeting|ping|heartbeat|message|notification|link|quote,
			heartbeat_ok, ^check|verify|confirm|ensure _ _ up|alive|running|reachable|responds|responding|exists|expires|expiry|online|healthy|mounted,
			^check|report|record|log|get|fetch _ disk|uptime|weather|forecast|temperature|price|balance|rate|status|usage|certificate,
			^delete|remove|prune|purge|archive|clear|clean|empty|compress|rotate|move _ _ older|old|temp|temporary|tmp|trash|logs|expired|downloads,
			^back up, ^backup|snapshot|rsync, ^copy|move|upload|sync|download _ _ file|files|folder|directory|xfile|bucket|backup, ^restart|touch|append|count,
			^run|execute xname|xfile, ^run|execute _ script|command|backup`),
		means(small, fair, `one|single line|liner|word|character|constant|value|string|field, one|single|only _ call|caller site, one|single|only caller,
			trivial|mechanical|mechanically|cosmetic|verbatim, nothing else, no other change*|file*|code|edit*, no logic|behavior|behaviour|code|functional change*,
			identical to|except, only change|difference, same as _ but|except, should be|read|say #|xname, instead of #, from # to #`),
		means(small, weak, `^list|fetch|get|send|post|save|record|log|notify|tell|reply|email|export|check|show|copy|move|delete|remove|mark|look,
			^add _ field|method|helper|attribute|column|line|link|key|variable, simple|tiny|minor|short|small|quick, config|configuration|env value|key|variable|setting,
			wrong|incorrect|outdated _ `+wording+`|`+setting+`|operator|sign, whitespace|indentation|punctuation|grammar, unused, lint|vet|compiler warning*`),
	}
}

func standardCues() []lexicon.Group[cue] {
	return []lexicon.Group[cue]{
		means(routine, strong, `^add|write|create|implement|expose|build|support|introduce _ _ endpoint*|route|handler|subcommand|command|flag|resolver|webhook|page|form|screen|modal,
			^add|write|create|improve|increase|raise|extend|expand|backfill _ tests|coverage|benchmarks, ^unit|integration test*,
			^thread|pass|plumb|propagate|wire|forward|carry _ _ through|down|into, ^refactor|extract|split|consolidate|deduplicate|restructure|reorganize,
			^extend|teach|update _ parser|lexer|grammar|importer|exporter|loader|serializer|validator, ^add|implement _ pagination|validation|filtering|sorting|metrics,
			^summarize|summarise|triage|draft|categorize|categorise|prioritize|prioritise|research|review|compare|analyze|analyse|reconcile|curate`),
		means(routine, fair, `^investigate|debug|diagnose|reproduce|troubleshoot|bisect, figure|find|work out why|what|where, track down, root cause, find the cause,
			cause _ unclear|unknown, unclear|unknown _ cause|why, not sure|clear why, sometimes|intermittent|intermittently|occasionally|flaky|sporadically,
			^implement|integrate|support|build|port|convert|migrate|upgrade|parse|validate|automate|rewrite, ^add support, ^add _ option|parameter|filter|middleware|export|migration|component|retry|retries|search|hook|job|integration,
			through _ layers, handler _ service, service _ repository|store, keep*|preserve* _ api|interface|signature*|behavior|behaviour, public api,
			^audit|assess|evaluate|classify|rank|recommend|suggest|propose|identify|decide|explain|translate|highlight|flag|plan|compile|compose|prepare|group|pick|choose,
			^write|create|generate|produce|send|post _ report|summary|digest|briefing|brief|newsletter|script|proposal|analysis|recap|plan|reply|replies,
			trends|anomalies|insights|recommendations|themes|sentiment|takeaways, ^make _ configurable, ^set up`),
		means(routine, weak, `^fix|handle|resolve|improve|enhance|extend|replace|create|make|allow|detect, error handling, edge|error case*|path*, table driven,
			^add|write|update|include _ test*, with|and tests, crash*|panic*|regression|bug|fails|failing, backoff|pagination|validation|middleware|schema|migration,
			unusual|suspicious|important|urgent|relevant|noteworthy|interesting|actionable, each|every caller*|layer*|handler*|package*`),
		means(writing, fair, `^document|describe, ^write|draft|rewrite|expand|improve|create|produce _ _ `+document+`, ^documentation|docs, ^write up, ^explain _ _ in|for _ `+document),
		means(writing, weak, `^update|add|revise|edit|refresh|clarify|mention|note _ _ `+document),
	}
}

func highCues() []lexicon.Group[cue] {
	return []lexicon.Group[cue]{
		means(undertaking, weak, `^design|redesign|architect|rearchitect|devise|invent|implement|build|develop|rewrite|rework|overhaul|introduce|create|make|replace|
			migrate|move|split|shard|partition|port|convert|fix|eliminate|resolve|prevent|solve|find|diagnose|debug|investigate|track|hunt|optimize|optimise|
			parallelize|parallelise|cut|scale|prove|guarantee|ensure|define|specify|derive|plan|model|harden|unify|decompose|rebuild|reconcile|formulate|profile`),
		means(hard, strong, `^design|redesign|architect|rearchitect|devise|invent|rethink, ^prove, new|novel|custom|own _ algorithm|protocol|architecture|engine|allocator|scheduler|language,
			across _ `+manyParts+`, cross cutting|service|region|shard|subsystem, trade off|offs, tradeoff|tradeoffs,
			zero|without|no downtime, root cause _ _ across, threat model*, formal|formally verify*|verification|proof|model, from first principles`),
		means(hardTopic, strong, `lock|wait free, data race*, race condition*, ^fix|eliminate|find|resolve|diagnose|debug _ race|races, races|race between|when|with|on,
			deadlock*|livelock*|starvation|linearizable|linearizability|serializable|serializability|consensus|raft|paxos|crdt|crdts|mvcc|byzantine|toctou,
			use after free, double free, memory safety|corruption|ordering|model|reclamation, heap corruption, undefined behavior|behaviour, thread|goroutine|concurrency safe|safety,
			cache _ _ invalidation|coherence|coherency, invalidation _ _ cache*, state machine*, dependency resolution|resolver|solver, topological|topologically, cycle detection,
			exactly once, two phase commit, leader election, split brain, distributed lock*|transaction*|system*|cache|rate|scheduler|consensus|counter, consistent hashing,
			conflict resolution, eventual|strong|causal consistency, snapshot isolation, write ahead, crash safe|safety|consistency|consistent|recovery, work stealing,
			garbage collector, type inference|checker, query planner|optimizer, constraint solver|solving|satisfaction, register allocation|allocator, operational transform*,
			wire|sync|replication|network|binary|gossip protocol, vector clock*, lost update*|wakeup*|write*, side channel, constant time, key exchange, end to end encryption,
			event sourcing|sourced, multi region|master|tenant|tenancy|leader, priority inversion, compare and swap, hazard pointer*, thundering herd`),
		means(hardTopic, fair, `concurrent|concurrently|concurrency|invariant*|algorithm*|architecture|architectural|distributed|sharding|reshard*|replication|failover|quorum,
			contention|backpressure|invalidation|invalidate*|atomics|atomicity|interleaving*|reentrancy|saga|idempotency|backtracking|heuristics|subsystems|monolith,
			throughput|p99|p999|simd|allocator|stampede|cryptographic|rebalancing|incremental|incrementally|cycles|cyclic|nondeterministic|correctness|fairness|protocol,
			tail latency, memory leak*, hot path|loop, time|space complexity, log n, network partition*, partial failure*, failure modes, out of order, clock skew, under load,
			backward|backwards|forward compatible|compatibility, lock ordering|order, happens before, version negotiation|constraints, data loss|corruption, dual write*,
			multi year, long term strategy, financial|pricing|statistical|causal|forecasting model*, competing|conflicting _ goals|requirements|constraints|evidence`),
		means(hard, fair, `^optimize|optimise|parallelize|parallelise|overhaul|rework|shard|decompose|derive, ^reduce|cut _ latency|memory|allocations, reason* about,
			no existing|prior pattern|precedent|design, from scratch, ^weigh|justify, ^evaluate|compare _ approaches|architectures|designs|strategies`),
		means(hardTopic, weak, `mutex*|lock|locks|locking|goroutine*|threads|atomic|atomically|parallel|race|racy|performance|latency|scalability|consistency|consistent|ordering,
			transaction*|idempotent|eviction|graph|transitions|guarantee*|rollback|durability|isolation|unsafe|replicas|nodes|semantics|strategy|subtle|design|engine|millions|billion*`),
		means(precedent, strong, `same pattern|way|approach|change|shape|structure, like|as|mirror*|copy*|match*|follow* _ existing|other|others, exactly like|as,
			established|existing|evident pattern, already _ done|implemented|exists|does, boilerplate`),
		means(precedent, weak, `follow* _ pattern|xname|xfile|example, similar|analogous to, modeled|modelled on, mirror*, same as`),
	}
}

func gateCues() []lexicon.Group[cue] {
	return []lexicon.Group[cue]{
		means(order, weak, `^add|remove|delete|rename|change|set|update|replace|move|create|write|implement|design|build|fix|refactor|extract|split|extend|migrate|
			read|fetch|get|pull|query|check|list|find|search|scan|collect|gather|run|send|post|save|summarize|summarise|draft|review|compare|analyze|analyse|
			generate|open|close|file|archive|label|report|notify|append|count|parse|convert|document|bump|copy|upload|download|rewrite|pass|wire|group|flag`),
		means(outcome, weak, `should|must|shall|returns|return|displays|prints|shows|outputs|exits|responds|assert*|verify*|accept*|expect*|acceptance|criteria|ensure*|confirm*,
			done|complete|finished|success when|if|means|once, definition of done, so that, no longer, test*|suite|build|ci|lint|xname _ pass|passes|green|succeeds|compiles|clean,
			from # to #, ^rename|change|set|bump|replace|raise|lower|increase|reduce|correct _ _ to|with, under|below|within #, at least|most #, exit code|status,
			^write|save|append|post|send|email|report|log|output|reply|deliver|record|upload _ _ to|in|into|with, ^send|email|tell|notify|message|remind me`),
		means(vague, weak, `somehow|stuff|whatever|things|something|better|nicer|cleaner|faster|snappier|weird|wonky|properly, some kind, a bit,
			^fix|update|refactor|handle|improve it|this|that, make it work, clean this|it up, look|deal at|into|with this|it`),
		means(exploration, weak, `^investigate|explore|research|locate, figure|find|work out, track down, look into|around, somewhere|wherever|tbd`),
	}
}
