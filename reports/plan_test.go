package reports

import (
	"bytes"
	"testing"
)

// Whatever is accepted as a plan can be shown, and survives being written and read again.
func FuzzParsePlan(f *testing.F) {
	f.Add([]byte(`{"schema_version": 1, "roots": ["/w"], "actions": [{"id": "a", "safety": "review", "status": "failed", "diff": "+x\n\n-\u001b[2J"}]}`))
	f.Add([]byte("\xef\xbb\xbf{\"schema_version\": 2}"))
	f.Fuzz(func(t *testing.T, raw []byte) {
		plan, err := ParsePlan("plan.json", raw)
		if err != nil {
			return
		}
		var shown, written bytes.Buffer
		if _, _ = WriteDiffs(&shown, &View{Plan: plan}, "plan.json"), WriteOutcomes(&shown, &View{Plan: plan}); bytes.ContainsRune(shown.Bytes(), 0x1b) {
			t.Errorf("an escape reaches the terminal: %q", shown.String())
		}
		if WriteJSON(&written, plan) != nil {
			return
		}
		if again, err := ParsePlan("again.json", written.Bytes()); err != nil || len(again.Actions) != len(plan.Actions) {
			t.Errorf("read again: %v", err)
		}
	})
}
