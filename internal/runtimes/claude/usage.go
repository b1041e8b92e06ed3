package claude

import (
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/workspace"
)

// usageLine is what a line of a transcript says of usage.
type usageLine struct {
	reader.Stamped
	// TotalCostUSD is Claude Code's own running estimate.
	TotalCostUSD float64
	Message      struct {
		ID    string
		Usage struct {
			Input   reader.Count `json:"input_tokens"`
			Output  reader.Count `json:"output_tokens"`
			Read    reader.Count `json:"cache_read_input_tokens"`
			Written reader.Count `json:"cache_creation_input_tokens"`
		}
	}
}

// AddTo counts a message once, though each of its blocks has a line.
func (line usageLine) AddTo(run *workspace.Run, seen map[string]bool) {
	run.CostUSD = min(max(run.CostUSD, line.TotalCostUSD), 1e9)
	if id, used := line.Message.ID, line.Message.Usage; id == "" || !seen[id] {
		seen[id] = true
		run.Tokens += (used.Input + used.Output + used.Read + used.Written).Whole()
	}
}

func readUsage(r *reader.Reading, runs *workspace.Runs, newestFirst []transcript) {
	logs := make([]string, len(newestFirst))
	for i, t := range newestFirst {
		logs[i] = t.path
	}
	runs.SetHistory(reader.UsageOfSessions[usageLine](r, logs))
}
