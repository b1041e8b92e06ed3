package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
)

func (f folder) expectMode(pattern string, want fs.FileMode) {
	f.t.Helper()
	paths, _ := filepath.Glob(f.path(pattern))
	if len(paths) == 0 {
		f.t.Errorf("there is no %s", pattern)
	}
	for _, path := range paths {
		info, err := os.Stat(path)
		if f.must(err); info.Mode().Perm() != want {
			f.t.Errorf("%s has mode %o, want %o", path, info.Mode().Perm(), want)
		}
	}
}

func TestPlansAndNewStateAreTheOwnersAlone(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o022))
	f := newFolder(t, map[string]string{
		"cron.d/a.md": calmJob, "system/task-directive.md": policy,
		"../team/reports/plan-20200101T000000.000Z.json": "{}", "../earlier.json": "",
	})
	f.run("--plan-out", "new.json", f.root)
	f.expectMode(".sweepd", 0o700)
	f.expectMode(".sweepd/reports/plan-*", 0o600)
	f.expectMode("../new.json", 0o600)

	f.run("--plan-out", "earlier.json", "--state-dir", "team", f.root)
	f.expectMode("../earlier.json", 0o600)
	f.expectMode("../team/reports/plan-*", 0o600)
	f.expectMode("../team", 0o755)
	f.expectMode("../team/reports/sweep-*", 0o644)
	f.expectMode("../team/reports/latest.json", 0o644)
}

func TestDaemonGoesOnWithADamagedMemory(t *testing.T) {
	d := startOn(t, map[string]string{"cron.d/a.md": calmJob}, "--repair")
	d.write(".sweepd/memory.json", "")
	d.write("skills/oven/skill.md", "---\nname: oven\ndescription: Bakes.\n---\nHeat it.\n")
	d.write("cron.d/b.md", stallingJob)
	d.eventually("a sweep or its failure", func() bool {
		return strings.Contains(d.logged(), "the sweep failed") || strings.Contains(d.read(".sweepd/reports/latest.json"), stallRule)
	})
	report := d.awaitReport("a report", anyReport)
	// It cannot tell whether the owner has undone that rename.
	if !hasFinding("state/damaged", ".sweepd/memory.json")(report) || !hasFinding("skill/file-name", "skills/oven/skill.md")(report) {
		t.Errorf("the findings are %+v", report.Findings)
	}
}

func TestStatusShowsThatTheDaemonsSweepsFail(t *testing.T) {
	d := startOn(t, map[string]string{"cron.d/a.md": calmJob})
	d.write("sweepd-baseline.json", "{")
	d.awaitLog("the sweep failed", 1)
	output, err := d.command("status", "--fail-on", "error", d.root).Output()
	if err == nil || !regexp.MustCompile(`sweeps are failing: .*not a sweepd baseline`).Match(output) {
		t.Fatalf("%v: %s", err, output)
	}
	d.must(os.Remove(d.path("sweepd-baseline.json")))
	d.eventually("a healthy status", func() bool { return !strings.Contains(d.run("status", "--json", d.root), "daemon_failure") })
}
