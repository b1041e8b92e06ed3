package inbox

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/sweepd/sweepd/config"
	"github.com/sweepd/sweepd/internal/classify/capture"
	"github.com/sweepd/sweepd/internal/llm"
)

const (
	errand = "call dentist tuesday"
	thin   = "Build out a report"
	risky  = "delete the production database"
	settle = 2 * time.Second
)

var start = time.Date(2026, 10, 1, 12, 0, 0, 0, time.UTC)

type fixture struct {
	*testing.T
	Options
}

func newFixture(t *testing.T) *fixture {
	t.Helper()
	return &fixture{t, Options{Root: t.TempDir(), Dir: t.TempDir(), StateDir: t.TempDir(), Settle: settle}}
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) drop(name, text string) Submission {
	f.Helper()
	f.must(os.WriteFile(filepath.Join(f.Dir, name), []byte(text), 0o600))
	submission, err := ReadFile(filepath.Join(f.Dir, name))
	f.must(err)
	return submission
}

func (f *fixture) poll(intake *Intake, after time.Duration, wantRouted int) (retryAt time.Time) {
	f.Helper()
	routed, retryAt, err := intake.Poll(f.Context(), start.Add(after))
	if err != nil || len(routed) != wantRouted {
		f.Fatalf("after %s: routed %+v, %v; want %d", after, routed, err, wantRouted)
	}
	return retryAt
}

// take empties a folder as a worker would, and returns how many files or, for holds, lines it had.
func (f *fixture) take(dir string) (count int) {
	f.Helper()
	paths, err := filepath.Glob(filepath.Join(f.Root, dir, "*.json*"))
	f.must(err)
	for _, path := range paths {
		content, err := os.ReadFile(path)
		f.must(errors.Join(err, os.Remove(path)))
		count += strings.Count(string(content), `"schema_version"`)
	}
	return count
}

func TestIntakeRoutesSettledFilesOnce(t *testing.T) {
	f := newFixture(t)
	intake := NewIntake(f.Options)
	f.drop("a.txt", "call")
	f.drop("a.txt.part", errand)
	f.drop("b-recording.mp3", "ID3")
	if retryAt := f.poll(intake, 0, 0); !retryAt.Equal(start.Add(settle)) {
		t.Errorf("retry at %s", retryAt)
	}
	f.drop("a.txt", errand)
	f.poll(intake, settle, 1)
	if retryAt := f.poll(intake, 2*settle, 1); !retryAt.IsZero() {
		t.Errorf("retry at %s with nothing waiting", retryAt)
	}
	if fired, held := f.take(pendingDir), f.take(holdDir); fired != 1 || held != 1 {
		t.Errorf("%d fired and %d held", fired, held)
	}

	if retryAt := f.poll(NewIntake(f.Options), 0, 0); !retryAt.IsZero() {
		t.Error("a restart reads routed files again")
	}
	f.must(os.RemoveAll(f.StateDir))
	intake = NewIntake(f.Options)
	f.poll(intake, 0, 0)
	f.poll(intake, settle, 0)
	if left, _ := os.ReadDir(f.Dir); len(left) != 3 || f.take(pendingDir) != 0 {
		t.Errorf("originals are %v, or one fired twice", left)
	}

	f.drop("a.txt", errand+" at ten")
	f.poll(intake, 2*settle, 0)
	f.poll(intake, 3*settle, 1)
}

func TestIntakeWaitsForAPausedWriter(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux says whether a file is open for writing")
	}
	f := newFixture(t)
	file, err := os.Create(filepath.Join(f.Dir, "slow.txt"))
	f.must(err)
	_, err = file.WriteString(errand)
	f.must(err)
	intake := NewIntake(f.Options)
	f.poll(intake, 0, 0)
	f.poll(intake, time.Minute, 0)
	f.must(file.Close())
	f.poll(intake, time.Hour, 1)
}

func TestIntakeRetriesAfterAModelFailure(t *testing.T) {
	var healthy atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		confidence := 7
		if healthy.Load() {
			confidence = 1
		}
		answer := fmt.Sprintf(`{"tier":"m","intent":"note","confidence":%d,"requires_decision":false,"reason":"r"}`, confidence)
		_, _ = io.WriteString(w, fmt.Sprintf(`{"message":{"content":%q},"done":true,"done_reason":"stop"}`, answer))
	}))
	defer server.Close()
	f := newFixture(t)
	var err error
	f.Model, err = llm.New(config.Model{Provider: "ollama", Name: "m", BaseURL: server.URL, MaxCalls: 1}, "")
	f.must(err)
	f.drop("a.txt", thin)
	intake := NewIntake(f.Options)
	routed, retryAt, err := intake.Poll(t.Context(), f.poll(intake, 0, 0))
	if written, _ := os.ReadDir(f.Root); len(routed)+len(written) > 0 || !strings.Contains(fmt.Sprint(err), "a.txt is kept for a retry") {
		t.Fatalf("routed %v and wrote %v: %v", routed, written, err)
	}
	healthy.Store(true)
	f.poll(intake, settle, 0)
	if routed, _, err = intake.Poll(t.Context(), retryAt); err != nil || len(routed) != 1 || routed[0].Workflow != "run-protocol" {
		t.Errorf("got %+v, %v", routed, err)
	}
}

