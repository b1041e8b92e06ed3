package openclaw

import (
	"cmp"
	"encoding/json"
	"time"

	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/words"
	"github.com/sweepd/sweepd/internal/workspace"
)

// runRecord is what a line of a run log, or a task's detail, says of usage.
type runRecord struct {
	Status                  string
	TS, RunAtMs, DurationMs reader.Count
	Usage                   struct {
		Input  reader.Count `json:"input_tokens"`
		Output reader.Count `json:"output_tokens"`
		Cached reader.Count `json:"cache_read_tokens"`
		Total  reader.Count `json:"total_tokens"`
	}
}

func (record runRecord) appendTo(runs []workspace.Run) []workspace.Run {
	at, used := cmp.Or(record.RunAtMs, record.TS), record.Usage
	if at <= 0 || !words.Listed("ok error", record.Status) {
		return runs
	}
	// Some releases give the size of the context as the total, which can be less than the parts.
	tokens := max(used.Total, used.Input+used.Cached+used.Output)
	return append(runs, workspace.Run{At: time.UnixMilli(int64(min(at, 1e14))), Duration: record.DurationMs.Milliseconds(), Tokens: tokens.Whole()})
}

func usageInLog(r *reader.Reading, path string) (runs []workspace.Run) {
	for record := range reader.DecodeLines[runRecord](r, path) {
		runs = record.appendTo(runs)
	}
	return runs
}

// usageInDatabase returns each job's runs of the last week on record.
func usageInDatabase(r *reader.Reading) map[string][]workspace.Run {
	const query = `SELECT source_id, json_remove(detail_json, '$.summary') AS detail FROM task_runs WHERE runtime = 'cron' AND json_valid(detail_json)
		AND ended_at >= (SELECT max(ended_at) FROM task_runs WHERE runtime = 'cron') - ?`
	rows, _ := r.QueryStore(r.Path, query, workspace.UsageWindow.Milliseconds())
	runs := map[string][]workspace.Run{}
	for _, row := range rows {
		var record runRecord
		if json.Unmarshal([]byte(row["detail"]), &record) == nil {
			runs[row["source_id"]] = record.appendTo(runs[row["source_id"]])
		}
	}
	return runs
}
