package codex

import (
	"github.com/sweepd/sweepd/internal/runtimes/permit"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/workspace"
)

// usageLine is what a line of a rollout says of usage.
type usageLine struct {
	reader.Stamped
	Payload struct {
		Info struct {
			Total struct {
				// Input includes the cached input.
				Input  reader.Count `json:"input_tokens"`
				Output reader.Count `json:"output_tokens"`
			} `json:"total_token_usage"`
		}
	}
}

// AddTo takes a running total.
func (line usageLine) AddTo(run *workspace.Run, _ map[string]bool) {
	total := line.Payload.Info.Total
	run.Tokens = max(run.Tokens, (total.Input + total.Output).Whole())
}

// readUsage finds a job's runs among the sessions of the last days, which lie in sessions/YEAR/MONTH/DAY.
func readUsage(r *reader.Reading, job *workspace.Job, home, prompt string) {
	const days = 8
	dirs := []string{permit.Join(home, "sessions")}
	for range 3 {
		var below []string
		for _, dir := range dirs {
			below = append(below, permit.FilesIn(r.Files, dir, "")...)
		}
		dirs = below[max(len(below)-days, 0):]
	}
	job.Runs.SetHistory(reader.UsageOfSessions[usageLine](r, r.SessionsOf(prompt, dirs...)))
}
