package capability

import (
	"cmp"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/sweepd/sweepd/internal/classify/lexicon"
)

// jobCue is what a phrase says about a scheduled job.
type jobCue struct {
	kind   jobKind
	weight float64
}

type jobKind uint8

const (
	// judgement is work in which the agent weighs, finds out or composes.
	judgement jobKind = iota
	// mastery is judgement that takes the most capable model.
	mastery
	// errand is a reminder, a check or a chore.
	errand
	// relay says that the work is a given program's.
	relay
	// pointer says that the work is described elsewhere.
	pointer
	// cadence only shows that the text is a job's.
	cadence
	jobKinds
)

var jobCues = sync.OnceValue(func() *lexicon.Lexicon[jobCue] {
	means := func(kind jobKind, weight float64, patterns string) lexicon.Group[jobCue] {
		return lexicon.Means(jobCue{kind, weight}, patterns)
	}
	return lexicon.Compile(
		means(judgement, 3, `^research, ^analyze|analyse, ^investigate, ^evaluate, ^assess, ^audit, ^triage, ^diagnose, ^synthesize|synthesise|distill,
			^implement, ^refactor, ^debug, ^critique, ^brainstorm, ^reflect, ^curate, ^qualify, ^delegate, ^translate, ^negotiate, ^rewrite,
			deep|market|web research, research phase|agent|loop|session|task, root cause, retrospective|retro|postmortem, paper trade*,
			weekly|monthly|quarterly _ review|audit|analysis, code review, implementation workflow, implement _ fix|fixes, explain why,
			write|writing|draft|compose|generate|create _ post|posts|article|essay|story|narrative|newsletter|blog|proposal|tweet|tweets|thread,
			search* _ web|arxiv|reddit|twitter|news, latest|recent|trending _ news|papers|articles, top _ stories|papers, open|create|submit _ pr|prs,
			open|create|submit _ pull request|requests, update*|improve* _ documentation|docs|wiki`),
		means(judgement, 2, `^identify, ^recommend, ^propose, ^suggest, ^draft, ^compose, ^classify|categorize|categorise, ^prioritize|prioritise, ^rank,
			^score, ^compare, ^improve, ^refine, ^optimize|optimise, ^consolidate, ^explore, ^study, ^design, ^plan, ^decide, ^engage, ^recap, ^scout,
			^interpret _ results|data|findings, ^fix, ^look|search for|through, analysis|analyses|analyzing|analysing|analyzed, insight*, assessment*|assessing,
			triage, trend|trends, patterns, recommendation*, opportunity|opportunities, lessons|learnings|learning, strategy|strategic, sentiment, outreach,
			you are _ specialist|analyst|engineer|expert|researcher|strategist|writer|editor|manager, trading cycle|plan|session, ^determine, newly discovered,
			researching, most _ relevant|important|impactful|valuable, improvement|improvements, critique, reasoning, web search|searches`),
		means(judgement, 1, `^review, ^summarize|summarise, ^generate, ^write, ^scan, ^find, ^extract, ^select|pick|choose, ^highlight|emphasise|emphasize, ^parse,
			^search, ^flag, ^surface, ^maintain, brief|briefing|digest, findings, priorities, risks, relevant, quality, news, intelligence`),
		means(mastery, 3, `threat model*, security audit|assessment|review, architectural|architecture _ review|decision|decisions|design, race condition*,
			formal proof|verification, redesign, penetration test*, novel _ algorithm|algorithms|approach, across _ subsystems`),
		means(errand, 3, `reminder, ^remind, nudge, check in|ins, keep alive, keepalive, watchdog, liveness, ^ask _ if|whether|how|what,
			health check|checks|tick, backup, back up, lightweight`),
		means(errand, 1, `^check, ^verify, ^ensure, ^ping, ^sync, ^prune|delete|clean|rotate, ^commit, ^copy, weather, calendar, status`),
		means(relay, 3, `run|execute|exec|running _ script|command|commands, run|execute exactly, script only, exit code|status, stdout|stderr, verbatim,
			if _ output|script _ contains|produced|starts|prints|is|fails|exits, report|return|send|post|relay|output _ output`),
		means(pointer, 1, `use|using|run|load|follow|invoke|execute _ skill|workflow|playbook|runbook|routine, standing orders|instructions, follow _ instructions`),
		means(cadence, 1, `daily|weekly|monthly|nightly|hourly|morning|evening|tonight|today|tomorrow|yesterday, heartbeat, cron, every _ day|week|hour|hours|minutes,
			past|last _ hours|days|week, telegram|whatsapp|slack|discord, ^send, ^report, ^post, ^reply, you are, ^run, ^execute, ^read, ^fetch,
			^check, ^scan, ^summarize|summarise, ^ask, monday|friday|sunday|weekend, this week|month, ^notify|alert|tell, your|my`),
	)
})

// givenCommand matches a command line that a prompt spells out.
var givenCommand = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:^|[\s\x60"'(/])(?:python3?|node|bash|sh|npx|bun|deno|tsx|ruby|pwsh|powershell|uv run) +[^\n ]*(?: [^\n ]*)??\.\w{2,3}\b|` +
		`(?i:run|execute)[^\n]{0,80}\.(?:sh|py|mjs|js|ts|ps1)\b`)
})

// hasExtension spares givenCommand the prompts that name no file.
func hasExtension(text string) bool {
	for _, after, found := strings.Cut(text, "."); found; _, after, found = strings.Cut(after, ".") {
		if after != "" && after[0] > ' ' {
			return true
		}
	}
	return false
}

