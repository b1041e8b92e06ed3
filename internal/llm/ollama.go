package llm

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/config"
)

type ollamaChat struct {
	Model    string    `json:"model"`
	Messages []message `json:"messages"`
	Stream   bool      `json:"stream"`
	Format   schema    `json:"format"`
	// Unless these are false, Ollama drops the start of a prompt that does not fit, and says nothing.
	Truncate bool `json:"truncate"`
	Shift    bool `json:"shift"`
	Options  struct {
		Temperature float64 `json:"temperature"`
		Context     int     `json:"num_ctx"`
	} `json:"options"`
}

// contextFor is a window that holds the request even at a token a byte, and its reply.
// It grows in large steps, since Ollama loads the model anew for each size.
func contextFor(req request) int {
	const step, template = 8 << 10, 256
	tokens := len(req.system) + len(req.user) + template + maxReplyTokens
	return (tokens + step - 1) / step * step
}

func askOllama(ctx context.Context, cfg config.Model, req request) (string, error) {
	body := ollamaChat{Model: cfg.Name, Format: req.schema, Messages: req.messages()}
	body.Options.Context = contextFor(req)
	var reply struct {
		Message    message `json:"message"`
		Done       bool    `json:"done"`
		DoneReason string  `json:"done_reason"`
	}
	switch err := callOllama(ctx, cfg, http.MethodPost, "/api/chat", body, &reply); {
	case err != nil:
		return "", err
	case reply.DoneReason == "length":
		return "", errTruncated
	case !reply.Done || reply.DoneReason != "stop":
		return "", unfinished(reply.DoneReason)
	}
	return reply.Message.Content, nil
}

type installedModel struct {
	Name         string   `json:"name"`
	Size         int64    `json:"size"`
	Capabilities []string `json:"capabilities"`
	RemoteModel  string   `json:"remote_model"`
	Details      struct {
		Family string `json:"family"`
	} `json:"details"`
}

func (m installedModel) chatsLocally() bool {
	if m.RemoteModel != "" || strings.HasSuffix(m.Name, ":cloud") || strings.HasSuffix(m.Name, "-cloud") {
		return false
	}
	if len(m.Capabilities) > 0 {
		return slices.Contains(m.Capabilities, "completion")
	}
	// Older servers list no capabilities.
	return !strings.Contains(m.Name, "embed") && !strings.Contains(m.Details.Family, "bert")
}

// OllamaModels lists the installed models that can chat, smallest first. It
// asks the configured server if that is an Ollama, else the one at OLLAMA_HOST.
func OllamaModels(ctx context.Context, cfg config.Model) ([]string, error) {
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(cfg.Timeout, config.Default().Model.Timeout).Duration)
	defer cancel()
	if cfg.Provider != "ollama" {
		cfg = config.Model{}
	}
	var tags struct {
		Models []installedModel `json:"models"`
	}
	if err := callOllama(ctx, cfg, http.MethodGet, "/api/tags", nil, &tags); err != nil {
		return nil, fmt.Errorf("list Ollama's models: %w", err)
	}
	slices.SortFunc(tags.Models, func(a, b installedModel) int {
		return cmp.Or(cmp.Compare(a.Size, b.Size), cmp.Compare(a.Name, b.Name))
	})
	var names []string
	for _, model := range tags.Models {
		if model.chatsLocally() {
			names = append(names, model.Name)
		}
	}
	return names, nil
}

// ollamaAddress reads OLLAMA_HOST as Ollama does: scheme and port may be left out.
func ollamaAddress(configured string) string {
	address := cmp.Or(configured, strings.TrimSpace(os.Getenv("OLLAMA_HOST")), "127.0.0.1")
	if !strings.Contains(address, "://") {
		address = "http://" + address
		if parsed, err := url.Parse(address); err == nil && parsed.Port() == "" {
			parsed.Host = net.JoinHostPort(parsed.Hostname(), "11434")
			address = parsed.String()
		}
	}
	return strings.TrimRight(address, "/")
}

func callOllama(ctx context.Context, cfg config.Model, method, path string, body, reply any) error {
	auth, err := findCredential(cfg, "")
	if err != nil {
		return err
	}
	return endpoint{method: method, base: ollamaAddress(cfg.BaseURL), path: path, auth: auth}.call(ctx, body, reply)
}
