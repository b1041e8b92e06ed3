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
	// newValue gives a value before and after. That is a chore, unless it is a target such as a latency.
	newValue
	target
	routine
	writing
	hard
	// A topic's pattern is a list of subjects, each of which counts once.
	smallTopic
	routineTopic
	hardTopic
	// undertaking is a verb that hard work can follow; precedent points to code that has done it before.
	undertaking
	precedent
	// accessory is work around a thing, such as a flag, metric or test for it, and not on the thing itself.
	accessory
	// The rest serve the clarity check.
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

// In patterns, xname stands for an identifier or code span, xfile for a path and xquote for a quotation.
const (
	value   = `#|xname|xquote|xfile|true|false`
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
	return lexicon.Compile(slices.Concat(lowCues(), standardCues(), highCues(), vocabulary(), clarityCues())...)
})

func means(k kind, weight float64, patterns string) lexicon.Group[cue] {
	return lexicon.Means(cue{k, weight}, patterns)
}

func lowCues() []lexicon.Group[cue] {
	return []lexicon.Group[cue]{
		// Edits whose result the text already states.
		means(chore, strong, `^rename|renaming, renamed to|everywhere, typo|typos|misspelled|misspelt|misspelling*|spelling|misspells, off by one, ^bump|pin|unpin,
			^reword|rephrase|capitalize|capitalise|alphabetize|alphabetise|uncomment|reformat|reindent|unexport, ^comment out,
			`+edit+` _ `+setting+`, `+edit+`|fix|edit|replace|remove|delete _ `+wording+`, should _ say|read `+value+`,
			^replace|swap _ `+value+` _ with|for|by `+value+`, ^replace _ occurrence*|instance*, find|search and replace,
			^remove|delete|drop _ unused|dead|stale|obsolete|leftover|deprecated|commented|duplicate|stray|trailing|redundant|debug|extra|line|import,
			^enable|disable|flip|toggle _ flag|option|setting|xname|rule|toggle, ^turn on|off, ^extract|move|pull _ into|to a constant, ^extract it to xname,
			^make _ _ a constant|const, ^extend xname _ with _ xname,
			^dm|message|text|email|slack _ _ reminder, ^close|delete it, ^move|upgrade to #, ^take _ out of xfile, ^fix|update|correct _ broken|dead link*,
			^run _ gofmt|prettier|black|rustfmt|goimports|isort|formatter, ^sort _ imports|alphabetically|keys|entries, ^regenerate,
			^add _ case|arm|branch _ _ switch|match|select|statement|xname, ^add _ _ to _ _ switch|enum, ^add _ enum|switch case|value|variant|member|entry,
			one more case|entry|value|option|row, ^add _ _ field|property|attribute|member _ _ struct|class|interface|type|dataclass|record|xname, struct field|tag,
			^add _ constant|const|alias|getter|setter|accessor|import|comment|docstring|entry|badge|annotation|tag|tags|synonym,
			^add _ nil|null|none|empty check|guard, ^add _ log|debug|logging line|statement|message|call, ^add the|a missing,
			^add|put|append|include `+value+` _ to|in|into _ list|map|array|table|dictionary,
			^add|put|append|include #|xquote|xfile _ to|in|into _ xname|xfile,
			^add _ _ to _ allowlist|whitelist|blocklist|denylist|gitignore|codeowners, ^move _ `+value+` from|to|into xfile,
			^copy|duplicate|clone _ xname|function|helper|method|xfile, copy|copying|clone of _ xname|existing,
			^add|write _ helper|function|method|wrapper|xname _ _ copying|mirroring|mirrors|copies|identical|copied`),
		means(newValue, strong, edit+`|upgrade|downgrade|flip|point _ _ _ to `+value+`, ^make it `+value),
		// Tracker chores.
		means(chore, strong, `^create|file|open|add|log|raise a|an|new|one|two|three _ `+ticket+`,
			^close|reopen|assign|reassign|unassign|label|relabel|tag|link|mark|move|retitle|defer|archive|claim|reprioritize _ `+ticket+`|bd|duplicate|done,
			^add|remove|apply|set|change|update|post|leave _ label|labels|priority|assignee|status|milestone|owner|comment|dependency _ _ `+ticket+`|bd|pr,
			^set|change|update|raise|lower _ priority|assignee|status, bd create|close|update|label|tag|comment|dep`),
		// Errands and housekeeping.
		means(chore, fair, `^remind|ping|nudge|forward|acknowledge|greet|echo|print|say,
			^send|post _ reminder|greeting|ping|heartbeat|message|notification|link|quote,
			heartbeat_ok, ^check|verify|confirm|ensure _ _ up|alive|running|reachable|responds|responding|exists|expires|expiry|online|healthy|mounted,
			^check|report|record|log|get|fetch _ disk|uptime|weather|forecast|temperature|price|balance|rate|status|usage|certificate,
			^delete|remove|prune|purge|archive|clear|clean|empty|compress|rotate|move _ _ older|old|temp|temporary|tmp|trash|logs|expired|downloads,
			^back up, ^backup the|my, ^rsync|gzip|zip, current time|date, ^reply ok, ^snapshot the,
			^copy|move|upload|sync|download _ _ file|files|folder|directory|xfile|bucket|backup, ^restart|touch|append|count,
			^run|execute xname|xfile, ^run|execute _ script|command|backup|prune|cleanup`),
		means(small, fair, `one|single line|liner|word|character|constant|value|string|field, one|single|only _ call site, one|single|only place,
			one|single|only caller,
			trivial|mechanical|mechanically|cosmetic|verbatim, nothing else, no other change*|file*|code|edit*, no logic|behavior|behaviour|code|functional change*,
			identical to|except, as it does for, with a different, ^use #, lint|vet|staticcheck|eslint warning*|error*|reports, only change|difference,
			same as _ _ but|except, should|must|needs _ be|use|point `+value+`, instead|rather of|than `+value+`,
			from `+value+` to `+value+`, says|reads|say|spelled xquote, xquote to|with xquote, unchanged and, next to `+value+`, just|right above|below,
			existing _ line|list|table|map|message|switch, still says|uses|mentions|points|lists|refers|references|shows, never used|called|read`),
		means(small, weak, `^fetch|send|post|save|record|log|notify|tell|check|copy|message|dm|list|text|wrap|increment|declare|delete|remove|mark|put|
			correct|ignore|hide|get|pull|empty|download|skip|give|set|use|run|map, ^look up, lacks|missing a|an,
			^add xname to|in, ^add _ field|method|helper|attribute|column|line|link|variable|case|header|row, config|configuration|env value|key|variable|setting,
			`+wording+` is|are stale|wrong|outdated|misleading, at the top, exactly like|as, ought to _ #, it|they should _ `+value+`, ^make _ _ #, is now, has no`),
	}
}

