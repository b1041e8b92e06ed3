package llm

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"

	"github.com/sweepd/sweepd/config"
)

func askAnthropic(ctx context.Context, cfg config.Model, req request) (string, error) {
	auth, err := findCredential(cfg, "ANTHROPIC_API_KEY")
	if err != nil {
		return "", err
	}
	// A service made directly takes no address or login from the environment.
	options := []option.RequestOption{
		option.WithEnvironmentProduction(), option.WithHTTPClient(httpClient), option.WithMiddleware(stopAtSpendLimit),
	}
	if cfg.BaseURL != "" {
		options = append(options, option.WithBaseURL(strings.TrimSuffix(strings.TrimRight(cfg.BaseURL, "/"), "/v1")))
	}
	if auth.key != "" {
		options = append(options, option.WithAPIKey(auth.key))
	}
	service := anthropic.NewMessageService(options...)
	message, err := service.New(ctx, anthropic.MessageNewParams{
		Model:     cfg.Name,
		MaxTokens: maxReplyTokens,
		System:    []anthropic.TextBlockParam{{Text: req.system}},
		Messages:  []anthropic.MessageParam{anthropic.NewUserMessage(anthropic.NewTextBlock(req.user))},
		OutputConfig: anthropic.OutputConfigParam{Format: anthropic.JSONOutputFormatParam{Schema: map[string]any{
			"type": req.schema.Type, "properties": req.schema.Properties, "required": req.schema.Required, "additionalProperties": false,
		}}},
	})
	if failed, ok := errors.AsType[*anthropic.Error](err); ok {
		return "", auth.statusError(failed.StatusCode, failed.RawJSON())
	} else if err != nil {
		return "", transportError(err)
	}
	return anthropicText(message)
}

func anthropicText(message *anthropic.Message) (string, error) {
	switch {
	case message == nil:
		return "", unfinished("")
	case message.StopReason == anthropic.StopReasonRefusal:
		return "", errRefused
	case message.StopReason == anthropic.StopReasonMaxTokens:
		return "", errTruncated
	case message.StopReason != anthropic.StopReasonEndTurn:
		return "", unfinished(string(message.StopReason))
	}
	var text strings.Builder
	for i := range message.Content {
		if block := &message.Content[i]; block.Type == "text" {
			text.WriteString(block.Text)
		}
	}
	return text.String(), nil
}

// stopAtSpendLimit keeps the SDK from retrying the one 429 that waiting does not cure.
func stopAtSpendLimit(req *http.Request, next option.MiddlewareNext) (*http.Response, error) {
	response, err := next(req)
	if err != nil || response.StatusCode != http.StatusTooManyRequests {
		return response, err
	}
	body, err := io.ReadAll(response.Body)
	if err = errors.Join(err, response.Body.Close()); err != nil {
		return nil, err
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	if bytes.Contains(body, []byte("enforced_spend_limit_reached")) {
		response.Header.Set("X-Should-Retry", "false")
	}
	return response, nil
}
