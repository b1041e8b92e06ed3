package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func (d *runningDaemon) sweeps() int { return strings.Count(d.logged(), `"cause":`) }

func TestDaemonDoesNotSweepForFilesThatCannotMatter(t *testing.T) {
	d := startOn(t, map[string]string{"cron.d/a.md": "Follow [the steps](../notes/steps.md).\n", "notes/diary.md": "", "photos/.keep": ""})
	for i, name := range []string{"photos/one.jpg", "notes/diary.md", "photos/new/two.jpg", "photos/new/list.json"} {
		d.write(name, "{}")
		d.awaitLog("do not matter", i+1)
	}
	if d.sweeps() != 1 {
		t.Errorf("%d sweeps, want only the first", d.sweeps())
	}
	d.write("notes/steps.md", stallingJob)
	d.awaitReport("the file that a job was missing", hasFinding(stallRule, "notes/steps.md"))
	d.write("photos/other/.keep", "")
	d.write("photos/other/cron.d/b.md", stallingJob)
	d.awaitReport("a job in a folder that did not matter", hasFinding(stallRule, "photos/other/cron.d/b.md"))
}

func TestHealthyQueueItemsAddNoHistory(t *testing.T) {
	d := startOn(t, map[string]string{"cron.d/a.md": calmJob, "queue/pending/.keep": "", "queue/active/.keep": "", "queue/done/.keep": ""})
	d.write("queue/pending/t.json", `{"id": "t", "description": "Count the shelves."}`)
	d.awaitLog("nothing changed", 1)
	for _, move := range [][2]string{{"pending", "active"}, {"active", "done"}} {
		before := d.sweeps()
		d.must(os.Rename(d.path("queue/"+move[0]+"/t.json"), d.path("queue/"+move[1]+"/t.json")))
		d.awaitLog(`"cause":`, before+1)
	}
	d.stop()
	if stored := d.storedReports(); stored != 1 {
		t.Errorf("%d reports are in the history", stored)
	}
	d.awaitReport("latest.json to catch up", hasItems(2))
	history, _ := filepath.Glob(d.path(".sweepd/reports/sweep-*.json"))
	if content, err := os.ReadFile(history[0]); err != nil || strings.Contains(string(content), "queue/done") {
		t.Errorf("writing latest.json changed the report that it was a link to (%v)", err)
	}
}

func TestReportsAreCappedInBytes(t *testing.T) {
	t.Parallel()
	files := map[string]string{"sweepd.toml": "keep_megabytes = 1\n"}
	for i := range 150 {
		files[fmt.Sprintf("cron.d/%d.md", i)] = stallingJob
	}
	f := newFolder(t, files)
	const sweeps = 6
	for range sweeps {
		f.run(f.root)
	}
	names, _ := filepath.Glob(f.path(".sweepd/reports/*-*.json"))
	var total int64
	var newest os.FileInfo
	for _, name := range names {
		info, err := os.Stat(name)
		f.must(err)
		total, newest = total+info.Size(), info
	}
	if total > 1e6 || len(names) < 4 || len(names) >= 2*sweeps {
		t.Errorf("%d files of %d bytes are kept", len(names), total)
	}
	if latest, err := os.Stat(f.path(".sweepd/reports/latest.json")); err != nil || !os.SameFile(latest, newest) {
		t.Errorf("latest.json is a second copy (%v)", err)
	}
}
