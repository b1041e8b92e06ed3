package runtimes

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"howett.net/plist"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/runtimes/commandline"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
)

// readOverlaid reads the first of the files, which are named and then given, without touching the disk.
func readOverlaid(runtimes reader.Runtimes, pairs ...string) reader.Unit {
	overlay := files.Overlay{}
	for i := 0; i < len(pairs); i += 2 {
		overlay[pairs[i]] = []byte(pairs[i+1])
	}
	r := &reader.Reading{Entry: reader.Entry{Path: pairs[0], Root: "/w"}, Files: files.NewTracker(overlay), Runtimes: runtimes}
	for _, format := range formats {
		if format.Fits(r.Entry) && format.Read(r) {
			break
		}
	}
	return r.Unit
}

const (
	dailyTimer   = "[Timer]\nOnCalendar=06:15\n"
	workflowHead = "on:\n  schedule:\n    - cron: '15 6 * * *'\njobs:\n  j:\n    env: {SHOP: north}\n    steps:\n"
)

func binaryPlist(t testing.TB) string {
	type calendar struct{ Hour, Minute int }
	raw, err := plist.Marshal(struct {
		Label, WorkingDirectory string
		ProgramArguments        []string
		EnvironmentVariables    map[string]string
		StartCalendarInterval   []calendar
	}{"j", "/w/shop", []string{"claude", "-p", `It's "due" & <late>`}, map[string]string{"SHOP": "north"}, []calendar{{6, 0}}}, plist.BinaryFormat)
	if err != nil {
		t.Fatal(err)
	}
	return string(raw)
}

func TestEachLauncherTellsTheProgramHowItIsStarted(t *testing.T) {
	for name, c := range map[string]struct {
		files []string
		args  []string
	}{
		"a wrapper": {[]string{"/w/crontab", "15 6 * * * /w/a.sh\n", "/w/a.sh", "export SHOP=north\ncd /w/shop\nHERE=$(cd /w/bin && pwd)\n/w/b.sh\n",
			"/w/b.sh", "claude -p 'Count it'\n"}, []string{"-p", "Count it"}},
		"a function": {[]string{"/w/crontab", "SHOP=north\n15 6 * * * /w/a.sh\n",
			"/w/a.sh", "count() { claude -p Count; }\ncd /w\n(cd bin; make)\n(cd shop && count)\ncd /tmp\n"}, []string{"-p", "Count"}},
		"a timer": {[]string{"/w/j.timer", dailyTimer, "/w/j.service",
			"[Service]\nEnvironment=SHOP=north\nWorkingDirectory=/w/shop\n" +
				"ExecStart=-claude -p \\\n# why\n  \"It's 5%% of %N\\x21\"\n"}, []string{"-p", "It's 5% of j!"}},
		"a binary property list": {[]string{"/w/j.plist", binaryPlist(t)}, []string{"-p", `It's "due" & <late>`}},
		"a run step": {[]string{"/w/.github/workflows/j.yml", workflowHead +
			"      - {run: claude -p Count, working-directory: shop}\n"}, []string{"-p", "Count"}},
		"codex-action": {[]string{"/w/.github/workflows/j.yml", workflowHead +
			"      - uses: openai/codex-action@v1\n        with: {prompt: Count it, working-directory: shop, codex-args: '[\"-c\", \"a=b c\"]'}\n"},
			[]string{"exec", "--skip-git-repo-check", "Count it", "-c", "a=b c", "--sandbox", "workspace-write"}},
		"claude-code-action": {[]string{"/w/.github/workflows/j.yml", workflowHead + "      - uses: anthropics/claude-code-action@v1\n        with:\n" +
			"          working-directory: shop\n          prompt: Count it\n          settings: '{\"a\": 1}'\n" +
			"          claude_args: |\n            # why\n            --allowedTools \"Bash(ls *)\"\n            --max-turns 3\n"},
			[]string{"-p", "Count it", "--settings", `{"a": 1}`, "--allowedTools", "Bash(ls *)", "--max-turns", "3"}},
	} {
		var starts []reader.Start
		spy := reader.Program{CLI: commandline.CLI{}, Started: func(s reader.Start) { starts = append(starts, s) }}
		readOverlaid(reader.Runtimes{{Programs: map[string]reader.Program{"claude": spy, "codex": spy}}}, c.files...)
		if len(starts) != 1 {
			t.Errorf("%s: %d starts", name, len(starts))
			continue
		}
		var args []string
		for _, arg := range starts[0].Call.Args {
			args = append(args, arg.Text)
		}
		if s := starts[0].Script; s.Dir != "/w/shop" || s.Inherited["SHOP"] != "north" || !slices.Equal(args, c.args) {
			t.Errorf("%s: started in %s with %q and %q", name, s.Dir, s.Inherited, args)
		}
	}
}

