package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/sweepd/sweepd/reports"
)

const (
	germanJob = "Bitte lies jeden Morgen die neuen Nachrichten und schreibe eine kurze Zusammenfassung für das Team, die nicht länger als eine Seite ist.\n"
	// germanWait is what mockModel holds against every text.
	germanWait = "Warte danach, bis Noor die Liste freigegeben hat."
	stall      = "stall/waits-for-person"
)

// mockModel keeps what it is sent. While hold is locked it answers nothing.
type mockModel struct {
	settings string
	hold     sync.RWMutex

	mutex    sync.Mutex
	requests []string
}

func newMockModel(t *testing.T) *mockModel {
	m := &mockModel{}
	answer, _ := json.Marshal(fmt.Sprintf(`{"findings": [{"rule": %q, "quote": %q, "reason": "It waits for Noor."}]}`, stall, germanWait))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		m.mutex.Lock()
		m.requests = append(m.requests, string(body))
		m.mutex.Unlock()
		m.hold.RLock()
		defer m.hold.RUnlock()
		if strings.Contains(string(body), "unreadable") {
			w.WriteHeader(http.StatusBadRequest)
			return
		}
		fmt.Fprintf(w, `{"choices": [{"finish_reason": "stop", "message": {"content": %s}}]}`, answer)
	}))
	t.Cleanup(server.Close)
	m.settings = fmt.Sprintf("[model]\nprovider = \"openai\"\nname = \"mock\"\nbase_url = %q\n", server.URL)
	return m
}

func (m *mockModel) sent() []string {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return slices.Clone(m.requests)
}

func uncheckedWording(report *reports.Report) (ids []string) {
	for _, item := range report.Items {
		if item.Kind == "job" && slices.ContainsFunc(item.Unchecked, func(u reports.Unchecked) bool { return u.What == reports.Wording }) {
			ids = append(ids, item.ID)
		}
	}
	return ids
}

func TestReviewReadsOnlyThePathWithinTheRoots(t *testing.T) {
	model := newMockModel(t)
	f := newFolder(t, map[string]string{
		"../own.toml":   model.settings,
		"../guide.md":   germanJob + "\nAussenseite.\n",
		"../prompt.md":  germanJob + "\nAussenseite.\n",
		"cron.d/a.md":   "Use the `digest` skill.\n",
		"cron.d/b.md":   "Use the `digest` skill, then run `bash scripts/send.sh`.\n",
		"cron.d/c.md":   "Follow the instructions in docs/guide.md.\n",
		"cron.d/off.md": "---\nenabled: false\n---\nSwitched off.\n",
		"skills/digest/SKILL.md": "---\nname: digest\ndescription: Zusammenfassung\n---\n## Setup\n\nEinrichtung.\n\n```sh\nmake einrichten\n```\n\n" +
			"## Workflow\n\n" + germanJob + "\n" + germanWait + "\n\n## Troubleshooting\n\nFehlersuche.\n",
		"skills/idle/SKILL.md": "---\nname: idle\ndescription: Unreached.\n---\n" + germanWait + "\n",
		"scripts/send.sh":      "#!/bin/sh\nif [ \"$1\" = --reset ]; then\n  zuruecksetzen\nfi\necho \"" + germanWait + "\"\nversenden\n",
		"docs/.keep":           "",
	})
	f.must(os.Symlink(f.path("../guide.md"), f.path("docs/guide.md")))
	f.must(os.Symlink(f.path("../prompt.md"), f.path("cron.d/d.md")))
	if got := uncheckedWording(f.sweep("--config", "own.toml")); len(got) != 4 {
		t.Fatalf("unchecked with no review: %v", got)
	}

	report := f.sweep("--config", "own.toml", "--review")
	sent := strings.Join(model.sent(), "\n")
	for text, times := range map[string]int{
		"## Workflow": 1, "versenden": 1, "Einrichtung": 0, "einrichten": 0, "## Setup": 0, "Fehlersuche": 0, "```": 0,
		"zuruecksetzen": 0, "Aussenseite": 0, "Unreached": 0, "Switched off": 0,
	} {
		if got := strings.Count(sent, text); got != times {
			t.Errorf("%q was sent %d times, want %d", text, got, times)
		}
	}
	if got := uncheckedWording(report); !slices.Equal(got, []string{"c", "d"}) || !report.Complete {
		t.Errorf("unchecked: %v; complete: %v", got, report.Complete)
	}
	added := slices.DeleteFunc(report.Findings, func(f reports.Finding) bool { return f.Source != "model" })
	if len(added) != 1 {
		t.Fatalf("added %+v", added)
	}
	got := fmt.Sprint(added[0].Severity, " ", added[0].Line, added[0].Items, added[0].Via)
	if want := "error 17 [a b] [cron.d/a.md skills/digest/SKILL.md]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestReviewAloneCanTellThatAModelsWaiverIsUnused(t *testing.T) {
	const waiver = "[[waiver]]\nrule = \"" + stall + "\"\nreason = \"Noor is always there\"\n"
	model := newMockModel(t)
	f := newFolder(t, map[string]string{"cron.d/a.md": germanJob})
	for _, test := range []struct {
		settings, flag string
		isUnused       bool
	}{
		{waiver, "--all", true},
		{waiver + "source = \"model\"\n", "--all", false},
		{waiver + model.settings, "--all", false},
		{waiver + model.settings, "--review", true},
		{strings.Replace(waiver, stall, "queue/stuck", 1) + model.settings, "--all", true},
	} {
		f.write("../own.toml", test.settings)
		findings := f.sweep("--config", "own.toml", test.flag).Findings
		if slices.ContainsFunc(findings, func(f reports.Finding) bool { return f.Rule == "waiver/unused" }) != test.isUnused {
			t.Errorf("%+v: got %+v", test, findings)
		}
	}
}

