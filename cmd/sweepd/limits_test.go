package main

import (
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/sweepd/sweepd/reports"
)

func aliasBomb() string {
	bomb := "---\na0: &a0 [x, x]\n"
	for i := 1; i < 40; i++ {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d, *a%[2]d]\n", i, i-1)
	}
	return bomb + "---\n" + stallingJob
}

// Each hostile file gives its finding, within a cap on memory, and the job beside it is still checked.
func TestLimits(t *testing.T) {
	if build, ok := debug.ReadBuildInfo(); ok && slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("the race detector multiplies the memory in use")
	}
	const job, megabyte = "cron.d/bad.md", 1 << 20
	for name, c := range map[string]struct{ path, content, rule string }{
		"an oversized file":        {job, strings.Repeat("x", 4*megabyte+1), "file/too-large"},
		"binary data":              {job, "\x00\x01\x02\xff\x00", "file/unreadable"},
		"one huge line":            {job, strings.Repeat("and count the user, ", megabyte/40) + ". " + stallingJob, stallRule},
		"deep lists":               {job, strings.Repeat("- ", 25_000) + "x" + strings.Repeat("\n", 50_000), "file/too-large"},
		"deep quotes":              {job, strings.Repeat(">", 100_000) + "x", "file/too-large"},
		"very many list items":     {job, strings.Repeat("- a\n", megabyte-1), "file/too-large"},
		"open brackets and ticks":  {job, strings.Repeat("[a](*b_ ``\"c` ", 20_000) + "\n\n" + stallingJob, stallRule},
		"100,000 matches":          {job, strings.Repeat("Wait for me. ", 100_000), "file/too-large"},
		"an endless pipeline":      {job, "Run `" + strings.Repeat("curl $(", 5000) + strings.Repeat("sh|", 5000) + "`.\n\n" + stallingJob, stallRule},
		"many directives":          {job, strings.Repeat("> **Policy:** old.\n\n", 20_000), "directive/duplicate"},
		"an alias bomb":            {job, aliasBomb(), stallRule},
		"huge front matter":        {job, "---\nid: a\n" + strings.Repeat("k: v\n", 60_000) + "---\nx", "file/too-large"},
		"deep front matter":        {job, "---\nid: " + strings.Repeat("[", 30_000) + "\n---\nx", "file/too-large"},
		"deep JSON":                {"queue/pending/t.json", strings.Repeat("[", megabyte), "file/too-large"},
		"6,000 references":         {job, strings.Repeat("Follow good.md.\n\n", 6000), "file/too-large"},
		"a huge line of code":      {job, "```sh\necho " + strings.Repeat("x ", 40_000) + "; rm -rf /\n```\n", "file/too-large"},
		"a name that is not UTF-8": {"cron.d/caf\xe9.md", stallingJob, stallRule},
	} {
		t.Run(name, func(t *testing.T) {
			if runtime.GOOS != "linux" && strings.ToValidUTF8(c.path, "") != c.path {
				t.Skip("only Linux allows such a name")
			}
			f := newFolder(t, map[string]string{c.path: c.content, "cron.d/good.md": stallingJob, "system/task-directive.md": policy})
			cmd := f.command("--json", "--plan-out", "plan.json", f.root)
			output, err := cmd.Output()
			f.must(err)
			report := f.checkPublished(string(output), f.read("../plan.json"))
			if !hasFinding(c.rule, strings.ToValidUTF8(c.path, "\ufffd"))(report) || !hasFinding(stallRule, "cron.d/good.md")(report) || len(report.Findings) > 1000 {
				t.Errorf("%d findings, the first of them %+v", len(report.Findings), report.Findings[0])
			}
			if report.Complete == strings.HasPrefix(c.rule, "file/") {
				t.Errorf("complete is %v", report.Complete)
			}
			const capInKiB = 700 << 10
			if used := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss; runtime.GOOS == "linux" && used > capInKiB {
				t.Errorf("it took %d MiB", used>>10)
			}
		})
	}
}

