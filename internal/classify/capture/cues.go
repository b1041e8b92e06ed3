package capture

import (
	"sync"

	"github.com/sweepd/sweepd/internal/classify/lexicon"
)

// A cue is one kind of evidence in a capture.
type cue int

const (
	quickVerb cue = iota
	protocolVerb
	projectVerb
	protocolThing
	projectThing
	projectScale
	sequence
	reminder
	question
	noteMark
	statement
	proposalMark
	when
	hedge
	choice
	irreversible
	cueCount
)

const (
	quickVerbs = `call|ring|phone|text|email|mail|message|dm|ping|reply|respond|answer|send|forward|tell|ask|remind|thank|invite|rsvp|` +
		`buy|order|reorder|get|grab|pick|drop|return|bring|take|fetch|collect|pay|renew|refill|book|reserve|schedule|reschedule|` +
		`cancel|confirm|check|look|find|add|put|move|rename|print|scan|sign|submit|upload|download|share|post|save|bookmark|` +
		`archive|close|merge|bump|update|change|turn|switch|set|water|feed|walk|wash|charge|pack|empty|read|watch|listen|follow|` +
		`fix|replace|restart|log|mark|convert|translate|delete|remove|wipe|transfer|wire|register|unsubscribe|approve|run|file|` +
		`copy|clean|vacuum|mow|cook|visit|meet|contact|notify|let|give|sell|install|deploy|publish|push|lock|open|attach|chase|` +
		`iron|fold|top|fill|defrost|bake|hang|tidy|sweep|mop|dust|trim|prune|plant|paint|repair|recycle|donate|ship|wrap|deposit|withdraw|cash|` +
		`redeem|claim|request|reach|nudge|slack|tweet|congratulate|wish|say|show|list|jot|track|block|snooze|mute|reboot|reset|back|sync|` +
		`export|clear|unpack|stop|pause|join|attend|try|practice|practise|stretch|measure|weigh|count|calculate|search|verify|accept|decline|` +
		`postpone|extend|swap|lend|borrow|rent|drive|use|enable|disable|assign|label|tag|pin|revert`
	protocolVerbs = `research|compare|analyze|analyse|review|audit|investigate|evaluate|assess|draft|write|prepare|prep|compile|` +
		`summarize|summarise|organize|organise|plan|outline|reconcile|gather|onboard|triage|debug|refactor|test|document|` +
		`configure|interview|survey|arrange|coordinate|make|create|generate|produce|sort|categorize|categorise|edit|` +
		`proofread|upgrade|implement|automate|figure|work|go|pull|do|study|shortlist|benchmark|diagnose|process|finish|` +
		`apply|hire|recruit|negotiate|estimate|forecast|map|brainstorm|revise|improve|optimize|optimise|integrate|host|learn|explore|identify|extract`
	projectVerbs = `build|launch|develop|design|redesign|rebuild|rewrite|overhaul|migrate|renovate|remodel|found|establish|` +
		`start|rebrand|relocate|architect|expand|revamp|modernize|modernise|restructure|rearchitect|replatform|kick|roll|spin`
	// requests lead up to a verb without being the order themselves.
	requests = `need|needs|have|want|remember|forget|got|me|going`
)

func ordered(verbs string) string {
	return "^" + verbs + "," + requests + " to " + verbs + ", must|gotta|lets|ll " + verbs + ", can|could|would you " + verbs +
		", i|we should " + verbs + ", let s " + verbs + ", help me " + verbs
}

