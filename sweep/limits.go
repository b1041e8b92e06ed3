package sweep

import (
	"fmt"

	"github.com/sweepd/sweepd/internal/wording/passage"
	"github.com/sweepd/sweepd/internal/wording/reference"
	"github.com/sweepd/sweepd/internal/wording/shell"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/reports"
)

const mostUnclosedFences = 10

// limits notes the first place at which one text passes each limit.
type limits struct {
	text     workspace.Text
	scan     *workspace.Scan
	reported map[string]bool
}

// passed records a finding. Info is for a list that is cut short, and anything worse for text that goes unchecked.
func (l *limits) passed(severity reports.Severity, offset int, format string, limit int) {
	if l.reported[format] {
		return
	}
	if l.reported == nil {
		l.reported = map[string]bool{}
	}
	l.reported[format] = true
	l.scan.Problems = append(l.scan.Problems, workspace.Finding{
		Rule: rule.FileTooLarge, Severity: severity, Key: format, Message: fmt.Sprintf(format, limit),
		Place: workspace.PlaceIn(l.text.Path, l.text.Text, offset, offset),
	})
}

// addReferences is find up to the limit.
func (l *limits) addReferences(find finder, found []reference.Found, p *passage.Passage) []reference.Found {
	const tooMany = "There are more than %d references, so those from here on were not followed"
	if l.reported[tooMany] {
		return found
	}
	if found = find(found, p); len(found) > mostReferences {
		l.passed(reports.Error, found[mostReferences].Start, tooMany, mostReferences)
	}
	return found[:min(len(found), mostReferences)]
}

func (l *limits) checkLine(p *passage.Passage) {
	if p.Line.End-p.Line.Start > shell.MaxLength && !p.IsProgram() {
		l.passed(reports.Warning, p.Line.Start, "This line of code is over %d KiB, so not all its commands were checked", shell.MaxLength>>10)
	}
}

// firstOf returns as much of a list as is shown, and says so if that is not all.
func firstOf[T any](list []T, most int, l *limits, what string) []T {
	if len(list) > most {
		l.passed(reports.Info, 0, "There are more than %d "+what+"; only that many are listed", most)
	}
	return list[:min(len(list), most)]
}
