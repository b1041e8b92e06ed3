package repair

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/sweepd/sweepd/internal/text/source"
	"github.com/sweepd/sweepd/reports"
)

var (
	before = map[string]string{"jobs/a.md": "one\n", "jobs/b.md": "two\n", "skill/skill.md": "\xef\xbb\xbfthree\n", "queue/failed/t.json": "{}"}
	after  = map[string]string{"jobs/a.md": "> new\none\n", "jobs/b.md": "> new\ntwo\n", "skill/SKILL.md": "three\n", "queue/pending/t.json": "{}"}
)

// bench is a workspace and a state directory, side by side in dir.
type bench struct {
	t   testing.TB
	dir string
}

func newBench(t *testing.T) bench {
	b := bench{t, t.TempDir()}
	b.must(os.Mkdir(filepath.Join(b.dir, "state"), 0o755))
	for name, content := range before {
		b.must(os.MkdirAll(filepath.Dir(b.path(name)), 0o755))
		b.must(os.WriteFile(b.path(name), []byte(content), 0o640))
	}
	return b
}

func (b bench) must(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

func (b bench) path(name string) string { return filepath.Join(b.dir, "ws", name) }

func (b bench) repairer(atStep func(string) error) *Repairer {
	state, err := os.OpenRoot(filepath.Join(b.dir, "state"))
	b.must(err)
	b.t.Cleanup(func() { _ = state.Close() })
	return &Repairer{Roots: []string{b.path("")}, State: state, before: atStep}
}

// files returns the workspace's files, without those of unfinished writes unless all is set.
func (b bench) files(all bool) map[string]string {
	files := map[string]string{}
	b.must(fs.WalkDir(os.DirFS(b.path("")), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && (all || !strings.HasPrefix(entry.Name(), ".")) {
			content, _ := os.ReadFile(b.path(name))
			files[name] = string(content)
		}
		return err
	}))
	return files
}

// changes plans what is still to be done, as a sweep would.
func (b bench) changes() (changes []Change) {
	files := b.files(false)
	for _, name := range []string{"jobs/a.md", "jobs/b.md", "skill/skill.md", "queue/failed/t.json"} {
		content, there := files[name]
		change := Change{Path: b.path(name), SHA256: Hash([]byte(content))}
		switch {
		case !there || content == after[name]:
			continue
		case strings.HasPrefix(name, "jobs/"):
			change.Edits = []source.Edit{{New: "> new\n"}}
		case strings.HasPrefix(name, "skill/"):
			change.DropBOM, change.MoveTo = true, b.path("skill/SKILL.md")
		default:
			change.MoveTo = b.path("queue/pending/t.json")
		}
		changes = append(changes, change)
	}
	return changes
}

func (b bench) expect(when string, want map[string]string) {
	b.t.Helper()
	if got := b.files(true); !maps.Equal(got, want) {
		b.t.Fatalf("%s the files are %q, want %q", when, got, want)
	}
}

func (b bench) expectWhole(when string) {
	b.t.Helper()
	files := b.files(false)
	for name, content := range files {
		if content != before[name] && content != after[name] && (name != "skill/skill.md" || content != after["skill/SKILL.md"]) || content == "" {
			b.t.Fatalf("%s %s holds %q", when, name, content)
		}
	}
	if len(files) != len(before) {
		b.t.Fatalf("%s there are %d files", when, len(files))
	}
}

func (b bench) finishAndUndo(when string) {
	b.t.Helper()
	_, err := b.repairer(nil).Apply(b.changes())
	b.must(err)
	b.expect(when+" and another repair,", after)
	for range 2 { // a repair that failed in part is a repair of its own
		_, _, err = b.repairer(nil).Undo()
		b.must(err)
	}
	b.expect(when+", another repair and an undo,", before)
}

// TestChild is the process that the other tests kill, starve of disk or strip of rights.
func TestChild(t *testing.T) {
	b := bench{t, os.Getenv("REPAIR_DIR")}
	if b.dir == "" {
		t.Skip("run by the other tests")
	}
	left, _ := strconv.Atoi(os.Getenv("REPAIR_KILL_AT"))
	r := b.repairer(func(string) error {
		if left--; left == 0 {
			_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
			select {}
		}
		return nil
	})
	switch os.Getenv("REPAIR_DO") {
	case "undo":
		_, _, err := r.Undo()
		b.must(err)
		return
	case "without room":
		b.must(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 4, Max: 4}))
	case "without rights":
		if os.Geteuid() == 0 {
			b.must(syscall.Setgid(65534))
			b.must(syscall.Setuid(65534))
		}
	}
	fmt.Println(r.Apply(b.changes()))
}

