package classifycmd

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/sweepd/sweepd/config"
	"github.com/sweepd/sweepd/internal/classify/beads"
	"github.com/sweepd/sweepd/internal/classify/capability"
	"github.com/sweepd/sweepd/internal/llm"
	"github.com/sweepd/sweepd/reports"
)

type capabilityResult struct {
	Gate       reports.Gate         `json:"gate"`
	Lint       []capability.Warning `json:"lint"`
	Difficulty capability.Level     `json:"difficulty"`
	Level      *capability.Level    `json:"level"`
	Label      *string              `json:"label"`
	Model      *string              `json:"model"`
	Source     string               `json:"source"`
	Reason     string               `json:"reason"`
	Applied    bool                 `json:"applied"`
}

type capabilityOptions struct {
	task                           taskSource
	backend                        string
	strict, noLint, keepLabel, job bool
}

func capabilityCommand(env Env) *cobra.Command {
	var options capabilityOptions
	cmd := &cobra.Command{
		Use:   "capability ID | --file FILE",
		Short: "Rate a task low, standard or high, and name the cheapest model for it",
		Long: `Checks that the task is clear enough to hand over, rates its difficulty, and
writes capability:<level> to the bead in place of any other level. A task that
fails the clarity check is rated but gets no level: enrich its text and rate it again.`,
		Example: `  sweepd classify capability bd-42
  sweepd classify capability --file task.md --backend ollama`,
		Args: cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			if !slices.Contains([]string{"claude", "kiro-cli", "ollama"}, options.backend) {
				return fmt.Errorf("--backend is %q; use one of claude, kiro-cli, ollama", options.backend)
			}
			if err := options.task.takeArgs(args); err != nil {
				return err
			}
			cfg, model, err := env.settings("")
			if err != nil {
				return err
			}
			return failure(options.run(cmd, cfg, model))
		},
	}
	options.task.addFlags(cmd)
	cmd.Flags().StringVar(&options.backend, "backend", "claude", "name the model for `BACKEND`: claude, kiro-cli or ollama")
	cmd.Flags().BoolVar(&options.strict, "strict", false, "demand all six questions of the clarity check")
	cmd.Flags().BoolVar(&options.job, "job", false, "rate the text as the prompt of a scheduled job, whatever it reads like")
	cmd.Flags().BoolVar(&options.noLint, "no-lint", false, "skip the description lint")
	cmd.Flags().BoolVar(&options.keepLabel, "keep-label", false, "take the level from the bead's label, if it has one")
	return cmd
}

func (o capabilityOptions) run(cmd *cobra.Command, cfg *config.Config, model *llm.Client) error {
	bead, err := o.task.load(cmd)
	if err != nil {
		return err
	}
	task := capability.Task{Title: bead.Title, Description: bead.Description, Acceptance: bead.AcceptanceCriteria}
	verdict := capability.Assess(task, o.strict)
	if isPlainText := o.task.file != "" && bead.ID+bead.Title == ""; o.job || isPlainText && !o.strict && capability.ReadsAsJob(task.Description) {
		verdict, o.noLint = capability.AssessJob(task.Description), true
	}
	level, labelled := capability.Labelled(bead.Labels)
	if labelled && o.keepLabel {
		verdict.Source, verdict.Reason = capability.FromLabel, "labelled "+level.Label()
	} else {
		if verdict, err = capability.AskModel(cmd.Context(), model, bead.Text(), verdict, o.strict); err != nil {
			return err
		}
		level = verdict.Difficulty
	}
	result := capabilityResult{
		Gate: reports.Gate{Passed: verdict.Passed(), Missing: verdict.Missing}, Lint: []capability.Warning{},
		Difficulty: verdict.Difficulty, Source: verdict.Source, Reason: verdict.Reason,
	}
	if !o.noLint {
		result.Lint = capability.Lint(task)
	}
	if !verdict.Passed() {
		return printJSON(cmd, result)
	}
	models, err := modelsOf(cmd.Context(), o.backend, cfg)
	if err != nil {
		return err
	}
	result.Level, result.Label, result.Model = &level, new(level.Label()), new(level.Pick(models))
	rivals := level.Rivals(bead.Labels)
	result.Applied = o.task.writesLabel() && (len(rivals) > 0 || !slices.Contains(bead.Labels, level.Label()))
	if result.Applied {
		if err := beads.Relabel(cmd.Context(), bead.ID, level.Label(), rivals); err != nil {
			return err
		}
	}
	return printJSON(cmd, result)
}

// modelsOf lists a backend's models, smallest first.
func modelsOf(ctx context.Context, backend string, cfg *config.Config) ([]string, error) {
	if backend != "ollama" {
		return []string{"haiku", "sonnet", "opus"}, nil
	}
	models, err := llm.OllamaModels(ctx, cfg.Model)
	if err == nil && len(models) == 0 {
		err = errors.New("no model that can chat is installed in Ollama; get one with `ollama pull`")
	}
	return models, err
}
