// Package sweep is the one pipeline: discover, read, link, classify, detect,
// suppress, plan. A one-shot sweep runs it cold, the daemon runs it warm, and
// the gate runs it with a candidate laid over the workspace.
package sweep

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/sweepd/sweepd/config"
	"github.com/sweepd/sweepd/detectors"
	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/disk/state"
	"github.com/sweepd/sweepd/internal/repair"
	"github.com/sweepd/sweepd/internal/runtimes"
	"github.com/sweepd/sweepd/internal/wording/passage"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/directive"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/launchaudit"
	"github.com/sweepd/sweepd/reports"
	"github.com/sweepd/sweepd/triggers"
)

// Sweeper sweeps one configuration's roots, and remembers what it has read. It runs one sweep at a time.
type Sweeper struct {
	cfg     *config.Config
	matcher *triggers.Matcher
	rules   map[string]reports.Rule
	cache   cache
	// footprint is nil until a sweep has finished.
	footprint *footprint

	directive    *directive.Directive
	directiveKey string
	planner      *launchaudit.Planner
}

// New loads the rules and checks the settings that name them.
func New(cfg *config.Config) (*Sweeper, error) {
	matcher, err := triggers.Load(cfg.RuleFiles...)
	if err != nil {
		return nil, err
	}
	s := &Sweeper{cfg: cfg, matcher: matcher, rules: map[string]reports.Rule{}}
	for _, known := range slices.Concat(matcher.Rules(), detectors.Rules()) {
		if known.Severity == "" {
			known.Severity = rule.Wording(known.ID).When
		}
		s.rules[known.ID] = known
	}
	s.cache.newScanner = func() *scanner {
		return &scanner{matcher: matcher, examples: passage.Examples(cfg.Examples), directive: s.directive}
	}
	return s, s.checkRuleNames()
}

// Rules documents every rule, in order of ID.
func (s *Sweeper) Rules() []reports.Rule {
	return slices.SortedFunc(maps.Values(s.rules), func(a, b reports.Rule) int { return strings.Compare(a.ID, b.ID) })
}

// WordingRules documents the trigger and stall rules, which are those that a Reviewer looks for.
func (s *Sweeper) WordingRules() []reports.Rule { return s.matcher.Rules() }

// HasTrigger reports whether a text holds a risky instruction.
func (s *Sweeper) HasTrigger(text string) bool {
	return slices.ContainsFunc(s.matcher.Check(text), func(m triggers.Match) bool { return m.Reason == "" && rule.Wording(m.Rule).IsTrigger() })
}

// Request says how to sweep. Its zero value is a manual sweep as of now.
type Request struct {
	Now   time.Time
	Cause reports.Cause
	// Reviewer, if set, also reads the text on each job's path, if it lies within the roots.
	Reviewer Reviewer
	// Progress is told of each file read. It is called from several goroutines.
	Progress func(done, total int)
	// Watch is told of each folder whose changes can alter the result, before the folder is read.
	Watch func(dir string)

	// candidates are the gate's files, by the path at which they are judged.
	candidates files.Overlay
	// fresh holds the candidates that are judged as enabled whatever they say.
	fresh map[string]bool
	// lone holds the candidates that are one job of a runtime, with the number of lines that were put before each.
	lone map[string]int
	// unsettled says which of them had to be judged without their runtime's settings.
	unsettled []reports.Unchecked
	// focused is set once it is known that only the candidates' reach matters.
	focused    bool
	noBaseline bool
}

// Result is the outcome of a sweep.
type Result struct {
	Report *reports.Report
	Plan   *reports.Plan
	// Deadline is when the clock alone will next bring a finding, zero if never.
	Deadline time.Time
	// Parsed counts the files that had to be read, as opposed to remembered.
	Parsed int
	// Unreviewed is why the Reviewer first failed, if it did. The report is then incomplete.
	Unreviewed error

	// began goes by the real clock, whatever the request's Now.
	began   time.Time
	memory  state.Memory
	changes map[string]repair.Change
	lib     *library
	roll    *rollCall
	// newDirective is the directive's text, if it is not yet remembered.
	newDirective string
}