func standardCues() []lexicon.Group[cue] {
	return []lexicon.Group[cue]{
		means(routine, strong, `^add|write|create|implement|expose|build|support|introduce _ _ endpoint*|route|handler|subcommand|command|flag|resolver|
			webhook|page|form|screen|modal,
			^add|write|create|improve|increase|raise|extend|expand|backfill _ tests|coverage|benchmarks, ^unit|integration test*, ^test|cover the|each|all, no tests,
			^thread|pass|plumb|propagate|wire|forward|carry _ _ through|down|into, ^refactor|extract|split|consolidate|deduplicate|restructure|reorganize,
			^extend|teach|update _ parser|lexer|grammar|importer|exporter|loader|serializer|validator, ^add|implement _ pagination|validation|filtering|sorting|metrics,
			^summarize|summarise|triage|draft|categorize|categorise|prioritize|prioritise|research|review|compare|analyze|analyse|reconcile|curate`),
		means(routine, fair, `^investigate|debug|diagnose|reproduce|troubleshoot|bisect, figure|find|work out why|what|where, track down, root cause, find the cause,
			cause _ unclear|unknown, unclear|unknown _ cause|why, not sure|clear why, sometimes|intermittent|intermittently|occasionally|flaky|sporadically,
			^implement|integrate|build|port|convert|migrate|parse|validate|automate|rewrite, ^add support,
			^add _ option|parameter|filter|middleware|export|migration|component|retry|retries|search|hook|job|integration,
			through _ layers, handler _ service, service _ repository|store, keep*|preserve* _ api|interface|signature*|behavior|behaviour, public api,
			^audit|assess|evaluate|classify|rank|recommend|suggest|propose|identify|decide|explain|translate|highlight|flag|plan|compile|compose|prepare|group|
			pick|choose,
			^write|create|generate|produce|send|post _ report|summary|digest|briefing|brief|newsletter|script|proposal|analysis|recap|plan|reply|replies,
			 ^speed up, ^make _ configurable, to|in all|each|every _ services|modules|packages|handlers, ^set up, ^go|look|read through, likely cause`),
		means(routine, weak, `^resolve|improve|enhance|extend|create|allow|let|detect|upgrade|match|merge|cover|separate, error handling,
			edge|error case*|path*, table driven,
			^add|write|include _ test*, with|and tests, crash*|regression|bug|fails|failing,
			^provide|require|script|show|scan|rework, look into, for some, each|every caller*|layer*|handler*|package*`),
		means(writing, fair, `^document|describe, ^write|draft|rewrite|expand|improve|create|produce _ `+document+`, ^documentation|docs, ^write up,
			^explain _ _ in|for _ `+document),
		means(writing, weak, `^summarize|summarise, ^update|add|revise|edit|refresh|clarify|mention|note _ `+document),
	}
}

