package launchaudit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/wording/order"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/reports"
)

// reachedText is prose that the job's own agent reads.
type reachedText struct {
	Document
	route workspace.Route
}

// refusal is a step that the runtime will not simply run.
type refusal struct {
	workspace.Order
	workspace.Ruling
	in reachedText
}

// checkPermissions asks the job's policy about each command on its path. One cause is one finding.
func (w *walk) checkPermissions() {
	if w.job.Policy == nil {
		return
	}
	var causes [][]refusal
	for _, refused := range w.refusals() {
		i := slices.IndexFunc(causes, func(same []refusal) bool {
			return same[0].Outcome == refused.Outcome && same[0].Because == refused.Because
		})
		if i < 0 {
			i, causes = len(causes), append(causes, nil)
		}
		causes[i] = append(causes[i], refused)
	}
	for _, same := range causes {
		w.reportRefusals(same)
	}
}

func (w *walk) refusals() (all []refusal) {
	for _, text := range w.texts {
		if text.Orders == nil {
			continue
		}
		for _, ordered := range text.Orders() {
			if !text.route.Passes(ordered.Spot) {
				continue
			}
			step := workspace.Step{Kind: ordered.Kind, Command: ordered.Command, AtLoad: ordered.AtLoad && text.Owner != w.from, Loaded: w.loaded}
			if text.Owner != nil && text.Owner.Skill != nil {
				step.Skill = text.Owner
			}
			ruling := workspace.RuleOn(w.job.Policy, step)
			// Only a literal command is firm. For the rest an agent may find another way.
			ruling.Doubtful = ruling.Doubtful || step.Kind != order.Marked
			ruling.Because, ruling.Grant = w.showPaths(ruling.Because), w.showPaths(ruling.Grant)
			switch {
			case ruling.Outcome == workspace.Uncertain && step.Kind.IsOfAFile():
			case ruling.Outcome == workspace.Uncertain:
				w.leaveUnchecked(reports.Permissions, "whether its commands may run is not known, because "+ruling.Because)
			case ruling.Outcome == workspace.Denied, ruling.Outcome == workspace.Waits && !w.from.Attended:
				all = append(all, refusal{ordered, ruling, text})
			}
		}
	}
	return all
}

// showPaths shortens the paths in a sentence as the rest of the report does.
func (w *walk) showPaths(text string) string {
	return strings.ReplaceAll(" "+text, " "+w.ws.Base+"/", " ")[1:]
}

func (r refusal) severity() reports.Severity {
	switch {
	case r.Refuted:
		return reports.Info
	case r.Optional || r.Doubtful:
		return reports.Warning
	}
	return reports.Error
}

// reportRefusals makes one finding, at the first step that cannot be left out.
func (w *walk) reportRefusals(same []refusal) {
	const mostNamed = 4
	slices.SortStableFunc(same, func(a, b refusal) int { return b.severity().Rank() - a.severity().Rank() })
	var commands, grants []string
	for _, refused := range same {
		if command := "`" + workspace.Clip(refused.Command, 80) + "`"; !slices.Contains(commands, command) {
			commands = append(commands, command)
		}
		if refused.Grant != "" && !slices.Contains(grants, refused.Grant) {
			grants = append(grants, refused.Grant)
		}
	}
	first := same[0]
	fate, health := "will be denied", reports.Health("")
	if first.Outcome == workspace.Waits {
		fate, health = "will wait for a person's approval", reports.WillStall
	}
	if first.Doubtful {
		fate = strings.Replace(fate, "will", "will probably", 1)
	}
	what := "The step"
	if first.Optional {
		what = "The optional step"
	}
	what += map[order.Kind]string{order.Write: " of writing", order.Read: " of reading", order.Tool: " of using"}[first.Kind]
	message := fmt.Sprintf("%s %s %s, because %s", what, commands[0], fate, first.Because)
	if others := commands[1:]; len(others) > 0 {
		message += "; so will " + strings.Join(others[:min(len(others), mostNamed)], ", ")
	}
	if unnamed := len(commands) - 1 - mostNamed; unnamed > 0 {
		message += fmt.Sprintf(" and %d more", unnamed)
	}
	if first.Refuted {
		message += "; yet a later run went well"
	}
	finding := w.add(step{owner: first.in.Owner, route: first.in.route}, workspace.Reference{Place: first.Place}, rule.LaunchWillBeDenied, message)
	// A step that is added later must not hide behind an accepted finding.
	slices.Sort(commands)
	finding.As(first.severity()).Key, finding.Health = strings.Join(commands, " "), health
	if len(grants) > 0 {
		finding.Help = "Take out what the job should not do; the rest is the owner's to grant. " + strings.Join(grants[:min(len(grants), mostNamed+1)], " ")
	}
}
