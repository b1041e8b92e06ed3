package alert

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/config"
	"github.com/sweepd/sweepd/reports"
)

// Settings say whom to tell, and of what.
type Settings struct {
	// webhook and command are nil when they are off.
	webhook, command *destination
	pingURL          string
	least            reports.Severity
}

type destination struct {
	// id tells one destination from another without revealing it.
	id   string
	send func(context.Context, *message) error
	// mostRejections is how often in a row it may say that the address is wrong.
	mostRejections int
}

// NewSettings reads the webhook's URL from the environment, if the configuration says so.
func NewSettings(cfg config.Notify) (*Settings, error) {
	s := &Settings{pingURL: cfg.PingURL, least: reports.Severity(cfg.MinSeverity)}
	address := cfg.Webhook
	if cfg.WebhookEnv != "" {
		address = cmp.Or(strings.TrimSpace(os.Getenv(cfg.WebhookEnv)), address)
	}
	if address != "" || cfg.WebhookEnv != "" {
		parsed, err := url.Parse(address)
		if err != nil || parsed.Host == "" || !slices.Contains([]string{"http", "https"}, parsed.Scheme) {
			return nil, fmt.Errorf("notify.webhook_env: the environment variable %s holds no http or https URL", cfg.WebhookEnv)
		}
		hook := webhook{address, cmp.Or(cfg.Format, formatFor(parsed.Hostname()))}
		s.webhook = &destination{digest(address), hook.send, hook.mostRejections()}
	}
	if len(cfg.Command) > 0 {
		s.command = &destination{id: digest(cfg.Command...), send: command(cfg.Command).send}
	}
	return s, nil
}

func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return fmt.Sprintf("%x", sum[:4])
}
