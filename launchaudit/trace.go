package launchaudit

import (
	"maps"
	"slices"

	"github.com/sweepd/sweepd/internal/wording/order"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/reports"
)

// RuledStep is a command on a job's path, with what its runtime will do with it.
type RuledStep struct {
	workspace.Order
	workspace.Ruling
}

// Trace follows one job or queue item, enabled or not, and leaves the routes of ws as they are.
// It returns the chain to each file that is reached, parents before their children, and each distinct command on the way.
func Trace(ws *Workspace, item *Item, library Library) (chains [][]string, steps []RuledStep) {
	own := *ws
	own.Routes, own.Unchecked = map[*workspace.Scan][]workspace.Route{}, map[*Item][]reports.Unchecked{}
	job := workspace.Job{Dirs: []string{ws.Base}}
	if item.Job != nil {
		job = *item.Job
	}
	w := walk{ws: &own, library: library, from: item, job: &job, seen: map[visit]bool{}}
	w.run()
	asked := &recorder{policy: job.Policy, rulings: map[string]workspace.Ruling{}}
	job.Policy = asked
	w.checkPermissions()

	shortest := map[string][]string{}
	reach := func(via []string) {
		path := via[len(via)-1]
		if known := shortest[path]; known == nil || len(via) < len(known) {
			shortest[path] = via
		}
	}
	for _, routes := range own.Routes {
		reach(routes[0].Via.Paths())
	}
	for _, text := range w.texts {
		if reach(text.route.Via.Paths()); text.Orders == nil {
			continue
		}
		for _, ordered := range text.Orders() {
			if ruling, ok := asked.rulings[ordered.Command]; ok && text.route.Passes(ordered.Spot) {
				ruling.Because, ruling.Grant = w.showPaths(ruling.Because), w.showPaths(ruling.Grant)
				delete(asked.rulings, ordered.Command)
				ordered.Command = map[order.Kind]string{order.Write: "(write) ", order.Read: "(read) ", order.Tool: "(tool) "}[ordered.Kind] + ordered.Command
				steps = append(steps, RuledStep{ordered, ruling})
			}
		}
	}
	delete(shortest, item.Place.Path)
	return slices.SortedFunc(maps.Values(shortest), slices.Compare), steps
}

// recorder is a policy that notes the rulings of another, which may be nil.
type recorder struct {
	policy  workspace.Policy
	rulings map[string]workspace.Ruling
}

// Rule implements workspace.Policy.
func (r *recorder) Rule(step workspace.Step) workspace.Ruling {
	if r.policy == nil {
		return r.note(step, workspace.Ruling{Outcome: workspace.Uncertain, Because: "sweepd knows no permission settings for this job"})
	}
	return r.note(step, r.policy.Rule(step))
}

// RuleOnTool implements workspace.ToolPolicy. It notes the use of a file only where something is to be said of it.
func (r *recorder) RuleOnTool(step workspace.Step) workspace.Ruling {
	ruling := workspace.RuleOn(r.policy, step)
	if step.Kind.IsOfAFile() && ruling.Outcome == workspace.Uncertain || step.Kind == order.Read && ruling.Outcome == workspace.Allowed {
		return ruling
	}
	return r.note(step, ruling)
}

// note counts a step that is refused anywhere as refused.
func (r *recorder) note(step workspace.Step, ruling workspace.Ruling) workspace.Ruling {
	if r.rulings[step.Command].Outcome == workspace.Allowed {
		r.rulings[step.Command] = ruling
	}
	return ruling
}
