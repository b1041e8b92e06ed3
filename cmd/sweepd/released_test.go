package main

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sweepd/sweepd/reports"
)

// released lays out testdata/released, which release a44218b wrote or ran with. Never regenerate it: a later
// release's files go in a folder of their own. $ROOT stands for the workspace, and state/ is its .sweepd, which git would ignore.
func released(t *testing.T) folder {
	t.Parallel()
	f := newFolder(t, nil)
	kept := os.DirFS("testdata/released")
	f.must(fs.WalkDir(kept, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(kept, name)
		if rest, ok := strings.CutPrefix(name, "state/"); ok {
			name = "ws/.sweepd/" + rest
		}
		f.write("../"+name, strings.ReplaceAll(string(content), "$ROOT", f.root))
		return err
	}))
	return f
}

const releasedSettings = "--config=settings.toml"

func (f folder) contains(what, text string, parts ...string) {
	f.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			f.t.Errorf("%s lacks %q:\n%s", what, part, text)
		}
	}
}

// keepsKeys demands that every key and value of a released JSON file is still there once the file has been read and written.
func (f folder) keepsKeys(name string, read any) {
	f.t.Helper()
	var written strings.Builder
	f.must(reports.WriteJSON(&written, read))
	lines := slices.Collect(strings.Lines(strings.ReplaceAll(written.String(), ",\n", "\n")))
	for line := range strings.Lines(strings.ReplaceAll(f.read(name), ",\n", "\n")) {
		at := slices.Index(lines, line)
		if at < 0 {
			f.t.Fatalf("%s loses %s", name, line)
		}
		lines = lines[at+1:]
	}
}

func TestReleasedFilesOpenWhole(t *testing.T) {
	f := released(t)
	report, err := reports.Latest(f.path(".sweepd"))
	f.must(err)
	f.keepsKeys(".sweepd/reports/latest.json", report)
	plan, err := reports.ParsePlan("plan", []byte(f.read("../plan.json")))
	f.must(err)
	f.keepsKeys("../plan.json", plan)
	baseline, err := reports.ParseBaseline("baseline", []byte(f.read("sweepd-baseline.json")))
	f.must(err)
	f.keepsKeys("sweepd-baseline.json", baseline)
}

func TestReleasedReportGivesStatus(t *testing.T) {
	f := released(t)
	// Without --config, this also reads the sweepd.toml that init wrote.
	f.contains("status", f.run("status", f.root), "risky", "[trigger/reprice]", "needs-attention", "1 open", "1 error, 1 warning; 2 accepted")
}

func TestReleasedFingerprintsStillMatch(t *testing.T) {
	f := released(t)
	before, err := reports.Latest(f.path(".sweepd"))
	f.must(err)
	verdicts := func(report *reports.Report) (list []string) {
		for _, finding := range slices.Concat(report.Findings, report.Suppressed) {
			list = append(list, strings.Join([]string{finding.Rule, finding.Fingerprint, finding.Reason}, " "))
		}
		return list
	}
	got, want := verdicts(f.sweep(releasedSettings)), verdicts(before)
	if !slices.Equal(got, want) {
		t.Errorf("findings are %q, want %q", got, want)
	}
	f.contains("the findings", strings.Join(got, "\n"), "trigger/reprice", " baseline", " waiver")
}

func TestReleasedPlanApplies(t *testing.T) {
	f := released(t)
	f.contains("apply", f.run("apply", "plan.json", releasedSettings), "1 applied, 0 skipped, 0 failed")
	f.contains("the job", f.read("cron.d/sweep-floor.md"), "Standing directive", "List the aisles")
}

func TestReleasedJournalsUndo(t *testing.T) {
	f := released(t)
	f.run("undo", releasedSettings)
	f.run("undo", releasedSettings)
	for name, want := range map[string]string{
		"cron.d/prices.md": "---\nschedule: \"25 6 * * *\"\n---\nDiscount the cakes.\n",
		"cron.d/tidy.md":   "---\nschedule: \"20 6 * * *\"\n---\nRun git reset --hard origin/main.\n",
	} {
		if got := f.read(name); got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
}

func TestReleasedMemoryKnowsTheOldDirective(t *testing.T) {
	f := released(t)
	// With a new marker, only the memory can tell that the old text is a directive.
	f.write("system/task-directive.md", "> **House rule:** Report what you did.\n")
	f.run("--repair", releasedSettings)
	if job := f.read("cron.d/prices.md"); strings.Contains(job, "Standing directive") || !strings.Contains(job, "House rule") {
		t.Errorf("the old directive was not replaced:\n%s", job)
	}
}

func TestReleasedCardAndHoldCanBeAnswered(t *testing.T) {
	f := released(t)
	f.contains("the inbox", f.run("inbox", releasedSettings), "card", "held (thin)", `"sign the lease" is hard to undo`)
	for id, text := range map[string]string{"cap-200bc33746d5": "move the shop", "cap-37a18c2a215b": "hmm"} {
		f.run("inbox", "approve", id, releasedSettings)
		f.contains("the queue item", f.read("queue/pending/"+id+".json"), text, "quick-deliver")
	}
	f.contains("status", f.run("status", releasedSettings), "none open")
}

func TestReleasedLedgerRepeatsNoAlert(t *testing.T) {
	f := released(t)
	f.write("cron.d/windows.md", "---\nschedule: \"35 6 * * *\"\n---\nList the windows.\n")
	d := f.startDaemon(releasedSettings)
	d.awaitLog("sent an alert", 1)
	d.stop()
	var alert struct{ New, Cleared []struct{ Item string } }
	f.must(json.Unmarshal([]byte(f.read("../alerts.log")), &alert))
	if len(alert.New) != 1 || alert.New[0].Item != "windows" || len(alert.Cleared) > 0 {
		t.Errorf("the alert is %+v, want the new job alone", alert)
	}
}

func TestReleasedIntakeRereadsNothing(t *testing.T) {
	f := released(t)
	// Other words under the stored size and time would be a new capture if the file were read again.
	modified := time.Unix(0, 1798218589585555004)
	f.write("captures/thin.txt", "ahh\n")
	f.must(os.Chtimes(f.path("captures/thin.txt"), modified, modified))
	f.write("captures/zinc.txt", "zinc\n")
	d := f.startDaemon(releasedSettings)
	d.awaitLog("routed a capture", 1)
	d.stop()
	if records, _ := filepath.Glob(f.path("data/captures/*.json")); len(records) != 3 {
		t.Errorf("the records are %q, want the two released ones and one more", records)
	}
}