var cues = sync.OnceValue(func() *lexicon.Lexicon[cue] {
	return lexicon.Compile(
		lexicon.Means(quickVerb, ordered(quickVerbs)),
		lexicon.Means(protocolVerb, ordered(protocolVerbs)),
		lexicon.Means(projectVerb, ordered(projectVerbs)),
		lexicon.Means(protocolThing, `^research|compare|analyze|analyse|audit|investigate|evaluate|assess|reconcile|onboard|triage|compile|prepare|prep|
			apply|hire|recruit|negotiate|plan,
			^summarize|summarise _ _ and,
			^organize|organise|debug|refactor|implement|automate|benchmark|diagnose|coordinate|shortlist|gather|migrate|upgrade,
			put|pull together, go|work through, look into, figure out, set up _ ci|pipeline|monitoring|backups|environment|server|account*,
			write|draft|create|make|build|design|generate|produce|update|do|finish|review _ report*|proposal|presentation|deck|slides|analysis|itinerary|
			budget|plan|article|post|newsletter|spec|guide|dashboard|spreadsheet|script|comparison|taxes|essay|contract|tests|page|documentation,
			pros and cons, checklist, step by step, for each, each of, three|five|several|multiple|all _ quotes|options|vendors|candidates|receipts|invoices,
			weekly|monthly|quarterly|annual review|close|report, tax return, postmortem, onboarding|offboarding`),
		lexicon.Means(projectThing, `app|apps|application|platform|website|site|product|business|company|startup|saas|marketplace|system|service|infrastructure,
			podcast|course|curriculum|novel|book|game|brand|store|shop|program|programme|portal|campaign|initiative|project|warehouse|monolith,
			kitchen|bathroom|basement|house|office|garage|garden|market|team|stack|backend|frontend|architecture|channel|nonprofit|community`),
		lexicon.Means(projectScale, `from scratch, from the ground up, end to end, company|org|organization wide, multi month|year|phase|quarter|region,
			over|in the next _ months|quarters|year|years, #|two|three|four|six|nine|twelve month|year plan|project|roadmap|program|effort,
			roadmap, milestones, certified|certification, mvp, go to market, new project|business|company|product|venture|startup,
			whole|big|major|long project|initiative,
			^overhaul|renovate|remodel|rebrand|rearchitect|replatform|relocate|launch, write a|my novel|book|thesis,
			set up a|our new _ warehouse|office|company|business|platform|team|lab,
			^plan|organize|organise|run|host _ wedding|conference|festival|relocation|renovation|launch|summit|expansion,
			^migrate|rewrite|move|redesign|rebuild|replace _ entire|whole, ^open a|our _ restaurant|cafe|store|shop|office|location|bakery`),
		lexicon.Means(sequence, `then, after that, afterwards, finally, ^first|next|second|third`),
		lexicon.Means(reminder, `^todo|reminder|task|action, ^to do, remind me, don t forget, dont forget, `+requests+` to`),
		lexicon.Means(question, `^what|when|where|who|how|which|why is|are|was|s|do|does|did|time|much|many|long|can|will`),
		lexicon.Means(noteMark, `^note|notes|fyi|nb|til|memo|journal|observation|takeaway|takeaways|recap|minutes, note to self, quote from, ^quote, for the record,
			for reference|later, remember that, meeting notes, worth noting|remembering, keep in mind, just so you know`),
		lexicon.Means(statement, `is|are|was|were|has|had|said|says|mentioned|told|prefers|likes|loves|moved|changed|expires|costs|lives|works|starts|closes|
			parked|left|spent|finished|learned|learnt|noticed|realized|realised|heard|met|went|felt|recommended|agreed|decided|wants|opens|arrives|ends|uses`),
		lexicon.Means(proposalMark, `^idea|proposal|suggestion|thought|pitch|concept, what if, how|what about, we|i could|might, we should, should we,
			might be worth|good|nice|cool, would be _ nice|good|great|cool|useful, i propose|suggest, why not, why don t we, ^consider,
			thinking about|of, an|app|business|product idea, wouldn t it`),
		lexicon.Means(when, `monday|tuesday|wednesday|thursday|friday|saturday|sunday|mon|tue|tues|wed|thu|thurs|fri|today|tonight|tomorrow|weekend|noon|eod|asap,
			january|february|march|april|june|july|august|september|october|november|december, next|this week|month|morning|afternoon|evening,
			at|by|on|before #, on|by the #`),
		lexicon.Means(hedge, `something|stuff|thing|things|thingy|whatever|somehow|someone|somewhere|sometime|someday|whatsit|idk|dunno|hmm|hm|um|uh|umm|er,
			maybe|perhaps|possibly, not sure, i guess, kind|sort of, you know, or so, never mind, seemed|seems, can t remember, don t know, inaudible|unintelligible`),
		lexicon.Means(choice, `^should i|we _ _ or, ^decide|choose, need|have to decide|choose, decide whether|between|if|on, not sure whether|if|which,
			^pick between, which one|option should, need|needs|requires|pending|awaiting _ approval|decision|signoff, torn between, ^either _ _ or,
			need|have to pick by|one|between, undecided,
			ask|check with me first|before, ask me first|before, your|my call`),
		lexicon.Means(irreversible, `^delete|drop|wipe|erase|destroy|purge|truncate|nuke|remove|reset|overwrite|format _ production|prod|database*|db|
			backup*|account*|repo|repository|everything|all|bucket|cluster|table|server*|disk|drive|history,
			^wire, ^transfer|send|move _ money|funds|savings|bitcoin|crypto, ^sell _ house|car|shares|stock*|company|position*|everything,
			^fire|terminate|sue|resign|evict|liquidate, lay off, quit my, ^send|submit|hand _ resignation, ^sign|accept|decline _ contract|lease|offer|agreement|deal,
			^cancel|close _ contract|lease|insurance|policy|account|wedding|all, ^deploy|push|release|ship _ production|prod, force push,
			^shut down, ^revoke|rotate _ all, ^email|message|text|notify all|every _ customer*|user*|client*|subscriber*, ^invest, ^buy a|the house|car|company`),
	)
})

// filler holds the words that name nothing in particular. A capture needs a word from outside it to be worth acting on.
var filler = sync.OnceValue(func() *lexicon.Lexicon[struct{}] {
	return lexicon.Compile(lexicon.Means(struct{}{}, requests+`|a|an|the|seemed|important|some|any|my|our|your|his|her|their|this|that|these|those|`+
		`it|its|them|him|i|we|you|he|she|they|us|s|t|ll|m|re|ve|d|don|to|of|for|on|in|at|by|with|about|from|into|out|up|down|off|over|back|`+
		`through|together|around|and|or|but|so|if|then|is|are|was|were|be|been|did|does|had|has|should|could|would|can|will|might|must|not|no|`+
		`yes|yeah|ok|okay|well|like|just|really|very|please|thanks|hi|hello|hey|again|later|soon|now|earlier|before|after|more|new|old|other|`+
		`better|good|nice|all|one|there|here|what|when|where|how|which|who|why|know|think|thinking|mean|guess|sure|said|talked|discussed|`+
		`mentioned|kind|sort|bit|way|day|time|point|last|maybe|perhaps|probably|possibly|hmm|hm|um|umm|uh|er|idk|dunno|anyway|whatever|`+
		`somehow|something|someone|somewhere|sometime|someday|anything|everything|stuff|thing|things|thingy|guy|person|people|`+
		`report|reports|dashboard|presentation|summary|document|doc|project|plan|list|idea|ideas|note|notes|task|todo|item|issue|problem|work|file|email|message|`+
		`system|app|tool|process|data|update|test|testing|misc|random|untitled|recording|do|go|get|make|handle|deal|done|going`))
})
