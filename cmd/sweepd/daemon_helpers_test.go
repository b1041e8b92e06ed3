package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/sweepd/sweepd/reports"
)

// runningDaemon is a sweepd daemon in a process of its own. It is stopped when its test ends.
type runningDaemon struct {
	folder
	cmd   *exec.Cmd
	state string

	mutex sync.Mutex
	log   bytes.Buffer
}

func (f folder) startDaemon(args ...string) *runningDaemon {
	return f.start(f.command(append([]string{"daemon", "--verbose", f.root}, args...)...))
}

func (f folder) start(cmd *exec.Cmd) *runningDaemon {
	f.t.Helper()
	d := &runningDaemon{folder: f, cmd: cmd, state: f.path(".sweepd")}
	cmd.Stderr = d
	f.must(cmd.Start())
	f.t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		if strings.Contains(d.logged(), "DATA RACE") || f.t.Failed() {
			f.t.Errorf("the daemon's log:\n%s", d.logged())
		}
	})
	return d
}

func (d *runningDaemon) Write(p []byte) (int, error) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	return d.log.Write(p)
}

func (d *runningDaemon) logged() string {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	return d.log.String()
}

// stop sends SIGTERM and demands exit code 0.
func (d *runningDaemon) stop() {
	d.t.Helper()
	d.must(d.cmd.Process.Signal(syscall.SIGTERM))
	d.must(d.cmd.Wait())
}

// eventually waits for something to become true. The limit only keeps a broken daemon from hanging the tests.
func (d *runningDaemon) eventually(what string, holds func() bool) {
	d.t.Helper()
	for deadline := time.Now().Add(90 * time.Second); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			d.t.Fatalf("never saw %s", what)
		}
	}
}

func (d *runningDaemon) awaitLog(text string, times int) {
	d.t.Helper()
	d.eventually("the log line "+text, func() bool { return strings.Count(d.logged(), text) >= times })
}

// awaitReport waits for a latest.json that satisfies holds. Every version of the file that it meets must be whole.
func (d *runningDaemon) awaitReport(what string, holds func(*reports.Report) bool) *reports.Report {
	d.t.Helper()
	var report reports.Report
	d.eventually(what, func() bool {
		content, err := os.ReadFile(filepath.Join(d.state, "reports", "latest.json"))
		if errors.Is(err, fs.ErrNotExist) {
			return false
		}
		report = reports.Report{}
		d.must(errors.Join(err, json.Unmarshal(content, &report)))
		return holds(&report)
	})
	return &report
}

func (d *runningDaemon) storedReports() int {
	names, _ := filepath.Glob(filepath.Join(d.state, "reports", "sweep-*.json"))
	return len(names)
}

func anyReport(*reports.Report) bool { return true }

// hasFinding returns a test for a report with an open finding of that rule in that file.
func hasFinding(rule, path string) func(*reports.Report) bool {
	return func(report *reports.Report) bool {
		for _, f := range report.Findings {
			if f.Rule == rule && f.Path == path {
				return true
			}
		}
		return false
	}
}