func highCues() []lexicon.Group[cue] {
	return []lexicon.Group[cue]{
		means(undertaking, weak, `^design|redesign|architect|rearchitect|devise|invent|implement|build|develop|rewrite|rework|overhaul|introduce|create|make|replace|
			migrate|move|split|shard|partition|port|convert|fix|eliminate|resolve|prevent|solve|find|diagnose|debug|investigate|hunt|optimize|optimise|
			parallelize|parallelise|cut|scale|prove|guarantee|ensure|define|specify|derive|plan|model|harden|unify|decompose|rebuild|reconcile|formulate|profile|
			replicate|recompute|restructure|switch|swap|keep|establish|decide|write|enforce|extract|break|let|come|work|coordinate|compute|support|choose, ^track down`),
		means(accessory, weak, `^add|write|expose|emit|export|record|show|display|print|include|report|surface _ _ flag|metric*|counter|gauge|field|label|
			test*|log*|endpoint|column|dashboard|alert|option,
			^log|print|expose|show|display|mention|list|count|check|monitor|notify|summarize|summarise|read|review|run|test|cover|benchmark|remind,
			^tests|test|metrics|logging for,
			^unit|integration test*, ^thread|pass|plumb|propagate _ _ through, ^write|add _ helper|script|benchmarks`),
		means(target, weak, `^reduce|cut|lower|bring|get|improve|increase|raise _ latency|p99|p95|throughput|allocations|footprint|usage|coverage|time|speed`),
		means(hard, strong, `^design a|an|the|and|how|new|our, ^redesign|architect|rearchitect|devise|invent|rethink, ^prove, ^come up with, new design,
			^re architect,
			touches|affects|affecting|spans|involves _ _ _ _ and _ services|workers|tools|subsystems|layers|clients,
			new|novel|custom|own|different _ algorithm*|protocol|architecture|engine|allocator|scheduler|language|structures,
			across|throughout|spans|spanning|over _ `+manyParts+`, cross cutting|service|region|shard|subsystem|tenant, trade off|offs, tradeoff|tradeoffs,
			zero|without|no downtime, root cause _ _ across, threat model*, formal|formally verify*|verification|proof|model, from first principles,
			^fix|eliminate|find|resolve|diagnose|debug race|races,
			^fix|eliminate|find|resolve|diagnose|debug a|the|this race, races|race between|when|with|on, cache|caching _ _ _ invalidate*|invalidation|coherence|coherent,
			^shard|reshard|parallelize|parallelise, safe for|under concurrent, waiting for|on _ other* _ lock*, ^break|split|decompose _ monolith`),
		means(hardTopic, strong, `lock|wait free, data race*, race condition*,
			deadlock*|livelock*|starvation|linearizable|linearizability|serializability|consensus|raft|paxos|crdt|crdts|mvcc|byzantine|toctou|sharding|resharding,
			use after free, double free, memory safe|safety|corruption|ordering|model|reclamation, buffer overrun|overflow, dangling pointer*, multi version,
			heap corruption, undefined behavior|behaviour, thread|goroutine|concurrency safe|safety,
			state machine*, dependency resolution|resolver|solver|graph, topological|topologically, cycle detection, detect*|report*|handle*|break* _ cycles,
			exactly once, two phase commit, leader election, split brain, distributed lock*|transaction*|system*|cache|rate|scheduler|consensus|counter,
			consistent hashing,
			conflict resolution, eventual|strong|causal consistency, snapshot isolation, write ahead|skew, crash safe|safety|consistency|consistent|recovery,
			work stealing,
			garbage collector, type inference|checker|system, query planner|optimizer, constraint solver|solving|satisfaction, register allocation|allocator,
			operational transform*,
			wire|sync|replication|network|binary|gossip protocol, vector clock*, lost update*|wakeup*|write*, side channel, constant time,
			key exchange|hierarchy, end to end encryption,
			event sourcing|sourced, multi region|master|tenant|tenancy|leader, priority inversion, compare and swap, hazard pointer*, thundering herd, forward secrecy,
			serializable transaction*|isolation, isolation level*, shared mutable, memory allocator|manager|management, edge crossings, slab|arena allocator,
			bloom filter*, hash ring, vector search|index, spatial index*, storage engine, tenant isolation, np hard, dynamic programming, active active,
			cascading failure*, b|lsm|merkle tree*, skip list, jit|bytecode|ssa`),
		means(hardTopic, fair, `concurrent|concurrently|concurrency|invariant*|algorithm*|architecture|architectural|distributed|shard|shards|replication|
			failover|quorum|
			contention|backpressure|invalidation|invalidate*|atomics|atomicity|interleaving*|reentrancy|saga|idempotency|backtracking|heuristics|subsystems|monolith|
			throughput|p99|p999|simd|allocator|stampede|cryptographic|rebalancing|incremental|incrementally|cycles|cyclic|nondeterministic|correctness|fairness|protocol|
			optimal|optimality|asan|tsan|sanitizer|segfault*|compensation|compensating|converge*|convergence|provably|sandbox*|compiler|ownership|lifetimes|
			inference|tolerate*|
			preemption|preemptive|synchronization|multithreaded|lockless|transactional|starve*,
			tail latency, memory leak*, hot path|loop, time|space complexity, log n, network partition*, partial failure*, failure modes, out of order,
			clock skew, under load,
			backward|backwards|forward compatible|compatibility, lock ordering|order, happens before, version negotiation|constraints|ranges,
			data loss|corruption|structure*, dual write*,
			multi year, long term strategy, financial|pricing|statistical|causal|forecasting model*, competing|conflicting _ goals|requirements|constraints|evidence,
			power loss|failure, consistent state|view|snapshot, on disk format|layout|ordering, fault tolerant|tolerance, live data|traffic|migration,
			zero copy|allocation*`),
		// Demands that are hard to meet together, whatever the subject.
		means(hard, fair, `^optimize|optimise|overhaul|rework|decompose|derive, ^reduce|cut _ latency|memory|allocations, reason* about,
			no existing|prior pattern|precedent|design, from scratch, ^weigh|justify, ^evaluate|compare _ approaches|architectures|designs|strategies,
			^choose|decide between,
			without _ losing|loss|blocking|lock*|dropping|stopping|duplicating|starving, never _ served|lost|lose|stale|twice|block*|exceed*|see|observe*,
			while _ continue*|live|serving|online, even if|when|under _ crash*|fail*|dies|restart*|partition*,
			across _ retries|crashes|restarts|failures|instances|processes|threads,
			two|several|multiple|many _ threads|goroutines|workers|writers|processes|devices|producers|instances|nodes|replicas|databases,
			keep* _ _ consistent, ^introduce|change|replace _ _ throughout, ^work|figure out a|an|how, ^define _ semantics|protocol|model|format|ordering|guarantees,
			share*|shared state, dropped|lost or duplicated|doubled, without ever, in flight, at the same time, if and only if,
			without _ losing|duplicating or, must never, linear|constant|logarithmic time, access control model,
			old and new, flow control, heavy traffic|load|contention, three way merge, out of bounds write*, circular references|dependencies, both directions,
			two way _ sync, survive* _ loss|crash*|failure*|restart*, gc pause*,
			^profile, cost based|model, join order*, ^order|sort _ by _ dependencies, orders _ by _ dependencies, # million|billion|tb,
			million|millions|billion|billions|terabytes|petabytes`),
		means(precedent, strong, `same pattern|way|approach|change|shape|structure, like|as|mirror*|copy*|match*|follow* _ existing|other|others, exactly like|as,
			established|existing|evident pattern, using|use|reuse the existing, as _ _ does|do, already _ done|implemented|exists|does, boilerplate`),
		means(precedent, weak, `follow* _ pattern|xname|xfile|example, similar|analogous to, modeled|modelled on, mirror*, same as`),
	}
}

