package openclaw

import (
	"path/filepath"
	"strings"
	"time"

	"github.com/sweepd/sweepd/internal/disk/paths"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/internal/workspace/schedule"
)

func isHeartbeatFile(e reader.Entry) bool {
	return e.Name() == "heartbeat.md" && !e.NearRoot(e.Ancestor("docs", "doc", "templates"), 0)
}

func readHeartbeatFile(r *reader.Reading) bool {
	if r.IsCopied(r.Dir()) {
		return r.Skip(reader.CopiedReason)
	}
	// In lower case it is a note about heartbeats, unless it lies in an agent's workspace on a disk that ignores case.
	if !strings.HasPrefix(filepath.Base(r.Path), "HEARTBEAT") && !r.Files.Exists(filepath.Join(r.Dir(), "AGENTS.md")) {
		return false
	}
	item, p := r.MarkdownJob("heartbeat", "heartbeat")
	reader.WorksIn(item.Job, r.Dir())
	// A checklist with nothing on it is how people switch the heartbeat off.
	item.Job.HasWork = true
	if p != nil && workspace.IsBlank(p.File.Text[p.Layout.Body:]) {
		item.Enabled = false
	}
	scheduleHeartbeat(r, item)
	return true
}

// scheduleHeartbeat gives a HEARTBEAT.md in an OpenClaw workspace its interval, and says if the runtime has stopped reading it.
func scheduleHeartbeat(r *reader.Reading, item reader.Item) {
	home := readHome(r, paths.Up(r.Path, 2))
	if !home.hasSettings && r.Parent(2) != ".openclaw" {
		return
	}
	if home.heartbeatEvery == 0 {
		item.Enabled = false
	} else {
		item.Job.Schedule, _ = schedule.Interval(home.heartbeatEvery, time.Time{})
	}
	if !item.Enabled || !r.Files.Exists(home.database()) {
		return
	}
	if _, err := r.QueryStore(home.database(), "SELECT 1 FROM cron_job_scratch LIMIT 1"); err == nil {
		item.Report(rule.StoreStale, item.Place, "This OpenClaw keeps the heartbeat checklist in its database and never reads HEARTBEAT.md").
			Help = "Run: openclaw doctor --fix"
	}
}
