package reports

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

func TestSARIFStaysWithinWhatGitHubTakes(t *testing.T) {
	many := func(count int, severity Severity, reason string) []Finding {
		return slices.Repeat([]Finding{{Rule: "trigger/x", Severity: severity, Path: "a.md", Reason: reason}}, count)
	}
	report := &Report{
		Roots: []string{t.TempDir()}, Complete: true,
		Findings: slices.Concat(many(25_000, Info, ""), many(1, Error, "")), Suppressed: many(2, Error, "fence"),
	}
	report.Findings[25_000].Via = make([]string, 1500)
	var output bytes.Buffer
	var log sarifLog
	if err := writeSARIF(&output, &View{Report: report}); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(output.Bytes(), &log); err != nil {
		t.Fatal(err)
	}
	results, invocation := log.Runs[0].Results, log.Runs[0].Invocations[0]
	if len(results) != 25_000 || results[0].Level != "error" || results[1].Level != "note" || len(results[0].Related) >= 1000 {
		t.Fatalf("%d results, the first of them %s with %d locations", len(results), results[0].Level, len(results[0].Related))
	}
	if invocation.Successful || !strings.Contains(invocation.Notifications[0].Message.Text, "the 3 least urgent") {
		t.Errorf("the invocation is %+v", invocation)
	}
}