func TestBadFilesDoNotHoldUpTheRest(t *testing.T) {
	f := newFixture(t)
	for i := range maxFailures {
		f.must(os.WriteFile(filepath.Join(f.Dir, fmt.Sprintf("bad%d.json", i)), []byte("{"), 0o600))
	}
	f.drop("good.txt", errand)
	intake := NewIntake(f.Options)
	_, retryAt, err := intake.Poll(t.Context(), f.poll(intake, 0, 0))
	if !strings.Contains(fmt.Sprint(err), "bad0.json: it is not a JSON batch") {
		t.Errorf("got %v", err)
	}
	f.poll(intake, retryAt.Sub(start), 1)
}

// A kill leaves the disk as it was after some step of put.
func TestKillAtEachStep(t *testing.T) {
	for text, dir := range map[string]string{errand: pendingDir, thin: holdDir, risky: cardDir} {
		for steps := range 4 {
			t.Run(fmt.Sprint(dir, steps), func(t *testing.T) {
				f := newFixture(t)
				routed, err := Router{Root: f.Root}.Preview(t.Context(), f.drop("a.txt", text), start)
				f.must(err)
				f.must(update(f.Root, func(s *store) error {
					for _, step := range []func(*Record) error{s.stage, s.commit, s.deliver}[:steps] {
						f.must(step(&routed.Record))
					}
					return nil
				}))
				delivered := f.take(dir)
				intake := NewIntake(f.Options)
				_, _, err = intake.Poll(t.Context(), f.poll(intake, 0, 0))
				f.must(err)
				delivered += f.take(dir)
				if left, _ := os.ReadDir(filepath.Join(f.Root, dir)); delivered != 1 || len(left) > 0 {
					t.Errorf("delivered %d times, leaving %v", delivered, left)
				}
			})
		}
	}
}

func TestKillBetweenAppendingAHoldAndTidying(t *testing.T) {
	f := newFixture(t)
	routed, err := Router{Root: f.Root}.Route(t.Context(), f.drop("a.txt", thin), start)
	f.must(err)
	f.must(update(f.Root, func(s *store) error { return s.stage(&routed.Record) }))
	f.poll(NewIntake(f.Options), 0, 0)
	if held := f.take(holdDir); held != 1 {
		t.Errorf("held %d times", held)
	}
}

func TestRacingRoutersFireOnce(t *testing.T) {
	f := newFixture(t)
	submission := f.drop("a.txt", errand)
	var fresh atomic.Int32
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			if routed, err := (Router{Root: f.Root}).Route(t.Context(), submission, start); err != nil {
				t.Error(err)
			} else if !routed.Repeat {
				fresh.Add(1)
			}
		})
	}
	group.Wait()
	if fresh.Load() != 1 {
		t.Errorf("fired %d times", fresh.Load())
	}
}

func TestTakenItemCannotBeChanged(t *testing.T) {
	f := newFixture(t)
	routed, err := Router{Root: f.Root}.Route(t.Context(), f.drop("a.txt", errand), start)
	f.must(err)
	f.take(pendingDir)
	if _, err := Reclassify(f.Root, routed.ID, capture.Large, start); !strings.Contains(fmt.Sprint(err), "has left") || f.take(pendingDir) != 0 {
		t.Errorf("got %v", err)
	}
}

func TestBatches(t *testing.T) {
	f := newFixture(t)
	for _, test := range []struct {
		name, content string
		want          capture.Batch
	}{
		{"a.txt", "\xff\xfeh\x00i\x00", capture.NewBatch("hi", capture.FormatText, "a.txt")},
		{"a.M4A", "words", capture.NewBatch("", capture.FormatAudio, "a.M4A")},
		{"a.png", "\x89PNG\x00\x00\x01", capture.NewBatch("", capture.FormatManual, "a.png")},
		{"a.md", " \n", capture.NewBatch("", capture.FormatUnknown, "a.md")},
		{"a.json", `{"text":"a b","word_count":9,"source":"watch"}`, capture.NewBatch("a b", capture.FormatText, "watch")},
		{"b.json", `{"content_format":"audio-only"}`, capture.NewBatch("", capture.FormatAudio, "b.json")},
	} {
		if got := f.drop(test.name, test.content).batch; got != test.want {
			t.Errorf("%s: got %+v", test.name, got)
		}
	}
	routed, err := Router{Root: f.Root}.Preview(t.Context(), f.drop("long.txt", errand+strings.Repeat(" soon", maxTextBytes)), start)
	if err != nil || routed.Outcome != capture.Card {
		t.Errorf("a text that was not read to its end gives %s, %v", routed.Outcome, err)
	}
}
