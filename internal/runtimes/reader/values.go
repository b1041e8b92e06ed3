package reader

import (
	"cmp"
	"math"
	"strings"
	"time"

	"github.com/sweepd/sweepd/internal/text/secret"
	"github.com/sweepd/sweepd/internal/text/source"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/schedule"
	"github.com/sweepd/sweepd/reports"
)

// PlaceOf locates a value, or returns otherwise if it is missing.
func PlaceOf(path string, n *tree.Node, otherwise workspace.Place) workspace.Place {
	if n == nil {
		return otherwise
	}
	start, end := n.Offset, n.Offset+len(n.Value)
	switch n.Kind {
	case tree.String:
		end += len(`""`)
	case tree.Null, tree.List, tree.Map:
		start = max(n.KeyOffset, 0)
		if end = start + len(n.Key); n.Key == "" {
			start, end = n.Offset, n.Offset+1
		} else if strings.HasPrefix(n.Source.Content[start:], `"`) {
			end += len(`""`)
		}
	}
	lineEnd, _ := source.LineEnd(n.Source.Content[:min(end, len(n.Source.Content))], min(start, len(n.Source.Content)))
	return workspace.PlaceIn(path, *n.Source, start, lineEnd)
}

// FaultPlace locates a syntax error.
func FaultPlace(path string, text source.Text, fault *tree.SyntaxError) workspace.Place {
	return workspace.PlaceIn(path, text, fault.Offset, fault.Offset+1)
}

// TimeOf reads a timestamp, in UTC unless it says otherwise. It is zero if there is none.
func TimeOf(n *tree.Node) time.Time {
	moment, _ := schedule.Time(n.String(), time.UTC)
	return moment
}

// DurationOf reads a number of units, or a length of time such as "30m". It is 0 if there is none.
func DurationOf(n *tree.Node, unit time.Duration) time.Duration {
	if n == nil {
		return 0
	}
	if count := n.Number(); count > 0 {
		return time.Duration(min(count*float64(unit), math.MaxInt64/2))
	}
	length, _ := schedule.Duration(n.String())
	return max(length, 0)
}

// TimeoutOf reads a record's time limit, under any of its usual names.
func TimeoutOf(record *tree.Node) time.Duration {
	return max(
		DurationOf(record.Get("timeout_secs", "timeout_seconds", "timeout_sec", "timeout"), time.Second),
		DurationOf(record.Get("timeout_minutes"), time.Minute),
		DurationOf(record.Get("timeout_ms"), time.Millisecond),
	)
}

// CountOf reads a number that cannot be negative.
func CountOf(n *tree.Node) int { return int(min(max(n.Number(), 0), math.MaxInt32)) }

// Flatten spells a value out, so that two can be compared.
func Flatten(n *tree.Node) string {
	var parts []string
	for _, child := range n.Items() {
		parts = append(parts, child.Key+"="+Flatten(child))
	}
	return n.String() + strings.Join(parts, ",")
}

// TextOf is text that stands in no file.
func TextOf(content string) source.Text { return source.FromString(content).Whole() }

// SettingPlace locates a value in a runtime's settings. It quotes that one setting alone, since a token may stand on the same line.
func SettingPlace(path string, n *tree.Node) workspace.Place {
	at := n.Source.Position(cmp.Or(n.KeyOffset, n.Offset))
	setting := workspace.Clip(secret.Redact(strings.Trim(n.Key+": "+n.String(), ": ")), 200)
	return workspace.Place{Path: path, Line: at.Line, Column: at.Column, Excerpt: &reports.Excerpt{Marked: setting}}
}
