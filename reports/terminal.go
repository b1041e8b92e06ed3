package reports

import (
	"bufio"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/width"

	"github.com/sweepd/sweepd/internal/printable"
)

// terminal writes text for a person. Whatever came from users' files goes through printable.
type terminal struct {
	*bufio.Writer
	*View
	// explained holds the rules whose reason has been given; once is enough.
	explained map[string]bool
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

func (t *terminal) line(format string, args ...any) { fmt.Fprintf(t, format+"\n", args...) }

// labelled writes a wrapped paragraph with a hanging label.
func (t *terminal) labelled(indent, label, text string) {
	const columns = 100
	prefix, used := indent+t.paint(dim, label)+" ", 0
	for word := range strings.FieldsSeq(printable.Line(text)) {
		switch size := utf8.RuneCountInString(word); {
		case used == 0:
			fmt.Fprint(t, prefix, word)
			used = len(indent) + len(label) + 1 + size
		case used+1+size > columns:
			fmt.Fprint(t, "\n", strings.Repeat(" ", len(indent)+len(label)+1), word)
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

// findings writes findings that are in order of path, under a heading for each file.
func (t *terminal) findings(list []Finding, show func(*Finding) bool) {
	path := ""
	for i := range list {
		f := &list[i]
		if !show(f) {
			continue
		}
		if f.Path != path {
			path = f.Path
			t.line("%s", t.paint(bold, path))
		}
		t.finding(f)
	}
}

func (t *terminal) finding(f *Finding) {
	const indent = "    "
	level := t.paint(severityColours[f.Severity], string(f.Severity))
	if f.Reason != "" {
		level = t.paint(dim, "suppressed ("+f.Reason+")")
	}
	origin := f.Rule
	if f.Source != "" {
		origin += ", from the " + f.Source
	}
	t.line("  %d:%d %s %s %s", f.Line, f.Column, level, t.paint("", f.Message), t.paint(dim, "["+origin+"]"))
	if e := f.Excerpt; e != nil && e.Before+e.Marked+e.After != "" {
		before, marked := printable.Line(e.Before), printable.Line(e.Marked)
		t.line("%s| %s%s%s", indent, before, t.paint(severityColours[f.Severity], marked), printable.Line(e.After))
		t.line("%s| %s%s", indent, strings.Repeat(" ", cells(before)), t.paint(severityColours[f.Severity], strings.Repeat("^", max(cells(marked), 1))))
	}
	if names := f.Items; len(names) > 1 && len(f.Via) == 0 || len(names) > 2 {
		if len(names) > 8 {
			names = append(names[:8:8], fmt.Sprintf("and %d more", len(names)-8))
		}
		t.labelled(indent, "for:", strings.Join(names, ", "))
	} else if name := t.storedAs(f); name != "" {
		t.labelled(indent, "for:", name)
	}
	t.labelled(indent, "via:", strings.Join(f.Via, " > "))
	t.labelled(indent, "waiver:", f.Note)
	if f.Reason == "" {
		if !t.explained[f.Rule] {
			t.explained[f.Rule] = true
			t.labelled(indent, "why:", t.rule(f.Rule).Why)
		}
		t.labelled(indent, "do: ", f.Help)
	}
	t.line("")
}

// storedAs names the item of a finding in a file that holds many.
func (t *terminal) storedAs(f *Finding) string {
	if t.Report == nil || len(f.Involved) == 0 || strings.HasSuffix(strings.ToLower(f.Path), ".md") || f.Involved[0] >= len(t.Report.Items) {
		return ""
	}
	item := t.Report.Items[f.Involved[0]]
	switch {
	case item.Format == "crontab" && item.Path == f.Path || item.Format == "queue" && item.Name == "":
		return ""
	case item.Name != "" && item.Name != item.ID:
		return item.Name + " (" + item.ID + ")"
	}
	return item.ID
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
