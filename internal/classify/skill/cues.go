package skill

import (
	"slices"
	"sync"

	"github.com/sweepd/sweepd/internal/classify/lexicon"
)

// topic is what a cue is evidence of.
type topic int

const (
	analysis topic = iota
	generation
	diagnosis
	integration
	orchestration
	knowledge
	teaches

	noTools
	choosesTools
	fetchesInput
	callsService
	// acts is for steps that change something, with no word on how.
	acts
	delegates

	// Each modality has words that may be about anything, and phrases that can only be about the skill's own run.
	mentionsStreaming
	ownStreaming
	mentionsSession
	ownSession
	mentionsReview
	ownReview
	mentionsSchedule
	ownSchedule
	mentionsEvent
	ownEvent
	mentionsHeartbeat
	ownHeartbeat
	mentionsMedia
	ownMedia
	topicCount
)

var modalityTopics = []struct {
	modality     Modality
	mention, own topic
}{
	{scheduled, mentionsSchedule, ownSchedule}, {heartbeat, mentionsHeartbeat, ownHeartbeat}, {eventTriggered, mentionsEvent, ownEvent},
	{realtimeMedia, mentionsMedia, ownMedia}, {conversational, mentionsSession, ownSession}, {reviewGated, mentionsReview, ownReview},
	{streaming, mentionsStreaming, ownStreaming},
}

type cue struct {
	topic  topic
	weight float64
}

var cues = sync.OnceValue(func() *lexicon.Lexicon[cue] {
	return lexicon.Compile(slices.Concat(archetypeCues(), toolCues(), modalityCues())...)
})

func means(t topic, weight float64, patterns string) lexicon.Group[cue] {
	return lexicon.Means(cue{t, weight}, patterns)
}

func archetypeCues() []lexicon.Group[cue] {
	return []lexicon.Group[cue]{
		means(analysis, 2, `^analyze*|analyse*|assess*|evaluate*|compare*, ^audit*|review*|inspect*|critique*, ^scan*|detect*|screen*,
			scanner|auditor|analyzer|reviewer|checker,
			^classify*|triage*|score*|rank*|grade*|categorize*|prioritize*, vetting|vetter, ^find*|identify*|flag*|surface*|spot*, findings`),
		means(analysis, 1, `analysis|analytics|assessment|evaluation|research, audit|review|triage,
			^extract*|validate*|verify*|check*|research*|synthesize*|summarize*|reconcile*,
			severity|verdict|scoring|rubric, threat model*, qa, vulnerabilities|violations|risks|gaps|anomalies|insights`),
		means(generation, 2, `^generate*|produce*|render*|scaffold*, ^automatically generate*|create*, ^create*|make*,
			^draft*|write*|compose*|rewrite*, generator|builder|writer|creator|maker, newsletter|briefing,
			^turn*|convert*|transform* _ _ into, me|you|to write|draft|generate|compose`),
		means(generation, 1, `^build*|design*|prepare*|plan*, template|draft|outline, generation|writing|drafting|creation, tone|audience|deliverable|content`),
		means(diagnosis, 3, `root cause*, hypothesis|hypotheses, ^debug*|diagnose*|troubleshoot*`),
		means(diagnosis, 1.5, `debugging|diagnosis|diagnostic|diagnostics, investigate*|investigation, reproduce*|reproduction|repro,
			symptom|symptoms|bisect, leak|leaks, troubleshooting`),
		means(integration, 2, `wrapper|wraps, via|through|using _ api|cli|mcp|curl,
			^query*|fetch*|get*|look*|retrieve*|send*|post*|search*|access*|control*|interact*|upload*|download*,
			api key|token, ^use the _ cli, ^automate* _ tasks|operations, ^connect*, interact* with`),
		means(integration, 1, `api|endpoint|endpoints, cli|mcp, integration|connection|connect, rate limit*`),
		means(orchestration, 3, `orchestrate*|orchestration|orchestrator, subagent|subagents, sub|multi|parallel|worker|multiple agent|agents, spawn*`),
		means(orchestration, 1.5, `dispatch*|delegate*|coordinate*|coordinator, ci cd, ^deploy*|ship*|release*|publish*, ^merge*|rebase*, hand off,
			fan out, ^install*|migrate*|provision*,
			backup|backups|autobackup, restore*, ^sync*|host*, migration, autonomous loop|cycle, automatically, dispatcher|router,
			^run* _ workflow|pipeline|cycle`),
		means(knowledge, 2, `patterns|idioms, best practices, conventions|guidelines|standards|principles, style guide,
			^reference|guide|guidance|master, provides _ reference|guidance|strategies, reference skill|lookup, rules, checklist`),
		means(knowledge, 6, `domain expertise|knowledge`),
		means(knowledge, 1, `anti pattern*, core|key concepts|principles|capabilities, ^prefer|avoid, ^always|never, library|framework|toolkit,
			strategies|techniques|fundamentals`),
		means(teaches, 1, `when|for building|implementing|designing|writing|adding|developing|architecting|integrating|configuring|optimizing,
			patterns|conventions|guidelines,
			best practices, core concepts, reference skill|guide|for, sdk|library, ^master|implement|guide|guidance`),
	}
}

