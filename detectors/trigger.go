package detectors

import (
	"strings"

	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/reports"
)

// detectTriggers gives each risky instruction the severity that its reach calls for.
func detectTriggers(in *Input, found *findings) {
	in.eachMatch("trigger/", func(match workspace.Finding, exposure exposure) {
		match.Severity = reports.Warning
		if exposure == unattended {
			match.Severity = reports.Error
		}
		*found = append(*found, match)
	})
}

// exposure is how a text comes to be acted on.
type exposure int

const (
	// idle text is reached by no job.
	idle exposure = iota
	attended
	unattended
)

// eachMatch visits the matches of a family of rules, each tied to the items that reach it.
func (in *Input) eachMatch(family string, visit func(workspace.Finding, exposure)) {
	for _, document := range in.Documents {
		for _, match := range document.Matches {
			if strings.HasPrefix(match.Rule, family) {
				match.Owner = document.Owner
				exposure := in.attribute(&match, document)
				visit(match, exposure)
			}
		}
	}
}

// attribute names the items that reach a document, with the chain from the first of them.
func (in *Input) attribute(finding *workspace.Finding, document workspace.Document) exposure {
	if document.Scan == in.Directive {
		return unattended
	}
	level := idle
	consider := func(item *workspace.Item, via []string) {
		finding.Items = append(finding.Items, item)
		own := attended
		if item.Unattended() {
			own = unattended
		}
		if own > level {
			last := len(finding.Items) - 1
			level, finding.Via = own, via
			finding.Items[0], finding.Items[last] = finding.Items[last], finding.Items[0]
		}
	}
	if owner := document.Owner; owner != nil && owner.Launches() {
		var via []string
		if document.Path != owner.Place.Path {
			via = []string{owner.Place.Path, document.Path}
		}
		consider(owner, via)
	}
	for _, route := range in.Routes[document.Scan] {
		consider(route.From, route.Via)
	}
	return level
}
