package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sweepd/sweepd/reports"
)

// sweepAsHome sweeps a workspace that is also the home folder.
func sweepAsHome(t *testing.T, files map[string]string) *reports.Report {
	f := newFolder(t, nil)
	for name, content := range files {
		f.write(name, content)
		if name == "crontab" {
			f.write(name, "HOME="+f.root+"\n"+strings.ReplaceAll(content, "$ROOT", f.root))
		}
	}
	return f.sweep()
}

func TestClaudeCodeRulesOnCommands(t *testing.T) {
	rows := []struct {
		flags, command string
		isDenied       bool
	}{
		{``, `git log -3 | wc -l`, false},
		{``, `git branch beds`, true},
		{``, `cat /etc/hosts`, true},
		{`--add-dir /etc`, `cat /etc/hosts`, false},
		{`--allowedTools 'Bash(make:*)'`, `CI=1 timeout 9 make beds 2>&1`, false},
		{`--allowedTools 'Bash(make:*)'`, `RAIN=1 make beds`, true},
		{`--allowedTools 'Bash(make *)'`, `make beds && npm test`, true},
		{`--allowedTools 'Bash(make *)'`, `make "$(date)"`, true},
		{`--allowedTools 'Bash(make "$(date)")'`, `make "$(date)"`, false},
		{`--allowedTools 'Bash(make)'`, `make beds`, true},
		{`--allowedTools 'Bash(gh * list)'`, `gh run list`, false},
		{`--allowedTools 'Bash(make *),Edit'`, `make > logs/a`, true},
		{`--allowedTools 'Bash(make *) Edit(logs/**)'`, `make > logs/a`, false},
		{`--allowedTools 'Bash(git *)'`, `cd beds && git status`, true},
		{`--allowedTools Bash`, `for bed in a b; do make $bed; done`, false},
		{`--allowedTools Bash`, `echo a > .claude/note`, true},
		{`--allowedTools Bash --disallowedTools 'Bash(make *)'`, `RAIN=1 make beds`, true},
		{`--disallowedTools 'Read(*.txt)'`, `cat beds/a.txt`, true},
		{`--permission-mode acceptEdits`, `mkdir beds`, false},
		{`--permission-mode acceptEdits`, `mkdir /srv/beds`, true},
		{`--permission-mode acceptEdits`, `mv a b`, true},
		{`--allowedTools 'Bash(cp *)'`, `cp -r beds old`, true},
		{`--tools Read`, `ls beds`, true},
	}
	files := map[string]string{".claude.json": "{}"}
	for i, row := range rows {
		files[fmt.Sprint(i, ".md")] = "Run this:\n\n```sh\n" + row.command + "\n```\n"
		files["crontab"] += fmt.Sprintf("%d 5 * * * cd $ROOT && claude -p %s < %d.md\n", i, row.flags, i)
	}
	report := sweepAsHome(t, files)
	for i, row := range rows {
		isOfRow := func(f reports.Finding) bool {
			return f.Rule == "launch/will-be-denied" && f.Path == fmt.Sprint(i, ".md")
		}
		if slices.ContainsFunc(report.Findings, isOfRow) != row.isDenied {
			t.Errorf("%s with %s: want denied to be %v", row.command, row.flags, row.isDenied)
		}
	}
}

func TestABypassSettingIsOneFindingForTheJobsUnderIt(t *testing.T) {
	report := sweepAsHome(t, map[string]string{
		".claude/settings.json": `{"permissions": {"defaultMode": "bypassPermissions"}}`,
		"crontab": "1 5 * * * cd $ROOT && claude -p 'Water the beds'\n2 5 * * * cd $ROOT && claude -p 'Rake the paths'\n" +
			"3 5 * * * cd $ROOT && claude -p 'Mow the lawn' --permission-mode dontAsk\n",
	})
	var health []reports.Health
	for _, item := range report.Items {
		health = append(health, item.Health)
	}
	if len(report.Findings) != 1 || !slices.Equal(health, []reports.Health{reports.Risky, reports.Risky, reports.Healthy}) {
		t.Errorf("the jobs are %v, with %+v", health, report.Findings)
	}
}

func TestLocalSettingsInGitNeedTrust(t *testing.T) {
	for index, want := range map[string]bool{"DIRC\x00notes.md\x00": false, "DIRC\x00.claude/settings.local.json\x00": true} {
		report := sweepAsHome(t, map[string]string{
			".claude.json": "{}", "garden/.git/index": index,
			"garden/.claude/settings.local.json": `{"permissions": {"allow": ["Bash(make *)"]}}`,
			"crontab":                            "1 5 * * * cd $ROOT/garden && claude -p 'Run `make beds`.'\n",
		})
		if slices.ContainsFunc(report.Findings, func(f reports.Finding) bool { return f.Rule == "launch/will-be-denied" }) != want {
			t.Errorf("with the index %q: %+v", index, report.Findings)
		}
	}
}
