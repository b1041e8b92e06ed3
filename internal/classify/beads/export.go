package beads

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"
)

type exported struct {
	Bead
	Type      string `json:"_type"`
	Status    string `json:"status"`
	CreatedAt string `json:"created_at"`

	created time.Time
}

// ParseExport reads the JSONL of `bd export`, or the array of `bd list --json`.
// It returns the beads newest first, without deleted ones.
func ParseExport(text string) ([]Bead, error) {
	records, err := decodeExport(text)
	if err != nil {
		return nil, err
	}
	records = slices.DeleteFunc(records, func(r exported) bool { return r.Status == "tombstone" || r.Type != "" && r.Type != "issue" })
	for i := range records {
		records[i].created, _ = time.Parse(time.RFC3339, records[i].CreatedAt) // a bead with no date counts as oldest
	}
	slices.SortStableFunc(records, func(a, b exported) int { return b.created.Compare(a.created) })
	found := make([]Bead, len(records))
	for i := range records {
		found[i] = records[i].Bead
	}
	return found, nil
}

func decodeExport(text string) (records []exported, err error) {
	if strings.HasPrefix(strings.TrimSpace(text), "[") {
		if err := json.Unmarshal([]byte(text), &records); err != nil {
			return nil, fmt.Errorf("not a JSON list of beads: %w", err)
		}
		return records, nil
	}
	for i, line := range strings.Split(text, "\n") {
		if strings.TrimSpace(line) == "" {
			continue
		}
		var record exported
		if err := json.Unmarshal([]byte(line), &record); err != nil {
			return nil, fmt.Errorf("line %d is not a bead in JSON: %w", i+1, err)
		}
		records = append(records, record)
	}
	return records, nil
}

// ParseOne reads a single bead in JSON, bare or in the array of `bd show --json`.
func ParseOne(text string) (bead *Bead, ok bool) {
	found := make([]Bead, 1)
	if json.Unmarshal([]byte(text), &found[0]) != nil && json.Unmarshal([]byte(text), &found) != nil || len(found) != 1 {
		return nil, false
	}
	return &found[0], found[0].ID != "" || found[0].Title != "" || found[0].Description != "" || found[0].Labels != nil
}
