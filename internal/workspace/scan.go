package workspace

import (
	"cmp"
	"strings"

	"github.com/sweepd/sweepd/internal/wording/passage"
	"github.com/sweepd/sweepd/internal/wording/proviso"
	"github.com/sweepd/sweepd/reports"
)

// Scan is what remains of a text once it has been read: no content, only what was found in it.
type Scan struct {
	Path string
	Role Role
	// Start is where the text begins.
	Start Place
	// Matches are the trigger and stall matches, with no severity or item yet.
	Matches    []Match
	References []Reference
	Problems   Findings
	// Orders, if set, returns the commands that the text tells its reader to run.
	Orders func() []Order
	// Followed is set for a page of which References holds only the links. It gives all of them, with any problem in finding them.
	Followed func() *Scan
	// Foreign marks prose that is mostly in another language than English.
	Foreign bool

	// The rest is set for a prompt only.

	// Blank is true when there is nothing in it but the directive, headings and comments.
	Blank bool
	// Digest is equal for prompts that differ only in spacing and the directive.
	Digest string
	// SendsQuestion marks a prompt whose purpose is to put a question to someone.
	SendsQuestion bool
	Directives    []DirectiveCopy
	Gist          *proviso.Gist
}

// Match is a trigger or stall match, with what decides which jobs it concerns.
type Match struct {
	Finding
	proviso.Proviso
	Spot passage.Spot
	// Literal marks a credential or hidden characters, which matter wherever they stand.
	Literal bool
}

// IsBlank reports whether markdown holds nothing but headings, comments, rules and empty list items.
func IsBlank(markdown string) bool {
	inComment := false
	for line := range strings.FieldsFuncSeq(markdown, func(r rune) bool { return r == '\n' || r == '\r' }) {
		line = strings.TrimSpace(line)
		if inComment = inComment || strings.HasPrefix(line, "<!--"); inComment {
			_, after, closed := strings.Cut(line, "-->")
			line, inComment = after, !closed
		}
		if !strings.HasPrefix(line, "#") && strings.Trim(line, "-*+_=>[] \t`") != "" {
			return false
		}
	}
	return true
}

// DirectiveCopy is one place where a prompt carries the directive.
type DirectiveCopy struct {
	Place   Place
	Current bool
}

// Target is the sort of thing that a reference names.
type Target uint8

// A Slash is "/name", which means a skill or a command file.
const (
	ToSkill Target = iota
	ToSlash
	ToFile
	ToScript
	ToFolder
)

// Reference is a skill, file or folder that a text or an item names.
type Reference struct {
	Name  string
	Place Place
	Spot  passage.Spot
	// Args are what a script is given. A name in that script may stand for one of them as $1.
	Args []string
	// Aliases are the other names by which the words may mean a skill.
	Aliases []string
	Target  Target
	// Required is false for what is followed if it resolves, and else ignored.
	Required bool
	// Mentioned marks a link that the reader is not told to follow.
	Mentioned bool
	// Prompt marks a file whose whole text is handed to an agent.
	Prompt bool
	// Declared marks a name in a field of the job, where there is no doubt about what is meant.
	Declared bool
	// Opens marks the first word of a text.
	Opens bool
	// Link marks a markdown link.
	Link bool
	// Preloaded marks a skill that the runtime loads itself, without the model choosing to.
	Preloaded bool
}

// Document is a text and the item that it belongs to, which is nil for a file that is only linked to.
type Document struct {
	*Scan
	Owner *Item
}

// Workspace is everything that one sweep read.
type Workspace struct {
	// Base is the folder that paths are shown relative to.
	Base      string
	Items     []*Item
	Documents []Document
	// Problems are findings about files as a whole.
	Problems Findings
	// BuiltInCommands are the names for which "/name" needs no file.
	BuiltInCommands []string
	// Routes says which items reach each document, apart from its owner.
	Routes map[*Scan][]Route
	// Unchecked lists, for each launching item, what could not be followed on its path.
	Unchecked map[*Item][]reports.Unchecked
	// Ratings replace the rating of a job whose prompt only points at another page.
	Ratings map[*Item]*reports.Capability
	// Reviewed holds the texts of which a model has read all that lies on a path.
	Reviewed map[*Scan]bool
	// Directive is the scan of the directive file, nil if there is none.
	Directive *Scan
}

// CapabilityOf is how hard an item's work is, or nil.
func (ws *Workspace) CapabilityOf(item *Item) *reports.Capability {
	return cmp.Or(ws.Ratings[item], item.Classification.Capability)
}

// Relative is how a path is shown: relative to base when inside it, else as it is.
func Relative(base, path string) string {
	if path == base {
		return "."
	}
	return strings.TrimPrefix(path, strings.TrimSuffix(base, "/")+"/")
}