func clarityCues() []lexicon.Group[cue] {
	return []lexicon.Group[cue]{
		means(order, weak, `^add|remove|delete|rename|change|set|update|replace|move|create|write|implement|design|build|fix|refactor|extract|split|extend|migrate|
			read|fetch|get|pull|query|check|list|find|search|scan|collect|gather|run|send|post|save|summarize|summarise|draft|review|compare|analyze|analyse|
			generate|open|close|file|archive|label|report|notify|append|count|parse|convert|document|bump|copy|upload|download|rewrite|pass|wire|group|flag|
			make|put|correct|include|introduce|carry|separate|expose|investigate|define|enforce|return|match|plan|mark|upgrade|validate|tell|drop`),
		means(outcome, weak, `should|must|shall|returns|return|displays|prints|shows|outputs|exits|responds|assert*|verify*|accept*|expect*|acceptance|
			criteria|ensure*|confirm*,
			done|complete|finished|success when|if|means|once, definition of done, so that, no longer,
			test*|suite|build|ci|lint|xname _ pass|passes|green|succeeds|compiles|clean,
			from # to #, ^rename|change|set|bump|replace|raise|lower|increase|reduce|correct _ _ to|with, under|below|within #, at least|most #, exit code|status,
			^write|save|append|post|send|email|report|log|output|reply|deliver|record|upload _ _ to|in|into|with, ^send|email|tell|notify|message|remind me`),
		means(vague, weak, `somehow|stuff|whatever|things|something|better|nicer|cleaner|faster|snappier|weird|wonky|properly, some kind, a bit,
			^fix|update|refactor|handle|improve it|this|that, make it work, clean this|it up, look|deal at|into|with this|it`),
		means(exploration, weak, `^investigate|explore|research|locate, figure|find|work out, track down, look into|around, somewhere|wherever|tbd`),
	}
}
