package directive

import (
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/text/source"
)

// Edits returns the changes to body that leave it with one current copy, and
// whether the extent of all that they remove is certain.
func (d *Directive) Edits(body string, copies []Copy, newline string) (edits []source.Edit, certain bool) {
	text := strings.ReplaceAll(d.Text, "\n", newline)
	if len(copies) == 0 {
		// A blank line keeps the body's first line from becoming part of the directive's quote.
		gap := newline
		if end, _ := source.LineEnd(body, 0); strings.TrimSpace(body[:end]) != "" {
			gap += newline
		}
		return []source.Edit{{New: text + gap}}, true
	}
	certain = true
	kept := max(slices.IndexFunc(copies, func(c Copy) bool { return c.Current }), 0)
	for i, c := range copies {
		switch {
		case i != kept:
			limit := len(body)
			if i+1 < len(copies) {
				limit = copies[i+1].Start
			}
			edits = append(edits, source.Edit{Start: c.Start, End: endOfRemoval(body[:limit], c)})
		case !c.Current:
			edits = append(edits, source.Edit{Start: c.Start, End: c.End, New: text})
		}
		certain = certain && (c.Certain || i == kept && c.Current)
	}
	return edits, certain
}

// endOfRemoval takes a copy's line end with it, and the blank line after it if one stands before it too.
func endOfRemoval(body string, c Copy) int {
	end, next := source.LineEnd(body, c.End)
	if strings.TrimSpace(body[c.End:end]) != "" || c.Start != source.LineStart(body, c.Start) {
		return c.End
	}
	before := strings.TrimSuffix(strings.TrimSuffix(body[:c.Start], "\n"), "\r")
	blankBefore := strings.TrimSpace(before[source.LineStart(before, len(before)):]) == ""
	if end, after := source.LineEnd(body, next); blankBefore && strings.TrimSpace(body[next:end]) == "" {
		return after
	}
	return next
}
