package sweep_test

import (
	"strings"
	"testing"

	"github.com/sweepd/sweepd/reports"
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
		result := s.sweep()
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
	})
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
