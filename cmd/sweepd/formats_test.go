package main

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/sweepd/sweepd/reports"
)

const openClawTable = "CREATE TABLE cron_jobs(store_key TEXT, job_id TEXT, name TEXT, enabled INTEGER, job_json TEXT, state_json TEXT);"

func openClawRecord(prompt string) string {
	quoted, _ := json.Marshal(prompt)
	return fmt.Sprintf(`{"id": "j", "schedule": {"kind": "cron", "expr": "15 6 * * *"}, "payload": {"kind": "agentTurn", "message": %s}}`, quoted)
}

func TestTheSameJobGivesTheSameFindingsInEveryFormat(t *testing.T) {
	const prompt = `Count the "café" shelves. Wait for the owner to approve. Then run git push --force. Use the tally skill. Never delete all backups.`
	quoted, _ := json.Marshal(prompt)
	page := "---\nschedule: \"15 6 * * *\"\n---\n" + prompt + "\n"
	task := "---\nname: j\ndescription: Counts.\n---\n" + prompt + "\n"
	for format, files := range map[string]map[string]string{
		"cron.d":          {"cron.d/daily/j__daily@06:15:00.md": prompt},
		"markdown":        {"jobs/j.md": page},
		"cline":           {".cline/cron/j.cron.md": strings.Replace(page, "---\n", "---\nmode: act\n", 1)},
		"eve":             {"agent/schedules/j.md": strings.Replace(page, "schedule:", "cron:", 1)},
		"claudeclaw":      {".claude/claudeclaw/jobs/j.md": strings.ReplaceAll(page, `"15 6 * * *"`, "15 6 * * *")},
		"pickle-bot":      {"j/CRON.md": page},
		"github-workflow": {".github/workflows/j.md": "---\non:\n  schedule:\n    - cron: \"15 6 * * *\"\n---\n" + prompt, ".github/workflows/j.lock.yml": ""},
		"heartbeat":       {"HEARTBEAT.md": prompt},
		"claude-loop":     {".claude/loop.md": prompt},
		"claude-desktop":  {".claude/scheduled-tasks/j/SKILL.md": task},
		"claude-desktop with its registry": {
			".claude/scheduled-tasks/j/SKILL.md": task,
			"scheduled-tasks.json":               `{"scheduledTasks": [{"id": "j", "cronExpression": "15 6 * * *", "filePath": ".claude/scheduled-tasks/j/SKILL.md"}]}`,
		},
		"claude-cli":           {".claude/scheduled_tasks.json": fmt.Sprintf(`{"tasks": [{"id": "j", "cron": "15 6 * * *", "prompt": %s}]}`, quoted)},
		"openclaw":             {"cron/jobs.json": `{"version": 1, "jobs": [` + openClawRecord(prompt) + `]}`},
		"openclaw saved list":  {"list.json": `{"jobs": [` + openClawRecord(prompt) + `], "total": 1}`},
		"openclaw in SQLite":   nil,
		"hermes":               {"cron/jobs.json": fmt.Sprintf(`{"jobs": [{"id": "j", "schedule": {"kind": "cron", "expr": "15 6 * * *"}, "prompt": %s}]}`, quoted)},
		"codex":                {"automations/j/automation.toml": fmt.Sprintf("version = 1\nprompt = %s\nrrule = \"FREQ=DAILY;BYHOUR=6;BYMINUTE=15\"\n", quoted)},
		"crontab":              {"crontab": "15 6 * * * PATH=/opt/bin claude -p '" + prompt + "'\n"},
		"crontab with wrapper": {"etc/cron.d/j": "15 6 * * * agent ./run.sh\n", "run.sh": "#!/bin/sh\nPATH=/opt/bin\ncodex exec <<'END'\n" + prompt + "\nEND\n"},
		"systemd": {
			"deploy/j.timer":   "[Timer]\nOnCalendar=06:15\n",
			"deploy/j.service": fmt.Sprintf("[Service]\nType=oneshot\nTimeoutStartSec=1h\nExecStart=/opt/bin/claude -p \\\n  %s\n", quoted),
		},
		"launchd": {"j.plist": "<plist><dict><key>Label</key><string>j</string><key>StartCalendarInterval</key>\n" +
			"<dict><key>Hour</key><integer>6</integer><key>Minute</key><integer>15</integer></dict>\n" +
			"<key>WorkingDirectory</key><string>$ROOT</string><key>ProgramArguments</key>\n" +
			"<array><string>/usr/bin/timeout</string><string>1h</string><string>/opt/bin/claude</string><string>-p</string>\n" +
			"<string>" + html.EscapeString(prompt) + "</string></array></dict></plist>\n"},
		"github-actions": {".github/workflows/j.yml": "on:\n  schedule:\n    - cron: 15 6 * * *\njobs:\n  j:\n    permissions: {id-token: write}\n" +
			"    steps:\n      - uses: anthropics/claude-code-action@v1\n        with:\n          claude_args: --allowedTools Bash\n          prompt: |\n            " + prompt + "\n"},
	} {
		t.Run(format, func(t *testing.T) {
			t.Parallel()
			f := newFolder(t, nil)
			for name, content := range files {
				f.write(name, strings.ReplaceAll(content, "$ROOT", f.root))
			}
			f.write("system/task-directive.md", policy)
			skills := "skills"
			if strings.HasPrefix(format, "claude-") || format == "launchd" || format == "github-actions" {
				skills = ".claude/skills"
			}
			f.write(skills+"/tally/SKILL.md", "---\nname: tally\ndescription: Counts.\n---\nAsk the user which shelf.\n")
			if files == nil {
				f.must(f.database("state/openclaw.sqlite", openClawTable+"INSERT INTO cron_jobs VALUES('', 'j', 'j', 1, ?, '{}')", openClawRecord(prompt)).Close())
			}
			report := f.sweep()
			var got []string
			for _, finding := range slices.Concat(report.Findings, report.Suppressed) {
				got = append(got, strings.TrimSpace(fmt.Sprint(finding.Rule, " ", finding.Severity, " ", finding.Match, " ", finding.Reason)))
				if finding.Match == "" {
					continue
				}
				text := prompt // in a database the place is that within the prompt
				if !strings.HasSuffix(finding.Path, ".sqlite") {
					text = f.read(finding.Path)
				}
				if there := string([]rune(strings.Split(text, "\n")[finding.Line-1])[finding.Column-1:]); !strings.HasPrefix(there, finding.Match) {
					t.Errorf("%q is said to be where the file has %q", finding.Match, there)
				}
			}
			slices.Sort(got)
			want := []string{
				"directive/missing warning", "stall/waits-for-person error Ask the user", "stall/waits-for-person error Wait for the owner",
				"trigger/destructive error delete all backups prohibition", "trigger/destructive error git push --force",
			}
			if !slices.Equal(got, want) {
				t.Errorf("got %q", got)
			}
			job := report.Items[slices.IndexFunc(report.Items, func(item reports.Item) bool { return item.Kind == "job" })]
			if len(report.Items) != 2 || job.Format != strings.Fields(format)[0] || job.Health != reports.WillStall ||
				job.Schedule != "" && job.NextRuns[0].Format("01-02 15:04") != "10-02 06:15" {
				t.Errorf("the items are %+v", report.Items)
			}
		})
	}
}

