package reports

import (
	"bufio"
	"cmp"
	"fmt"
	"strings"

	"golang.org/x/text/width"

	"github.com/sweepd/sweepd/internal/text/printable"
)

// terminal writes text for a person. Whatever came from users' files goes through printable.
type terminal struct {
	*bufio.Writer
	*View
	// explained holds the reasons and the advice that have been given; once is enough.
	explained map[string]bool
	lines     int
	isGate    bool
}

const (
	bold   = "1"
	dim    = "2"
	red    = "1;31"
	green  = "1;32"
	yellow = "1;33"
	blue   = "1;34"
)

var severityColours = map[Severity]string{Error: red, Warning: yellow, Info: blue}

func (t *terminal) paint(colour, text string) string {
	if text = printable.Line(text); !t.Colour || colour == "" {
		return text
	}
	return "\x1b[" + colour + "m" + text + "\x1b[0m"
}

func (t *terminal) line(format string, args ...any) {
	fmt.Fprintf(t, format+"\n", args...)
	t.lines++
}

// labelled writes a wrapped paragraph with a hanging label.
func (t *terminal) labelled(indent, label, text string) {
	columns := min(cmp.Or(t.Width, 100), 100)
	prefix, used := indent+t.paint(dim, label)+" ", 0
	for word := range strings.FieldsSeq(printable.Line(text)) {
		switch size := cells(word); {
		case used == 0:
			fmt.Fprint(t, prefix, word)
			used = len(indent) + len(label) + 1 + size
		case used+1+size > columns:
			t.line("")
			fmt.Fprint(t, strings.Repeat(" ", len(indent)+len(label)+1), word)
			used = len(indent) + len(label) + 1 + size
		default:
			fmt.Fprint(t, " ", word)
			used += 1 + size
		}
	}
	if used > 0 {
		t.line("")
	}
}

// findings writes all of a list that is in order of path, under a heading for each file.
func (t *terminal) findings(list []Finding, show func(*Finding) bool) {
	var shown []*Finding
	for i := range list {
		if show(&list[i]) {
			shown = append(shown, &list[i])
		}
	}
	for _, g := range byFile(shown) {
		t.heading(g)
		for _, f := range g.findings {
			t.finding(f, g)
		}
		t.line("")
	}
}

func (t *terminal) finding(f *Finding, under group) {
	const indent = "    "
	level := t.paint(severityColours[f.Severity], string(f.Severity))
	if f.Reason != "" {
		level = t.paint(dim, "suppressed ("+f.Reason+")")
	}
	origin := f.Rule
	if f.Source != "" {
		origin += ", from the " + f.Source
	}
	place := fmt.Sprintf("%d:%d", f.Line, f.Column)
	if f.Path != under.path {
		place = t.paint("", f.Path) + ":" + place
	}
	t.line("  %s %s %s %s", place, level, t.paint("", f.Message), t.paint(dim, "["+origin+"]"+t.fingerprint(f)))
	// A run's message quotes its record, which need not be shown again.
	wantsExcerpt := t.Verbose || !strings.HasPrefix(f.Rule, "run/")
	if e := f.Excerpt; wantsExcerpt && e != nil && e.Before+e.Marked+e.After != "" {
		before, marked := printable.Line(e.Before), printable.Line(e.Marked)
		t.line("%s| %s%s%s", indent, before, t.paint(severityColours[f.Severity], marked), printable.Line(e.After))
		t.line("%s| %s%s", indent, strings.Repeat(" ", cells(before)), t.paint(severityColours[f.Severity], strings.Repeat("^", max(cells(marked), 1))))
	}
	t.labelled(indent, "for:", t.concerned(f, under))
	if len(f.Via) > 2 || under.job == nil {
		t.labelled(indent, "via:", strings.Join(f.Via, " > "))
	}
	t.labelled(indent, "waiver:", f.Note)
	if f.Reason == "" {
		t.explainOnce(indent, "why:", t.rule(f.Rule).Why)
		t.explainOnce(indent, "do: ", f.Help)
	}
}

// fingerprint is left out by the gate, whose candidates no waiver can name yet.
func (t *terminal) fingerprint(f *Finding) string {
	if t.isGate || f.Reason != "" {
		return ""
	}
	return " " + f.ShortFingerprint()
}

func (t *terminal) explainOnce(indent, label, text string) {
	if !t.explained[text] {
		t.explained[text] = true
		t.labelled(indent, label, text)
	}
}

// concerned names the jobs of a finding, unless its heading says as much.
func (t *terminal) concerned(f *Finding, under group) string {
	const most = 4
	names := f.Items
	headingNamesJob := under.job != nil || strings.HasSuffix(f.Path, ".md")
	if jobs := t.jobsOf(f); len(jobs) > 1 || len(jobs) == 1 && !headingNamesJob {
		names = nil
		for _, job := range jobs {
			names = append(names, shorten(job.title(), 40))
		}
	}
	if len(names) > most+1 && !t.listsAll() {
		names = append(names[:most:most], fmt.Sprintf("and %d more", len(names)-most))
	}
	return strings.Join(names, ", ")
}

// cells is how many columns of a terminal text takes.
func cells(text string) (count int) {
	for _, r := range text {
		if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
			count++
		}
		count++
	}
	return count
}

func plural(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}
