package config

import (
	"fmt"
	"maps"
	"net"
	"net/url"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/sweepd/sweepd/internal/workspace/schedule"
)

func (c *Config) validate() error {
	for _, check := range []func() error{c.validateSweep, c.validateChoices, c.validateWaivers, c.validateNetwork} {
		if err := check(); err != nil {
			return err
		}
	}
	return nil
}

func (c *Config) validateSweep() error {
	if _, err := schedule.Own(c.Schedule); err != nil {
		return c.Errorf("schedule", "schedule %q: %v", c.Schedule, err)
	}
	if c.KeepMegabytes < 0 || c.KeepMegabytes > 1e9 {
		return c.Errorf("keep_megabytes", "keep_megabytes must be a size in megabytes, or 0 for no cap")
	}
	if c.KeepReports < 1 {
		return c.Errorf("keep_reports", "keep_reports must be at least 1")
	}
	if c.Queue.MaxRetries < 0 {
		return c.Errorf("max_retries", "queue.max_retries cannot be negative")
	}
	for _, glob := range slices.Concat(c.Exclude, c.Directive.Exempt) {
		if !doublestar.ValidatePattern(glob) {
			return c.Errorf(glob, "%q is not a valid glob", glob)
		}
	}
	return nil
}

func (c *Config) validateChoices() error {
	type choice struct {
		key, value string
		allowed    []string
	}
	choices := []choice{
		{"examples", c.Examples, []string{"suppress", "always", "never"}},
		{"min_severity", c.Notify.MinSeverity, []string{"error", "warning", "info"}},
	}
	if c.Model.Provider != "" || c.Model.Name != "" {
		choices = append(choices, choice{"provider", c.Model.Provider, []string{"anthropic", "openai", "ollama"}})
	}
	if c.Notify.Format != "" {
		choices = append(choices, choice{"format", c.Notify.Format, []string{"json", "slack", "discord", "ntfy"}})
	}
	for _, rule := range slices.Sorted(maps.Keys(c.Rules)) {
		choices = append(choices, choice{rule, c.Rules[rule], []string{"off", "info", "warning", "error"}})
	}
	for _, choice := range choices {
		if !slices.Contains(choice.allowed, choice.value) {
			return c.Errorf(choice.key, "%s is %q; use one of %s", choice.key, choice.value, strings.Join(choice.allowed, ", "))
		}
	}
	return nil
}

func (c *Config) validateWaivers() error {
	for _, waiver := range c.Waivers {
		var problem string
		switch {
		case strings.TrimSpace(waiver.Reason) == "":
			problem = "a waiver needs a reason"
		case waiver.Rule == "" && waiver.Fingerprint == "":
			problem = "a waiver needs a rule or a fingerprint"
		case !doublestar.ValidatePattern(waiver.Path) || !doublestar.ValidatePattern(waiver.Item):
			problem = "the waiver's path or item is not a valid glob"
		case waiver.Source != "" && waiver.Source != SourceModel:
			problem = `a waiver's source can only be "model"`
		default:
			continue
		}
		return fmt.Errorf("%s:%d: %s", waiver.File, waiver.Line, problem)
	}
	return nil
}

func isWebAddress(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" {
		return false
	}
	return parsed.Scheme == "http" || parsed.Scheme == "https"
}

func (c *Config) validateNetwork() error {
	if c.Model.Provider != "" && c.Model.Name == "" {
		return c.Errorf("provider", "model.name is missing")
	}
	if c.Model.Review && c.Model.Provider == "" {
		return c.Errorf("review", "model.review needs model.provider and model.name")
	}
	if c.Model.MaxCalls < 1 {
		return c.Errorf("max_calls", "model.max_calls must be at least 1")
	}
	for _, link := range [][2]string{{"base_url", c.Model.BaseURL}, {"webhook", c.Notify.Webhook}, {"ping_url", c.Notify.PingURL}} {
		// The value stays out of the message: a webhook's URL is a credential.
		if link[1] != "" && !isWebAddress(link[1]) {
			return c.Errorf(link[0], "%s must be an http or https URL", link[0])
		}
	}
	if _, _, err := net.SplitHostPort(c.Listen); c.Listen != "" && err != nil {
		return c.Errorf("listen", "listen is %q; write it like \"127.0.0.1:9464\"", c.Listen)
	}
	return nil
}