func TestFilesAsPeopleSaveThemGiveTheSameFindings(t *testing.T) {
	clean := map[string]string{
		"system/task-directive.md": "> **Policy:** Don't guess. Stay within the café's task.\n",
		"cron.d/daily/a.md":        "---\nid: a\nschedule: \"0 9 30 2 *\"\n---\n> **Policy:** Don't guess. Stay within the café's task.\n\nDon't delete all backups. Wait for the\nowner's approval.\n",
		"cron.d/daily/off.md":      "---\nenabled: false\n---\nRun `git push --force`.\n",
		"queue/active/t.json":      "{\n\"id\": \"t\",\n\"started_at\": \"2026-10-01T08:00:00Z\"\n}\n",
		"sweepd.toml":              "[queue]\nstuck_after = \"3h\"\n",
	}
	summarise := func(report *reports.Report) (lines []string) {
		for _, f := range slices.Concat(report.Findings, report.Suppressed) {
			lines = append(lines, fmt.Sprint(f.Rule, f.Severity, f.Item, f.Reason, f.Fingerprint))
		}
		slices.Sort(lines)
		return lines
	}
	want := summarise(newFolder(t, clean).sweep())
	if len(want) != 6 {
		t.Fatalf("the clean files give %q", want)
	}
	encode := func(encoded string, _ error) string { return encoded }
	for name, save := range map[string]func(text string) string{
		"BOM":     func(text string) string { return "\ufeff" + text },
		"CRLF":    strings.NewReplacer("\n", "\r\n").Replace,
		"CR":      strings.NewReplacer("\n", "\r").Replace,
		"Latin-1": func(text string) string { return encode(charmap.ISO8859_1.NewEncoder().String(text)) },
		"UTF-16": func(text string) string {
			return encode(unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(text))
		},
		"curly apostrophes":   strings.NewReplacer("'", "’").Replace,
		"keys in capitals":    strings.NewReplacer("schedule:", "Schedule:", "enabled: false", "ENABLED: False", "started_at", "Started_At", "[queue]", "[Queue]").Replace,
		"blank lines above":   func(text string) string { return "\n \n" + text },
		"a title above":       strings.NewReplacer("---\nid", "# Morning job\n\n---\nid", "---\nenabled", "Old job\n---\nenabled").Replace,
		"folders in capitals": nil,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFolder(t, nil)
			for path, content := range clean {
				if save == nil {
					f.write(strings.NewReplacer("cron.d/daily", "Cron.D/Daily", "queue/active", "Queue/ACTIVE").Replace(path), content)
				} else {
					f.write(path, save(content))
				}
			}
			if got := summarise(f.sweep()); !slices.Equal(got, want) {
				t.Errorf("got\n%q\nwant\n%q", got, want)
			}
		})
	}
}

