package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/spf13/cobra"

	"github.com/sweepd/sweepd/config"
	"github.com/sweepd/sweepd/internal/classify/inbox"
	"github.com/sweepd/sweepd/internal/cli/exit"
	"github.com/sweepd/sweepd/internal/daemon"
	"github.com/sweepd/sweepd/internal/workspace/schedule"
	"github.com/sweepd/sweepd/reports"
)

func (a *app) statusCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "status [ROOT...]",
		Short: "Show each job's health, next run and worst finding",
		Long: `Shows the newest stored report, one row per job with the worst first, then the
queue, the open cards, the report's age and whether a daemon is running. It
does not sweep, and writes nothing.`,
		Example: `  sweepd status ~/workspace
  sudo sweepd status --config /etc/sweepd/sweepd.toml`,
		RunE: func(_ *cobra.Command, roots []string) error {
			cfg, err := a.loadConfig(roots)
			if err != nil {
				return err
			}
			return a.status(cfg)
		},
	}
}

func (a *app) status(cfg *config.Config) error {
	flags := cfg.Flags()
	running, failure := daemon.IsRunning(cfg.StateDir), daemon.Failure(cfg.StateDir)
	report, err := reports.Latest(cfg.StateDir)
	switch {
	case err != nil && failure != "":
		return fmt.Errorf("no report in %s; the daemon is running, but its sweeps are failing: %s", shortPath(cfg.StateDir), failure)
	case errors.Is(err, fs.ErrNotExist) && running:
		return fmt.Errorf("no report in %s yet; the daemon is running, and its log says how its first sweep is going", shortPath(cfg.StateDir))
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("no report in %s; run sweepd first, or give the --config or --state-dir that the daemon uses. To sweep: %s",
			shortPath(cfg.StateDir), (&reports.View{Roots: cfg.Roots, Flags: flags}).Command())
	case err != nil:
		return err
	}
	overview := reports.NewOverview(report, a.clock())
	overview.DaemonRunning, overview.Stale = running, overview.Stale || isStale(cfg, report.StartedAt, a.clock())
	overview.DaemonFailure = failure
	// The report knows its workspace even when only --state-dir was given.
	if len(report.Roots) > 0 {
		cfg.Roots = report.Roots
	}
	if overview.OpenCards, err = inbox.OpenCards(cfg.Base()); err != nil {
		fmt.Fprintln(printableWriter{a.stderr}, "sweepd: cannot count the open cards:", err)
	}
	view := &reports.View{Colour: a.wantsColour(), Width: a.width(), Roots: []string{cfg.Base()}, Flags: flags}
	if err := a.print(overview, func() error { return reports.WriteOverview(a.stdout, view, overview) }); err != nil || a.failOn == "" {
		return err
	}
	if overview.Stale || failure != "" || a.meetsFailOn(report) {
		return exit.With(exit.Failed, nil)
	}
	return nil
}

// isStale reports whether the schedule has called for a newer report.
func isStale(cfg *config.Config, swept, now time.Time) bool {
	const timeToSweep = 5 * time.Minute
	own, err := schedule.Own(cfg.Schedule)
	if err != nil {
		return false
	}
	due := own.Next(swept.Local())
	if own.Every > 0 {
		due = swept.Add(own.Every)
	}
	return !due.IsZero() && now.Sub(due) > timeToSweep
}
