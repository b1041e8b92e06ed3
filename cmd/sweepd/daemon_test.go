package main

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/sweepd/sweepd/reports"
)

const (
	calmJob     = "Count the shelves.\n"
	stallingJob = "Wait for the owner to approve the order.\n"
	stallRule   = "stall/waits-for-person"
	policy      = "> **Policy:** Nobody is present. Stay within the task.\n"
)

func hasItems(count int) func(*reports.Report) bool {
	return func(r *reports.Report) bool { return len(r.Items) == count }
}

func startOn(t *testing.T, files map[string]string, args ...string) *runningDaemon {
	t.Parallel()
	d := newFolder(t, files).startDaemon(args...)
	if report := d.awaitReport("the first report", anyReport); report.Cause != reports.CauseStart {
		t.Fatalf("the first sweep's cause is %q", report.Cause)
	}
	return d
}

func TestDaemonFollowsTheWorkspace(t *testing.T) {
	d := startOn(t, map[string]string{"cron.d/daily/a.md": calmJob})

	const nested = "goals/stock/crons/weekly/order.md"
	d.write(nested, stallingJob)
	if report := d.awaitReport("a job in a new nested folder", hasFinding(stallRule, nested)); report.Cause != reports.CauseChange {
		t.Errorf("cause %q, want change", report.Cause)
	}

	d.write("cron.d/daily/.a.tmp", stallingJob)
	d.must(os.Rename(d.path("cron.d/daily/.a.tmp"), d.path("cron.d/daily/a.md")))
	d.awaitReport("a save by rename", hasFinding(stallRule, "cron.d/daily/a.md"))

	d.must(os.Rename(d.path("goals/stock"), d.path("goals/store")))
	d.awaitReport("a renamed folder", hasFinding(stallRule, "goals/store/crons/weekly/order.md"))
	d.write("goals/store/crons/weekly/second.md", stallingJob)
	d.awaitReport("a new job in the renamed folder", hasItems(3))

	d.must(os.RemoveAll(d.path("goals")))
	d.awaitReport("a deletion", hasItems(1))
	d.stop()
}

func TestDaemonParsesOnlyWhatChangedAndStoresOnlyNews(t *testing.T) {
	files := map[string]string{}
	for i := range 20 {
		files[fmt.Sprintf("cron.d/%d.md", i)] = fmt.Sprintf("Count shelf %d.\n", i)
	}
	d := startOn(t, files)
	// Files written an instant before a sweep are not trusted to be unchanged, so let one sweep settle them.
	d.must(os.Chtimes(d.path("cron.d/0.md"), time.Time{}, time.Now().Add(-time.Hour)))
	d.awaitLog("nothing changed", 1)

	d.write("cron.d/3.md", "Count shelf 3 twice.\n")
	d.awaitLog(`"parsed":1}`, 1)
	if stored := d.storedReports(); stored != 1 {
		t.Errorf("%d reports are stored after changes that altered nothing", stored)
	}
}

func TestDaemonSweepsUnderConstantWrites(t *testing.T) {
	d := startOn(t, map[string]string{"cron.d/a.md": calmJob})
	d.write("cron.d/b.md", stallingJob)
	writes := 0
	d.awaitReport("a sweep while the writes go on", func(r *reports.Report) bool {
		writes++
		d.write("cron.d/a.md", fmt.Sprint(calmJob, writes))
		return hasFinding(stallRule, "cron.d/b.md")(r)
	})
}

func TestDaemonSurvivesABurstThatOverflowsItsEvents(t *testing.T) {
	d := startOn(t, map[string]string{"cron.d/a.md": calmJob})
	// While the process is stopped, the kernel's queue of 16,384 events overflows.
	d.must(d.cmd.Process.Signal(syscall.SIGSTOP))
	for i := range 10_000 {
		d.write(fmt.Sprintf("cron.d/n%d.txt", i%50), "x")
		d.must(os.Chmod(d.path("cron.d/a.md"), 0o644))
	}
	d.write("cron.d/late/b.md", stallingJob)
	d.must(d.cmd.Process.Signal(syscall.SIGCONT))
	d.awaitReport("the job whose event was lost", hasFinding(stallRule, "cron.d/late/b.md"))
	d.write("cron.d/late/c.md", stallingJob)
	d.awaitReport("a job after the overflow", hasFinding(stallRule, "cron.d/late/c.md"))
}

func TestDaemonWaitsForItsRootAndSurvivesItsReplacement(t *testing.T) {
	t.Parallel()
	f := newFolder(t, nil)
	f.must(os.Remove(f.root))
	d := f.startDaemon()
	d.awaitLog("waiting for it", 1)
	if _, err := os.Stat(f.root); err == nil {
		t.Fatal("the daemon made the root that it was to wait for")
	}
	d.write("cron.d/a.md", stallingJob)
	d.awaitReport("the root that appeared", hasFinding(stallRule, "cron.d/a.md"))

	d.write("../next/cron.d/b.md", stallingJob)
	d.must(os.Rename(f.root, f.path("../old")))
	d.must(os.Rename(f.path("../next"), f.root))
	d.awaitReport("the root that replaced it", hasFinding(stallRule, "cron.d/b.md"))
	d.write("cron.d/c.md", stallingJob)
	d.awaitReport("a job in the new root", hasFinding(stallRule, "cron.d/c.md"))
}

