package cli

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/sys/unix"

	"github.com/sweepd/sweepd/config"
	"github.com/sweepd/sweepd/internal/cli/exit"
	"github.com/sweepd/sweepd/internal/daemon"
	"github.com/sweepd/sweepd/internal/disk/atomicfile"
	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/llm"
	"github.com/sweepd/sweepd/internal/text/printable"
	"github.com/sweepd/sweepd/reports"
	"github.com/sweepd/sweepd/sweep"
)

type sweepFlags struct {
	repair, dryRun, review bool
	planOut, as            string
	candidates             []string
}

func (a *app) sweepCommand() *cobra.Command {
	var f sweepFlags
	cmd := &cobra.Command{
		Use:   "sweepd [ROOT...]",
		Short: "Check whether scheduled agent jobs will start, finish alone and stay within bounds",
		Long: `sweepd reads the files behind scheduled AI agent jobs and tells you which will
not start, will wait for a person who is not there, or carry risky instructions.
It never runs a job, and changes nothing unless you ask it to.

With no command it sweeps once, prints the findings, and stores a report and a
repair plan. ROOT defaults to the configured roots, or else the current folder.

Exit codes: 0 it ran (gate: accepted); 1 --fail-on was met (gate: rejected);
2 bad usage, bad configuration, or something could not be read or written.`,
		Example: `  sweepd ~/workspace                          sweep once
  sweepd --repair --dry-run                   show what a repair would change
  sweepd --preflight-create new-job.md        judge a task before it is created`,
		Args: cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, roots []string) error {
			if err := f.check(cmd, roots); err != nil {
				return err
			}
			cfg, sweeper, err := a.open(roots)
			if err != nil {
				return err
			}
			request := sweep.Request{Now: a.now}
			if f.review {
				if request.Reviewer, err = reviewer(cfg, sweeper); err != nil {
					return err
				}
			}
			if len(f.candidates) > 0 {
				return a.gate(cmd, sweeper, request, f)
			}
			return a.sweep(cmd, cfg, sweeper, request, f)
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&f.repair, "repair", false, "apply the plan's safe actions, then report what remains")
	flags.BoolVar(&f.dryRun, "dry-run", false, "with --repair, print the diffs and change nothing")
	flags.StringVar(&f.planOut, "plan-out", "", "also write the repair plan to `FILE`")
	flags.StringArrayVar(&f.candidates, "preflight-create", nil, "judge the task body in `FILE` (- is stdin; repeatable) and write nothing")
	flags.StringVar(&f.as, "as", "", "with --preflight-create, judge the file as if it were at `PATH`")
	flags.BoolVar(&f.review, "review", false, "also have the configured model read the text on each job's path")
	return cmd
}

func (f sweepFlags) check(cmd *cobra.Command, roots []string) error {
	wantsPlan := f.repair || f.dryRun || f.planOut != ""
	switch {
	case len(f.candidates) > 0 && wantsPlan:
		return errors.New("--preflight-create writes nothing, so it cannot go with --repair, --dry-run or --plan-out")
	case f.as != "" && len(f.candidates) != 1:
		return errors.New("--as needs exactly one --preflight-create")
	}
	if len(roots) > 0 {
		cmd.SuggestionsMinimumDistance = 2
		if _, err := os.Stat(roots[0]); err != nil && len(roots[0]) > 3 && len(cmd.SuggestionsFor(roots[0])) > 0 {
			return fmt.Errorf("%s is no folder and no command; did you mean sweepd %s?", roots[0], cmd.SuggestionsFor(roots[0])[0])
		}
	}
	return checkPlanOut(f.planOut)
}

func checkPlanOut(path string) error {
	if path == "" {
		return nil
	}
	if path == "-" {
		return errors.New("--plan-out needs a file; to print the plan, use --repair --dry-run --json")
	}
	// Better to stop now than to repair and then have nowhere to put the plan.
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return fmt.Errorf("cannot write the plan to %s: it is a folder", path)
	} else if err := unix.Access(filepath.Dir(path), unix.W_OK); info == nil && err != nil {
		return fmt.Errorf("cannot write the plan to %s: %w", path, err)
	}
	if files.HoldsOtherThan(path, `"actions"`) {
		return fmt.Errorf("cannot write the plan to %s: it holds something that is not a plan; name another file", path)
	}
	return nil
}

