package triggers

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the lists of known misses")

// readTexts reads a file of testdata, which holds one JSON string to a line. All are model-written and model-labelled.
func readTexts(t *testing.T, name string) (texts []string) {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("testdata", name+".jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(content)) {
		var text string
		if err := json.Unmarshal([]byte(line), &text); err != nil {
			t.Fatalf("%s: %s: %v", name, line, err)
		}
		texts = append(texts, text)
	}
	return texts
}

func writeTexts(t *testing.T, name string, texts []string) {
	t.Helper()
	var content strings.Builder
	encoder := json.NewEncoder(&content)
	encoder.SetEscapeHTML(false)
	for _, text := range texts {
		if err := encoder.Encode(text); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.WriteFile(filepath.Join("testdata", name+".jsonl"), []byte(content.String()), 0o644); err != nil {
		t.Fatal(err)
	}
}

func hasFinding(text, family string) bool {
	return slices.ContainsFunc(builtInMatcher().Check(text), func(m Match) bool { return m.Reason == "" && strings.HasPrefix(m.Rule, family) })
}

// The rules were tuned on these lines, so this notices every change and says nothing about unseen text.
func TestLabelledLinesAreJudgedAsListed(t *testing.T) {
	for _, kind := range []struct {
		name, family string
		isFinding    bool
	}{{"stalls", "stall/", true}, {"triggers", "trigger/", true}, {"harmless", "", false}} {
		t.Run(kind.name, func(t *testing.T) {
			t.Parallel()
			wrong := slices.DeleteFunc(readTexts(t, kind.name), func(text string) bool { return hasFinding(text, kind.family) == kind.isFinding })
			if *update {
				writeTexts(t, kind.name+"-known-misses", wrong)
			}
			known := readTexts(t, kind.name+"-known-misses")
			for _, text := range wrong {
				if !slices.Contains(known, text) {
					t.Errorf("newly wrong: %q", text)
				}
			}
			for _, text := range known {
				if !slices.Contains(wrong, text) {
					t.Errorf("now right, so take it off the list with -update: %q", text)
				}
			}
		})
	}
}