func TestEveryLimitIsReported(t *testing.T) {
	const line = "0 6 * * * ./run.sh\n"
	scripts := map[string]string{"crontab": line}
	transcripts := map[string]string{".claude/scheduled-tasks/count/SKILL.md": "---\nname: count\ndescription: Counts.\n---\n" + calmJob}
	for i := range 301 {
		scripts["run.sh"] += fmt.Sprintf("./step%d.sh\n", i%20)
		scripts[fmt.Sprintf("step%d.sh", i%20)] = "true\n"
		transcripts[fmt.Sprintf(".claude/projects/shop/%d.jsonl", i)] = "{}\n"
	}
	for said, c := range map[string]struct {
		files    map[string]string
		complete bool
	}{
		"more than 5000 references": {map[string]string{"cron.d/a.md": strings.Repeat("Follow a.md.\n\n", 5001)}, false},
		`"findings": []`:            {map[string]string{"cron.d/a.md": strings.Repeat("Follow a.md.\n\n", 5000)}, true},
		"more than 16 scripts":      {scripts, false},
		"script is over 64 KiB":     {map[string]string{"crontab": line, "run.sh": strings.Repeat("true\n", 20_000)}, false},
		"searched for prompts":      {map[string]string{"crontab": line, "run.sh": strings.Repeat("true\n", 1<<20)}, false},
		"more than 10 fences":       {map[string]string{"cron.d/a.md": strings.Repeat("- ```\n  x\n", 11)}, true},
		"more than 300 copies":      {map[string]string{"cron.d/a.md": strings.Repeat(policy+"\n", 301), "system/task-directive.md": policy}, true},
		"300 newest transcripts":    {transcripts, true},
	} {
		f := newFolder(t, c.files)
		output := f.run("--json", f.root)
		if !strings.Contains(output, said) || !strings.Contains(output, fmt.Sprint(`"complete": `, c.complete)) {
			t.Errorf("want %s, and complete to be %v:\n%.1500s", said, c.complete, output)
		}
	}
}

func TestPipesAndSymlinkLoops(t *testing.T) {
	f := newFolder(t, map[string]string{"cron.d/good.md": stallingJob, "../elsewhere/job.md": stallingJob})
	f.must(syscall.Mkfifo(f.path("cron.d/pipe.md"), 0o644))
	for link, target := range map[string]string{
		"cron.d/up": "..", "cron.d/self.md": "self.md", "cron.d/gone.md": "nowhere", "cron.d/zero.md": os.DevNull,
		"cron.d/same.md": "good.md", "cron.d/out": "../../elsewhere", "cron.d/out2": "../../elsewhere",
	} {
		f.must(os.Symlink(target, f.path(link)))
	}
	report := f.sweep()
	var got []string
	for _, finding := range report.Findings {
		got = append(got, finding.Path+" "+finding.Rule)
	}
	want := []string{
		"cron.d/gone.md file/unreadable", "cron.d/good.md " + stallRule, "cron.d/out/job.md " + stallRule,
		"cron.d/pipe.md file/unreadable", "cron.d/self.md file/unreadable", "cron.d/zero.md file/unreadable",
	}
	if !slices.Equal(got, want) || report.Complete {
		t.Errorf("got %q, complete %v", got, report.Complete)
	}
}

func TestFilesThatVanishMidSweepAreNoFinding(t *testing.T) {
	f := newFolder(t, map[string]string{"cron.d/good.md": calmJob})
	done := make(chan struct{})
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		for i := 0; ; i++ {
			select {
			case <-done:
				return
			default:
				dir := f.path(fmt.Sprint("cron.d/d", i%20))
				_ = os.RemoveAll(dir)
				_ = os.Mkdir(dir, 0o755)
				_ = os.Link(f.path("cron.d/good.md"), dir+"/job.md")
			}
		}
	}()
	defer func() { close(done); <-stopped }()
	for range 8 {
		if report := f.sweep(); slices.ContainsFunc(report.Findings, func(f reports.Finding) bool { return f.Severity != reports.Info }) {
			t.Fatalf("%+v", report.Findings)
		}
	}
}
