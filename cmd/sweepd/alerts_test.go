package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/sweepd/sweepd/reports"
)

func (f folder) startNotifying(serve http.HandlerFunc, path, settings string) *runningDaemon {
	server := httptest.NewServer(serve)
	f.t.Cleanup(server.Close)
	f.write("../settings.toml", fmt.Sprintf("[notify]\nwebhook = %q\n%s", server.URL+path, settings))
	return f.startDaemon("--config", f.path("../settings.toml"))
}

func TestSavingAJobUnchangedAlertsNobody(t *testing.T) {
	t.Parallel()
	const job, marker = "cron.d/a.md", "cron.d/marker.md"
	alerts := make(chan receivedAlert, 100)
	d := newFolder(t, map[string]string{job: stallingJob}).startNotifying(func(_ http.ResponseWriter, r *http.Request) {
		var alert receivedAlert
		if json.NewDecoder(r.Body).Decode(&alert) == nil {
			alerts <- alert
		}
	}, "", "")
	next := func() receivedAlert {
		d.eventually("an alert", func() bool { return len(alerts) > 0 })
		return <-alerts
	}
	next()
	for _, beginSave := range []func(){
		func() { d.write(job, "") }, func() { d.write(job, "Count") }, func() { d.must(os.Remove(d.path(job))) },
	} {
		beginSave()
		d.awaitReport("the job half saved", func(r *reports.Report) bool { return !hasFinding(stallRule, job)(r) })
		d.write(job, stallingJob)
		d.awaitReport("the job saved", hasFinding(stallRule, job))
	}
	d.write(marker, "Run `git push --force`.\n")
	if got := next(); len(got.New) != 1 || got.New[0].Path != marker || len(got.Cleared) != 0 {
		t.Errorf("the next alert was %+v", got)
	}
}

func TestDiscordConfirmsAndADeletedWebhookIsGivenUp(t *testing.T) {
	t.Parallel()
	var deleted atomic.Bool
	var requests atomic.Int32
	deleted.Store(true)
	d := newFolder(t, map[string]string{"cron.d/a.md": stallingJob}).startNotifying(func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1); r.URL.RawQuery != "thread_id=7&wait=true" {
			t.Errorf("the query is %q", r.URL.RawQuery)
		}
		if deleted.Load() {
			http.NotFound(w, r)
		}
	}, "/hook?thread_id=7", "format = \"discord\"\ncommand = [\"true\"]\n")
	d.awaitLog("404 Not Found", 1)
	// By the time that the other channel tells of a later change, a retry would have come.
	d.write("cron.d/b.md", "Run `git push --force`.\n")
	d.awaitLog(`"sent an alert","channel":"command"`, 2)
	if requests.Load() != 1 {
		t.Fatalf("%d requests", requests.Load())
	}
	deleted.Store(false)
	d.must(d.cmd.Process.Signal(syscall.SIGHUP))
	d.awaitLog(`"sent an alert","channel":"webhook"`, 1)
}

func TestAlertsNameJobsThatComeAndGo(t *testing.T) {
	t.Parallel()
	const daily, once = "---\nschedule: \"15 6 * * *\"\n---\n", "---\nschedule: \"2999-01-01T00:00:00Z\"\n---\n"
	type jobAlert struct {
		Text    string
		Added   []reports.JobName `json:"jobs_added"`
		Removed []reports.JobName `json:"jobs_removed"`
	}
	alerts := make(chan jobAlert, 100)
	f := newFolder(t, map[string]string{"cron.d/shelves.md": daily + calmJob, "cron.d/order.md": daily + stallingJob})
	d := f.startNotifying(func(_ http.ResponseWriter, r *http.Request) {
		var alert jobAlert
		if json.NewDecoder(r.Body).Decode(&alert) == nil {
			alerts <- alert
		}
	}, "", "")
	next := func() jobAlert {
		d.eventually("an alert", func() bool { return len(alerts) > 0 })
		return <-alerts
	}
	if first := next(); len(first.Added) > 0 {
		t.Errorf("the first alert calls jobs new: %+v", first)
	}
	d.write("cron.d/reminder.md", once+"Say that the flour has come.\n")
	d.awaitReport("the reminder", hasItems(3))
	d.must(os.Remove(d.path("cron.d/shelves.md")))
	if got := next(); !strings.Contains(got.Text, "removed (1): shelves") || len(got.Added) != 1 || len(got.Removed) != 1 {
		t.Errorf("the next alert was %+v", got)
	}
}
