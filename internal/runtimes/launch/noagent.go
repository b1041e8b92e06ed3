package launch

import (
	"slices"

	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/workspace"
)

// Mark is how much a reading held before a job was begun.
type Mark struct{ items, problems int }

// MarkOf notes the state of a reading.
func MarkOf(r *reader.Reading) Mark { return Mark{len(r.Items), len(r.Problems)} }

// Drop takes back all that was found since the mark, for work that is no agent's and so is none of sweepd's business.
func (m Mark) Drop(r *reader.Reading, what string) {
	r.Items, r.Problems = r.Items[:m.items], slices.Clip(r.Problems[:m.problems])
	r.Skip(workspace.Clip(what, 100) + " starts no agent that sweepd knows")
}