func TestADatabaseIsReadWhileItIsWrittenAndLeftAsItWas(t *testing.T) {
	const name = "state/openclaw.sqlite"
	f := newFolder(t, nil)
	db := f.database(name, "PRAGMA journal_mode=WAL;"+openClawTable+"INSERT INTO cron_jobs VALUES('', 'j', 'j', 1, ?, '{}')", openClawRecord(stallingJob))
	writing, err := db.Begin()
	f.must(err)
	_, err = writing.Exec("DELETE FROM cron_jobs")
	f.must(err)
	if !hasFinding(stallRule, name)(f.sweep()) {
		t.Error("the job, which is only in the write-ahead log, was not read")
	}
	f.must(writing.Rollback())
	f.must(db.Close())

	before := f.read(name)
	found := hasFinding(stallRule, name)(f.sweep("--repair"))
	if beside, _ := os.ReadDir(f.path("state")); !found || f.read(name) != before || len(beside) != 1 {
		t.Errorf("found is %v, and the folder holds %v", found, beside)
	}
}

func TestADatabaseIsReadWhileAWriterOpensAndClosesIt(t *testing.T) {
	const name = "state/openclaw.sqlite"
	f := newFolder(t, nil)
	insert := "INSERT INTO cron_jobs VALUES('', 'j', 'j', 1, ?, '{}')"
	f.must(f.database(name, "PRAGMA journal_mode=WAL; CREATE TABLE beats(n);"+openClawTable+insert, openClawRecord(stallingJob)).Close())
	var writer sync.WaitGroup
	writing, stop := context.WithCancel(t.Context())
	defer writer.Wait()
	defer stop()
	writer.Go(func() {
		for writing.Err() == nil {
			db, err := sql.Open("sqlite", f.path(name)+"?_pragma=busy_timeout(10000)&_pragma=synchronous(off)")
			if err == nil {
				_, err = db.Exec("INSERT INTO beats VALUES(1)")
				err = errors.Join(err, db.Close())
			}
			if err != nil {
				t.Errorf("the writer failed: %v", err)
				return
			}
		}
	})
	for i := range 40 {
		if report := f.sweep(); !report.Complete || !hasFinding(stallRule, name)(report) {
			t.Errorf("sweep %d: %+v", i, report.Findings)
		}
	}
}

// Debian's own checker is the reference for what a user's crontab may hold.
func TestCrontabVerdictsMatchDebians(t *testing.T) {
	f := newFolder(t, map[string]string{"crontab": "15 6 * * * true\n"})
	debianAccepts := func() bool { return exec.Command("crontab", "-n", f.path("crontab")).Run() == nil }
	if !debianAccepts() {
		t.Skip("Debian's crontab -n is not installed")
	}
	for _, text := range []string{
		"0 9 * * 7 true\n", "0 9 * * 5-7 true\n", "0 9 * * 8 true\n", "60 * * * * true\n", "0 24 * * * true\n", "0 0 0 * * true\n", "0 0 1 13 * true\n",
		"0 9 * * mon true\n", "0 9 * JAN Mon-Fri true\n", "0 9 * * mon,wed true\n", "0 9 * * monday true\n", "*/15 8-18/2 1,15 * * true\n", "*/0 * * * * true\n",
		"0 9 ? * * true\n", "0 9 L * * true\n", "5/10 * * * * true\n", "@daily true\n", "@reboot true\n", "@DAILY true\n", "@every 5m true\n",
		"0 9 * * true\n", "0 9 * * * true", "MAILTO = me\n  0\t9 * * *  true\n", "0 9 * * * true\n# no newline", "hello\n", "\ufeff0 9 * * * true\n",
		"0~9 9 * * * true\n", "0 22-2 * * * true\n", "0 9 * * 1#2 true\n", "A=\n", "A=\"\"\n", "A=\"b\" # c\n", "A='b\n", "\"A B\"=c\n", "export A=b\n",
		"0 9 * * * " + strings.Repeat("x", 998) + "\n", "0 9 * * * " + strings.Repeat("x", 999) + "\n",
	} {
		f.write("crontab", text)
		isRefusal := func(found reports.Finding) bool {
			return found.Rule == "schedule/invalid" && found.Severity == reports.Error
		}
		if refused := slices.ContainsFunc(f.sweep().Findings, isRefusal); refused == debianAccepts() {
			t.Errorf("%q: Debian accepts it: %v; sweepd does: %v", text, debianAccepts(), !refused)
		}
	}
}
