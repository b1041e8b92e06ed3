package actions

import (
	"regexp"
	"strings"
	"sync"

	"github.com/sweepd/sweepd/internal/text/source"
	"github.com/sweepd/sweepd/internal/text/tree"
)

var (
	expression   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)\$\{\{.*?\}\}`) })
	ownVariable  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^env\.(\w+)$`) })
	inputDefault = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:github\.event\.)?inputs\.[\w-]+\s*\|\|\s*'([^']*)'$`)
	})
)

// evaluate returns a scalar as a scheduled run sees it. An expression whose value is unknown becomes a variable that nothing sets.
func evaluate(n *tree.Node) source.Text {
	text := n.Text()
	return text.Replace(expression().FindAllStringIndex(text.Content, -1), func(old string) string {
		inner := strings.TrimSpace(old[len("${{") : len(old)-len("}}")])
		if parts := ownVariable().FindStringSubmatch(inner); parts != nil {
			return "${" + parts[1] + "}"
		} else if parts := inputDefault().FindStringSubmatch(inner); parts != nil {
			return parts[1] // a scheduled run has no inputs
		} else if inner == "github.workspace" {
			return "${GITHUB_WORKSPACE}"
		}
		return "${EXPRESSION}"
	})
}

// runsOnSchedule is false for a condition that is plainly about other events.
func runsOnSchedule(condition *tree.Node) bool {
	text := strings.Join(strings.Fields(strings.Trim(condition.Lower(), "${} ")), "")
	switch {
	case text == "false":
		return false
	case strings.Contains(text, "event_name!='schedule'"):
		return strings.Contains(text, "||")
	case strings.Contains(text, "schedule") || strings.Contains(text, "event_name!="):
		return true
	}
	for alternative := range strings.SplitSeq(outermost(text), "||") {
		if !strings.Contains(alternative, "event_name==") && !strings.Contains(alternative, "contains(github.event.") {
			return true
		}
	}
	return false
}

// outermost blanks each || inside brackets, so that only the outermost alternatives are left.
func outermost(text string) string {
	depth := 0
	return strings.Map(func(r rune) rune {
		switch {
		case r == '(':
			depth++
		case r == ')':
			depth--
		case r == '|' && depth > 0:
			return ' '
		}
		return r
	}, text)
}
