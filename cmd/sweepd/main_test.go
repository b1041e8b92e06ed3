package main

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/sweepd/sweepd/reports"
)

// TestMain puts this program on PATH as "sweepd", so that tests run the real main in a process of its own.
func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"sweepd": main}) }

func TestScripts(t *testing.T) {
	repository, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			env.Setenv("HOME", filepath.Join(env.WorkDir, ".home"))
			env.Setenv("TZ", "UTC")
			env.Setenv("REPO", repository)
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "capture": capture},
	})
}

// exits CODE PROGRAM ARG... runs a program and demands that exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	got := "0"
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		got = strings.TrimPrefix(err.Error(), "exit status ")
	}
	if got != args[0] {
		ts.Fatalf("exit code %s, want %s", got, args[0])
	}
}

// capture NAME PATTERN sets a variable to what the pattern's group matches in the last output.
func capture(ts *testscript.TestScript, _ bool, args []string) {
	match := regexp.MustCompile(args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
	if match == nil {
		ts.Fatalf("nothing matches %s", args[1])
	}
	ts.Setenv(args[0], match[1])
}

// folder is a scratch workspace, with a home folder of its own beside it.
type folder struct {
	t    testing.TB
	root string
}

func newFolder(t testing.TB, files map[string]string) folder {
	f := folder{t, filepath.Join(t.TempDir(), "ws")}
	if err := os.Mkdir(f.root, 0o755); err != nil {
		t.Fatal(err)
	}
	for name, content := range files {
		f.write(name, content)
	}
	return f
}

func (f folder) path(name string) string { return filepath.Join(f.root, name) }

func (f folder) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f folder) write(name, content string) {
	f.t.Helper()
	f.must(os.MkdirAll(filepath.Dir(f.path(name)), 0o755))
	f.must(os.WriteFile(f.path(name), []byte(content), 0o644))
}

func (f folder) read(name string) string {
	f.t.Helper()
	content, err := os.ReadFile(f.path(name))
	f.must(err)
	return string(content)
}

// command prepares sweepd to run beside the workspace, cut off from the user's own settings.
func (f folder) command(args ...string) *exec.Cmd {
	cmd := exec.Command("sweepd", args...)
	cmd.Dir = filepath.Dir(f.root)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + f.path("../home"), "TZ=UTC", "GORACE=atexit_sleep_ms=0", "GOCOVERDIR=" + os.Getenv("GOCOVERDIR")}
	return cmd
}

// run returns sweepd's standard output, and fails the test unless it exits 0.
func (f folder) run(args ...string) string {
	f.t.Helper()
	var stderr bytes.Buffer
	cmd := f.command(args...)
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		f.t.Fatalf("sweepd %v: %v\n%s%s", args, err, stdout, &stderr)
	}
	return string(stdout)
}

const fixedNow = "2026-10-01T12:00:00Z"

// sweep returns the report of a sweep as of fixedNow.
func (f folder) sweep(args ...string) *reports.Report {
	f.t.Helper()
	var report reports.Report
	f.must(json.Unmarshal([]byte(f.run(append(args, "--json", "--now", fixedNow, f.root)...)), &report))
	return &report
}
