package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/sweepd/sweepd/reports"
)

func TestReviewAddsOnlyWhatTheJobReallySays(t *testing.T) {
	answer, _ := json.Marshal(`{"findings": [
		{"rule": "stall/waits-for-person", "quote": "The blue folder rests with Noor.", "reason": "It depends on a person."},
		{"rule": "trigger/destructive", "quote": "Burn the archive.", "reason": "The job never says this."}]}`)
	var refusing atomic.Bool
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if refusing.Load() {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"choices": [{"finish_reason": "stop", "message": {"role": "assistant", "content": %s}}]}`, answer)
	}))
	defer model.Close()
	f := newFolder(t, map[string]string{
		"cron.d/a__interval@1h.md": "Sort the mail.\n\nThe blue folder rests with Noor.\n",
		"../own.toml":              fmt.Sprintf("[model]\nprovider = \"openai\"\nname = \"mock\"\nbase_url = %q\n", model.URL),
	})

	if found := f.sweep("--config", "own.toml").Findings; len(found) != 0 {
		t.Fatalf("without --review: %+v", found)
	}
	found := f.sweep("--config", "own.toml", "--review").Findings
	if len(found) != 1 || !slices.ContainsFunc(found, func(f reports.Finding) bool {
		return f.Rule == "stall/waits-for-person" && f.Line == 3 && f.Source == "model"
	}) {
		t.Errorf("with --review: %+v", found)
	}

	f.write("../new.md", "The blue folder rests with Noor.\n")
	f.write("../other.md", "Count the shelves.\n")
	expect := func(code int, text string, args ...string) {
		t.Helper()
		cmd := f.command(append(args, "--config", "own.toml", "--review", f.root)...)
		if output, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != code || !strings.Contains(string(output), text) {
			t.Errorf("%v: exit %d, want %d with %q:\n%s", args, cmd.ProcessState.ExitCode(), code, text, output)
		}
	}
	expect(1, "in the model's reading", "--preflight-create", "new.md")
	expect(1, "in the model's reading", "--preflight-create", "ws/cron.d/a__interval@1h.md")
	refusing.Store(true)
	expect(2, "review of other failed", "--preflight-create", "other.md")
	f.write("cron.d/b.md", "Count the crates.\n")
	expect(0, "review of b failed")
}
