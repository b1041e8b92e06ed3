// Package config holds sweepd's settings: their defaults, the files they come
// from, and what makes them valid.
package config

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"
)

// Version is the newest configuration format that this release reads.
const Version = 1

// FileName is the name of a configuration file, in a root or in the user's folder.
const FileName = "sweepd.toml"

// Config is the merged settings. After Load every path in it is absolute.
type Config struct {
	Version  int      `toml:"version"`
	Roots    []string `toml:"roots"`
	Exclude  []string `toml:"exclude"`
	StateDir string   `toml:"state_dir"`
	// Schedule says when the daemon sweeps: a cron expression or "@every".
	Schedule    string `toml:"schedule"`
	KeepReports int    `toml:"keep_reports"`
	// KeepMegabytes caps the size of the kept reports and plans. 0 means no cap.
	KeepMegabytes int `toml:"keep_megabytes"`
	// Examples is "suppress", "always" or "never".
	Examples  string   `toml:"examples"`
	RuleFiles []string `toml:"rule_files"`
	// Rules sets a rule, or a family such as "skill/*", to "off" or a severity.
	Rules    map[string]string `toml:"rules"`
	Waivers  []Waiver          `toml:"waiver"`
	Baseline string            `toml:"baseline"`

	Directive Directive `toml:"directive"`
	Queue     Queue     `toml:"queue"`
	Intake    Intake    `toml:"intake"`
	Model     Model     `toml:"model"`
	Notify    Notify    `toml:"notify"`

	Listen string `toml:"listen"`
	// ListenTokenEnv names the environment variable that holds the bearer token.
	ListenTokenEnv string `toml:"listen_token_env"`

	// Files are the configuration files that were looked for, present or not.
	Files []string `toml:"-"`

	layers  []layer
	request Request
	// rootsAreUsers marks roots that the user's own file lists.
	rootsAreUsers bool
	// listed are the roots that the settings give, whichever the command line names.
	listed []string
	// named are the paths that the user's own settings give. confined maps each other path to the root that it must stay in.
	named    []string
	confined map[string]string
}

// Directive describes the owner's standing policy.
type Directive struct {
	File           string   `toml:"file"`
	Marker         string   `toml:"marker"`
	RetiredMarkers []string `toml:"retired_markers"`
	Exempt         []string `toml:"exempt"`
	FilesAreLive   bool     `toml:"files_are_live"`
}

// Queue holds the ages past which a queue item is stuck.
type Queue struct {
	StuckAfter   Duration `toml:"stuck_after"`
	PendingAfter Duration `toml:"pending_after"`
	ClaimedAfter Duration `toml:"claimed_after"`
	// MaxRetries is the number of attempts past which no requeue is offered.
	MaxRetries int `toml:"max_retries"`
}

// SourceModel is the source of a finding that a model added.
const SourceModel = "model"

// Waiver is the owner's recorded acceptance of findings. Every field that is set must match.
type Waiver struct {
	Rule        string         `toml:"rule"`
	Path        string         `toml:"path"`
	Item        string         `toml:"item"`
	Fingerprint string         `toml:"fingerprint"`
	Reason      string         `toml:"reason"`
	Expires     toml.LocalDate `toml:"expires"`
	// Source is SourceModel for a finding that only a review brings.
	Source string `toml:"source"`

	// File and Line say where the waiver is written.
	File string `toml:"-"`
	Line int    `toml:"-"`
}

// End is the first instant after the day on which the waiver expires, in UTC. It is zero for a waiver with no end.
func (w Waiver) End() time.Time {
	if w.Expires == (toml.LocalDate{}) {
		return time.Time{}
	}
	return w.Expires.AsTime(time.UTC).AddDate(0, 0, 1)
}

// Intake is the folder whose captures the daemon routes.
type Intake struct {
	Dir string `toml:"dir"`
	// Settle is how long a file must stay unchanged before it counts as written.
	Settle Duration `toml:"settle"`
}

// Model configures the optional model. It is off while Provider is empty.
type Model struct {
	// Provider is "anthropic", "openai" or "ollama".
	Provider  string   `toml:"provider"`
	Name      string   `toml:"name"`
	BaseURL   string   `toml:"base_url"`
	APIKeyEnv string   `toml:"api_key_env"`
	Timeout   Duration `toml:"timeout"`
	MaxCalls  int      `toml:"max_calls"`
	// Review has the daemon put new and changed text on a job's path to the model.
	Review bool `toml:"review"`
}

// Notify says whom the daemon tells when findings appear or clear.
type Notify struct {
	Webhook string `toml:"webhook"`
	// WebhookEnv names an environment variable that holds the webhook's URL.
	WebhookEnv string `toml:"webhook_env"`
	// Format is "json", "slack", "discord" or "ntfy". Empty goes by the URL's host.
	Format string `toml:"format"`
	// Command is a program and its arguments. No shell is involved.
	Command     []string `toml:"command"`
	PingURL     string   `toml:"ping_url"`
	MinSeverity string   `toml:"min_severity"`
}

// Default returns the settings that hold when no file says otherwise.
func Default() *Config {
	return &Config{
		Version:        Version,
		Schedule:       "@every 6h",
		KeepReports:    200,
		KeepMegabytes:  200,
		Examples:       "suppress",
		ListenTokenEnv: "SWEEPD_LISTEN_TOKEN",
		Directive:      Directive{File: "system/task-directive.md"},
		Queue: Queue{
			StuckAfter:   Duration{30 * time.Minute},
			PendingAfter: Duration{2 * time.Hour},
			ClaimedAfter: Duration{24 * time.Hour},
			MaxRetries:   3,
		},
		Intake: Intake{Settle: Duration{2 * time.Second}},
		Model:  Model{Timeout: Duration{time.Minute}, MaxCalls: 50},
		Notify: Notify{MinSeverity: "warning"},
	}
}

// Duration is a positive length of time, written like "90s", "30m", "1h30m" or "2d".
type Duration struct{ time.Duration }

type durationError struct{ text string }

func (e durationError) Error() string {
	return fmt.Sprintf(`%q is not a length of time; write it like "90s", "30m", "2h" or "1d"`, e.text)
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Duration) UnmarshalText(text []byte) error {
	value := strings.ToLower(strings.ReplaceAll(string(text), " ", ""))
	parsed, err := time.ParseDuration(value)
	if days, ok := strings.CutSuffix(value, "d"); ok {
		var count float64
		count, err = strconv.ParseFloat(days, 64)
		parsed = time.Duration(count * 24 * float64(time.Hour))
	}
	if err != nil || parsed <= 0 {
		return durationError{string(text)}
	}
	d.Duration = parsed
	return nil
}
