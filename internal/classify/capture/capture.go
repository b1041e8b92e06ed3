// Package capture sizes a captured note or request and says how to route it.
package capture

import (
	"fmt"
	"strings"

	"github.com/sweepd/sweepd/internal/text/frontmatter"
)

const (
	confidenceSanityFloor = 0.35
	// thinCaptureMaxWords is tiny on purpose: a larger value swallows real small tasks.
	thinCaptureMaxWords = 5
)

// Tier is the size of the work.
type Tier string

// The tiers: one quick step, a protocol of several, a whole project.
const (
	Small  Tier = "S"
	Medium Tier = "M"
	Large  Tier = "L"
)

// ParseTier reads a tier in either case.
func ParseTier(text string) (Tier, error) {
	if tier := Tier(strings.ToUpper(text)); tier.Workflow() != "" {
		return tier, nil
	}
	return "", fmt.Errorf("the tier is %q; use one of S, M, L", text)
}

// Workflow names what a capture of this tier starts.
func (t Tier) Workflow() string {
	switch t {
	case Small:
		return "quick-deliver"
	case Medium:
		return "run-protocol"
	case Large:
		return "spawn-project"
	}
	return ""
}

// Intent is what the writer meant the capture as. It never changes the route.
type Intent string

// The intents.
const (
	Action   Intent = "action"
	Note     Intent = "note"
	Proposal Intent = "proposal"
	Other    Intent = "other"
)

// The content formats that sweepd gives a batch. A batch from elsewhere may have others.
const (
	FormatText    = "text"
	FormatAudio   = "audio-only"
	FormatManual  = "needs_manual"
	FormatUnknown = "unknown"
)

// Batch is a capture as it arrives.
type Batch struct {
	Text          string `json:"text"`
	WordCount     int    `json:"word_count"`
	ContentFormat string `json:"content_format"`
	Source        string `json:"source"`
}

// NewBatch counts the words of text.
func NewBatch(text, format, source string) Batch {
	batch := Batch{Text: text, ContentFormat: format, Source: source}
	for range strings.FieldsSeq(text) {
		batch.WordCount++
	}
	return batch
}

// Blank reports whether the batch has no text to act on.
func (b Batch) Blank() bool { return strings.TrimSpace(b.Text) == "" }

func (b Batch) isEmpty() bool {
	wordless := b.ContentFormat == FormatAudio || b.ContentFormat == FormatManual || b.ContentFormat == FormatUnknown
	return b.WordCount == 0 && b.Blank() && wordless
}

// Answer is the verdict on a capture.
type Answer struct {
	Tier             Tier    `json:"tier"`
	Intent           Intent  `json:"intent"`
	Confidence       float64 `json:"confidence"`
	RequiresDecision bool    `json:"requires_decision"`
	// Source is "heuristic" or "model".
	Source string `json:"source"`
	Reason string `json:"reason"`
}

// Outcome is where a capture goes.
type Outcome string

// The outcomes: start the workflow, keep it silently, or ask a person.
const (
	Fire Outcome = "fire"
	Hold Outcome = "hold"
	Card Outcome = "card"
)

// Route takes the first outcome that applies. For a hold it also says why: "empty" or "thin".
func Route(batch Batch, answer Answer) (outcome Outcome, holdReason string) {
	confident := answer.Confidence >= confidenceSanityFloor
	switch {
	case confident && !answer.RequiresDecision:
		return Fire, ""
	case batch.isEmpty():
		return Hold, "empty"
	case batch.WordCount <= thinCaptureMaxWords && !confident:
		return Hold, "thin"
	}
	return Card, ""
}

// Body is the text less the front matter that a notes app may have put above it.
func (b Batch) Body() string {
	layout := frontmatter.Locate(b.Text)
	if body := b.Text[layout.Body:]; layout.Open == 0 && strings.TrimSpace(body) != "" {
		return body
	}
	return b.Text
}
