package classifycmd

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/sweepd/sweepd/config"
	"github.com/sweepd/sweepd/internal/classify/capture"
	"github.com/sweepd/sweepd/internal/classify/inbox"
)

type captureResult struct {
	Tier             capture.Tier    `json:"tier"`
	Intent           capture.Intent  `json:"intent"`
	Confidence       float64         `json:"confidence"`
	RequiresDecision bool            `json:"requires_decision"`
	Outcome          capture.Outcome `json:"outcome"`
	Workflow         string          `json:"workflow"`
	Source           string          `json:"source"`
	Reason           string          `json:"reason"`
	HoldReason       string          `json:"hold_reason,omitempty"`
	ID               string          `json:"id,omitempty"`
	Path             string          `json:"path,omitempty"`
	AlreadyRouted    bool            `json:"already_routed,omitempty"`
}

func captureCommand(env Env) *cobra.Command {
	var (
		root   string
		dryRun bool
	)
	cmd := &cobra.Command{
		Use:   "capture FILE",
		Short: "Size a captured note and fire it, hold it or raise a card",
		Long: `Routes one capture (- is stdin). Firing writes an item to queue/pending/, a hold
goes to data/holding/, and a card to data/route-approval/; see "sweepd inbox".
The file is never changed, and the same file is routed only once.`,
		Example: `  echo "call dentist tuesday" | sweepd classify capture - --root ~/workspace`,
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			cfg, model, err := env.settings(root)
			if err != nil {
				return err
			}
			router := inbox.Router{Model: model}
			if router.Root, err = workspace(cfg); err != nil {
				return err
			}
			// Loading the rules is what can fail, and it must fail before anything is routed.
			if _, err := env.HasTrigger(cfg, ""); err != nil {
				return err
			}
			router.HasTrigger = func(text string) bool {
				found, err := env.HasTrigger(cfg, text)
				return found || err != nil
			}
			submission, err := readCapture(cmd, args[0])
			if err != nil {
				return failure(err)
			}
			route := router.Route
			if dryRun {
				route = router.Preview
			}
			routed, err := route(cmd.Context(), submission, env.Now())
			if err != nil {
				return failure(err)
			}
			return printJSON(cmd, resultOf(routed, dryRun))
		},
	}
	cmd.Flags().StringVar(&root, "root", "", "route into the workspace at `DIR` (default: the first root)")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "print the route without taking it")
	return cmd
}

func workspace(cfg *config.Config) (string, error) {
	if _, err := os.Stat(cfg.Roots[0]); err != nil {
		return "", fmt.Errorf("no workspace: %w", err)
	}
	return cfg.Base(), nil
}

func readCapture(cmd *cobra.Command, path string) (inbox.Submission, error) {
	if path == "-" {
		return inbox.ReadStream(cmd.InOrStdin())
	}
	return inbox.ReadFile(path)
}

func resultOf(routed inbox.Routed, dryRun bool) captureResult {
	answer := routed.Answer
	result := captureResult{
		Tier: routed.Tier, Intent: answer.Intent, Confidence: answer.Confidence, RequiresDecision: answer.RequiresDecision,
		Outcome: routed.Outcome, Workflow: routed.Workflow, Source: answer.Source, Reason: answer.Reason,
		HoldReason: routed.HoldReason, AlreadyRouted: routed.Repeat,
	}
	if !dryRun || routed.Repeat {
		result.ID, result.Path = routed.ID, routed.Path()
	}
	return result
}
