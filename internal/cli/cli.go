// Package cli is sweepd's command line.
package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/sweepd/sweepd/config"
	"github.com/sweepd/sweepd/internal/cli/classifycmd"
	"github.com/sweepd/sweepd/internal/cli/exit"
	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/runtimes"
	"github.com/sweepd/sweepd/internal/text/printable"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/reports"
	"github.com/sweepd/sweepd/sweep"
)

// Main runs one command and returns its exit code.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	// Nearly all that start-up allocates is kept, so collecting it would only slow the gate down.
	usual := debug.SetGCPercent(-1)
	time.AfterFunc(40*time.Millisecond, func() { debug.SetGCPercent(usual) })

	root := newRootCommand(&app{stdin: stdin, stdout: stdout, stderr: stderr})
	root.SetArgs(append([]string{}, args...)) // nil would mean the process's own
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	code, message := exit.Resolve(root.Execute())
	if message != "" {
		fmt.Fprintln(stderr, "sweepd:", printable.Lines(message))
	}
	return code
}

// Commands returns the tree of commands, for the manual to be made from.
func Commands() *cobra.Command { return newRootCommand(&app{}) }

// app holds the streams and the flags that every command shares.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer

	configFile, stateDir, format, nowText, failOn string
	json, all, verbose                            bool
	// now is zero unless --now is given.
	now time.Time
	// opened are the settings of the roots that were opened last.
	opened *config.Config
}

func newRootCommand(a *app) *cobra.Command {
	root := a.sweepCommand()
	root.Version, root.SilenceErrors, root.SilenceUsage = version(), true, true
	root.SetVersionTemplate("sweepd {{.Version}}\n")
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	root.PersistentPreRunE = func(*cobra.Command, []string) error { return a.checkFlags() }

	flags := root.PersistentFlags()
	flags.StringVar(&a.configFile, "config", "", "read settings from `FILE` instead of the first root's sweepd.toml")
	flags.StringVar(&a.stateDir, "state-dir", "", "keep reports, plans and undo journals in `DIR`")
	flags.StringVar(&a.format, "format", "text", "output `FORMAT`: "+strings.Join(formatNames(), ", "))
	flags.BoolVar(&a.json, "json", false, "short for --format json")
	flags.StringVar(&a.failOn, "fail-on", "", "exit 1 on a finding at or above `LEVEL` (error, warning, info), or an incomplete sweep")
	flags.StringVar(&a.nowText, "now", "", "judge as of `TIME`, such as 2026-10-01T12:00:00Z")
	flags.BoolVar(&a.all, "all", false, "list every warning and error, those on no job's path too")
	flags.BoolVarP(&a.verbose, "verbose", "v", false, "--all, and also list info, suppressed and skipped")

	root.AddCommand(a.daemonCommand(), a.statusCommand(), a.applyCommand(), a.undoCommand(), a.initCommand(), a.baselineCommand(), a.rulesCommand())
	root.AddCommand(a.explainCommand(), a.waiveCommand(), a.hookCommand())
	root.AddCommand(classifycmd.Commands(a.classifyEnv())...)
	addCompletions(root)
	return root
}

func formatNames() (names []string) {
	for _, format := range reports.Formats {
		names = append(names, format.Name)
	}
	return names
}

func (a *app) checkFlags() (err error) {
	if a.json && a.format != "text" && a.format != "json" {
		return fmt.Errorf("--json and --format %s ask for different things", a.format)
	}
	if a.json {
		a.format = "json"
	}
	if !slices.Contains(formatNames(), a.format) {
		return fmt.Errorf("--format is %q; use one of %s", a.format, strings.Join(formatNames(), ", "))
	}
	if a.failOn != "" && reports.Severity(a.failOn).Rank() == 0 {
		return fmt.Errorf("--fail-on is %q; use one of error, warning, info", a.failOn)
	}
	if a.nowText != "" {
		if a.now, err = time.Parse(time.RFC3339, a.nowText); err != nil {
			return fmt.Errorf("--now is %q; write it like 2026-10-01T12:00:00Z", a.nowText)
		}
	}
	return nil
}

func (a *app) clock() time.Time {
	if a.now.IsZero() {
		return time.Now()
	}
	return a.now
}

func (a *app) loadConfig(roots []string) (*config.Config, error) {
	if slices.Contains(roots, "") {
		return nil, errors.New("a root is empty")
	}
	return config.Load(config.Request{File: a.configFile, StateDir: a.stateDir, Roots: roots})
}

// open loads the settings and the rules, for a command that needs its roots to be there.
func (a *app) open(roots []string) (*config.Config, *sweep.Sweeper, error) {
	cfg, err := a.loadConfig(roots)
	if err != nil {
		return nil, nil, err
	}
	for _, root := range cfg.Roots {
		if _, err := os.Stat(root); err != nil {
			return nil, nil, fmt.Errorf("root %s: %w", shortPath(root), files.Cause(err))
		}
	}
	a.opened = cfg
	sweeper, err := sweep.New(cfg)
	return cfg, sweeper, err
}

func (a *app) view(sweeper *sweep.Sweeper) *reports.View {
	view := &reports.View{
		Rules: sweeper.Rules(), LookedFor: runtimes.LookedFor(), Version: version(),
		All: a.all, Verbose: a.verbose, Colour: a.wantsColour(), Width: a.width(),
	}
	if a.opened != nil {
		view.Roots, view.Flags = a.opened.Roots, a.opened.Flags()
	}
	return view
}

// width is COLUMNS, else the terminal's, else 0.
func (a *app) width() int {
	const narrowest = 40
	columns, _ := strconv.Atoi(os.Getenv("COLUMNS"))
	if file, ok := a.stdout.(*os.File); ok && columns <= 0 {
		columns, _, _ = term.GetSize(int(file.Fd())) // a pipe has no size
	}
	if columns <= 0 {
		return 0
	}
	return max(columns, narrowest)
}

func (a *app) wantsColour() bool {
	return isTerminal(a.stdout) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}

// print writes a result as JSON or as text, for the commands that have no other format.
func (a *app) print(result any, asText func() error) error {
	switch a.format {
	case "json":
		return reports.WriteJSON(a.stdout, result)
	case "text":
		return asText()
	}
	return fmt.Errorf("this command has no --format %s; use text or json", a.format)
}

func isTerminal(stream io.Writer) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// shortPath shows a path from the working directory, if it lies below it.
func shortPath(path string) string {
	here, err := filepath.Abs(".")
	if err != nil || here == "/" {
		return path
	}
	return workspace.Relative(here, path)
}

func (a *app) classifyEnv() classifycmd.Env {
	var sweeper *sweep.Sweeper
	return classifycmd.Env{
		Now: a.clock,
		Config: func(root string) (*config.Config, error) {
			return a.loadConfig(slices.DeleteFunc([]string{root}, func(root string) bool { return root == "" }))
		},
		HasTrigger: func(cfg *config.Config, text string) (found bool, err error) {
			if sweeper == nil {
				if sweeper, err = sweep.New(cfg); err != nil {
					return false, err
				}
			}
			return sweeper.HasTrigger(text), nil
		},
	}
}
