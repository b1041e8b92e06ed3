package workspace

import (
	"strings"
	"testing"
)

func TestModelTier(t *testing.T) {
	for want, models := range map[string]string{
		"low":      "haiku anthropic/claude-haiku-4-5 gpt-5-mini gpt-4.1-nano o3-mini gemini-2.5-flash google/gemini-3-flash-lite llama3.1:8b qwen3:0.6b",
		"standard": "sonnet Claude-Sonnet-5-5 claude-3-7-sonnet-latest gpt-5 openai/gpt-5.1-codex llama3.3:70b sonnet[1m]",
		"high":     "opus claude-opus-5-5 us.anthropic.claude-opus-4-v1:0 opus4 gemini-2.5-pro gpt-5-pro o3",
		"":         "default inherit auto minimax-m2 gemini prompt",
	} {
		for model := range strings.FieldsSeq(models) {
			if level, known := ModelTier(model); level != want || known != (want != "") {
				t.Errorf("%s: got %q, %v; want %q", model, level, known, want)
			}
		}
	}
}

func TestIsFreeModel(t *testing.T) {
	for model, want := range map[string]bool{
		"ollama/llama3.3:70b": true, "Qwen3-32B-Q4.gguf": true, "openrouter/deepseek/deepseek-r1:free": true,
		"ollama/gpt-oss:120b-cloud": false, "llama3.3:70b": false, "opus": false,
	} {
		if IsFreeModel(model) != want {
			t.Errorf("%s: want %v", model, want)
		}
	}
}
