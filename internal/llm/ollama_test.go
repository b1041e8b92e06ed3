package llm

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestOllamaGetsRoomForTheWholePromptAndMayNotCutIt(t *testing.T) {
	d := dialects[2]
	for _, text := range []string{"short", strings.Repeat("long ", 9000)} {
		s := serve(t, d, d.says(goodReply, d.done))
		if _, err := ask(t, s.client(t, ""), text); err != nil {
			t.Fatal(err)
		}
		sent := struct {
			Truncate, Shift bool
			Options         struct {
				Context int `json:"num_ctx"`
			}
		}{Truncate: true, Shift: true}
		if err := json.Unmarshal([]byte(s.received()[0]), &sent); err != nil {
			t.Fatal(err)
		}
		if spare := sent.Options.Context - len(text); sent.Truncate || sent.Shift || spare < maxReplyTokens || spare > 16<<10 {
			t.Errorf("for %d bytes: %+v", len(text), sent)
		}
	}
}