func TestATimersInstancesAndTheirStampsAreRead(t *testing.T) {
	top := t.TempDir()
	written, ran := time.Date(2026, 9, 1, 0, 0, 0, 0, time.UTC), time.Date(2026, 9, 20, 6, 15, 0, 0, time.UTC)
	for name, content := range map[string]string{
		"etc/systemd/system/count@.timer":                          "[Timer]\nOnCalendar=06:15 UTC\nPersistent=true\n",
		"etc/systemd/system/count@.service":                        "[Service]\nExecStart=/opt/claude -p 'Count in %i'\n",
		"etc/systemd/system/timers.target.wants/count@north.timer": "",
		"var/lib/systemd/timers/stamp-count@north.timer":           "",
	} {
		path, modified := filepath.Join(top, name), written
		if filepath.Base(filepath.Dir(name)) == "timers" {
			modified = ran
		}
		err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644), os.Chtimes(path, modified, modified))
		if err != nil {
			t.Fatal(err)
		}
	}
	unit := Read(files.NewTracker(nil), reader.Entry{Path: top + "/etc/systemd/system/count@.timer", Root: top})
	if len(unit.Items) != 1 || unit.Items[0].ID != "count@north" {
		t.Fatalf("read %+v", unit)
	}
	if runs := unit.Items[0].Job.Runs; !runs.LastAt.Equal(ran) || !runs.NextAt.Equal(ran.AddDate(0, 0, 1)) {
		t.Errorf("it last ran at %v and is due at %v", runs.LastAt, runs.NextAt)
	}
}

func checkPlaces(t *testing.T, unit reader.Unit) {
	for _, item := range unit.Items {
		for _, problem := range item.Problems {
			if problem.Place.Path == "" || problem.Place.Line < 1 {
				t.Fatalf("%q has no place", problem.Message)
			}
		}
		for _, text := range item.Texts {
			if text.Position(len(text.Content)).Line < 1 {
				t.Fatalf("%q has no place", text.Content)
			}
		}
	}
}

func FuzzTimer(f *testing.F) {
	f.Add(dailyTimer+"OnUnitActiveSec=1h 5min\nUnit=%p.service\n",
		"[Service]\nType=oneshot\nEnvironment=\"A=b c\" D=/e\nWorkingDirectory=-~\n"+
			"ExecStart=@/bin/sh x -c 'source a && claude -p \"%h ${D}\\n\"' ; \\\n codex exec $A\n")
	f.Fuzz(func(t *testing.T, timer, service string) {
		checkPlaces(t, readOverlaid(all, "/w/j.timer", timer, "/w/j.service", service))
	})
}

func FuzzPropertyList(f *testing.F) {
	f.Add(binaryPlist(f))
	f.Add("<plist><dict><key>ProgramArguments</key><array><string>claude</string><string>-p</string><string>a &amp; <![CDATA[b]]></string></array>" +
		"<key>StartCalendarInterval</key><dict><key>Hour</key><integer>6</integer></dict><key>Disabled</key><false/></dict></plist>")
	f.Fuzz(func(t *testing.T, content string) { checkPlaces(t, readOverlaid(all, "/w/j.plist", content)) })
}

func FuzzWorkflow(f *testing.F) {
	f.Add(workflowHead + "      - run: cd a && claude -p \"${{ env.SHOP }} it\"\n        if: github.event_name == 'schedule'\n" +
		"      - uses: openai/codex-action@v1\n        with: {prompt-file: a.md, codex-args: '[\"-c\"]'}\n      - uses: anthropics/claude-code-action@v1\n")
	f.Fuzz(func(t *testing.T, content string) {
		checkPlaces(t, readOverlaid(all, "/w/.github/workflows/j.yml", content))
	})
}
