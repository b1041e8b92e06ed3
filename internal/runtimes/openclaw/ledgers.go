package openclaw

import (
	"cmp"
	"strings"
	"time"

	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/words"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/schedule"
)

// ledgers are the database's records of runs under way. Releases differ in which tables they have, so a failed query means none.
type ledgers struct {
	// receipts holds each job's newest.
	receipts map[string]reader.Row
	pending  []reader.Row
}

func readLedgers(r *reader.Reading, s *settings) ledgers {
	l := ledgers{receipts: map[string]reader.Row{}}
	l.pending, _ = r.QueryStore(r.Path, "SELECT * FROM operator_approvals WHERE status = 'pending'")
	receipts, _ := r.QueryStore(r.Path, "SELECT *, max(started_at_ms) FROM cron_run_receipts GROUP BY job_id")
	for _, receipt := range receipts {
		l.receipts[receipt["job_id"]] = receipt
	}
	grants, _ := r.QueryStore(r.Path, "SELECT * FROM operator_approval_standing_grants")
	for _, grant := range grants {
		s.granted[grant["cron_job_id"]] = s.granted[grant["cron_job_id"]] || grant["revoked_at_ms"] == ""
	}
	return l
}

func (j job) readLedgers(l ledgers) {
	runs, receipt := &j.Job.Runs, l.receipts[j.ID]
	switch started, _ := schedule.Time(receipt["started_at_ms"], time.UTC); {
	case receipt["status"] == "running":
		runs.RunningSince = cmp.Or(runs.RunningSince, started)
	case words.Listed("error interrupted", receipt["status"]) && started.After(runs.LastAt.Add(time.Minute)):
		runs.LastAt, runs.LastOK, runs.Failures = started, false, runs.Failures+1
		runs.Error = workspace.Clip(cmp.Or(receipt["error_text"], "the run was "+receipt["status"]), 300)
	}
	for _, request := range l.pending {
		if strings.Contains(request["source_session_key"]+":", ":cron:"+j.ID+":") || request["cron_job_id"] == j.ID {
			runs.WaitingSince, _ = schedule.Time(request["created_at_ms"], time.UTC)
			runs.WaitingOn, runs.AwaitsApproval = workspace.Clip(cmp.Or(request["source_tool_name"], request["kind"], "a tool"), 80), true
		}
	}
}