// Run sweeps. It writes nothing.
func (s *Sweeper) Run(ctx context.Context, request Request) (*Result, error) {
	began := time.Now()
	request.fillDefaults()
	memory, err := state.Recall(s.cfg.StateDir)
	if err != nil {
		return nil, err
	}
	accepted, err := s.readAcceptances(request)
	if err != nil {
		return nil, err
	}
	s.footprint = nil
	s.cache.beginSweep(request.candidates)
	walked := map[string]bool{}
	lib := newLibrary(discover(s.cfg, func(dir string) { walked[dir] = true; request.Watch(dir) }), &s.cache)
	s.readDirective(lib, memory)
	if err := lib.addAll(ctx, request.scope(lib), request.Progress); err != nil {
		return nil, err
	}
	ws := lib.ws
	request.enableFresh(ws)
	launchers := request.launchers(ws)
	findings := launchaudit.Link(ws, launchers, lib)
	s.cache.rateFollowed(ws, lib.bounds)
	if request.Reviewer != nil {
		s.review(ctx, request.Reviewer, launchers, lib)
	}
	if request.Reviewer == nil || lib.unreviewed != nil {
		s.excuseModelWaivers(accepted)
	}
	input := &detectors.Input{Workspace: ws, Config: s.cfg, Now: request.Now.Local(), Unconfirmed: unconfirmed(ws, memory)}
	if s.directive != nil {
		input.Marker = s.directive.Marker
	}
	findings = append(findings, detectors.Run(input)...)
	roll, emptied := s.callRoll(lib, request)
	findings = slices.Concat(findings, emptied, accepted.problems, s.damagedState(memory))
	launchaudit.SpreadSkillFaults(ws, findings)
	judged := s.judge(findings, ws, accepted, request)
	s.conceal(judged.open, lib.bounds)
	s.conceal(judged.suppressed, lib.bounds)

	result := &Result{
		Report: s.report(lib, judged, request), Deadline: detectors.NextDeadline(input),
		Parsed: int(s.cache.parsed.Load()), Unreviewed: lib.unreviewed, began: began, memory: *memory, lib: lib, roll: roll,
	}
	roll.noteChanges(result.Report, lib.base)
	result.Plan = &reports.Plan{SchemaVersion: reports.SchemaVersion, CreatedAt: result.Report.StartedAt, Roots: s.cfg.Roots}
	if request.candidates == nil {
		result.Plan.Actions, result.changes = s.plan(lib, judged.open, memory)
		s.cache.watchRest(lib, walked, request.Watch)
		s.footprint = &footprint{discovery: lib.discovery, exists: lib.exists}
	}
	if s.directive != nil && !slices.Contains(memory.Directives, s.directive.Text) && !errors.Is(memory.Loss, state.ErrUnread) {
		result.newDirective = s.directive.Text
	}
	s.cache.previous = nil
	return result, nil
}

func (r *Request) fillDefaults() {
	if r.Now.IsZero() {
		r.Now = time.Now()
	}
	r.Cause = cmp.Or(r.Cause, reports.CauseManual)
	if r.Progress == nil {
		r.Progress = func(int, int) {}
	}
	if r.Watch == nil {
		r.Watch = func(string) {}
	}
}

func (s *Sweeper) plan(lib *library, open []workspace.Finding, memory *state.Memory) ([]reports.Action, map[string]repair.Change) {
	if s.planner == nil {
		s.planner = &launchaudit.Planner{Roots: s.cfg.Roots, Matcher: s.matcher, Directive: s.directive, MaxRetries: s.cfg.Queue.MaxRetries}
	}
	readPrompt := lib.promptReader()
	s.planner.Base = lib.base
	s.planner.Prompt = func(item *workspace.Item) (workspace.Text, bool) {
		prompt, ok := readPrompt(item)
		return prompt, ok && !lib.bounds.excludes(prompt.Path)
	}
	isOpen := slices.ContainsFunc(open, func(f workspace.Finding) bool {
		return f.Place.Path == s.cfg.Directive.File && f.Severity != reports.Info
	})
	return s.planner.Plan(open, launchaudit.Circumstances{DirectiveIsOpen: isOpen, Requeues: memory.Requeues, MemoryIsLost: memory.Loss != nil})
}

// promptReader reads prompts again for the few uses that need their text. Items come grouped by file, so it keeps one file.
func (l *library) promptReader() func(*workspace.Item) (workspace.Text, bool) {
	var path string
	var items []*workspace.Item
	return func(item *workspace.Item) (workspace.Text, bool) {
		if path != item.Place.Path {
			path = item.Place.Path
			entry := l.entryFor(path)
			entry.IsRoot = slices.Contains(l.cfg.Roots, path) || l.cache.overlay[path] != nil
			items = runtimes.Read(files.NewTracker(l.cache.overlay), entry).Items
		}
		for _, again := range items {
			if again.Place.Line != item.Place.Line || again.Place.Column != item.Place.Column || again.ID != item.ID && len(items) > 1 {
				continue
			}
			if i := slices.IndexFunc(again.Texts, func(t workspace.Text) bool { return t.Role == workspace.Prompt }); i >= 0 {
				return again.Texts[i], true
			}
		}
		return workspace.Text{}, false
	}
}
