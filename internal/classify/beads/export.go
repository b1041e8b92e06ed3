package beads

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/sweepd/sweepd/internal/text/source"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/workspace"
)

// Record is one line of an export, or one element of a list.
type Record struct {
	*tree.Node
	Line  source.Text
	Fault *tree.SyntaxError
}

// IsIssue is false for a deleted bead, and for the other things that an export holds.
func (r Record) IsIssue() bool {
	kind := r.Get("_type").Lower()
	return r.Get("status").Lower() != "tombstone" && (kind == "" || kind == "issue")
}

// Records reads the JSON Lines of `bd export`. A line that is not valid hides no other.
func Records(file *source.File) iter.Seq[Record] {
	return func(yield func(Record) bool) {
		for line := range file.Lines() {
			node, lax, fault := tree.JSON(line)
			if !yield(Record{node, line, cmp.Or(fault, lax)}) {
				return
			}
		}
	}
}

func beadOf(n *tree.Node) Bead {
	text := func(key string) string { return cmp.Or(n.Get(key), &tree.Node{}).Value }
	bead := Bead{text("id"), text("title"), text("description"), text("design"), text("acceptance_criteria"), text("notes"), nil}
	for _, label := range n.Get("labels").Items() {
		bead.Labels = append(bead.Labels, label.Value)
	}
	return bead
}

// parseList reads an array of beads, bare or in the envelope that bd 2.0 is to put around it.
func parseList(text string) ([]Record, error) {
	root, lax, fault := tree.JSON(source.FromString(text).Whole())
	if fault = cmp.Or(fault, lax); fault != nil {
		return nil, fault
	}
	list := cmp.Or(root.Get("data"), root)
	if list.Is(tree.Map) {
		return []Record{{Node: list}}, nil
	}
	var records []Record
	for _, node := range list.Items() {
		records = append(records, Record{Node: node})
	}
	return records, nil
}

func beadsOf(records []Record) (found []Bead) {
	for _, record := range records {
		if record.IsIssue() {
			found = append(found, beadOf(record.Node))
		}
	}
	return found
}

// ParseExport reads the JSONL of `bd export`, or the array of `bd list --json`.
// It returns the beads newest first, without deleted ones.
func ParseExport(text string) ([]Bead, error) {
	var records []Record
	var err error
	if !strings.HasPrefix(strings.TrimSpace(text), "[") {
		records = slices.Collect(Records(source.FromString(text)))
	} else if records, err = parseList(text); err != nil {
		return nil, fmt.Errorf("not a JSON list of beads: %w", err)
	}
	for _, record := range records {
		if record.Line.File != nil && (record.Fault != nil || !record.Is(tree.Map)) {
			return nil, fmt.Errorf("line %d is not a bead in JSON: %w", record.Line.Position(0).Line, cmp.Or(record.Fault, errNoObject))
		}
	}
	created := func(r Record) time.Time {
		moment, _ := time.Parse(time.RFC3339, r.Get("created_at").String()) // a bead with no date counts as oldest
		return moment
	}
	slices.SortStableFunc(records, func(a, b Record) int { return created(b).Compare(created(a)) })
	return beadsOf(records), nil
}

var errNoObject = &tree.SyntaxError{Message: "it is not an object"}

// ParseOne reads a single bead in JSON, bare or in the array of `bd show --json`.
func ParseOne(text string) (*Bead, bool) {
	records, err := parseList(text)
	if err != nil || len(records) != 1 {
		return nil, false
	}
	bead := beadOf(records[0].Node)
	bead.Description = cmp.Or(bead.Description, workspace.QueuePrompt(records[0].Node).String())
	return &bead, bead.ID+bead.Title+bead.Description != "" || bead.Labels != nil
}
