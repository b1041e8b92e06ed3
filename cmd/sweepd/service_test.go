package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/sweepd/sweepd/reports"
)

// managed is a daemon with a listener, under a stand-in for systemd that copies each notification to the log.
type managed struct {
	*runningDaemon
	address string
}

func (f folder) startManaged(cmd *exec.Cmd) managed {
	// A socket's path must be short.
	dir, err := os.MkdirTemp("", "notify")
	f.must(err)
	socket, err := net.ListenPacket("unixgram", filepath.Join(dir, "s"))
	f.must(err)
	f.t.Cleanup(func() { _, _ = socket.Close(), os.RemoveAll(dir) })
	cmd.Env = append(cmd.Env, "NOTIFY_SOCKET="+socket.LocalAddr().String())
	cmd.Args = append(cmd.Args, "--listen", "127.0.0.1:0")
	d := f.start(cmd)
	go func() {
		for message := make([]byte, 4096); ; {
			size, _, err := socket.ReadFrom(message)
			if err != nil {
				return
			}
			fmt.Fprintf(d, "%s\n", message[:size])
		}
	}()
	d.awaitLog(`"listening"`, 1)
	return managed{d, regexp.MustCompile(`"address":"([^"]+)"`).FindStringSubmatch(d.logged())[1]}
}

// awaitAnswer waits for a path to give that status, with a body that holds text.
func (m managed) awaitAnswer(path string, status int, text string) {
	m.t.Helper()
	m.eventually(fmt.Sprintf("%s answer %d with %q", path, status, text), func() bool {
		response, err := http.Get("http://" + m.address + path)
		m.must(err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		m.must(err)
		return response.StatusCode == status && strings.Contains(string(body), text)
	})
}

func TestServiceKeepsItsManagerInformed(t *testing.T) {
	t.Parallel()
	f := newFolder(t, map[string]string{"cron.d/a.md": stallingJob})
	cmd := f.command("daemon", f.root)
	cmd.Env = append(cmd.Env, "WATCHDOG_USEC=2000000")
	m := f.startManaged(cmd)
	m.awaitLog("items 1, errors 1", 1)
	if before, _, _ := strings.Cut(m.logged(), "STATUS=swept"); !strings.Contains(before, "READY=1") {
		t.Error("readiness did not come before the first sweep")
	}
	m.awaitLog("WATCHDOG=1", 2)
	m.awaitAnswer("/", 200, "Waits for a person")
	m.awaitAnswer("/report.json", 200, stallRule)
	m.awaitAnswer("/metrics", 200, `sweepd_items{health="will-stall",kind="job"} 1`)
	if status := m.run("status", m.root, "--json"); !strings.Contains(status, `"daemon_running": true`) {
		t.Errorf("status says %s", status)
	}

	m.must(m.cmd.Process.Signal(syscall.SIGHUP))
	m.awaitLog("RELOADING=1", 1)
	m.awaitLog("READY=1", 2)
	m.write("sweepd.toml", "no_such_key = 1\n")
	m.awaitLog("STATUS=the configuration was rejected", 1)
	m.awaitLog("READY=1", 3)
	m.awaitAnswer("/healthz", 200, "sweepd.toml:1")
	m.must(os.Remove(m.path("sweepd.toml")))
	m.awaitAnswer("/metrics", 200, "sweepd_config_valid 1")
	m.stop()
	m.awaitLog("STOPPING=1", 1)
}

func TestHealthShowsAHungLoop(t *testing.T) {
	t.Parallel()
	f := newFolder(t, map[string]string{"cron.d/a.md": calmJob})
	cmd := f.command("daemon", f.root)
	cmd.Env = append(cmd.Env, "WATCHDOG_USEC=2000000")
	m := f.startManaged(cmd)
	m.awaitAnswer("/healthz", 200, `"healthy": true`)

	// Once its log is no longer read, the loop blocks on a line longer than the pipe.
	func() {
		m.mutex.Lock()
		defer m.mutex.Unlock()
		m.write("sweepd.toml", "schedule = \""+strings.Repeat("x", 200_000)+"\"\n")
		m.awaitAnswer("/healthz", 503, "has hung")
	}()
	m.awaitAnswer("/healthz", 200, `"healthy": true`)
}

func TestWatchdogIsFedThroughASlowModelCall(t *testing.T) {
	t.Parallel()
	f := newFolder(t, map[string]string{"intake/note.txt": "the thing about the garden, maybe"})
	var asked atomic.Bool
	release := make(chan struct{})
	model := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { asked.Store(true); <-release }))
	defer model.Close()
	defer close(release)
	f.write("../settings.toml", fmt.Sprintf("[intake]\ndir = %q\nsettle = \"1ms\"\n[model]\nprovider = \"openai\"\nname = \"m\"\nbase_url = %q\n", f.path("intake"), model.URL))
	cmd := f.command("daemon", f.root, "--config", f.path("../settings.toml"))
	cmd.Env = append(cmd.Env, "WATCHDOG_USEC=2000000")
	m := f.startManaged(cmd)
	m.eventually("a call to the model", asked.Load)
	// A hung loop would get four more at most.
	m.awaitLog("WATCHDOG=1", strings.Count(m.logged(), "WATCHDOG=1")+7)
	if strings.Contains(m.logged(), "could not be routed") {
		t.Error("the watchdog was fed only once the call had timed out")
	}
}

