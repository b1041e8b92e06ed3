package sweep_test

import (
	"strings"
	"testing"

	"github.com/sweepd/sweepd/reports"
	"github.com/sweepd/sweepd/sweep"
)

// fuzzFile sweeps a workspace in which the named file holds the fuzzer's bytes.
func fuzzFile(f *testing.F, name string, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	shared := newScratch(f, map[string]string{directiveFile: policy})
	f.Fuzz(func(t *testing.T, content string) {
		s := *shared
		s.t = t
		s.write(name, content)
		checkSound(t, s.sweep())
	})
}

func checkSound(t *testing.T, result *sweep.Result) {
	for _, finding := range result.Report.Findings {
		if strings.Contains(finding.Message, "sweepd failed on it") || finding.Line < 1 || finding.Column < 1 || finding.Help == "" {
			t.Errorf("%+v", finding)
		}
	}
	if summary := result.Report.Summary; summary.Errors+summary.Warnings > 0 && len(result.Plan.Actions) == 0 {
		t.Error("there are findings and no actions")
	}
	if err := reports.WriteJSON(&strings.Builder{}, result.Report); err != nil {
		t.Error(err)
	}
}

func FuzzJob(f *testing.F) {
	fuzzFile(f, "cron.d/a__weekly@Mon-09-00.md", "---\nschedule: {kind: weekly, dow: [Mon], time: 9:00}\nskills: [x]\n---\n"+oldPolicy+"\nUse the a-b skill, /c and [d](e.md).\n"+policy)
}

func FuzzSkill(f *testing.F) {
	fuzzFile(f, "skills/a/skill.md", "\ufeff---\nname: A\ndescription: a: b\n  c\nuser-invokable: x\n---\n[a](b.md)\n```\n")
}

func FuzzCrontab(f *testing.F) {
	fuzzFile(f, "etc/cron.d/agent", "PATH=/bin\n15 6 * * 1-5 agent cd x && P='a b'; echo \"$P\" | claude --model opus -p \"$(cat p.md) \\%\" <x\n@daily ./run.sh")
}

func FuzzJobStore(f *testing.F) {
	fuzzFile(f, "cron/jobs.json",
		`{"version":1,"jobs":[{"id":"j","schedule":{"kind":"every","everyMs":6e4},"payload":{"message":"Ask me.\n\u00e9","argv":["a","b c"]},"state":{"runningAtMs":1790000000000}},]}`,
		`{"jobs":{"h":{"prompt":"x","skills":["a"],"schedule":{"kind":"once","run_at":"2026-01-01"},"last_status":"ok"}}} // c`,
		`{"scheduledTasks":[{"id":"a","fireAt":"x","cronExpression":"* * * * *"}]}`, `{"tasks":[{"cron":"1 1 1 1 1","prompt":"","createdAt":1790000000000}]}`)
}

func FuzzAutomation(f *testing.F) {
	fuzzFile(f, "automations/a/automation.toml", "version = 1\nprompt = \"\"\"\nAsk \\\n  me.\"\"\"\nrrule = 'FREQ=DAILY;BYHOUR=9'\ncwds = [\"~\"]\n")
}

// FuzzSettings puts the fuzzer's bytes in one of the files that decide what a job of each runtime may do.
func FuzzSettings(f *testing.F) {
	const prompt = "Run `cd a && git push | tee b.log`, then run npm test and save it to c.md."
	seeds := [][2]string{
		{"steps.md", prompt + "\n\nRun this:\n\n```sh\n$ for x in a; do rm \"$x\"; done <<E\nE\n```\n"},
		{".claude/settings.json", `{"permissions": {"allow": ["Bash(git *)", "Edit(//a/**)"], "deny": ["Bash(rm:*)"]}, "hooks": {"PreToolUse": [{"matcher": "B.*"}]}}`},
		{".codex/config.toml", "sandbox_mode = 'workspace-write'\n[sandbox_workspace_write]\nwritable_roots = ['/a']\n[projects.'/a']\ntrust_level = 'trusted'\n"},
		{".codex/rules/a.rules", `prefix_rule(pattern = ["git", ["push", "pull"]], decision = "forbidden")`},
		{".gemini/policies/a.toml", "[[rule]]\ntoolName = 'run_shell_command'\ncommandRegex = 'git.*'\ndecision = 'allow'\npriority = 5\n"},
		{".openclaw/openclaw.json", `{$include: "openclaw.json", agents: {list: [{id: "a", model: {primary: "b/c"}}]}, tools: {exec: {security: "allowlist"}}}`},
		{".openclaw/cron/runs/o.jsonl", `{"ts": 1790000000000, "action": "finished", "status": "ok", "durationMs": 5, "usage": {"total_tokens": 7}}`},
		{".hermes/config.yaml", "approvals: {deny: ['git *'], cron_mode: deny}\nskills: {disabled: [a]}\ntelegram: {home_channel: 1}\n"},
		{".hermes/cron/usage_audit.jsonl", `{"ts": "2026-09-30T12:00:00Z", "job_id": "h", "total_tokens": 7, "duration_ms": 5}`},
		{".sweepd/roster.json", `{"schema_version": 1, "stores": {"/a": ["b", "c"]}, "jobs": [{"id": "b", "path": "a"}]}`},
	}
	files := map[string]string{
		"crontab": "0 7 * * * claude -p 'Follow ~/steps.md.'\n0 8 * * * codex exec --skip-git-repo-check 'Follow ~/steps.md.'\n" +
			"0 9 * * * gemini --skip-trust -p 'Follow ~/steps.md.'\n",
		".openclaw/cron/jobs.json": `{"version": 1, "jobs": [{"id": "o", "schedule": {"kind": "every", "everyMs": 6e6}, "payload": {"message": "` + prompt + `"}}]}`,
		".hermes/cron/jobs.json":   `{"jobs": [{"id": "h", "schedule": {"kind": "interval", "minutes": 60}, "deliver": "telegram", "prompt": "` + prompt + `"}]}`,
	}
	for i, seed := range seeds {
		files[seed[0]] = seed[1]
		f.Add(uint8(i), seed[1])
	}
	shared := newScratch(f, files)
	f.Setenv("HOME", shared.root)
	f.Setenv("CLAUDE_CONFIG_DIR", "")
	f.Setenv("CODEX_HOME", "")
	f.Fuzz(func(t *testing.T, which uint8, content string) {
		s, seed := *shared, seeds[int(which)%len(seeds)]
		s.t = t
		s.write(seed[0], content)
		defer s.write(seed[0], seed[1])
		checkSound(t, s.sweep())
	})
}
