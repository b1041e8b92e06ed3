// Package classifycmd holds the classify and inbox commands.
package classifycmd

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode"
	"unicode/utf16"

	"github.com/spf13/cobra"

	"github.com/sweepd/sweepd/config"
	"github.com/sweepd/sweepd/internal/cli/exit"
	"github.com/sweepd/sweepd/internal/llm"
	"github.com/sweepd/sweepd/internal/text/printable"
	"github.com/sweepd/sweepd/internal/text/source"
)

// Env is what the commands need from the rest of the program.
type Env struct {
	// Config loads the settings for a workspace. root may be empty.
	Config func(root string) (*config.Config, error)
	Now    func() time.Time
	// HasTrigger reports whether text holds a trigger finding.
	HasTrigger func(cfg *config.Config, text string) (bool, error)
}

// Commands returns the classify and inbox commands.
func Commands(env Env) []*cobra.Command {
	classify := &cobra.Command{
		Use:   "classify",
		Short: "Say who should run a piece of work, on which model and by which route",
		Long: `Each classifier prints one JSON object and works with no model. A model is
asked only if [model] is configured and the rules leave the answer open.

Exit codes: 0 success, 1 failure, 2 bad usage, 3 a skill's checks halted it.`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return errors.New("name a classifier: bead, capability, capture or skill")
		},
	}
	classify.AddCommand(beadCommand(env), capabilityCommand(env), captureCommand(env), skillCommand(env))
	return []*cobra.Command{classify, inboxCommand(env)}
}

// settings loads the configuration and the model client, which is nil unless one is configured.
func (env Env) settings(root string) (*config.Config, *llm.Client, error) {
	cfg, err := env.Config(root)
	if err != nil {
		return nil, nil, err
	}
	model, err := llm.New(cfg.Model, filepath.Join(cfg.StateDir, "model-cache"))
	return cfg, model, err
}

// failure gives err the exit code of a command that was used rightly but could not finish.
func failure(err error) error {
	if err == nil {
		return nil
	}
	lines := strings.Split(err.Error(), "\n")
	for i, line := range lines {
		lines[i] = printable.Line(line)
	}
	return exit.With(exit.Failed, errors.New(strings.Join(lines, "\n")))
}

// marshal is indented JSON in which every invisible character is escaped, not only those that JSON demands.
func marshal(value any) ([]byte, error) {
	var plain strings.Builder
	encoder := json.NewEncoder(&plain)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return nil, err
	}
	var escaped []byte
	for _, r := range plain.String() {
		if r == '\n' || unicode.IsGraphic(r) {
			escaped = append(escaped, string(r)...)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			escaped = fmt.Appendf(escaped, `\u%04x`, unit)
		}
	}
	return escaped, nil
}

func printJSON(cmd *cobra.Command, value any) error {
	content, err := marshal(value)
	if err == nil {
		_, err = cmd.OutOrStdout().Write(content)
	}
	return failure(err)
}

// readText decodes the file at path, or standard input for "-".
func readText(cmd *cobra.Command, path string, limit int64) (string, error) {
	input := cmd.InOrStdin()
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return "", err
		}
		defer file.Close()
		input = file
	}
	raw, err := io.ReadAll(io.LimitReader(input, limit+1))
	if err != nil {
		return "", err
	}
	if int64(len(raw)) > limit {
		return "", fmt.Errorf("%s: it is larger than %d MiB", displayName(path), limit>>20)
	}
	decoded, err := source.Decode(raw)
	if err != nil {
		return "", fmt.Errorf("%s: %w", displayName(path), err)
	}
	return decoded.Text, nil
}

func displayName(path string) string {
	if path == "-" {
		return "stdin"
	}
	return path
}

// orNull prints an empty string as null.
func orNull[T ~string](text T) *T {
	if text == "" {
		return nil
	}
	return &text
}
