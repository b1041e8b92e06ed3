package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/sweepd/sweepd/config"
	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/text/printable"
	"github.com/sweepd/sweepd/reports"
	"github.com/sweepd/sweepd/sweep"
)

func (a *app) applyCommand() *cobra.Command {
	var only []string
	cmd := &cobra.Command{
		Use:   "apply PLAN",
		Short: "Apply a plan's safe actions, or the actions named with --only",
		Long: `Applies a plan that a sweep stored or --plan-out wrote. An action is applied only
if its file is unchanged and a fresh sweep arrives at the same change, so pass
the same --config and --state-dir as when the plan was made.`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			content, err := a.readInput(args[0], files.MaxStore)
			if err != nil {
				return err
			}
			plan, err := reports.ParsePlan(args[0], content)
			if err != nil {
				return err
			}
			cfg, sweeper, err := a.open(plan.Roots)
			if err == nil {
				err = sweeper.Apply(cmd.Context(), plan, only)
			}
			if err != nil {
				return fmt.Errorf("%s: %w", args[0], err)
			}
			if here, _ := filepath.Abs("."); a.format == "text" && cfg.Base() != here {
				fmt.Fprintf(a.stdout, "In %s:\n", printable.Line(cfg.Base()))
			}
			view := a.view(sweeper)
			view.Plan = plan
			err = a.print(plan, func() error { return reports.WriteOutcomes(a.stdout, view) })
			return errors.Join(err, failedActions(plan), refreshReport(cmd.Context(), cfg, sweeper, plan))
		},
	}
	cmd.Flags().StringSliceVar(&only, "only", nil, "apply just the action with this `ID`, which may be a review action (repeatable)")
	return cmd
}

// refreshReport keeps status from showing what a plan has just repaired.
func refreshReport(ctx context.Context, cfg *config.Config, sweeper *sweep.Sweeper, plan *reports.Plan) error {
	if !slices.ContainsFunc(plan.Actions, func(action reports.Action) bool { return action.Status == reports.StatusApplied }) {
		return nil
	}
	result, err := sweeper.Run(ctx, sweep.Request{})
	if err == nil {
		_, err = sweeper.Store(result, mayReplaceLatest(cfg))
	}
	return err
}

func (a *app) undoCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "undo [ROOT...]",
		Short: "Revert the last repair that changed something",
		Long:  "Puts back the originals of the last repair. A file edited since is skipped. Run it again to revert the repair before.",
		RunE: func(_ *cobra.Command, roots []string) error {
			_, sweeper, err := a.open(roots)
			if err != nil {
				return err
			}
			undone, err := sweeper.Undo()
			if undone == nil {
				return err
			}
			for _, file := range undone.Files {
				if file.Status == reports.StatusFailed {
					err = errors.Join(err, fmt.Errorf("could not restore %s: %s", file.Path, file.Detail))
				}
			}
			return errors.Join(err, a.print(undone, func() error { return a.writeUndone(undone, err == nil) }))
		},
	}
}

func (a *app) writeUndone(undone *sweep.Undone, succeeded bool) error {
	text := ""
	for _, file := range undone.Files {
		if file.Status == reports.StatusApplied {
			text += fmt.Sprintf("restored %s\n", printable.Line(file.Path))
		} else {
			text += fmt.Sprintf("%s %s: %s\n", file.Status, printable.Line(file.Path), printable.Line(file.Detail))
		}
	}
	if text == "" && succeeded {
		text = "Nothing to undo.\n"
	}
	if undone.SetAside != "" {
		text += fmt.Sprintf("The originals stay in %s. The next undo reverts the repair before this one.\n", printable.Line(shortPath(undone.SetAside)))
	}
	_, err := fmt.Fprint(a.stdout, text)
	return err
}

func (a *app) baselineCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "baseline [ROOT...]",
		Short: "Accept today's findings, so that only new ones count",
		Long:  "Writes sweepd-baseline.json beside the configuration. Commit it. Its findings stay in reports, as suppressed.",
		RunE: func(cmd *cobra.Command, roots []string) error {
			cfg, sweeper, err := a.open(roots)
			if err != nil {
				return err
			}
			baseline, err := sweeper.Baseline(cmd.Context(), sweep.Request{Now: a.now})
			if err != nil {
				return err
			}
			return a.print(baseline, func() error {
				_, err := fmt.Fprintf(a.stdout, "Wrote %s. Findings accepted: %d.\n", printable.Line(shortPath(cfg.Baseline)), len(baseline.Findings))
				return err
			})
		},
	}
}
