package detectors

import (
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
)

// exposure is how a text comes to be acted on.
type exposure int

const (
	// idle text is on no job's path.
	idle exposure = iota
	attended
	unattended
)

// eachMatch visits a copy of each match of a family of rules, tied to the items on whose path it lies.
func (in *Input) eachMatch(isOfFamily func(*rule.Rule) bool, visit func(*workspace.Match, exposure)) {
	for _, document := range in.Documents {
		for _, match := range document.Matches {
			if isOfFamily(match.Rule) {
				match.Owner = document.Owner
				visit(&match, in.attribute(&match.Finding, document, func(route *workspace.Route) bool { return meets(route, &match) }))
			}
		}
	}
}

// meets reports whether a match in a file that a job reaches concerns that job.
func meets(route *workspace.Route, match *workspace.Match) bool {
	gist := route.From.Gist()
	// Whatever a check-in's skill does with the answer comes after the job's result, which is the message.
	isAfterResult := gist.Converses && match.Rule.IsStall()
	isExcused := !route.Whole && (isAfterResult || match.Conditional) || gist.Excuse(match.Proviso) != "" || match.Local && isDisposable(route.From)
	return match.Literal || route.Passes(match.Spot) && !isExcused
}

func isDisposable(item *Item) bool { return item.Job != nil && item.Job.Disposable }

// attribute names the items that a finding in a document concerns, with the chain from the first of them.
func (in *Input) attribute(finding *Finding, document workspace.Document, concerns func(*workspace.Route) bool) exposure {
	level := idle
	consider := func(item *Item, via *workspace.Chain) {
		finding.Items = append(finding.Items, item)
		own := attended
		if item.Unattended() {
			own = unattended
		}
		if own > level {
			last := len(finding.Items) - 1
			level, finding.Via = own, via.Paths()
			finding.Items[0], finding.Items[last] = finding.Items[last], finding.Items[0]
		}
	}
	if owner := document.Owner; owner != nil && owner.Launches() {
		var via *workspace.Chain
		if document.Path != owner.Place.Path {
			via = (&workspace.Chain{Path: owner.Place.Path}).To(document.Path)
		}
		consider(owner, via)
	}
	// One item's routes stand together.
	var last *Item
	for _, route := range in.Routes[document.Scan] {
		if route.From != last && concerns(&route) {
			consider(route.From, route.Via)
			last = route.From
		}
	}
	if document.Scan == in.Directive {
		level = unattended
	}
	finding.Unattended = level == unattended
	return level
}
