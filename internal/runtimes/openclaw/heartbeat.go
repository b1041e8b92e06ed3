package openclaw

import (
	"maps"
	"path/filepath"
	"slices"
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
	home := readSettings(r, paths.Up(r.Path, 2))
	if !home.found && r.Parent(2) != ".openclaw" {
		return
	}
	j := home.runAs(r, item, home.agentIn(r, r.Dir()))
	item.Job.Setup.Workspace = r.Dir()
	item.Job.Skills.Dirs = append([]string{filepath.Join(r.Dir(), "skills")}, item.Job.Skills.Dirs...)
	if j.agent.heartbeatEvery == 0 {
		item.Enabled = false
	} else {
		item.Job.Schedule, _ = schedule.Interval(j.agent.heartbeatEvery, time.Time{})
	}
	j.setModel(item.Model, true)
	j.setPolicy()
	if !item.Enabled || !r.Files.Exists(home.database()) {
		return
	}
	if _, err := r.QueryStore(home.database(), "SELECT 1 FROM cron_job_scratch LIMIT 1"); err == nil {
		item.Report(rule.StoreStale, item.Place, "This OpenClaw keeps the heartbeat checklist in its database and never reads HEARTBEAT.md").
			Help = "Run: openclaw doctor --fix"
	}
}

// agentIn returns the id of the agent that works in dir, or "" for the default one.
func (s *settings) agentIn(r *reader.Reading, dir string) string {
	for _, id := range append([]string{s.defaultAgent}, slices.Sorted(maps.Keys(s.agents))...) {
		if s.agentNamed(r, id).workspace == dir {
			return id
		}
	}
	_, id, _ := strings.Cut(filepath.Base(dir), "workspace-")
	return id
}
