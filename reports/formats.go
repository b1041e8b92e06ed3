package reports

import (
	"io"
	"slices"
	"time"
)

// View is all that an output format may show.
type View struct {
	Report *Report
	Plan   *Plan
	Rules  []Rule
	// ReportPath is where the report is stored, as it is to be shown.
	ReportPath string
	// LookedFor names the kinds of file that a sweep reads.
	LookedFor []string
	// Notices say what is wrong with the daemon that serves the report.
	Notices []string
	Version string
	// All lists the findings that would be folded or cut. Verbose adds info, suppressed and skipped.
	All, Verbose bool
	Colour       bool
	// Width is the terminal's, 0 if it is unknown.
	Width int
	// Roots and Flags make the commands that are shown work from any folder.
	Roots, Flags []string
	// Details, if set, add each job's tree, permissions and later runs to the page.
	Details *Details
	// Now is when the page is read. Zero means the time of the sweep.
	Now time.Time
	// Revision is set on a page that the daemon serves, which then asks for the next one.
	Revision string
	// Unreliable marks a report that the daemon cannot vouch for. Notices say why.
	Unreliable bool
}

// Format is an output format.
type Format struct {
	Name  string
	Write func(io.Writer, *View) error
}

// Formats lists the output formats. The first is the default.
var Formats = []Format{
	{"text", writeText},
	{"json", func(w io.Writer, v *View) error { return WriteJSON(w, v.Report) }},
	{"sarif", writeSARIF},
	{"html", WriteHTML},
	{"sarif-open", writeOpenSARIF},
}

func (v *View) rule(id string) Rule {
	if i := slices.IndexFunc(v.Rules, func(r Rule) bool { return r.ID == id }); i >= 0 {
		return v.Rules[i]
	}
	return Rule{ID: id}
}