func TestHealthShowsAMissingRoot(t *testing.T) {
	t.Parallel()
	f := newFolder(t, map[string]string{"cron.d/a.md": calmJob})
	m := f.startManaged(f.command("daemon", f.root, f.path("../second")))
	m.awaitAnswer("/healthz", 503, "second cannot be read")
	m.write("../second/cron.d/b.md", calmJob)
	m.awaitAnswer("/healthz", 200, `"healthy": true`)
	m.must(os.Rename(m.root, m.path("../gone")))
	m.awaitAnswer("/healthz", 503, "waiting for it")
	m.awaitAnswer("/", 200, "waiting for it")
}

func TestHealthShowsAFullDisk(t *testing.T) {
	t.Parallel()
	f := newFolder(t, map[string]string{"cron.d/a.md": calmJob, "../disk/.keep": ""})
	disk := f.path("../disk")
	m := f.startManaged(f.inNamespace("mount -t tmpfs -o size=256k none '"+disk+"'", "daemon", f.root, "--state-dir", disk))
	m.awaitAnswer("/healthz", 200, `"healthy": true`)
	filler := fmt.Sprintf("/proc/%d/root%s/filler", m.cmd.Process.Pid, disk)
	if err := os.WriteFile(filler, make([]byte, 1<<20), 0o644); err == nil {
		t.Fatal("the disk did not fill")
	}
	m.write("cron.d/b.md", stallingJob)
	m.awaitAnswer("/healthz", 503, "no space left")
	m.awaitAnswer("/metrics", 200, "sweepd_healthy 0")
	if status := m.run("status", "--state-dir", filepath.Dir(filler)); !strings.Contains(status, "sweeps are failing") {
		t.Errorf("status says %s", status)
	}
	m.must(os.Remove(filler))
	m.awaitAnswer("/healthz", 200, `"healthy": true`)
}

// receivedAlert is the part of an alert's JSON that these tests look at.
type receivedAlert struct{ New, Cleared []reports.Finding }

func TestAlertsComeOncePerChange(t *testing.T) {
	t.Parallel()
	f := newFolder(t, map[string]string{"cron.d/a.md": stallingJob, "cron.d/b.md": "Run `git push --force`.\n"})
	alerts := make(chan receivedAlert, 100)
	var down atomic.Bool
	var pings atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var alert receivedAlert
		switch {
		case r.URL.Path == "/ping":
			pings.Add(1)
		case down.Load():
			http.Error(w, r.URL.Path, http.StatusBadGateway)
		case json.NewDecoder(r.Body).Decode(&alert) == nil:
			alerts <- alert
		}
	}))
	defer server.Close()
	const secretPath = "/hook/private-part"
	f.write("../settings.toml", "state_dir = \"state\"\n")
	start := func() *runningDaemon { return f.startDaemon("--config", f.path("../settings.toml")) }
	d := start()
	expect := func(appeared, cleared int) {
		t.Helper()
		d.eventually("an alert", func() bool { return len(alerts) > 0 })
		if got := <-alerts; len(got.New) != appeared || len(got.Cleared) != cleared {
			t.Fatalf("got %+v, want %d new and %d cleared", got, appeared, cleared)
		}
	}
	// A job is put in place whole, so that no sweep meets it empty.
	put := func(name, body string) {
		f.write("../next", body)
		f.must(os.Rename(f.path("../next"), f.path(name)))
	}
	d.awaitLog(`"swept"`, 1)

	down.Store(true)
	f.write("../settings.toml", fmt.Sprintf("state_dir = \"state\"\n[notify]\nwebhook = %q\nping_url = %q\n", server.URL+secretPath, server.URL+"/ping"))
	d.awaitLog("502 Bad Gateway", 1)
	down.Store(false)
	expect(2, 0)
	d.eventually("a ping", func() bool { return pings.Load() > 0 })
	d.stop()
	if strings.Contains(d.logged()+f.read("../state/alerts-webhook.json"), secretPath) {
		t.Error("the webhook's URL is in the log or the state")
	}

	// Neither a restart nor a root that goes and comes back is news of these two findings.
	d = start()
	d.awaitLog(`"swept"`, 1)
	f.must(os.Rename(f.root, f.path("../away")))
	expect(1, 0)
	f.must(os.Rename(f.path("../away"), f.root))
	expect(0, 1)
	put("cron.d/a.md", calmJob)
	expect(0, 1)
	put("cron.d/a.md", stallingJob)
	expect(1, 0)
}

func TestSweepsGoOnWhileADeliveryHangs(t *testing.T) {
	t.Parallel()
	f := newFolder(t, map[string]string{"cron.d/$(touch ran).md": stallingJob})
	release := make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { <-release }))
	defer server.Close()
	defer close(release)
	f.write("../settings.toml", fmt.Sprintf("[notify]\nwebhook = %q\ncommand = [\"tee\", \"-a\", \"received\"]\n", server.URL))
	d := f.startDaemon("--config", f.path("../settings.toml"))
	d.awaitLog(`"sent an alert","channel":"command"`, 1)
	if got := f.read("../received"); !strings.Contains(got, `"path": "cron.d/$(touch ran).md"`) {
		t.Errorf("the command got %s", got)
	}
	d.write("cron.d/b.md", "Run `git push --force`.\n")
	d.awaitReport("a second sweep", hasItems(2))
	d.stop()
}

func TestLogsSpellOutControlCharacters(t *testing.T) {
	t.Parallel()
	f := newFolder(t, map[string]string{"system/task-directive.md": policy, "cron.d/a\u009b\u202e\x1b.md": calmJob})
	d := f.startDaemon("--repair")
	d.awaitLog(`a<U+009B><U+202E>\u001b.md`, 1)
	d.stop()
	for line := range strings.Lines(d.logged()) {
		if !json.Valid([]byte(line)) {
			t.Errorf("not JSON: %s", line)
		}
	}
}
