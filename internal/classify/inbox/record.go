// Package inbox routes captures into a workspace, exactly once each: to the
// queue, to a hold, or to a card that a person answers.
package inbox

import (
	"strings"
	"time"

	"github.com/sweepd/sweepd/internal/classify/capture"
	"github.com/sweepd/sweepd/internal/disk/stored"
	"github.com/sweepd/sweepd/internal/text/secret"
)

const schemaVersion = 1

// The folders of a workspace that routing writes to.
const (
	recordDir  = "data/captures"
	holdDir    = "data/holding"
	cardDir    = "data/route-approval"
	pendingDir = "queue/pending"
)

// Status is where a capture stands.
type Status string

// The statuses.
const (
	Fired     Status = "fired"
	Held      Status = "held"
	Open      Status = "open"
	Dismissed Status = "dismissed"
)

// Record is all that is known of one capture. A card is a copy of its record.
type Record struct {
	SchemaVersion int       `json:"schema_version"`
	ID            string    `json:"id"`
	CreatedAt     time.Time `json:"created_at"`
	Status        Status    `json:"status"`
	// Outcome is the route first taken, and Tier the tier in force. A person's answer changes Status and Tier.
	Outcome    capture.Outcome `json:"outcome"`
	HoldReason string          `json:"hold_reason,omitempty"`
	Tier       capture.Tier    `json:"tier"`
	Workflow   string          `json:"workflow"`
	AnsweredAt time.Time       `json:"answered_at,omitzero"`
	Batch      capture.Batch   `json:"batch"`
	Answer     capture.Answer  `json:"answer"`
	// Original is the file that the capture came from. It is never changed.
	Original string `json:"original,omitempty"`
}

// Title is the capture's first line, shortened, with credentials masked.
func (r *Record) Title() string {
	const maxRunes = 80
	line, _, _ := strings.Cut(strings.TrimSpace(secret.Redact(r.Batch.Body())), "\n")
	title := []rune(strings.Join(strings.Fields(strings.TrimLeft(line, "# ")), " "))
	switch {
	case len(title) == 0:
		return r.Batch.Source
	case len(title) > maxRunes:
		return string(title[:maxRunes-1]) + "…"
	}
	return string(title)
}

// Path is the file, relative to the workspace, that the capture was delivered to. A dismissed one has none.
func (r *Record) Path() string {
	switch r.Status {
	case Fired:
		return pendingDir + "/" + r.ID + ".json"
	case Open:
		return cardDir + "/" + r.ID + ".json"
	case Held:
		return holdDir + "/" + r.CreatedAt.Format(time.DateOnly) + ".jsonl"
	}
	return ""
}

type queueItem struct {
	SchemaVersion int            `json:"schema_version"`
	ID            string         `json:"id"`
	Title         string         `json:"title"`
	Description   string         `json:"description"`
	CreatedAt     time.Time      `json:"created_at"`
	Workflow      string         `json:"workflow"`
	Tier          capture.Tier   `json:"tier"`
	Intent        capture.Intent `json:"intent"`
	Original      string         `json:"original,omitempty"`
}

type hold struct {
	SchemaVersion int            `json:"schema_version"`
	ID            string         `json:"id"`
	Time          time.Time      `json:"time"`
	Reason        string         `json:"reason"`
	Batch         capture.Batch  `json:"batch"`
	Answer        capture.Answer `json:"answer"`
	Original      string         `json:"original"`
}

// delivery is the content that belongs at Path.
func (r *Record) delivery() ([]byte, error) {
	switch r.Status {
	case Fired:
		// An approved item is dated from its approval, or it would look stuck on arrival.
		queued := r.CreatedAt
		if !r.AnsweredAt.IsZero() {
			queued = r.AnsweredAt
		}
		return stored.Encode(queueItem{schemaVersion, r.ID, r.Title(), r.Batch.Text, queued, r.Workflow, r.Tier, r.Answer.Intent, r.Original}, "  ")
	case Held:
		return stored.Encode(hold{schemaVersion, r.ID, r.CreatedAt, r.HoldReason, r.Batch, r.Answer, r.Original}, "")
	}
	return stored.Encode(r, "  ")
}
