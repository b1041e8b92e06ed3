package reports

import (
	"fmt"
	"strings"
)

// Gaps names the aspects that went unchecked, such as "wording, schedule". It is empty if there are none.
func Gaps(unchecked []Unchecked) string {
	names := make([]string, len(unchecked))
	for i, entry := range unchecked {
		names[i] = string(entry.What)
	}
	return strings.Join(names, ", ")
}

// uncheckedItems says in a line for each aspect which live items were not judged on it, and with All in a line for each item.
func (t *terminal) uncheckedItems() {
	var order []Aspect
	names, reasons := map[Aspect][]string{}, map[Aspect]string{}
	skipsSkills := t.Report.HasJobs() && !t.listsAll()
	for i := range t.Report.Items {
		item := &t.Report.Items[i]
		if !item.Enabled || skipsSkills && !item.isWork() {
			continue
		}
		for _, entry := range item.Unchecked {
			if t.listsAll() {
				t.labelled("", "Not checked:", fmt.Sprintf("the %s of %s: %s.", entry.What, item.title(), entry.Reason))
				continue
			}
			if names[entry.What] == nil {
				order, reasons[entry.What] = append(order, entry.What), entry.Reason
			}
			names[entry.What] = append(names[entry.What], shorten(item.title(), 30))
		}
	}
	for _, what := range order {
		who := names[what][0]
		if others := len(names[what]) - 1; others > 0 {
			who += fmt.Sprintf(" and %d more", others)
		}
		t.labelled("", "Not checked:", fmt.Sprintf("the %s of %s: %s.", what, who, reasons[what]))
	}
}
