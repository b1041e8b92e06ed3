package llm

import (
	"context"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"

	"github.com/sweepd/sweepd/config"
)

func askOpenAI(ctx context.Context, cfg config.Model, req request) (string, error) {
	auth, err := findCredential(cfg, "OPENAI_API_KEY")
	if err != nil {
		return "", err
	}
	options := []option.RequestOption{option.WithEnvironmentProduction(), option.WithHTTPClient(httpClient)}
	if cfg.BaseURL != "" {
		options = append(options, option.WithBaseURL(withVersionPath(cfg.BaseURL)))
	}
	if auth.key != "" {
		options = append(options, option.WithAPIKey(auth.key))
	}
	// The SDK drops the status of an error whose body is not in OpenAI's own form, as compatible servers' often are.
	var response *http.Response
	service := openai.NewChatCompletionService(append(options, option.WithResponseInto(&response))...)
	completion, err := service.New(ctx, openai.ChatCompletionNewParams{
		Model:               cfg.Name,
		MaxCompletionTokens: openai.Int(maxReplyTokens),
		Messages:            []openai.ChatCompletionMessageParamUnion{openai.SystemMessage(req.system), openai.UserMessage(req.user)},
		ResponseFormat: openai.ChatCompletionNewParamsResponseFormatUnion{OfJSONSchema: &openai.ResponseFormatJSONSchemaParam{
			JSONSchema: openai.ResponseFormatJSONSchemaJSONSchemaParam{Name: req.name, Strict: openai.Bool(true), Schema: req.schema},
		}},
	})
	if response != nil && response.StatusCode >= http.StatusBadRequest {
		body, _ := io.ReadAll(response.Body) // the SDK has buffered it
		return "", auth.statusError(response.StatusCode, string(body))
	} else if err != nil {
		return "", transportError(err)
	}
	if completion == nil || len(completion.Choices) == 0 {
		return "", unfinished("")
	}
	switch choice := &completion.Choices[0]; {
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
