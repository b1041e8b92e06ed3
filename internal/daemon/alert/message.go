package alert

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/sweepd/sweepd/internal/text/printable"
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

	JobsAdded   []reports.JobName `json:"jobs_added"`
	JobsRemoved []reports.JobName `json:"jobs_removed"`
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
	// OffPath marks a finding that is on no job's path, in a workspace that has jobs.
	OffPath bool `json:"off_path,omitzero"`
}

func findingOf(f *reports.Finding, hasJobs bool) finding {
	return finding{f.Fingerprint, f.Rule, f.Severity, f.Item, f.Path, f.Line, f.Message, hasJobs && f.Folds()}
}

func (f finding) urgency() int {
	if f.OffPath {
		return f.Severity.Rank()
	}
	return reports.Error.Rank() + f.Severity.Rank()
}

func newMessage(report *reports.Report, appeared, cleared []finding) *message {
	slices.SortStableFunc(appeared, func(a, b finding) int { return b.urgency() - a.urgency() })
	host, _ := os.Hostname()
	m := &message{
		SchemaVersion: schemaVersion, Host: host, Roots: report.Roots, SweptAt: report.StartedAt, Complete: report.Complete,
		Summary: report.Summary, New: appeared, Cleared: cleared,
	}
	m.Title, m.Text = m.titled(fmt.Sprintf("%d new, %d cleared", len(appeared), len(cleared))), m.list()
	return m
}

func (m *message) titled(news string) string {
	return inert("sweepd on " + cmp.Or(m.Host, "this machine") + ": " + news)
}

// list names jobs' findings first, the worst first, in as many lines as the strictest service takes.
func (m *message) list() string {
	const mostBytes = 1500 // Discord takes 2,000 characters, with the title and the last lines
	var text strings.Builder
	all := slices.Concat(lines(m.New, ""), lines(m.Cleared, "cleared"))
	for i, line := range all {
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

// lines gives a line to each finding of a job, and one to each rule among the rest. Without a label, the severity is one.
func lines(findings []finding, label string) (all []string) {
	offPath := map[string]int{}
	for _, f := range findings {
		if f.OffPath {
			offPath[f.Rule]++
			continue
		}
		all = append(all, fmt.Sprintf("%s: %s: %s (%s:%d) [%s]\n",
			cmp.Or(label, string(f.Severity)), clip(cmp.Or(f.Item, f.Path), 60), clip(f.Message, 140), clip(f.Path, 100), f.Line, clip(f.Rule, 50)))
	}
	for _, rule := range slices.Sorted(maps.Keys(offPath)) {
		all = append(all, fmt.Sprintf("%s: %d on no job's path [%s]\n", cmp.Or(label, "new"), offPath[rule], clip(rule, 50)))
	}
	return all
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
