package claude

import (
	"fmt"
	"slices"

	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/reports"
)

// audit reports the settings that switch checks off, and those that do nothing. Jobs that share one share its finding.
func (s *setup) audit(item reader.Item) {
	if mode, from := s.mode(); mode == bypassMode && from != nil {
		item.Report(rule.PermissionBypass, from.placeOf("permissions.defaultMode"), "permissions.defaultMode switches Claude Code's permission checks off")
	}
	if l := s.any(func(l *layer) bool { return l.Sandbox.Enabled != nil }); l != nil && !*l.Sandbox.Enabled {
		if s.any(func(l *layer) bool { return l.Sandbox.Enabled != nil && *l.Sandbox.Enabled }) != nil {
			item.Report(rule.PermissionBypass, l.placeOf("sandbox.enabled"), "sandbox.enabled switches off the sandbox that other settings enable")
		}
	}
	for _, l := range s.layers {
		s.auditLayer(item, l)
	}
}

func (s *setup) auditLayer(item reader.Item, l *layer) {
	if l.fault != "" {
		item.Report(rule.LaunchSettingIgnored, l.faultPlace, "The settings file "+l.fault+", so Claude Code drops its rules without a word")
		return
	}
	if l.untrusted && len(l.Permissions.Allow) > 0 && s.trust == untrusted {
		found := item.Report(rule.LaunchSettingIgnored, l.placeOf("permissions.allow"), "These allow rules are ignored, since the job's folder is not trusted")
		found.Help = "If you trust the folder, start Claude Code there once and say so. On a fresh runner, give the job its own rules."
		if mode, _ := s.mode(); mode == bypassMode || s.any(func(other *layer) bool { return other.scope == flagScope }) != nil {
			found.As(reports.Info) // the job brings its own permissions
		}
	}
	if l.isOfProject() && l.Permissions.DefaultMode == bypassMode {
		item.Report(rule.LaunchSettingIgnored, l.placeOf("permissions.defaultMode"),
			"Claude Code ignores this mode in a project's settings; older releases switch their permission checks off for it").
			Help = "Remove it, and grant the job the steps that it needs."
	}
	if l.root.Get("allowedTools") != nil {
		place := l.placeOf("allowedTools")
		place.Excerpt = nil
		item.Report(rule.LaunchSettingIgnored, place, "allowedTools does nothing in a settings file; rules are read from permissions.allow")
	}
	flawed := slices.DeleteFunc(parsePermissions(l.Permissions.Allow, l.name, l.anchor), func(p permission) bool { return p.flaw() == "" })
	if len(flawed) == 0 {
		return
	}
	place, message := l.start, fmt.Sprintf("The allow rule %s grants nothing: %s", flawed[0], flawed[0].flaw())
	for _, entry := range l.root.Get("permissions.allow").Items() {
		if entry.Value == flawed[0].text {
			place = reader.SettingPlace(l.name, entry)
		}
	}
	if len(flawed) > 1 {
		message += fmt.Sprintf("; %d more here grant nothing either", len(flawed)-1)
	}
	item.Report(rule.LaunchSettingIgnored, place, message)
}