func toolCues() []lexicon.Group[cue] {
	return []lexicon.Group[cue]{
		means(noTools, 1, `no external|other tools, no tool calls|use|access, no tools are|is needed|required|used|involved|called, ^no tools,
			uses|needs|requires|calls|has|with no tools, reasoning only, pure reasoning,
			without calling|using any tool*, without tools, not|never|t use|call|invoke|run any tool*, not|never|t use|call tools`),
		means(choosesTools, 4, `decide*|choose*|pick*|select* which|whichever|whatever _ tool*|command*, choose*|pick*|select* the _ tool|tools,
			whichever|whatever tool*,
			tool|tools _ as needed|appropriate|necessary, tools _ you see|judge|need`),
		means(choosesTools, 2, `mcp tool*|server*, via|through _ mcp, subagent|subagents, spawn*|dispatch*|launch* _ agent|agents, available tools,
			web search, websearch|webfetch,
			^use|call|invoke|using the _ tool|tools, using the _ tool, chrome|browser|playwright mcp|tool*,
			^explore|grep|search the codebase|repo|repository|web`),
		means(fetchesInput, 1, `^pull|fetch|query|retrieve _ _ from, ^gather|collect|load _ data|context|input*|activity|logs|metrics,
			connector|connectors, if _ connected,
			^read|load|review|check|pull|scan _ memory|calendar|inbox|inboxes|notes|email|emails|md|transcripts, evidence in|from the repo|repository|codebase,
			^read _ file|files|diff|logs|transcript*|export, git history|commits|log, ^scan* _ folder|directory|files|repository`),
		means(fetchesInput, 2, `tool|scanner|linter|command|script output|results _ provided|passed|given|supplied, given|receive* _ output of|from,
			output _ passed in|to`),
		means(delegates, 1, `^orchestrate*|coordinate*, subagent|subagents, sub|multi|parallel|worker|multiple agent|agents, spawn*`),
		means(acts, 1, `^click|navigate|browse, ^run _ test|tests|build, ^edit|update|modify|patch|remove|replace _ file|files|package|packages|config|project,
			^commit|push|deploy|install, ^take|use _ screenshot*, ^save|write _ file|files`),
		means(callsService, 2, `^call*|query*|hit*|access*|search* _ _ api|endpoint, ^connect*, integration with, get|post request*,
			wrapper|wraps _ _ api|cli|service, via|through|using _ api|cli, ^run _ script`),
	}
}

