package llm

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	"github.com/sweepd/sweepd/config"
)

const anthropicVersion = "2026-10-21"

type anthropicRequest struct {
	Model        string    `json:"model"`
	MaxTokens    int       `json:"max_tokens"`
	System       string    `json:"system"`
	Messages     []message `json:"messages"`
	OutputConfig struct {
		Format anthropicFormat `json:"format"`
	} `json:"output_config"`
}

type anthropicFormat struct {
	Type   string `json:"type"`
	Schema schema `json:"schema"`
}

type anthropicReply struct {
	Content    []struct{ Type, Text string } `json:"content"`
	StopReason string                        `json:"stop_reason"`
}

func askAnthropic(ctx context.Context, cfg config.Model, req request) (string, error) {
	auth, err := findCredential(cfg, "ANTHROPIC_API_KEY")
	if err != nil {
		return "", err
	}
	base := strings.TrimSuffix(strings.TrimRight(cmp.Or(cfg.BaseURL, "https://api.anthropic.com"), "/"), "/v1")
	messages := endpoint{http.MethodPost, base, "v1/messages", auth, http.Header{"Anthropic-Version": {anthropicVersion}}}
	body := anthropicRequest{Model: cfg.Name, MaxTokens: maxReplyTokens, System: req.system, Messages: []message{{"user", req.user}}}
	body.OutputConfig.Format = anthropicFormat{"json_schema", req.schema}
	var reply anthropicReply
	switch err := messages.call(ctx, body, &reply); {
	case err != nil:
		return "", err
	case reply.StopReason == "refusal":
		return "", errRefused
	case reply.StopReason == "max_tokens":
		return "", errTruncated
	case reply.StopReason != "end_turn":
		return "", unfinished(reply.StopReason)
	}
	var text strings.Builder
	for _, block := range reply.Content {
		if block.Type == "text" {
			text.WriteString(block.Text)
		}
	}
	return text.String(), nil
}
