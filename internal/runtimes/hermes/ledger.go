package hermes

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"strings"
	"time"

	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/words"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/schedule"
)

// ledger is what the scheduler keeps beside the store: its ticker's signs of life, and each job's newest attempt.
type ledger struct {
	beat, worked time.Time
	fault        string
	place        workspace.Place
	attempts     map[string]reader.Row
	usage        map[string][]workspace.Run
}

func readLedger(r *reader.Reading) ledger {
	// Each of the ticker's files starts with a time, which its process id or an error may follow.
	read := func(name string) (at time.Time, rest string) {
		head, _ := r.Files.Head(filepath.Join(r.Dir(), name), 1<<10)
		if fields := strings.Fields(head); len(fields) > 0 {
			at, _ = schedule.Time(fields[0], time.UTC)
			rest = workspace.Clip(strings.Join(fields[1:], " "), 200)
		}
		return at, rest
	}
	l := ledger{place: workspace.FileStart(filepath.Join(r.Dir(), "ticker_heartbeat")), attempts: map[string]reader.Row{}}
	l.beat, _ = read("ticker_heartbeat")
	l.worked, _ = read("ticker_last_success")
	if failed, why := read("ticker_last_error"); failed.After(l.worked) {
		l.fault = cmp.Or(why, "no reason is recorded")
	}
	rows, _ := r.QueryStore(filepath.Join(r.Dir(), "executions.db"), "SELECT *, max(claimed_at) FROM executions GROUP BY job_id")
	for _, row := range rows {
		l.attempts[row["job_id"]] = row
	}
	l.usage = readUsage(r)
	return l
}

func (l ledger) addTo(item reader.Item) {
	runs, attempt := &item.Job.Runs, l.attempts[item.ID]
	runs.SchedulerSeen, runs.SchedulerWorked, runs.SchedulerFault, runs.SchedulerPlace = l.beat, l.worked, l.fault, l.place
	runs.SetHistory(l.usage[item.ID])
	// An attempt whose process died leaves no trace in the store.
	if claimed, _ := schedule.Time(attempt["claimed_at"], time.UTC); words.Listed("failed unknown", attempt["status"]) && claimed.After(runs.LastAt) {
		runs.LastAt, runs.LastOK, runs.Failures = claimed, false, runs.Failures+1
		runs.Error = workspace.Clip(cmp.Or(attempt["error"], "its outcome is unknown"), 300)
	}
}

// audit is a line of usage_audit.jsonl.
type audit struct {
	// TS is a time as text or as a number.
	TS         json.RawMessage
	Job        string       `json:"job_id"`
	Prompt     reader.Count `json:"prompt_tokens"`
	Completion reader.Count `json:"completion_tokens"`
	Total      reader.Count `json:"total_tokens"`
	Duration   reader.Count `json:"duration_ms"`
}

func readUsage(r *reader.Reading) map[string][]workspace.Run {
	runs := map[string][]workspace.Run{}
	for line := range reader.DecodeLines[audit](r, filepath.Join(r.Dir(), "usage_audit.jsonl")) {
		if at, err := schedule.Time(strings.Trim(string(line.TS), `"`), time.UTC); err == nil {
			tokens := cmp.Or(line.Total, line.Prompt+line.Completion).Whole()
			runs[line.Job] = append(runs[line.Job], workspace.Run{At: at, Duration: line.Duration.Milliseconds(), Tokens: tokens})
		}
	}
	return runs
}
