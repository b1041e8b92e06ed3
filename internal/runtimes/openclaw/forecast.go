package openclaw

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/text/words"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/reports"
)

func (j job) forecast(broken *rule.Rule, at *tree.Node, format string, args ...any) *workspace.Finding {
	return j.r.Forecast(j.Item, broken, j.At(at), fmt.Sprintf(format, args...), j.settings.files...)
}

// foresee finds the failures that the settings predict. The job's runs must have been read.
func (j job) foresee() {
	j.checkDelivery()
	if !j.Enabled {
		return
	}
	s, payload := j.settings, j.record.Get("payload")
	j.r.ReportBrokenSettings(j.Item, s.broken)
	j.checkModel(payload.Get("model"))
	j.checkSession()
	if _, isListed := s.agents[j.agent.id]; len(s.agents) > 0 && !isListed {
		known := workspace.Clip(strings.Join(slices.Sorted(maps.Keys(s.agents)), ", "), 200)
		j.forecast(rule.LaunchMissingReference, j.record.Get("agentId"), "Its agent %q is not among those in openclaw.json (%s)", j.agent.id, known).
			Help = "Give the job one of those agents with openclaw cron edit --agent, or restore this one."
	}
	needsTriggers := j.kind() == "script" || j.record.Get("trigger.script") != nil || j.record.Get("schedule.kind").Lower() == "stream"
	if needsTriggers && s.triggersOff.isSet() {
		j.Report(rule.ScheduleNever, j.Place, s.triggersOff.name+" is false, so no job with a script or a stream fires").
			Help = "If the job should run, that is the setting to change. If not, disable the job."
	}
	if limit := payload.Get("timeoutSeconds"); limit != nil && j.Job.Timeout == 0 {
		j.Report(rule.LaunchNoTimeLimit, j.At(limit), "timeoutSeconds is 0, which means no limit")
	}
}

// checkSession foresees that the job's session will not take its payload.
func (j job) checkSession() {
	session, kind := j.session(), j.kind()
	refuse := func(message, help string) *workspace.Finding {
		finding := j.forecast(rule.LaunchRefused, j.record.Get("sessionTarget"), "%s", message)
		finding.Help, finding.Diagnosis = help, reports.Undiagnosed
		return finding
	}
	switch {
	case session == "main" && words.Listed("agentturn command", kind):
		refuse("A job in the main session must have a systemEvent payload, so every run is skipped",
			"Set sessionTarget to isolated, or make the payload a systemEvent.")
	case cmp.Or(session, "main") != "main" && kind == "systemevent":
		refuse("Only the main session takes a systemEvent payload, so every run is skipped", "Set sessionTarget to main, or make the payload an agentTurn.")
	case kind == "script" && !words.Listed("main isolated", cmp.Or(session, "main")):
		refuse("A script payload needs the main or an isolated session", "Set sessionTarget to isolated.")
	case session == "main" && kind == "systemevent" && j.agent.heartbeatEvery == 0:
		refuse("A main-session job runs in a heartbeat, and "+j.agent.everyFrom.name+" switches those off",
			"Make it an isolated job, or switch the heartbeat on.").As(reports.Warning)
	}
}

// reportSwitch reports, once for all its jobs, that the scheduler is off.
func (s *settings) reportSwitch(r *reader.Reading) {
	if i := slices.IndexFunc(r.Items, func(item *workspace.Item) bool { return item.Enabled }); i >= 0 && s.off != "" {
		finding := reader.Item{Item: r.Items[i]}.Report(rule.ScheduleNever, r.Items[i].Place, "OpenClaw's "+s.off+", so no job fires")
		finding.Help, finding.WholeStore = "Change that in openclaw.json or the .env beside it, or disable the jobs.", true
	}
}
