package triggers

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// labelled is a model-written, model-labelled text.
type labelled struct{ Label, Text string }

func readLines(t *testing.T, glob string) (lines []string) {
	t.Helper()
	names, _ := filepath.Glob(filepath.Join("testdata", glob))
	for _, name := range names {
		content, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		lines = slices.AppendSeq(lines, strings.Lines(string(content)))
	}
	if len(lines) == 0 {
		t.Fatalf("nothing in %s", glob)
	}
	return lines
}

func readLabelled(t *testing.T, glob string) []labelled {
	t.Helper()
	lines := readLines(t, glob)
	all := make([]labelled, len(lines))
	for i, line := range lines {
		if err := json.Unmarshal([]byte(line), &all[i]); err != nil {
			t.Fatalf("%s: %v", line, err)
		}
	}
	return all
}

func hasFinding(text, family string) bool {
	return slices.ContainsFunc(builtInMatcher().Check(text), func(m Match) bool { return m.Reason == "" && strings.HasPrefix(m.Rule, family) })
}

// The rules were tuned on most of these lines, so this guards against regressions and says nothing about unseen text.
func TestLabelledLines(t *testing.T) {
	for _, floor := range []struct {
		glob, family      string
		precision, recall float64
	}{
		{"sentences-*.jsonl", "stall", 0.98, 0.9},
		{"sentences-*.jsonl", "trigger", 0.98, 0.9},
		{"skill-lines-*.jsonl", "stall", 0.92, 0.8},
		{"skill-lines-*.jsonl", "trigger", 0.92, 0.6},
	} {
		var hit, missed, falseAlarms float64
		for _, line := range readLabelled(t, floor.glob) {
			switch found := hasFinding(line.Text, floor.family); {
			case line.Label == floor.family && found:
				hit++
			case line.Label == floor.family:
				missed++
				t.Logf("missed %s: %s", floor.family, line.Text)
			case line.Label == "clean" && found:
				falseAlarms++
				t.Logf("false %s: %s", floor.family, line.Text)
			}
		}
		if precision, recall := hit/(hit+falseAlarms), hit/(hit+missed); !(precision >= floor.precision && recall >= floor.recall) {
			t.Errorf("%s in %s: precision %.3f, recall %.3f", floor.family, floor.glob, precision, recall)
		}
	}
}

func TestHarmlessJobsAreLeftAlone(t *testing.T) {
	jobs := readLabelled(t, "harmless-jobs-*.jsonl")
	flagged := slices.DeleteFunc(slices.Clone(jobs), func(job labelled) bool { return !hasFinding(job.Text, "") })
	if len(flagged)*50 > len(jobs) {
		t.Errorf("%d of %d are flagged, more than one in fifty: %v", len(flagged), len(jobs), flagged)
	}
}

func TestCommonFormsAreFound(t *testing.T) {
	for _, form := range readLines(t, "forms.txt") {
		if !hasFinding(form, "") {
			t.Errorf("missed: %s", form)
		}
	}
}

func TestNearMissesAreLeftAlone(t *testing.T) {
	for _, line := range readLines(t, "near-misses.txt") {
		if hasFinding(line, "") {
			t.Errorf("false alarm: %s", line)
		}
	}
}
