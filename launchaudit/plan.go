package launchaudit

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/text/secret"
	"github.com/sweepd/sweepd/internal/wording/shell"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/reports"
	"github.com/sweepd/sweepd/triggers"
)

// Planner turns findings into actions. It keeps the edits that it has worked
// out for as long as their items are unchanged, so a new directive needs a new Planner.
type Planner struct {
	Base    string
	Roots   []string
	Matcher *triggers.Matcher
	// Directive is nil if there is none.
	Directive *Directive
	// Prompt reads a job's prompt again, since a sweep keeps no text.
	Prompt func(*Item) (Text, bool)
	// MaxRetries is the number of attempts past which no requeue is offered.
	MaxRetries int

	proposals map[proposalKey]proposal
}

type proposalKey struct {
	item *Item
	fix  workspace.Fix
}

// Circumstances are what a plan depends on beside its findings.
type Circumstances struct {
	// DirectiveIsOpen is true while the directive itself has a trigger or stall finding.
	DirectiveIsOpen bool
	// Requeues counts how often sweepd has requeued each item, by RequeueKey.
	Requeues map[string]int
	// MemoryIsLost is true while sweepd does not know its earlier directives and requeues.
	MemoryIsLost bool
}

// Plan returns an action for every warning and error, and the change behind each one that sweepd can apply, by action ID.
func (p *Planner) Plan(findings []Finding, now Circumstances) ([]reports.Action, map[string]Change) {
	risky := map[*Item]bool{}
	for i := range findings {
		if f := &findings[i]; f.Rule.IsWording() && f.Owner != nil {
			for _, item := range f.Involved() {
				risky[item] = true
			}
		}
	}
	earlier := p.proposals
	p.proposals = map[proposalKey]proposal{}
	actions, changes, ids := []reports.Action{}, map[string]Change{}, map[string]int{}
	for _, group := range groupFindings(findings) {
		first := group[0]
		action := p.manualAction(group)
		if first.Fix != "" {
			key := proposalKey{first.Owner, first.Fix}
			proposed, known := earlier[key]
			if !known || first.Fix == workspace.Requeue {
				proposed = p.propose(first.Owner, first.Fix)
			}
			p.proposals[key] = proposed
			if obstacle := p.obstacle(first, risky[first.Owner], now); obstacle != "" {
				proposed = proposal{obstacle: obstacle}
			}
			if now.MemoryIsLost && first.Fix == workspace.InsertDirective && proposed.safety == reports.Safe {
				proposed.safety = reports.Review
				proposed.note += " sweepd has lost its record of earlier directives, so check that the job holds none."
			}
			proposed.fill(&action, first.Fix, p.Base)
		}
		sum := sha256.Sum256(fmt.Append(nil, action.Kind, "\x00", action.Path, "\x00", action.Item, "\x00", action.Rules))
		action.ID = fmt.Sprintf("%x", sum[:4])
		if ids[action.ID]++; ids[action.ID] > 1 {
			action.ID += fmt.Sprint("-", ids[action.ID])
		}
		if action.Safety != reports.Manual {
			changes[action.ID] = p.proposals[proposalKey{first.Owner, first.Fix}].change
		}
		action.Item = secret.Redact(action.Item)
		actions = append(actions, action)
	}
	return actions, changes
}

func isDirectiveFix(fix workspace.Fix) bool { return strings.HasSuffix(string(fix), "-directive") }

// groupFindings puts together the findings that one action deals with.
func groupFindings(findings []Finding) (groups [][]*Finding) {
	type key struct {
		owner           *Item
		path, rule, how string
	}
	index := map[key]int{}
	for i := range findings {
		f := &findings[i]
		if f.Severity == reports.Info {
			continue
		}
		k := key{f.Owner, f.Place.Path, f.Rule.ID, string(f.Fix) + f.Help}
		if isDirectiveFix(f.Fix) {
			k = key{owner: f.Owner}
		}
		if _, known := index[k]; !known {
			index[k] = len(groups)
			groups = append(groups, nil)
		}
		groups[index[k]] = append(groups[index[k]], f)
	}
	return groups
}

// manualAction is the action for a group of findings until a change is found for it.
func (p *Planner) manualAction(group []*Finding) reports.Action {
	first := group[0]
	action := reports.Action{
		Kind: "manual", Safety: reports.Manual, Status: reports.StatusPlanned,
		Item: first.ItemID(), Path: workspace.Relative(p.Base, first.Place.Path), Reason: first.Message + ". " + first.Help,
	}
	for _, f := range group {
		action.Findings = append(action.Findings, f.Fingerprint)
		if !slices.Contains(action.Rules, f.Rule.ID) {
			action.Rules = append(action.Rules, f.Rule.ID)
		}
	}
	if involved := first.Involved(); len(involved) > 0 {
		item := involved[0]
		isHelpedByPause := first.Rule.IsWording() || first.Rule == rule.ScheduleNever || first.Rule == rule.LaunchDuplicate
		switch job := item.Job; {
		case item.Queue != nil:
			action.Command = shell.Quote(item.Queue.Inspect)
		case job == nil:
		case first.Rule.Family() == "run":
			action.Command = shell.Quote(job.Commands.Inspect)
		case item.Enabled && isHelpedByPause && job.Commands.Disable != nil:
			action.Command, action.Reason = shell.Quote(job.Commands.Disable), action.Reason+" The command switches the job off meanwhile."
		case !item.Editable && job.Commands.Advice != "":
			action.Reason += " " + job.Commands.Advice
		}
	}
	return action
}

// obstacle says why a change that could be made must be left to a person now, or "".
func (p *Planner) obstacle(f *Finding, risky bool, now Circumstances) string {
	if isDirectiveFix(f.Fix) && now.DirectiveIsOpen {
		return "The directive has an open trigger or stall finding, so it is not copied into jobs. Deal with that first."
	}
	if f.Fix != workspace.Requeue || !f.Owner.Editable {
		return ""
	}
	q := f.Owner.Queue
	limit := p.MaxRetries
	if q.MaxAttempts != 0 {
		limit = min(limit, max(q.MaxAttempts, 0))
	}
	switch tries := max(q.Attempts, now.Requeues[RequeueKey(p.Base, f.Owner)]); {
	case q.Refused:
		return "Its record speaks of a denial or a refusal, so a person must decide; sweepd never relaunches such work."
	case risky:
		return "It has an open trigger or stall finding, so it is not launched again. Deal with that first."
	case now.MemoryIsLost:
		return "sweepd has lost its count of requeues, so it offers none until state/damaged is dealt with."
	case tries >= limit:
		return fmt.Sprintf("It has used up its retries (%d of %d), so a person should find the cause.", tries, limit)
	}
	return ""
}

// RequeueKey names a queue item whichever folder it is in.
func RequeueKey(base string, item *Item) string {
	return workspace.Relative(base, item.Queue.Store) + "#" + item.ID
}