// jobEvidence is what a job's prompt shows.
type jobEvidence struct {
	score  [jobKinds]float64
	quotes [jobKinds][]string
	words  int
}

func gatherJob(prompt string) *jobEvidence {
	prose := lexicon.Prose(prompt, ratedBytes)
	e, seen := &jobEvidence{words: lexicon.CountWords(prose)}, map[int]bool{}
	jobCues().Scan(prose, func(hit lexicon.Hit[jobCue]) {
		cue := hit.Meaning
		if seen[hit.Pattern] || cue.kind <= mastery && isRuledOut(prose[:hit.Start]) {
			return
		}
		// A prompt says what its job is at its start. Further on, "backup" or "status" is one of many details.
		if cue.kind != errand || hit.Start < openingBytes {
			seen[hit.Pattern] = true
			if e.score[cue.kind] += cue.weight; cue.kind == judgement && cue.weight > 1 && hit.Start < leadBytes {
				e.score[judgement] += cue.weight
			}
			e.quotes[cue.kind] = append(e.quotes[cue.kind], strconv.Quote(strings.ToLower(prose[hit.Start:hit.End])))
		}
	})
	if start := prompt[:min(len(prompt), ratedBytes)]; hasExtension(start) && givenCommand().MatchString(start) {
		e.score[relay] += 3
	}
	return e
}

const leadBytes, openingBytes = 20, 200

// isRuledOut reports whether the sentence that before ends in forbids what follows.
func isRuledOut(before string) bool {
	sentence := " " + strings.ToLower(before[strings.LastIndexAny(before, ".\n;:")+1:])
	return containsAny(sentence, " not ", "n't ", " never ", " no ", " without ")
}

// rate goes by what the agent itself must do: running a given script and passing on its output is low, however long the prompt.
func (e *jobEvidence) rate() Verdict {
	verdict := Verdict{Source: FromEvidence, Missing: []string{}, Difficulty: Low}
	effort := e.score[judgement] + e.score[mastery]
	// A long prompt holds a few such words whatever it asks for.
	bar := min(2+float64(min(e.words/100, 2))+min(e.score[relay], 6)/2+math.Floor(min(e.score[errand], 3)/3), 6.5)
	cite := func(kind jobKind) string { return strings.Join(e.quotes[kind][:min(len(e.quotes[kind]), 3)], ", ") }
	isErrand := e.score[errand] >= 3 || e.score[relay] > 0
	switch {
	case e.score[mastery] >= 6 && effort >= bar:
		verdict.Difficulty, verdict.Reason = High, "new design or hard reasoning: "+cite(mastery)
	case effort >= bar:
		verdict.Difficulty, verdict.Reason = Standard, "the agent must weigh, find out or compose: "+cmp.Or(cite(judgement), cite(mastery))
	case e.score[relay] > 0:
		verdict.Reason, verdict.RunsScript = "it runs a given command and passes on the result", true
	case e.score[pointer] > 0 && !isErrand && e.words < pointerWords, e.words > 200 && !isErrand:
		verdict.Difficulty, verdict.Source, verdict.Reason = Standard, FromDefault, "no evidence either way"
	case e.score[errand] > 0:
		verdict.Reason = "a reminder, a simple check or a chore: " + cite(errand)
	case e.score[cadence] > 0 && effort <= 1 && float64(e.words) < 80*e.score[cadence]:
		verdict.Reason = "an errand with nothing to weigh"
	case e.words > 0 && e.words < pointerWords:
		verdict.Source, verdict.Reason = FromDefault, "it is short, and shows nothing to weigh"
	default:
		verdict.Difficulty, verdict.Source, verdict.Reason = Standard, FromDefault, "no evidence either way"
	}
	verdict.doubtful = verdict.Source == FromDefault || math.Abs(effort-bar) < 1
	verdict.PointsOn = e.words < pointerWords && effort < bar && !isErrand
	return verdict
}

// pointerWords is the length up to which a prompt may say little more than where its work is described.
const pointerWords = 40

// AssessJob judges the prompt of a scheduled job. It is clear if it says anything to do: a job needs no file or place in code.
func AssessJob(prompt string) Verdict {
	verdict := gatherJob(prompt).rate()
	if isShort := len(prompt) < openingBytes; (isShort || verdict.Source == FromDefault) && changeToCode().MatchString(prompt) {
		verdict = gather(Task{Description: prompt}).rate()
		verdict.Missing = []string{}
	}
	if strings.TrimSpace(prompt) == "" {
		verdict.Missing = []string{lacksDescription}
	} else if isVague := newDescription(prompt).isEmptyOrder(); isVague && len(strings.Fields(prompt)) < 8 {
		verdict.Missing = []string{"what to do"}
	}
	return verdict
}

var changeToCode = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^\W*(add|implement|fix|rename|refactor|change|remove|replace|design|build|make|extend|migrate|move|support|set|bump|` +
		`introduce|rewrite|split|extract|port|upgrade|handle|pass|allow|in|what|idea|bug|write (a |the )?(unit|test|func|doc))\b`)
})

// ReadsAsJob tells a job's prompt from a task about code, for text that comes with no word of which it is.
func ReadsAsJob(text string) bool {
	e := gatherJob(text)
	return !changeToCode().MatchString(text) && (e.score[cadence]+e.score[relay]+e.score[pointer] > 0 || e.score[errand] >= 3 || e.score[mastery] > 3)
}