// child returns the child's output, and whether it ran to its end.
func (b bench) child(do string, killAt int) (output string, survived bool) {
	cmd := exec.Command(os.Args[0], "-test.run=^TestChild$")
	cmd.Env = append(os.Environ(), "REPAIR_DIR="+b.dir, "REPAIR_DO="+do, fmt.Sprint("REPAIR_KILL_AT=", killAt), "GORACE=atexit_sleep_ms=0")
	out, err := cmd.CombinedOutput()
	if err != nil && !strings.Contains(err.Error(), "killed") {
		b.t.Fatalf("%v: %s", err, out)
	}
	return string(out), err == nil
}

func TestKillAtEachStepOfARepair(t *testing.T) {
	for step := 1; ; step++ {
		when := fmt.Sprintf("after a kill at step %d", step)
		resumed, undone := newBench(t), newBench(t)
		if _, survived := resumed.child("apply", step); survived {
			if step < 10 {
				t.Fatalf("a repair of four files has only %d steps", step-1)
			}
			return
		}
		resumed.expectWhole(when)
		_, err := resumed.repairer(nil).Apply(resumed.changes())
		resumed.must(err)
		resumed.expect(when+" and another repair,", after)
		_, _, err = resumed.repairer(nil).Undo()
		resumed.must(err)
		resumed.expect(when+", another repair and one undo,", before)

		undone.child("apply", step)
		_, _, err = undone.repairer(nil).Undo()
		undone.must(err)
		undone.expect(when+" and an undo,", before)
	}
}

func TestKillAtEachStepOfAnUndo(t *testing.T) {
	for step, survived := 1, false; !survived; step++ {
		b := newBench(t)
		_, err := b.repairer(nil).Apply(b.changes())
		b.must(err)
		_, survived = b.child("undo", step)
		b.expectWhole(fmt.Sprint("after a kill at step ", step))
		_, _, err = b.repairer(nil).Undo()
		b.must(err)
		b.expect(fmt.Sprint("after a kill at step ", step, " and another undo,"), before)
	}
}

func TestFullDiskFromEachStepOn(t *testing.T) {
	for step, reached := 1, true; reached; step++ {
		b, left := newBench(t), step
		outcomes, err := b.repairer(func(string) error {
			if left--; left <= 0 {
				return syscall.ENOSPC
			}
			return nil
		}).Apply(b.changes())
		reached = left <= 0
		when := fmt.Sprint("after a full disk at step ", step)
		if told := strings.Contains(fmt.Sprint(outcomes, err), "no space"); told == maps.Equal(b.files(true), after) {
			t.Errorf("%s the caller is told %v, %v", when, outcomes, err)
		}
		b.expectWhole(when)
		b.finishAndUndo(when)
	}
}

func TestNoRoomForTheJournalChangesNothing(t *testing.T) {
	b := newBench(t)
	if output, _ := b.child("without room", 0); !strings.Contains(output, "no file was changed") {
		t.Errorf("the child said %q", output)
	}
	b.expect("with no room for the journal", before)
	b.finishAndUndo("after a failed journal")
}

func TestReadOnlyFolder(t *testing.T) {
	b := newBench(t)
	// Root may write anywhere, so the child becomes nobody and is given the files.
	b.must(filepath.WalkDir(filepath.Dir(b.dir), func(path string, _ fs.DirEntry, _ error) error {
		if os.Geteuid() == 0 {
			return os.Chown(path, 65534, 65534)
		}
		return nil
	}))
	b.must(os.Chmod(b.path("jobs"), 0o555))
	if output, _ := b.child("without rights", 0); strings.Count(output, "failed permission denied") != 2 || strings.Count(output, "applied") != 2 {
		t.Errorf("the child said %q", output)
	}
	b.expectWhole("with a read-only folder")
	b.must(os.Chmod(b.path("jobs"), 0o755))
	owner, _ := os.Stat(b.path("jobs/a.md"))
	b.finishAndUndo("after a read-only folder")
	if now, _ := os.Stat(b.path("jobs/a.md")); now.Mode() != 0o640 || now.Sys().(*syscall.Stat_t).Uid != owner.Sys().(*syscall.Stat_t).Uid {
		t.Errorf("the mode or the owner was lost: %v, %+v", now.Mode(), now.Sys())
	}
}

func TestEditAtTheLastMomentIsKept(t *testing.T) {
	b := newBench(t)
	outcomes, err := b.repairer(func(step string) error {
		if step == "replace" {
			return os.WriteFile(b.path("jobs/a.md"), []byte("mine"), 0o640)
		}
		return nil
	}).Apply(b.changes()[:1])
	if b.must(err); outcomes[0].Status != reports.StatusSkipped || b.files(true)["jobs/a.md"] != "mine" {
		t.Errorf("%v, %q", outcomes, b.files(true))
	}
}
