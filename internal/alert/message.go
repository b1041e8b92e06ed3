package alert

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/sweepd/sweepd/internal/printable"
	"github.com/sweepd/sweepd/reports"
)

// message is one alert, as a JSON webhook and a command receive it.
type message struct {
	SchemaVersion int       `json:"schema_version"`
	Host          string    `json:"host"`
	Roots         []string  `json:"roots"`
	SweptAt       time.Time `json:"swept_at"`
	Complete      bool      `json:"complete"`
	// Title and Text are for people, and are safe to post to a chat.
	Title   string          `json:"title"`
	Text    string          `json:"text"`
	Summary reports.Summary `json:"summary"`
	New     []finding       `json:"new"`
	Cleared []finding       `json:"cleared"`
}

// finding leaves out the job's own lines, since an alert travels further than a report.
type finding struct {
	Fingerprint string           `json:"fingerprint"`
	Rule        string           `json:"rule"`
	Severity    reports.Severity `json:"severity"`
	Item        string           `json:"item"`
	Path        string           `json:"path"`
	Line        int              `json:"line"`
	Message     string           `json:"message"`
}

func findingOf(f *reports.Finding) finding {
	return finding{f.Fingerprint, f.Rule, f.Severity, f.Item, f.Path, f.Line, f.Message}
}

func newMessage(report *reports.Report, appeared, cleared []finding) *message {
	slices.SortStableFunc(appeared, func(a, b finding) int { return b.Severity.Rank() - a.Severity.Rank() })
	host, _ := os.Hostname()
	m := &message{
		SchemaVersion: schemaVersion, Host: host, Roots: report.Roots, SweptAt: report.StartedAt, Complete: report.Complete,
		Summary: report.Summary, New: appeared, Cleared: cleared,
	}
	m.Title = inert(fmt.Sprintf("sweepd on %s: %d new, %d cleared", cmp.Or(host, "this machine"), len(appeared), len(cleared)))
	m.Text = m.list()
	return m
}

// list names the worst findings first, in as many lines as the strictest service takes.
func (m *message) list() string {
	const mostBytes = 1500 // Discord takes 2,000 characters, with the title and the last lines
	var text strings.Builder
	all := slices.Concat(m.New, m.Cleared)
	for i, f := range all {
		label := string(f.Severity)
		if i >= len(m.New) {
			label = "cleared"
		}
		line := fmt.Sprintf("%s: %s: %s (%s:%d) [%s]\n", label, clip(cmp.Or(f.Item, f.Path), 60), clip(f.Message, 140), clip(f.Path, 100), f.Line, clip(f.Rule, 50))
		if text.Len()+len(line) > mostBytes {
			fmt.Fprintf(&text, "and %d more; see sweepd status\n", len(all)-i)
			break
		}
		text.WriteString(line)
	}
	if !m.Complete {
		text.WriteString("The sweep was incomplete.\n")
	}
	fmt.Fprintf(&text, "Open in %s: errors %d, warnings %d.", clip(strings.Join(m.Roots, ", "), 100), m.Summary.Errors, m.Summary.Warnings)
	return text.String()
}

func clip(text string, most int) string {
	runes := []rune(inert(text))
	if len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return string(runes)
}

// inert swaps the characters that chats build mentions, links and code blocks from for lookalikes.
func inert(text string) string {
	return strings.NewReplacer("@", "＠", "<", "‹", ">", "›", "`", "'", "](", "] (").Replace(printable.Line(text))
}