func modalityCues() []lexicon.Group[cue] {
	const (
		self   = `this skill|agent|workflow|job|assistant `
		person = `user|human|owner|reviewer|operator|manager|person|maintainer|explicit`
		period = `hour|hours|day|days|night|morning|evening|week|weekday|month|monday|tuesday|wednesday|thursday|friday|saturday|sunday`
		event  = `push|pr|pull|webhook|webhooks|event|events|commit|merge|issue|alert|upload`
	)
	return []lexicon.Group[cue]{
		means(ownStreaming, 3, self+`_ streams, ^stream* _ token by token, ^stream* the|your|its answer|response|reply|output`),
		means(mentionsStreaming, 2, `token by token, streaming output|response*, stream* _ tokens|output|response*, stream true,
			as _ are|is generated|produced`),
		means(mentionsStreaming, 1, `stream|streams|streaming, incrementally`),
		means(ownSession, 3, self+`_ remembers|conversation, ^remember*|keep*|maintain*|carry*|track* _ _ across|between turns|messages,
			^keep*|maintain* _ conversation|chat|session history|state`),
		means(mentionsSession, 2, `conversation|chat history, session state|memory, multi turn, across|between|previous|earlier turns, m chat`),
		means(mentionsSession, 1, `conversational|conversation|dialogue, ^remember*`),
		means(ownReview, 3, `^wait|pause|stop _ for _ approval|signoff|confirmation, approval gate*, until _ `+person+` approves|confirms|signs,
			^get|obtain|require|requires _ approval before, `+person+` must approve|review`),
		means(mentionsReview, 2, person+` approval|review|approves, human in the loop, approval before, once|after|if approved, review gate*,
			ask* _ approve|approval`),
		means(mentionsReview, 1, `approve|approves|approval, gate|gated`),
		means(ownSchedule, 3, self+`_ runs|run|scheduled _ every|daily|nightly|weekly|hourly|cron|schedule, ^runs _ every _ `+period+`,
			^runs daily|nightly|weekly|hourly,
			^runs on a schedule|cron`),
		means(mentionsSchedule, 2, `every #|two|three|four|six|twelve hour|hours|days|weeks, every `+period+`,
			run*|scheduled daily|nightly|weekly|hourly, on a schedule,
			cron|schedule #, cron schedule|expression, daily|nightly|weekly at #, ^run* every #`),
		means(mentionsSchedule, 1, `cron|crontab, nightly|scheduled`),
		means(ownEvent, 3, self+`_ triggered|fires|runs|invoked _ `+event+`, ^triggered|invoked|started by _ `+event+`, ^runs|fires on|when|whenever _ `+event),
		means(mentionsEvent, 2, `on push|pr, on every|each|new `+event+`, on pull request, triggered|fires by|when|on _ `+event+`, event handler*,
			when|whenever a|an _ opened|pushed|merged|arrives|fires|received, incoming webhook*, webhook _ arrives|fires|payload`),
		means(mentionsEvent, 1, `webhook|webhooks`),
		means(ownHeartbeat, 3, self+`_ polls|continuously|watchdog, ^polls _ _ every, ^runs continuously|forever`),
		means(mentionsHeartbeat, 2, `poll* _ _ every, watchdog, continuously monitor*|watch*|poll*|check*, monitor*|watch*|run* _ continuously,
			continuous monitor*|loop, polling loop,
			check*|monitor* _ _ every # second*|minute*`),
		means(mentionsHeartbeat, 1, `^monitor|monitors, heartbeat, continuous|continuously`),
		means(ownMedia, 3, self+`_ _ live|realtime audio|video|voice, ^listens|listen to _ microphone`),
		means(mentionsMedia, 2, `process*|transcribe*|analyze*|listen*|watch*|translate*|receive*|handle* _ audio|video|image|camera|voice|
			microphone stream*|feed*,
			live|realtime _ audio|video|voice|camera|microphone|speech, real time _ audio|video|voice|speech`),
		means(mentionsMedia, 1, `audio|video|image|camera|voice|microphone stream*|feed*`),
	}
}
