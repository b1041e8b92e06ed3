package llm

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/sweepd/sweepd/config"
)

type openAIRequest struct {
	Model          string       `json:"model"`
	MaxTokens      int          `json:"max_completion_tokens"`
	Messages       []message    `json:"messages"`
	ResponseFormat openAIFormat `json:"response_format"`
}

type openAIFormat struct {
	Type   string       `json:"type"`
	Schema openAISchema `json:"json_schema"`
}

type openAISchema struct {
	Name   string `json:"name"`
	Strict bool   `json:"strict"`
	Schema schema `json:"schema"`
}

type openAIReply struct {
	Choices []struct {
		Message      struct{ Content, Refusal string } `json:"message"`
		FinishReason string                            `json:"finish_reason"`
	} `json:"choices"`
}

func askOpenAI(ctx context.Context, cfg config.Model, req request) (string, error) {
	auth, err := findCredential(cfg, "OPENAI_API_KEY")
	if err != nil {
		return "", err
	}
	base := withVersionPath(cmp.Or(cfg.BaseURL, "https://api.openai.com"))
	completions := endpoint{method: http.MethodPost, base: base, path: "chat/completions", auth: auth}
	body := openAIRequest{
		Model: cfg.Name, MaxTokens: maxReplyTokens, Messages: req.messages(),
		ResponseFormat: openAIFormat{"json_schema", openAISchema{Name: req.name, Strict: true, Schema: req.schema}},
	}
	var reply openAIReply
	if err := completions.call(ctx, body, &reply); err != nil {
		return "", err
	}
	if len(reply.Choices) == 0 {
		return "", unfinished("")
	}
	switch choice := reply.Choices[0]; {
	case choice.Message.Refusal != "" || choice.FinishReason == "content_filter":
		return "", errRefused
	case choice.FinishReason == "length":
		return "", errTruncated
	case choice.FinishReason != "stop":
		return "", unfinished(choice.FinishReason)
	default:
		return choice.Message.Content, nil
	}
}

// withVersionPath completes a bare host with the usual /v1.
func withVersionPath(base string) string {
	if parsed, err := url.Parse(base); err == nil && strings.Trim(parsed.Path, "/") == "" {
		return parsed.JoinPath("v1").String()
	}
	return base
}
