package cli

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sweepd/sweepd/internal/text/printable"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/reports"
	"github.com/sweepd/sweepd/sweep"
)

func (a *app) explainCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "explain JOB [ROOT...]",
		Short: "Show everything known of one job",
		Long: `Shows a job's schedule and next runs, its model, delivery and time limit, what it
runs and follows, the permissions that it needs, its last run and usage, what was
not checked, and its findings. JOB is an id, a name, a path, PATH#ID, or a part
of one. It reads the files as they are now, and writes nothing.`,
		Example:           "  sweepd explain stock-report ~/workspace",
		Args:              needsFirst("a job's id, name or path"),
		ValidArgsFunction: a.completeJob,
		RunE: func(cmd *cobra.Command, args []string) error {
			cfg, sweeper, err := a.open(a.rootsOrReported(args[1:]))
			if err != nil {
				return err
			}
			result, err := sweeper.Run(cmd.Context(), sweep.Request{Now: a.now})
			if err != nil {
				return err
			}
			found := result.Report.Find(args[0])
			if path, err := filepath.Abs(args[0]); err == nil && len(found) == 0 {
				found = result.Report.Find(workspace.Relative(cfg.Base(), path))
			}
			view := a.view(sweeper)
			if len(found) == 0 {
				return fmt.Errorf("no job in %s goes by %q", strings.Join(cfg.Roots, ", "), args[0])
			} else if len(found) > 1 && !areNamesakes(result.Report, found) {
				return ambiguous(args[0], result.Report, found)
			}
			// Equal ids in one file cannot be told apart by any name, so each is shown.
			for _, index := range found {
				explanation := result.Explain(index)
				if err := a.print(explanation, func() error { return reports.WriteExplanation(a.stdout, view, explanation) }); err != nil {
					return err
				}
			}
			return nil
		},
	}
}

func needsFirst(what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 || args[0] == "" {
			return fmt.Errorf("%s needs %s; see %s --help", cmd.Name(), what, cmd.CommandPath())
		}
		return nil
	}
}

// rootsOrReported lets --state-dir alone stand for the workspace, as it does for status.
func (a *app) rootsOrReported(roots []string) []string {
	if len(roots) == 0 && a.stateDir != "" {
		if report, err := reports.Latest(a.stateDir); err == nil {
			return report.Roots
		}
	}
	return roots
}

func areNamesakes(report *reports.Report, indexes []int) bool {
	first := &report.Items[indexes[0]]
	for _, i := range indexes {
		if report.Items[i].ID != first.ID || report.Items[i].Path != first.Path {
			return false
		}
	}
	return true
}

func ambiguous(name string, report *reports.Report, indexes []int) error {
	const most = 20
	text := fmt.Sprintf("%q could be any of these %d; name one as it is written here:", name, len(indexes))
	for _, i := range indexes[:min(len(indexes), most)] {
		item := &report.Items[i]
		text += "\n  " + printable.Line(fmt.Sprintf("%s  (%s)", report.NameOf(i), cmp.Or(item.Name, item.Kind)))
	}
	if len(indexes) > most {
		text += fmt.Sprintf("\n  and %d more", len(indexes)-most)
	}
	return errors.New(text)
}

// latestForCompletion never sweeps, since a key press cannot wait for that.
func (a *app) latestForCompletion() *reports.Report {
	if cfg, err := a.loadConfig(nil); err == nil {
		if report, err := reports.Latest(cfg.StateDir); err == nil {
			return report
		}
	}
	return &reports.Report{}
}

func (a *app) completeJob(_ *cobra.Command, args []string, start string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveDefault
	}
	for _, item := range a.latestForCompletion().Items {
		for _, name := range []string{item.Name, item.ID} {
			if item.Kind == "job" && isPlain(name) && strings.HasPrefix(name, start) {
				names = append(names, cobra.CompletionWithDesc(name, printable.Line(string(item.Health)+" "+strings.TrimPrefix(item.Name, name))))
				break
			}
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

// isPlain keeps from the shell's completion scripts, which expand what they are given, any name that could run something.
func isPlain(name string) bool {
	return name != "" && name == printable.Line(name) && !strings.ContainsAny(name, "$`\\\"'<>|;&(){}")
}