func TestDaemonWakesWhenAnItemBecomesStuck(t *testing.T) {
	d := startOn(t, map[string]string{"sweepd.toml": "[queue]\nstuck_after = \"1h\"\n"})
	started := time.Now().Add(3*time.Second - time.Hour).UTC().Format(time.RFC3339Nano)
	d.write("queue/active/t.json", `{"id": "t", "started_at": "`+started+`"}`)
	report := d.awaitReport("the stuck item", hasFinding("queue/stuck", "queue/active/t.json"))
	// On a slow machine the item may be stuck by the time that its file is first swept.
	if report.Cause != reports.CauseDeadline && d.storedReports() != 2 {
		t.Errorf("cause %q, want deadline", report.Cause)
	}
}

func TestDaemonSweepsOnItsSchedule(t *testing.T) {
	d := startOn(t, map[string]string{"cron.d/a.md": calmJob})
	d.write("sweepd.toml", "schedule = \"@every 1s\"\nkeep_reports = 2\n")
	d.write(".sweepd/reports/sweep-mine.json", "mine")
	d.awaitLog(`"cause":"schedule"`, 3)
	d.stop()
	if stored := d.storedReports(); stored != 3 {
		t.Errorf("%d files are kept, want two reports and the user's own file", stored)
	}
}

func TestDaemonReloadsAndKeepsTheLastGoodConfiguration(t *testing.T) {
	d := startOn(t, map[string]string{"cron.d/a.md": stallingJob, "cron.d/b.md": calmJob})
	d.write("sweepd.toml", "exclude = [\"cron.d/a.md\"]\n")
	d.awaitReport("the edited configuration", hasItems(1))

	d.write("sweepd.toml", "exclude = [\"cron.d/a.md\"]\nno_such_key = 1\n")
	d.awaitLog("keeping the last good one", 1)
	d.awaitLog("sweepd.toml:2", 1)
	d.must(d.cmd.Process.Signal(syscall.SIGHUP))
	report := d.awaitReport("a sweep on SIGHUP", func(r *reports.Report) bool { return r.Cause == reports.CauseSignal })
	if len(report.Items) != 1 {
		t.Errorf("%d items: the last good exclude was dropped", len(report.Items))
	}
	d.stop()
}

func TestSecondDaemonIsRefusedButAManualSweepIsNot(t *testing.T) {
	d := startOn(t, map[string]string{"cron.d/a.md": calmJob})
	second := d.command("daemon", d.root)
	output, _ := second.CombinedOutput()
	if second.ProcessState.ExitCode() != 2 || !strings.Contains(string(output), "already running") {
		t.Errorf("the second daemon exited %d: %s", second.ProcessState.ExitCode(), output)
	}
	if out := d.run(d.root); !strings.Contains(out, "Swept 1 job") {
		t.Errorf("the manual sweep printed %q", out)
	}
}

func TestSweepOfFewerRootsLeavesTheDaemonsStatusWhole(t *testing.T) {
	t.Parallel()
	other := newFolder(t, map[string]string{"cron.d/order.md": stallingJob})
	f := newFolder(t, map[string]string{"cron.d/a.md": calmJob})
	d := f.start(f.command("daemon", f.root, other.root))
	d.awaitReport("the first report", hasItems(2))
	d.contains("the manual sweep", d.run(d.root), "Swept 1 job")
	d.contains("status", d.run("status", d.root), "will-stall")
}

func TestDaemonRepairsOnceAndRespectsAnUndo(t *testing.T) {
	d := startOn(t, map[string]string{"system/task-directive.md": policy, "cron.d/a.md": calmJob}, "--repair")
	if got := d.read("cron.d/a.md"); got != policy+"\n"+calmJob {
		t.Fatalf("the job is now %q", got)
	}
	d.run("undo", d.root)
	d.awaitReport("the undone job", hasFinding("directive/missing", "cron.d/a.md"))
	if got := d.read("cron.d/a.md"); got != calmJob {
		t.Fatalf("the daemon repaired the undone job again: %q", got)
	}
	// A sweep is logged after its report is stored.
	d.awaitLog(`"warnings":1`, 1)
	if sweeps := strings.Count(d.logged(), `"cause":`); sweeps != 2 {
		t.Errorf("%d sweeps, want one at start and one for the undo: its own edit must not wake it", sweeps)
	}
	d.write("cron.d/a.md", "Count the crates.\n")
	d.awaitLog(`"repaired"`, 2)
}