func TestReviewIsRefusedInAFileFoundInARoot(t *testing.T) {
	f := newFolder(t, map[string]string{"sweepd.toml": "[model]\nreview = true\n"})
	cmd := f.command(f.root)
	if output, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != 2 || !strings.Contains(string(output), "--config") {
		t.Errorf("exit %d: %s", cmd.ProcessState.ExitCode(), output)
	}
}

func TestReviewByTheDaemonHoldsUpNoSweepAndAsksOnce(t *testing.T) {
	model := newMockModel(t)
	f := newFolder(t, map[string]string{"../own.toml": model.settings + "review = true\n", "cron.d/a.md": germanJob + "\n" + germanWait + "\n"})
	model.hold.Lock()
	release := sync.OnceFunc(model.hold.Unlock)
	defer release()
	d := f.startDaemon("--config", "own.toml")
	d.eventually("the first call", func() bool { return len(model.sent()) == 1 })
	f.write("cron.d/b.md", "Count the crates.\n")
	waiting := d.awaitReport("a sweep while the model is silent", func(r *reports.Report) bool { return len(r.Items) == 2 })
	if waiting.Complete || len(uncheckedWording(waiting)) != 1 {
		t.Errorf("before the answer: %+v", waiting)
	}
	release()
	isReviewed := func(r *reports.Report) bool {
		return r.Complete && hasFinding(stall, "cron.d/a.md")(r) && uncheckedWording(r) == nil
	}
	d.awaitReport("the model's finding", isReviewed)
	d.stop()

	f.must(os.Remove(f.path(".sweepd/reports/latest.json")))
	d = f.startDaemon("--config", "own.toml")
	if first := d.awaitReport("a report", anyReport); !isReviewed(first) {
		t.Errorf("after a restart: %+v", first)
	}
	f.write("cron.d/b.md", germanWait+"\n")
	d.awaitReport("a finding in the changed job", hasFinding(stall, "cron.d/b.md"))
	if d.stop(); len(model.sent()) != 3 {
		t.Errorf("%d calls for three texts", len(model.sent()))
	}
}

func TestReviewByTheDaemonKeepsToMaxCalls(t *testing.T) {
	model := newMockModel(t)
	settings := model.settings + "review = true\nmax_calls = 2\n"
	f := newFolder(t, map[string]string{
		"../own.toml": settings, "cron.d/a.md": "Count what is unreadable.\n", "cron.d/b.md": "Count the crates.\n", "cron.d/z.md": germanJob,
	})
	skips := func(text string, times int) func(*reports.Report) bool {
		return func(r *reports.Report) bool { return strings.Count(fmt.Sprint(r.Skipped), text) == times }
	}
	d := f.startDaemon("--config", "own.toml")
	if report := d.awaitReport("the limit", skips("max_calls", 1)); report.Complete || uncheckedWording(report) != nil || !skips("HTTP 400", 1)(report) {
		t.Errorf("at the limit: %+v", report)
	}
	f.write("cron.d/c.md", "Count the shelves.\n")
	if d.awaitReport("the limit after a change", skips("max_calls", 2)); len(model.sent()) != 2 {
		t.Errorf("%d calls", len(model.sent()))
	}
	f.write("../own.toml", "schedule = \"@every 1s\"\n"+strings.Replace(settings, "= 2", "= 1", 1))
	d.awaitReport("the rest read, a call for each scheduled sweep", func(r *reports.Report) bool { return skips("review", 1)(r) && skips("HTTP 400", 1)(r) })
	d.stop()
}
