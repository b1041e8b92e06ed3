package workspace

import (
	"slices"
	"strconv"
	"strings"
)

// Family names, in the order in which they decide: "gpt-5-mini" is a mini
// before it is a GPT, and "gemini-flash-lite" a lite before it is a flash.
var modelFamilies = []struct {
	level string
	names []string
}{
	{"low", []string{"haiku", "mini", "nano", "lite", "flash", "micro", "tiny", "small", "instant", "ministral"}},
	{"high", []string{"opus", "opusplan", "ultra", "premier"}},
	{"standard", []string{"sonnet", "medium", "codestral", "devstral"}},
	{"high", []string{"pro", "o1", "o3"}},
	{"standard", []string{"gpt", "codex", "grok", "large", "deepseek", "kimi", "glm"}},
}

// ModelTier places a model name, as a job writes it, on the capability scale.
// It goes by the vendor's own tier word, or by an open model's parameter count.
func ModelTier(model string) (level string, known bool) {
	name := strings.ToLower(model[strings.LastIndexByte(model, '/')+1:])
	parts := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune("-_:@[]() \t", r) })
	if billions, ok := parameterCount(parts); ok {
		if billions < 20 {
			return "low", true
		}
		return "standard", true
	}
	words := strings.FieldsFunc(strings.Join(parts, "."), func(r rune) bool { return r == '.' })
	for _, family := range modelFamilies {
		for _, word := range words {
			if slices.Contains(family.names, word) || slices.Contains(family.names, strings.TrimRight(word, "0123456789")) {
				return family.level, true
			}
		}
	}
	return "", false
}

// IsFreeModel reports whether a name is that of a model on the owner's machine, or of a provider's free tier.
func IsFreeModel(model string) bool {
	name := strings.ToLower(model)
	provider, _, _ := strings.Cut(name, "/")
	isLocal := slices.Contains([]string{"ollama", "lmstudio", "local"}, provider) && !strings.HasSuffix(name, "cloud")
	return isLocal || strings.HasSuffix(name, ".gguf") || strings.HasSuffix(name, ":free")
}

// parameterCount reads a size such as "8b" or "0.5b".
func parameterCount(parts []string) (billions float64, ok bool) {
	for _, part := range parts {
		if number, isSize := strings.CutSuffix(part, "b"); isSize {
			if count, err := strconv.ParseFloat(number, 64); err == nil {
				return count, true
			}
		}
	}
	return 0, false
}
