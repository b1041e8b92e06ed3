// Package timers reads systemd timers and the services that they start.
package timers

import (
	"cmp"
	"fmt"
	"os/user"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sweepd/sweepd/internal/disk/paths"
	"github.com/sweepd/sweepd/internal/runtimes/launch"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/internal/workspace/schedule"
	"github.com/sweepd/sweepd/reports"
)

// Runtime is systemd.
var Runtime = reader.Runtime{
	Homes: homes, Formats: []reader.Format{{What: "systemd timers", Fits: isTimer, Read: readTimerFile}},
	Candidate: reader.Candidate{
		Fits:  looksLikeUnit,
		Fault: "a timer and its service are judged together, in their place; put both in a systemd folder that ROOT holds",
	},
}

func looksLikeUnit(name, content string) bool {
	opensSection := func(section string) bool { return strings.HasPrefix(strings.TrimSpace(content), section) }
	return filepath.Ext(name) == ".timer" || filepath.Ext(name) == ".service" || opensSection("[Unit]") || opensSection("[Timer]") || opensSection("[Service]")
}

func homes() []string {
	dirs := []string{paths.InHome("XDG_CONFIG_HOME", ".config", "systemd", "user")}
	// These exist on most machines, so they count only once a timer has been put there.
	for _, dir := range []string{paths.InHome("XDG_DATA_HOME", ".local", "share", "systemd", "user"), "/etc/systemd/user", "/etc/systemd/system"} {
		if timers, _ := filepath.Glob(dir + "/*.timer"); slices.ContainsFunc(timers, func(path string) bool { return !isMasked(path) }) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

func isTimer(e reader.Entry) bool {
	isLink := strings.HasSuffix(e.Dir(), ".wants") || strings.HasSuffix(e.Dir(), ".requires")
	// systemd keeps its records of timers under the timers' names.
	isRecord := strings.HasPrefix(e.Name(), "stamp-") && e.Parent(1) == "timers"
	return filepath.Ext(e.Path) == ".timer" && !strings.HasPrefix(e.Name(), ".") && !isLink && !isRecord
}

func readTimerFile(r *reader.Reading) bool {
	m, name := managerOf(r), nameOf(filepath.Base(r.Path))
	switch {
	case isMasked(r.Path):
		return r.Skip("a masked timer")
	case r.IsCopied(r.Dir()) || r.IsSample() && !m.isInstalled:
		return r.Skip("a sample or a backup, not a live timer")
	case !r.Files.Exists(r.Path):
		return r.Skip("a link to a timer that is gone")
	case !m.isInForce(name):
		return r.Skip("systemd reads " + m.find(name) + " in its place")
	}
	enabled := m.wanted(name)
	for _, instance := range enabled {
		if m.isInForce(instance) {
			m.readTimer(instance, true)
		}
	}
	if len(enabled) == 0 {
		m.readTimer(name, false)
	}
	return true
}

func (m manager) readTimer(name unitName, isEnabled bool) {
	timer := m.load(name)
	target := name
	target.suffix = ".service"
	if named := timer.last("Timer.Unit"); named.isSet() {
		target = nameOf(filepath.Base(m.specifiers(name, "", "").expand(named.value).Content))
	}
	service := m.load(target)
	if len(service) == 0 {
		m.Skip(workspace.Clip(target.String(), 100) + " was not found, so it is unknown what the timer starts")
		return
	}
	mark := launch.MarkOf(m.Reading)
	item := m.NewItem(workspace.KindJob, "systemd", name.stem())
	item.Name = workspace.Clip(cmp.Or(service.last("Unit.Description").String(), timer.last("Unit.Description").String()), 100)
	for _, s := range slices.Concat(timer, service) {
		if info, err := m.Files.Stat(s.path); err == nil && info.ModTime().After(item.Modified) {
			item.Modified = info.ModTime()
		}
	}
	job := item.Job
	job.Store, job.Runs.Place = m.Dir(), item.Place
	job.Commands = workspace.Commands{
		Disable: m.command("systemctl", "disable", "--now", name.String()),
		Inspect: m.command("journalctl", "-u", target.String()),
		Advice:  "Edit the unit, and run " + strings.Join(m.command("systemctl", "daemon-reload"), " ") + ".",
	}
	readTriggers(item, timer)
	if !m.readService(item, target, service) {
		mark.Drop(m.Reading, target.String())
		return
	}
	switch {
	case !m.isInstalled:
	case !isEnabled:
		item.Report(rule.LaunchRefused, item.Place, "The timer is not enabled, so it runs only if it was started by hand, and only until systemd next starts").
			As(reports.Warning).Help = "Run " + strings.Join(m.command("systemctl", "enable", "--now", name.String()), " ") + ", or mask or remove the timer."
	default:
		m.readStamp(item, name, timer)
		m.checkLingering(item)
	}
}

const triggerKeys = "Timer.OnCalendar Timer.OnActiveSec Timer.OnBootSec Timer.OnStartupSec Timer.OnUnitActiveSec Timer.OnUnitInactiveSec"

func readTriggers(item reader.Item, timer unit) {
	var parts []*schedule.Schedule
	var faults workspace.Findings
	job := item.Job
	job.OnEvent = isTrue(timer.last("Timer.OnClockChange")) || isTrue(timer.last("Timer.OnTimezoneChange"))
	hasStart := job.OnEvent
	for _, trigger := range timer.list(triggerKeys) {
		part, err := readTrigger(trigger)
		if err != nil {
			faults.Add(workspace.NewFinding(rule.ScheduleInvalid, trigger.place(), "The schedule is not valid: "+workspace.Clip(err.Error(), 300)))
			continue
		}
		hasStart = hasStart || !strings.HasPrefix(trigger.name, "Timer.OnUnit")
		if part == nil {
			job.OnEvent = true
		} else if parts = append(parts, part); len(parts) == 1 {
			job.SchedulePlace = trigger.place()
		}
	}
	loads := len(parts) > 0 || job.OnEvent
	for _, fault := range faults {
		if loads {
			fault.Severity, fault.Message = reports.Warning, fault.Message+". systemd goes by the timer's other lines"
		}
		item.Problems.Add(fault)
	}
	switch {
	case !loads && len(faults) == 0:
		item.Report(rule.ScheduleInvalid, item.Place, "The timer has no OnCalendar= or other trigger under [Timer], so systemd does not load it").
			Help = "Add one. systemd minds the case of keys and sections."
	case loads && !hasStart:
		item.Report(rule.ScheduleNever, job.SchedulePlace, "The timer counts only from the service's last run, and nothing in it starts a first one").
			As(reports.Warning).Help = "Add OnActiveSec= or OnBootSec=."
	}
	if len(parts) > 0 {
		job.Schedule = schedule.Union(parts)
	}
}

// readTrigger returns nil for a trigger that fires once after some event.
func readTrigger(trigger setting) (*schedule.Schedule, error) {
	if trigger.name == "Timer.OnCalendar" {
		return schedule.OnCalendar(trigger.String())
	}
	span, ok := timeSpan(trigger.String())
	if !ok {
		return nil, fmt.Errorf("%q is not a length of time, such as 30min or 2h", trigger)
	}
	if !strings.HasPrefix(trigger.name, "Timer.OnUnit") {
		return nil, nil
	}
	return schedule.Interval(max(span, time.Second), time.Time{})
}

func isTrue(s setting) bool {
	return slices.Contains([]string{"1", "yes", "y", "true", "t", "on"}, strings.ToLower(s.String()))
}

// readStamp takes the last start from the file that a persistent timer touches. It says nothing of how the run went.
func (m manager) readStamp(item reader.Item, name unitName, timer unit) {
	const lateStart = 30 * time.Minute
	dir := m.top + "/var/lib/systemd/timers"
	if m.isUser {
		dir = m.home + "/.local/share/systemd/timers"
	}
	job := item.Job
	info, err := m.Files.Stat(filepath.Join(dir, "stamp-"+name.String()))
	if err != nil || !isTrue(timer.last("Timer.Persistent")) || job.Schedule == nil || !timer.last("Timer.OnCalendar").isSet() {
		return
	}
	delay, _ := timeSpan(timer.last("Timer.RandomizedDelaySec").String())
	accuracy, _ := timeSpan(timer.last("Timer.AccuracySec").String())
	// The stamp is not touched while a run goes on.
	job.Runs.Grace = lateStart + delay + accuracy + job.Timeout
	job.Runs.Recorded, job.Runs.LastAt = true, info.ModTime()
	job.Runs.NextAt = job.Schedule.Next(slices.MaxFunc([]time.Time{info.ModTime(), item.Modified}, time.Time.Compare))
}

func (m manager) userName() string {
	if account, err := user.Current(); err == nil && account.HomeDir == m.home {
		return account.Username
	}
	return filepath.Base(m.home)
}

// checkLingering gives info, since on a desktop a login lasts as long as the machine is on.
func (m manager) checkLingering(item reader.Item) {
	state := m.top + "/var/lib/systemd"
	if m.isUser && m.Files.Exists(state) && !m.Files.Exists(filepath.Join(state, "linger", m.userName())) {
		item.Report(rule.LaunchRefused, workspace.FileStart(m.Dir()), "Lingering is off for its user, so its timers run only while that user is logged in").
			As(reports.Info).Help = "If it should run with nobody logged in, run loginctl enable-linger."
	}
}
