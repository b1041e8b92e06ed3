package detectors

import (
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
)

// detectDirective checks that every job carries the owner's standing policy once, in its current form.
func detectDirective(in *Input, found *findings) {
	if in.Directive == nil {
		return
	}
	file := in.show(in.Directive.Path)
	for item := range in.jobs {
		prompt := item.Prompt()
		if prompt == nil || in.isExempt(item) || prompt.Blank && len(prompt.Directives) == 0 && !item.Job.HasWork {
			continue
		}
		copies, first := prompt.Directives, len(*found)
		if len(copies) == 0 {
			found.add(item, rule.DirectiveMissing, prompt.Start, "Does not carry the directive %q from %s", in.Marker, file).Fix = workspace.InsertDirective
		}
		if i := slices.IndexFunc(copies, func(c workspace.DirectiveCopy) bool { return !c.Current }); i >= 0 {
			found.add(item, rule.DirectiveOutdated, copies[i].Place, "Carries a directive that differs from %s", file).Fix = workspace.UpdateDirective
		}
		if len(copies) > 1 {
			found.add(item, rule.DirectiveDuplicate, copies[1].Place, "Carries the directive %d times", len(copies)).Fix = workspace.DeduplicateDirective
		}
		for i := first; i < len(*found) && !item.Editable; i++ {
			(*found)[i].Help = "sweepd never edits this file. Start the job's prompt with the text of " + file + ", once, or list the job under directive.exempt."
		}
		if item.Job.MayBeCopy && in.Unconfirmed[item.Place.Path] && !in.Config.Directive.FilesAreLive {
			found.add(item, rule.DirectiveUnconfirmed, prompt.Start, "The file was repaired, but its scheduler may still hold the old body")
		}
	}
}

func (in *Input) isExempt(item *Item) bool {
	return item.Job.Exempt || slices.ContainsFunc(in.Config.Directive.Exempt, func(glob string) bool {
		return doublestar.MatchUnvalidated(glob, item.ID) || doublestar.MatchUnvalidated(glob, in.show(item.Place.Path))
	})
}
