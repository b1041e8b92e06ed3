package inbox

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/sweepd/sweepd/internal/classify/capture"
	"github.com/sweepd/sweepd/internal/disk/stored"
	"github.com/sweepd/sweepd/internal/llm"
)

const retryDir = "data/capture-retry"

// Router routes captures into the workspace at Root.
type Router struct {
	Root string
	// Model may be nil; the offline scorer then decides.
	Model *llm.Client
	// HasTrigger reports whether text holds a trigger finding. It may be nil.
	HasTrigger func(text string) bool
}

// Routed is a capture and where it went.
type Routed struct {
	Record
	// Repeat is true when the capture had been routed before, and nothing was written.
	Repeat bool
}

// Preview returns the route that Route would take, and writes nothing.
func (r Router) Preview(ctx context.Context, submission Submission, now time.Time) (Routed, error) {
	if routed, err := earlier(os.DirFS(r.Root), submission.id); err != nil || routed.Repeat {
		return routed, err
	}
	answer, err := capture.Judge(ctx, r.Model, submission.batch)
	if err != nil {
		return Routed{}, err
	}
	if submission.cut {
		answer.RequiresDecision = true
		answer.Reason += "; only the start of the file was read"
	}
	if r.HasTrigger != nil && !submission.batch.Blank() && r.HasTrigger(submission.batch.Text) {
		answer.RequiresDecision = true
		answer.Reason += "; a trigger rule matches, so a person must sign it off"
	}
	record := Record{
		SchemaVersion: schemaVersion, ID: submission.id, CreatedAt: now.UTC().Truncate(time.Second), Tier: answer.Tier,
		Workflow: answer.Tier.Workflow(), Batch: submission.batch, Answer: answer, Original: submission.original,
	}
	record.Outcome, record.HoldReason = capture.Route(submission.batch, answer)
	record.Status = map[capture.Outcome]Status{capture.Fire: Fired, capture.Hold: Held, capture.Card: Open}[record.Outcome]
	return Routed{Record: record}, nil
}

// Route fires, holds or raises a card for a capture, unless that has been done.
// After an error the capture can be routed again.
func (r Router) Route(ctx context.Context, submission Submission, now time.Time) (Routed, error) {
	// The model is asked outside the lock, which `sweepd inbox` would otherwise wait for.
	routed, err := r.Preview(ctx, submission, now)
	if err != nil {
		return Routed{}, r.keep(submission, err)
	}
	err = update(r.Root, func(s *store) error {
		old, err := earlier(s.root.FS(), submission.id)
		if err != nil || old.Repeat {
			routed = old
			return err
		}
		return s.put(&routed.Record)
	})
	return routed, err
}

func earlier(workspace fs.FS, id string) (Routed, error) {
	record, err := readRecord(workspace, id)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return Routed{}, nil
	case err != nil:
		return Routed{}, err
	}
	return Routed{*record, true}, nil
}

// keep makes sure that a capture outlives the failure to judge it, and says where it is.
func (r Router) keep(submission Submission, cause error) error {
	if info, err := os.Stat(submission.original); err == nil && info.Mode().IsRegular() {
		return fmt.Errorf("%s is kept for a retry: %w", submission.original, cause)
	}
	name := filepath.Join(retryDir, submission.id+".json")
	if err := r.save(name, submission.batch); err != nil {
		return fmt.Errorf("%w; the capture could not be kept either: %w", cause, err)
	}
	return fmt.Errorf("%w; the capture is kept: retry with `sweepd classify capture %s`", cause, filepath.Join(r.Root, name))
}

func (r Router) save(name string, batch capture.Batch) error {
	root, err := os.OpenRoot(r.Root)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	return stored.Write(root, name, struct {
		SchemaVersion int `json:"schema_version"`
		capture.Batch
	}{schemaVersion, batch}, fileMode)
}
