package workspace

import (
	"strings"
	"unicode/utf8"

	"github.com/sweepd/sweepd/internal/text/secret"
	"github.com/sweepd/sweepd/internal/text/source"
	"github.com/sweepd/sweepd/internal/text/words"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/reports"
)

// Place is a spot in a file. It holds no part of the file but its own short excerpt.
type Place struct {
	Path         string
	Line, Column int
	Excerpt      *reports.Excerpt
}

// FileStart is the place of a file as a whole.
func FileStart(path string) Place { return Place{Path: path, Line: 1, Column: 1} }

// PlaceIn locates text.Content[start:end]. Credentials in the excerpt are masked.
func PlaceIn(path string, text source.Text, start, end int) Place {
	return placeIn(path, text, start, end, secret.Redact)
}

// Placer is PlaceIn for count places in one text. Where they are many, it searches the text for credentials only once.
func Placer(path string, text source.Text, count int) func(start, end int) Place {
	const searchedPerPlace = 300
	mask := secret.Redact
	if len(text.Content) < count*searchedPerPlace && mask(text.Content) == text.Content {
		mask = func(window string) string { return window }
	}
	return func(start, end int) Place { return placeIn(path, text, start, end, mask) }
}

func placeIn(path string, text source.Text, start, end int, mask func(string) string) Place {
	// The margin lets a credential that the excerpt cuts through be recognised.
	const context, longestMark, margin, earlierLines = 80, 240, 4 << 10, 300
	content := text.Content
	start = min(max(start, 0), len(content))
	end = min(max(end, start), len(content))
	at := text.Position(start)

	from := max(start-margin, 0)
	window := content[from:min(len(content), start+longestMark+context+margin)]
	start, end = start-from, min(end-from, start-from+longestMark)
	lineEnd, _ := source.LineEnd(window, end)
	lineStart := source.LineStart(window, start)
	if !strings.Contains(window[:start], "PRIVATE KEY") {
		// The lines just before may name the program whose password this line holds.
		kept := max(lineStart-earlierLines, 0)
		window, start, end, lineEnd, lineStart = window[kept:lineEnd], start-kept, end-kept, lineEnd-kept, lineStart-kept
	}
	window = mask(window)
	first, last := max(lineStart, start-context), min(lineEnd, end+context)
	excerpt := &reports.Excerpt{
		Before: strings.TrimLeft(valid(window[first:start]), " \t"),
		Marked: joinLines(valid(window[start:end])),
		After:  strings.TrimRight(valid(window[end:last]), " \t"),
	}
	if first > lineStart {
		excerpt.Before = "…" + excerpt.Before
	}
	if last < lineEnd {
		excerpt.After += "…"
	}
	return Place{path, at.Line, at.Column, excerpt}
}

func valid(text string) string { return strings.Clone(strings.ToValidUTF8(text, "")) }

func joinLines(text string) string {
	if !strings.ContainsAny(text, "\r\n") {
		return text
	}
	lines := strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' })
	for i, line := range lines {
		lines[i] = strings.Trim(line, " \t>")
	}
	return strings.Join(lines, " ")
}

// Clip shortens users' text to one line of about limit bytes, for use in a message. It masks the credentials
// that a cut could make unrecognisable; the rest are masked when the report is made, after fingerprints.
func Clip(text string, limit int) string {
	text = strings.Join(strings.Fields(secret.RedactFound(text[:min(len(text), limit+(4<<10))])), " ")
	if len(text) <= limit {
		return strings.Clone(text)
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit] + "…"
}

// ClipStart is Clip that keeps the end, and the line breaks.
func ClipStart(text string, limit int) string {
	text = secret.RedactFound(text[max(len(text)-limit-(4<<10), 0):])
	return valid(text[max(len(text)-limit, 0):])
}

// Finding is a finding before it is given its form in a report.
type Finding struct {
	Rule     *rule.Rule
	Severity reports.Severity
	Place    Place
	Message  string
	// Help replaces the rule's general advice.
	Help string
	// Key tells this finding from others of its rule on the same item. It must not follow the clock or line numbers.
	Key string
	// Reason is why the finding is suppressed, if it is.
	Reason string
	// Source is "model" for a finding that a model added.
	Source string

	// Diagnosis is the kind of cause, for a failure that was recorded or is foreseen.
	Diagnosis reports.Diagnosis
	// Health, if set, replaces the rule's.
	Health reports.Health

	// Refuted marks a forecast that a later run contradicts.
	Refuted bool

	// Gap marks a fault that kept part of a store from being checked.
	Gap bool
	// WholeStore marks a fault that touches every job of the store that it is in.
	WholeStore bool

	// Unattended marks a finding in a file on the path of a job that nobody watches.
	Unattended bool
	// Stands marks a finding that keeps its severity on a disabled job, because the owner did not disable it.
	Stands bool

	// Owner is the item whose text or record it is, nil for a loose file.
	Owner *Item
	// Items are those that it affects, the most important first. Empty means the owner alone.
	Items       []*Item
	Via         []string
	Fingerprint string
	// Fix names a change that sweepd knows how to make.
	Fix Fix
}

// NewFinding is a finding with its rule's own severity.
func NewFinding(broken *rule.Rule, place Place, message string) Finding {
	return Finding{Rule: broken, Severity: broken.Severity, Place: place, Message: message}
}

// As gives the finding another severity than its rule's own.
func (f *Finding) As(severity reports.Severity) *Finding {
	f.Severity = severity
	return f
}

// Findings is a list that is being made.
type Findings []Finding

// Add appends a finding and returns it. The result is valid until the next call.
func (list *Findings) Add(f Finding) *Finding {
	*list = append(*list, f)
	return &(*list)[len(*list)-1]
}

// Fix is a kind of change. The names are those of a plan's actions.
type Fix string

// The changes that sweepd can make.
const (
	InsertDirective      Fix = "insert-directive"
	UpdateDirective      Fix = "update-directive"
	DeduplicateDirective Fix = "deduplicate-directive"
	DropBOM              Fix = "drop-bom"
	QuoteDescription     Fix = "quote-description"
	RenameSkillFile      Fix = "rename-skill-file"
	Requeue              Fix = "requeue"
	DisableJob           Fix = "disable-job"
)

// Involved lists the items that the finding affects, and then its owner.
func (f *Finding) Involved() []*Item {
	for _, item := range f.Items {
		if item == f.Owner {
			return f.Items
		}
	}
	if f.Owner == nil {
		return f.Items
	}
	return append(f.Items[:len(f.Items):len(f.Items)], f.Owner)
}

// ConcernsAJob reports whether the finding is about a job, a queue item or their store, or lies on an unattended path.
func (f *Finding) ConcernsAJob() bool {
	if f.Owner != nil {
		return f.Unattended || f.Owner.Job != nil || f.Owner.Queue != nil
	}
	return f.Unattended || words.Listed("store schedule run queue", f.Rule.Family())
}

// LeavesGap reports whether the finding means that something was not checked.
func (f *Finding) LeavesGap() bool {
	return f.Gap || f.Rule == rule.FileUnreadable || f.Rule == rule.FileTooLarge
}

// ItemID is the id of the first item involved, empty if there is none.
func (f *Finding) ItemID() string {
	if involved := f.Involved(); len(involved) > 0 {
		return involved[0].ID
	}
	return ""
}