func reviewer(cfg *config.Config, sweeper *sweep.Sweeper) (sweep.Reviewer, error) {
	model, err := llm.New(cfg.Model, filepath.Join(cfg.StateDir, "model-cache"))
	if err == nil && model == nil {
		err = errors.New("--review needs a model; set [model] in your own sweepd.toml")
	}
	return llm.Reviewer{Client: model, Rules: sweeper.WordingRules()}, err
}

func (a *app) sweep(cmd *cobra.Command, cfg *config.Config, sweeper *sweep.Sweeper, request sweep.Request, f sweepFlags) (err error) {
	var result *sweep.Result
	progress := a.startProgress()
	request.Progress = progress.update
	if f.repair && !f.dryRun {
		result, err = sweeper.Repair(cmd.Context(), request, false)
	} else {
		result, err = sweeper.Run(cmd.Context(), request)
	}
	progress.stop()
	if err != nil {
		return err
	}
	if result.Unreviewed != nil {
		fmt.Fprintln(a.stderr, "sweepd:", printable.Line(result.Unreviewed.Error()))
	}
	// What was found, and above all what was changed, is shown even if it cannot be stored.
	path, storeErr := sweeper.Store(result, a.now.IsZero() && mayReplaceLatest(cfg))
	planErr := writePlan(f.planOut, result.Plan)
	view := a.view(sweeper)
	view.Report, view.Plan, view.ReportPath = result.Report, result.Plan, shortPath(path)
	if a.format == "html" {
		view.Details = result.Details()
	}
	if f.dryRun {
		err = a.print(result.Plan, func() error { return reports.WriteDiffs(a.stdout, view, reports.PlanPath(view.ReportPath)) })
	} else {
		err = reports.Formats[slices.Index(formatNames(), a.format)].Write(a.stdout, view)
	}
	if err = errors.Join(err, storeErr, planErr, failedActions(result.Plan)); err != nil || a.failOn == "" {
		return err
	}
	if a.meetsFailOn(result.Report) {
		return exit.With(exit.Failed, nil)
	}
	return nil
}

// mayReplaceLatest is false beside a daemon that sweeps other roots, whose jobs would vanish from status.
func mayReplaceLatest(cfg *config.Config) bool {
	if !daemon.IsRunning(cfg.StateDir) {
		return true
	}
	latest, err := reports.Latest(cfg.StateDir)
	return err != nil || slices.Equal(latest.Roots, cfg.Roots)
}

// meetsFailOn counts an incomplete report as failing, since what was not read may be worse.
func (a *app) meetsFailOn(report *reports.Report) bool {
	threshold := reports.Severity(a.failOn).Rank()
	return !report.Complete || slices.ContainsFunc(report.Findings, func(f reports.Finding) bool { return f.Severity.Rank() >= threshold })
}

func writePlan(path string, plan *reports.Plan) error {
	if path == "" {
		return nil
	}
	var content bytes.Buffer
	err := reports.WriteJSON(&content, plan)
	// A plan holds whole jobs, and a file that is written over would keep its mode.
	if info, statErr := os.Stat(path); err == nil && statErr == nil && info.Mode().IsRegular() {
		err = os.Chmod(path, 0o600)
	}
	if err == nil {
		err = atomicfile.WritePath(path, content.Bytes(), 0o600)
	}
	if err != nil {
		return fmt.Errorf("cannot write the plan to %s: %w", path, files.Cause(err))
	}
	return nil
}

func failedActions(plan *reports.Plan) (err error) {
	for _, action := range plan.Actions {
		if action.Status == reports.StatusFailed {
			err = errors.Join(err, fmt.Errorf("could not repair %s: %s", action.Path, action.Detail))
		}
	}
	return err
}
