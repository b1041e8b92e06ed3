package capability

import "github.com/sweepd/sweepd/internal/classify/lexicon"

// vocabulary sorts single words by the size of the work that they usually
// appear in. Each is slight evidence, but together they cover the tasks that
// no phrase foresaw.
func vocabulary() []lexicon.Group[cue] {
	return []lexicon.Group[cue]{
		means(smallTopic, weak, `alias|alt|annotation|apostrophe|argument|assertion|attribute|badge|banner|boolean|border|bracket|capitalization|
			caption|casing|changelog|checkbox|codeowners|color|colour|comma|comment|comparison|condition|const|constant|copyright|default|docstring|emoji|
			entry|enum|extension|favicon|field|fixture|font|footer|getter|gitignore|header|heading|hex|icon|import|indentation|key|label|level|licence|
			license|line|link|literal|logo|margin|name|newline|nil|null|opacity|operator|padding|placeholder|port|prefix|property|punctuation|px|quote|
			radius|readme|row|semicolon|sentence|setter|shebang|slash|spelling|string|suffix|tag|text|threshold|title|todo|tooltip|url|value|variable|
			version|whitespace|word|wording|year|constructor|helper|case|element|address|schedule|number|spacing|width|height|unit|seconds|minutes|
			gitattributes|editorconfig|dependabot|branch|image|interval|href`),
		means(smallTopic, weak, `wrong|incorrect|outdated|unused|stray|leftover|obsolete|inverted|swapped|reversed|backwards|hardcoded|deprecated|
			trailing|lowercase|uppercase|simple|tiny|minor|small|quick|only|just|instead|rather|tweak|forgot|accidentally`),
		means(smallTopic, weak, `reminder|weather|forecast|temperature|birthday*|uptime|expiry|expires|disk|trash|spam|folder|downloads|backup|
			timestamp|ping|heartbeat|battery|greeting|count|price|balance|bead|beads|ticket|duplicates|assignee|priority|milestone, text|tell|warn|alert|
			notify|ping|remind|message|email me|us`),
		means(routineTopic, weak, `adapter|admin|api|auth|authentication|autocomplete|batch|bulk|callers|cli|client|command|component*|controller|
			coverage|crud|csv|dashboard|database|dialog|dockerfile|dropdown|duplication|endpoint*|exporter*|feature|filter*|flow|form|handler*|
			implementation|importer|integration|interface|layer*|lexer|loader|login|middleware|migration|mock*|modal|module*|notification*|oauth|
			onboarding|page|paging|pagination|parser|parsing|pipeline|plugin|provider|query|queries|repository|request|response|resize|retry|retries|
			route|schema|screen|script|search|serializer|service|session|settings|signup|sorting|subcommand|suite|template|theme|token|tokenizer|ui|
			upload|users|validation|validate|view|webhook*|widget|wizard|workflow|backoff|accessibility|localization|responsive|library|states|factor|
			verification|permissions|roles|export|preview|shared|optional|configurable|errors|invalid|unknown|gracefully|cope|support*`),
		means(routineTopic, weak, `agenda|analysis|anomalies|articles|attention|brief|briefing|candidates|categories|competitor*|complaints|digest|
			draft*|feedback|findings|highlights|ideas|insights|leads|newsletter|outline|posts|priorities|recommendation*|replies|report|risks|sentiment|
			suggestions|summary|takeaways|themes|topics|trends|unusual|suspicious|important|relevant|noteworthy|interesting|actionable|why|cause|some|
			each|against|personalized|tailored`),
		means(hardTopic, weak, `mutex*|lock|locks|locking|goroutine*|threads|atomic|atomically|parallel|race|racy|performance|latency|scalability|
			consistency|consistent|ordering|transaction*|idempotent|eviction|graph|graphs|transitions|guarantee*|rollback|durability|durable|isolation|
			unsafe|replicas|nodes|semantics|strategy|subtle|design|engine|conflicts|constraints|recovery|outages|scheme|hangs|corrupt*|offline|versioning|
			satisfies|capacity|simultaneously|safely|scalable|bottleneck*|aliasing|acknowledgement*|bandwidth|balancing|bounded|cancellation|checkpoint*|
			cluster|collaborative|compaction|complexity|congestion|coordination|cycle|deterministic|diverge*|dependencies|encryption|ffi|fencing|gb|
			inheritance|interoperate|kernel|lease*|linear|memory|microsecond*|nanosecond*|oom|optimizer|partition*|peers|precedence|probabilistic|proof|
			quadratic|recursive|reordering|replay*|representation|resolver|retransmission|rollout|runtime|scheduler|scheduling|solver|sound|soundness|
			aging|streaming|structural|tenants|topology|traversal|unbounded|variance|weighted|workload*|worst|adversarial|approximate|accuracy|
			forecasting|simulation|regulatory|ledger|outbox|conflicting|replicate*|acknowledged|fuzzing|heap|allocation*|writers|readers|reclaim*|
			recompute*|statistics|machines|hierarchy|negotiation|lifecycle|primaries|standby|projections|fragmentation|tamper|cryptography|signatures|
			exact|budget|stable|syntax|ast|pointers|buffers|interrupt*|reconnect*|resume*|resizable|directed|heuristic|federation|federated|decentralized|
			mesh|scale|massive|realtime|amortized|formal`),
	}
}
