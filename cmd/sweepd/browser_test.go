package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"
)

// browser drives one page of headless Chromium, over the DevTools protocol on a pipe.
type browser struct {
	t        *testing.T
	commands *os.File
	replies  *bufio.Reader
	lastID   int
	session  string
	// requested holds every URL that the page asked for, and complaints every error that it caused.
	requested, complaints []string
}

type devToolsMessage struct {
	ID     int
	Method string
	Params struct{ Request struct{ URL string } }
	Result struct {
		TargetID, SessionID string
		Result              struct{ Value json.RawMessage }
		ExceptionDetails    json.RawMessage
	}
	Error json.RawMessage
}

func (f folder) openInBrowser(t *testing.T, page string) *browser {
	program, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("this test needs chromium on PATH; .ci/run installs it")
	}
	// Chromium's helpers may outlive it for a moment, which t.TempDir would count as a failure.
	profile, err := os.MkdirTemp("", "sweepd-chromium")
	f.must(err)
	args := []string{
		"--headless", "--remote-debugging-pipe", "--disable-gpu", "--disable-dev-shm-usage", "--disable-background-networking",
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost", "--user-data-dir=" + profile,
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // it refuses to sandbox root
	}
	theirInput, commands, err := os.Pipe()
	f.must(err)
	replies, theirOutput, err := os.Pipe()
	f.must(err)
	cmd := exec.Command(program, args...)
	cmd.ExtraFiles, cmd.SysProcAttr = []*os.File{theirInput, theirOutput}, &syscall.SysProcAttr{Setpgid: true}
	f.must(cmd.Start())
	f.must(theirInput.Close())
	f.must(theirOutput.Close())
	t.Cleanup(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		_ = cmd.Wait()
		_ = os.RemoveAll(profile)
	})
	f.must(replies.SetReadDeadline(time.Now().Add(5 * time.Minute))) // only so that a broken browser cannot hang the tests

	b := &browser{t: t, commands: commands, replies: bufio.NewReader(replies)}
	target := b.call("Target.createTarget", `{"url": "about:blank"}`).Result.TargetID
	b.session = b.call("Target.attachToTarget", fmt.Sprintf(`{"targetId": %q, "flatten": true}`, target)).Result.SessionID
	for _, domain := range []string{"Network", "Log", "Runtime"} {
		b.call(domain+".enable", "{}")
	}
	f.write("../report.html", page)
	b.call("Page.navigate", fmt.Sprintf(`{"url": %q}`, &url.URL{Scheme: "file", Path: f.path("../report.html")}))
	for b.eval(`location.protocol == "file:" && document.readyState == "complete"`) != "true" {
		time.Sleep(20 * time.Millisecond)
	}
	return b
}

func (b *browser) call(method, params string) devToolsMessage {
	b.t.Helper()
	b.lastID++
	fmt.Fprintf(b.commands, `{"id": %d, "sessionId": %q, "method": %q, "params": %s}`+"\x00", b.lastID, b.session, method, params)
	for {
		var message devToolsMessage
		raw, err := b.replies.ReadBytes(0)
		if err == nil {
			err = json.Unmarshal(raw[:len(raw)-1], &message)
		}
		switch {
		case err != nil, message.Error != nil, message.Result.ExceptionDetails != nil:
			b.t.Fatalf("%s %s: %v %s", method, params, err, raw)
		case message.ID == b.lastID:
			return message
		case message.Method == "Network.requestWillBeSent":
			b.requested = append(b.requested, message.Params.Request.URL)
		case message.Method == "Log.entryAdded", message.Method == "Runtime.exceptionThrown":
			b.complaints = append(b.complaints, string(raw))
		}
	}
}

// eval returns the value of a script as JSON.
func (b *browser) eval(script string) string {
	b.t.Helper()
	return string(b.call("Runtime.evaluate", fmt.Sprintf(`{"expression": %q, "returnByValue": true}`, script)).Result.Result.Value)
}

func (b *browser) expect(script, want string) {
	b.t.Helper()
	if got := b.eval(script); got != want {
		b.t.Errorf("%s is %s, want %s", script, got, want)
	}
}

func (b *browser) expectVisible(selector string, count int) {
	b.t.Helper()
	b.expect(fmt.Sprintf(`[...document.querySelectorAll(%q)].filter(e => e.checkVisibility()).length`, selector), fmt.Sprint(count))
}

func (b *browser) enter(id, value string) {
	b.t.Helper()
	b.eval(fmt.Sprintf(`{ const e = document.getElementById(%q); e.value = %q; for (const name of ["input", "change"]) e.dispatchEvent(new Event(name)) }`, id, value))
}

// await waits for a script to be true. The limit on replies ends the wait if it never is.
func (b *browser) await(script string) {
	b.t.Helper()
	for b.eval(script) != "true" {
		time.Sleep(20 * time.Millisecond)
	}
}
