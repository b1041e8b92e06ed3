// Package codex knows Codex: its automations and command line.
package codex

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/disk/paths"
	"github.com/sweepd/sweepd/internal/runtimes/commandline"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/internal/workspace/schedule"
	"github.com/sweepd/sweepd/reports"
)

// Runtime is Codex.
var Runtime = reader.Runtime{
	Candidate: candidate,

	Folder:  ".codex",
	Loads:   reader.Loader{Name: "Codex", BareColon: true, NoName: true, LongDescription: true},
	Homes:   func() []string { return []string{paths.InHome("CODEX_HOME", ".codex")} },
	Formats: []reader.Format{{What: "Codex automations", Fits: isAutomation, Read: readAutomation}},
	Programs: map[string]reader.Program{"codex": {Started: started, CLI: commandline.CLI{
		Headless: "exec e review",
		Valued: `-m --model -s --sandbox -a --ask-for-approval -p --profile -c --config -C --cd -o --output-last-message -i --image --color
			--output-schema --add-dir --enable --disable --local-provider --remote --remote-auth-token-env --env --thread-source`,
		Chores: `login logout mcp mcp-server plugin app-server exec-server remote-control completion apply cloud update doctor sandbox debug features
			execpolicy queue archive unarchive delete migrate-rollouts migrate-nfs-db help --version -V --help -h`,
	}}},
}

func isAutomation(e reader.Entry) bool { return e.Name() == "automation.toml" }

func readAutomation(r *reader.Reading) bool {
	if r.NearRoot(paths.Up(r.Path, 2), 0) && (reader.Entry{Path: paths.Up(r.Path, 2), Root: r.Root}).InBackup() {
		return r.Skip("a backup, not a live store")
	}
	item := r.NewItem(workspace.KindJob, "codex", filepath.Base(r.Dir()))
	file := r.Open(files.MaxMarkdown)
	if file == nil {
		return true
	}
	record, fault := tree.TOML(file.Whole())
	if fault == nil && record.Get("prompt", "rrule") == nil && r.Parent(2) != "automations" {
		r.Items = nil
		return false
	}
	if !r.KnownVersion(record, "Codex") {
		r.Items = nil
		return true
	}
	job := item.Job
	job.Store, job.Commands.Advice = paths.Up(r.Path, 2), "Change the automation in the Codex app, which also keeps a row for it in its database."
	item.ID, item.Name = cmp.Or(record.Get("id").String(), item.ID), record.Get("name").String()
	item.Model = record.Get("model").String()
	switch status := record.Get("status"); status.Lower() {
	case "paused", "deleted":
		item.Enabled = false
	case "active", "":
	default:
		item.Report(rule.StoreInvalid, item.At(status), "The status is neither ACTIVE nor PAUSED, so Codex may not run the automation").As(reports.Warning)
	}
	item.AddText(record.Get("prompt"), workspace.Prompt)
	item.Texts = append(item.Texts, workspace.Text{Text: file.Whole(), Path: r.Path, Role: workspace.Data})

	home := paths.Up(r.Path, 3)
	for _, dir := range record.Get("cwds").Items() {
		item.WorksInDeclared(dir, paths.Up(home, 1))
	}
	if dirs := record.Get("cwds"); dirs.Is(tree.List) && len(dirs.Children) == 0 && record.Get("kind").Lower() != "heartbeat" {
		item.Report(rule.LaunchMissingReference, item.At(dirs), "The automation lists no folder to work in, so Codex may skip its runs").As(reports.Warning)
	}
	if file.BOM > 0 {
		item.Report(rule.StoreInvalid, item.Place, "The file starts with a byte order mark, which may hide the automation from Codex").As(reports.Warning)
	}
	if fault != nil {
		job.HasWork = true
		item.Report(rule.StoreInvalid, reader.FaultPlace(r.Path, file.Whole(), fault),
			"The automation is not valid TOML, so Codex cannot load it: "+workspace.Clip(fault.Message, 200)).Gap = true
	}
	if rule := record.Get("rrule"); rule != nil {
		parsed, err := schedule.RRule(rule.String(), reader.TimeOf(record.Get("created_at")))
		if err == nil {
			parsed.Inexact = true // users report local time for some rules and UTC for others
		}
		item.SetSchedule(rule, parsed, err)
		checkZone(item, record)
	}
	readRuns(r, item, filepath.Join(home, "sqlite", "codex-dev.db"))
	readUsage(r, job, home, record.Get("prompt").String())
	setUpAutomation(r, item, home)
	return true
}

// checkZone reports a time zone that Codex does not obey.
func checkZone(item reader.Item, record *tree.Node) {
	zone := record.Get("timezone", "tz")
	if zone.String() != "" && zone.Lower() != "utc" && strings.Contains(record.Get("rrule").Lower(), "byhour") {
		item.Report(rule.ScheduleZone, item.At(zone), "Codex is reported to ignore this key, and to run such a rule in UTC or in the machine's zone").
			As(reports.Warning).Help = "Check the time of the next run in the Codex app, and write the hour for the zone that it uses."
	}
}

// setUpAutomation works out what an automation runs under. The app may differ from the command line, so nothing here is certain.
func setUpAutomation(r *reader.Reading, item reader.Item, home string) {
	job := item.Job
	s := readSetup(r.Files, home, job.Setup.Workspace, readLayer(r.Files, filepath.Join(home, "config.toml")), false)
	s.apply(r, item, reports.Warning)
	p := s.policy(r, item, reports.Warning)
	if mode, _ := s.sandbox(); mode == "" {
		p.approver = "no config.toml sets sandbox_mode, so the app's own choice applies"
	}
	p.doubtful, p.writable = true, append(append(p.writable, job.Dirs...), r.Dir())
	job.Policy, job.Skills = p, s.skills(r.Files, paths.Up(home, 1), job.Dirs)
	job.Skills.Dirs = append(job.Skills.Dirs, paths.InHome("", ".agents", "skills"), paths.InHome("CODEX_HOME", ".codex", "skills"))
}

// readRuns takes run times from the app's database. Its layout is unconfirmed, so any surprise means no run state.
func readRuns(r *reader.Reading, item reader.Item, path string) {
	if !r.Files.Exists(path) {
		return
	}
	rows, err := r.QueryStore(path, "SELECT next_run_at, last_run_at FROM automations WHERE id = ?", item.ID)
	if err != nil || len(rows) == 0 {
		return
	}
	runs := &item.Job.Runs
	runs.Recorded, runs.Place, runs.Grace = true, item.Place, time.Hour
	runs.NextAt, _ = schedule.Time(rows[0]["next_run_at"], time.UTC)
	runs.LastAt, _ = schedule.Time(rows[0]["last_run_at"], time.UTC)
}
