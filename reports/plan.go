package reports

import (
	"errors"
	"fmt"
	"time"

	"github.com/sweepd/sweepd/internal/disk/stored"
)

// Plan says what to do about every warning and error of a sweep.
type Plan struct {
	SchemaVersion int       `json:"schema_version"`
	CreatedAt     time.Time `json:"created_at"`
	Roots         []string  `json:"roots"`
	Actions       []Action  `json:"actions"`
}

// Action is one step of a plan.
type Action struct {
	ID     string   `json:"id"`
	Kind   string   `json:"kind"`
	Safety Safety   `json:"safety"`
	Status Status   `json:"status"`
	Item   string   `json:"item"`
	Path   string   `json:"path"`
	Rules  []string `json:"rules"`
	Reason string   `json:"reason"`
	// Findings holds the fingerprints of the findings that the action covers.
	Findings []string `json:"findings"`
	// Detail says why an action was skipped or failed.
	Detail  string `json:"detail,omitempty"`
	Diff    string `json:"diff,omitempty"`
	SHA256  string `json:"sha256,omitempty"`
	MoveTo  string `json:"move_to,omitempty"`
	Body    string `json:"body,omitempty"`
	Command string `json:"command,omitempty"`
}

// Safety says who may apply an action.
type Safety string

// Safe actions are applied by --repair, Review ones when named, Manual ones never.
const (
	Safe   Safety = "safe"
	Review Safety = "review"
	Manual Safety = "manual"
)

// Status is what has become of an action.
type Status string

// The states of an action.
const (
	StatusPlanned Status = "planned"
	StatusApplied Status = "applied"
	StatusSkipped Status = "skipped"
	StatusFailed  Status = "failed"
)

// ParsePlan reads a plan. Errors name the file as name.
func ParsePlan(name string, raw []byte) (*Plan, error) {
	var plan Plan
	if err := parseVersioned(name, "plan", raw, &plan, &plan.SchemaVersion); err != nil {
		return nil, err
	}
	if plan.Actions == nil || len(plan.Roots) == 0 {
		return nil, fmt.Errorf("%s: not a sweepd plan: it has no actions or no roots", name)
	}
	return &plan, nil
}

// parseVersioned decodes a report, plan or baseline. The user names these files, so one may be anything.
func parseVersioned(name, what string, raw []byte, into any, version *int) error {
	switch err := stored.Decode(raw, into, version, SchemaVersion); {
	case errors.Is(err, stored.ErrNewer):
		return fmt.Errorf("%s: this %s's %w", name, what, err)
	case err != nil:
		return fmt.Errorf("%s: not a sweepd %s: %w", name, what, err)
	case *version < 1:
		return fmt.Errorf("%s: not a sweepd %s: it has no schema_version", name, what)
	}
	return nil
}
