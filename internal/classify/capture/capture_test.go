package capture

import (
	"os"
	"strings"
	"testing"
)

func TestRoute(t *testing.T) {
	for _, test := range []struct {
		text, format string
		confidence   float64
		flagged      bool
		outcome      Outcome
		why          string
	}{
		{"call dentist tuesday", FormatText, 0.9, false, Fire, ""},
		{"call dentist tuesday", FormatText, 0.35, false, Fire, ""},
		{"", FormatAudio, 0.3, false, Hold, "empty"},
		{"", FormatAudio, 0.8, true, Hold, "empty"},
		{" ", FormatManual, 0.3, true, Hold, "empty"},
		{"", FormatUnknown, 0, false, Hold, "empty"},
		{"", FormatAudio, 0.8, false, Fire, ""},
		{"", FormatText, 0, false, Hold, "thin"},
		{"Build out a report", FormatText, 0.3, false, Hold, "thin"},
		{"Build out a report", FormatText, 0.3, true, Hold, "thin"},
		{"one two three\tfour\nfive", FormatText, 0.349, false, Hold, "thin"},
		{"one two three four five six", FormatText, 0.3, false, Card, ""},
		{"one two three four five six", FormatText, 0.3, true, Card, ""},
		{"delete the production database", FormatText, 0.9, true, Card, ""},
	} {
		outcome, why := Route(NewBatch(test.text, test.format, ""), Answer{Confidence: test.confidence, RequiresDecision: test.flagged})
		if outcome != test.outcome || why != test.why {
			t.Errorf("%+v: got %s %q", test, outcome, why)
		}
	}
}

func TestWorkflows(t *testing.T) {
	for name, workflow := range map[string]string{"s": "quick-deliver", "M": "run-protocol", "L": "spawn-project", "XL": ""} {
		if tier, err := ParseTier(name); tier.Workflow() != workflow || (err != nil) != (workflow == "") {
			t.Errorf("%s: got %q, %v", name, tier.Workflow(), err)
		}
	}
}

func TestScore(t *testing.T) {
	raw, err := os.ReadFile("testdata/captures.tsv")
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range strings.Split(strings.TrimSpace(string(raw)), "\n")[1:] {
		fields := strings.Split(line, "\t")
		answer := Score(fields[3])
		outcome, _ := Route(NewBatch(fields[3], FormatText, ""), answer)
		for i, got := range []string{string(outcome), string(answer.Tier), string(answer.Intent)} {
			if fields[i] != "-" && fields[i] != got {
				t.Errorf("%q: got %s, want %s (%s)", fields[3], got, fields[i], answer.Reason)
			}
		}
	}
}