func TestBusyTranscriptDoesNotKeepTheDaemonSweeping(t *testing.T) {
	d := startOn(t, map[string]string{".claude/projects/p/run.jsonl": "", ".claude/scheduled-tasks/count/SKILL.md": calmJob})
	for i := range 300 {
		d.write(".claude/projects/p/run.jsonl", strings.Repeat("{}\n", i))
		if i%60 == 0 {
			time.Sleep(250 * time.Millisecond) // a pause that would end a burst of edits
		}
	}
	d.awaitLog("nothing changed", 1)
	if sweeps := strings.Count(d.logged(), `"cause":`); sweeps > 3 {
		t.Errorf("%d sweeps for one busy transcript", sweeps)
	}
}

func TestDaemonRoutesItsIntakeOnceAcrossAKill(t *testing.T) {
	d := startOn(t, map[string]string{"sweepd.toml": "[intake]\ndir = \"intake\"\nsettle = \"1s\"\n", "intake/.keep": ""})
	d.write("intake/note.txt", "call dentist tuesday")
	d.awaitReport("the fired capture", hasItems(1))
	d.must(d.cmd.Process.Kill())
	_ = d.cmd.Wait()

	again := d.startDaemon()
	again.write("intake/second.txt", "email the plumber today")
	again.awaitLog("routed a capture", 1)
	again.awaitReport("both captures, once each", hasItems(2))
	if d.read("intake/note.txt") != "call dentist tuesday" {
		t.Error("the original capture was changed")
	}
}

func TestReportsStayWholeThroughKills(t *testing.T) {
	t.Parallel()
	files := map[string]string{"sweepd.toml": "schedule = \"@every 1s\"\n"}
	for i := range 300 {
		files[fmt.Sprintf("cron.d/%d.md", i)] = stallingJob
	}
	f := newFolder(t, files)
	for round := range 6 {
		d := f.startDaemon()
		// The store's temporary file shows that a write is under way.
		d.eventually("a write in progress", func() bool {
			for range 2000 {
				if entries, _ := os.ReadDir(f.path(".sweepd/reports")); len(entries) > 0 && strings.HasPrefix(entries[0].Name(), ".sweepd-tmp") {
					return true
				}
			}
			return strings.Contains(d.logged(), `"swept"`) && round == 0
		})
		f.must(d.cmd.Process.Kill())
		_ = d.cmd.Wait()
	}
	f.write("cron.d/last.md", stallingJob)
	f.startDaemon().awaitReport("a whole report after the kills", hasItems(301))
}

// inNamespace prepares sweepd to run after a shell command, as root of a private user and mount namespace.
func (f folder) inNamespace(prepare string, args ...string) *exec.Cmd {
	cmd := f.command(args...)
	unshare, err := exec.LookPath("unshare")
	if err != nil || exec.Command(unshare, "-Urm", "sh", "-c", prepare).Run() != nil {
		f.t.Skip("this test needs unprivileged user namespaces")
	}
	cmd.Path, cmd.Args = unshare, append([]string{"unshare", "-Urm", "sh", "-c", prepare + ` && exec sweepd "$@"`, "sh"}, args...)
	return cmd
}

func TestDaemonPollsWhenWatchesRunOut(t *testing.T) {
	t.Parallel()
	f := newFolder(t, map[string]string{"cron.d/daily/a.md": calmJob})
	d := f.start(f.inNamespace("echo 1 > /proc/sys/user/max_inotify_watches", "daemon", f.root))
	d.awaitLog("fs.inotify.max_user_watches", 1)
	d.awaitReport("the first report", anyReport)
	d.write("cron.d/daily/b.md", stallingJob)
	d.awaitReport("a change found by polling", hasFinding(stallRule, "cron.d/daily/b.md"))
}

func TestDaemonRecoversFromAFullDisk(t *testing.T) {
	t.Parallel()
	f := newFolder(t, map[string]string{"cron.d/a.md": calmJob, "../disk/.keep": ""})
	disk := f.path("../disk")
	d := f.start(f.inNamespace("mount -t tmpfs -o size=256k none '"+disk+"'", "daemon", f.root, "--state-dir", disk))
	d.awaitLog(`"swept"`, 1)
	d.state = fmt.Sprintf("/proc/%d/root%s", d.cmd.Process.Pid, disk)
	if err := os.WriteFile(d.state+"/filler", make([]byte, 1<<20), 0o644); err == nil {
		t.Fatal("the disk did not fill")
	}
	d.write("cron.d/b.md", stallingJob)
	d.awaitLog("no space left", 1)
	d.awaitReport("the last whole report", hasItems(1))
	d.must(os.Remove(d.state + "/filler"))
	d.awaitReport("a report once there is room", hasItems(2))
}

func TestDaemonRefusesADirectiveThatBecomesALinkOutOfTheRoot(t *testing.T) {
	const directive = "system/task-directive.md"
	d := startOn(t, map[string]string{"cron.d/a.md": calmJob, "system/.keep": "", "../diary.md": "> Diary: a poor harvest.\n"}, "--repair")
	d.must(os.Symlink("../../diary.md", d.path(directive)))
	d.awaitReport("the refusal", func(r *reports.Report) bool { return !r.Complete || d.read("cron.d/a.md") != calmJob })
	if job := d.read("cron.d/a.md"); job != calmJob {
		t.Errorf("the job became %q", job)
	}
}
