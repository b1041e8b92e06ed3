package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sweepd/sweepd/config"
	"github.com/sweepd/sweepd/internal/disk/paths"
	"github.com/sweepd/sweepd/internal/text/printable"
	"github.com/sweepd/sweepd/reports"
	"github.com/sweepd/sweepd/sweep"
)

func (a *app) waiveCommand() *cobra.Command {
	var reason, expires string
	cmd := &cobra.Command{
		Use:   "waive FINGERPRINT... --reason TEXT [ROOT...]",
		Short: "Record that you have seen a finding and accept it",
		Long: `Appends a waiver for each finding to the settings in force, and keeps the rest of
that file as it is. The start of a fingerprint, four characters at least, is
enough. The finding stays in reports, as suppressed.`,
		Example:           `  sweepd waive 3fa9c1d2 --reason "Clears its own cache only" --expires 2030-01-01 ~/workspace`,
		Args:              needsFirst("a finding's fingerprint"),
		ValidArgsFunction: a.completeFingerprint,
		RunE: func(cmd *cobra.Command, args []string) error {
			waiver, err := a.newWaiver(reason, expires)
			if err != nil {
				return err
			}
			if !isFingerprint(args[0]) {
				return fmt.Errorf("%q is not a fingerprint; give at least four of the characters that follow a finding's rule", args[0])
			}
			count := len(args)
			if i := slices.IndexFunc(args, func(arg string) bool { return !isFingerprint(arg) }); i >= 0 {
				count = i
			}
			return a.waive(cmd, args[:count], a.rootsOrReported(args[count:]), waiver)
		},
	}
	cmd.Flags().StringVar(&reason, "reason", "", "why you accept it, as `TEXT` for whoever reads the settings next")
	cmd.Flags().StringVar(&expires, "expires", "", "the last `DATE` on which the waiver holds, such as 2030-01-01")
	return cmd
}

func isFingerprint(arg string) bool {
	return len(arg) >= 4 && strings.Trim(strings.ToLower(arg), "0123456789abcdef") == ""
}

func (a *app) newWaiver(reason, expires string) (waiver config.Waiver, err error) {
	switch waiver.Reason = strings.TrimSpace(reason); {
	case waiver.Reason == "", waiver.Reason == "WHY":
		return waiver, errors.New("a waiver needs a reason; say with --reason why you accept the finding")
	case a.format != "text" && a.format != "json":
		return waiver, fmt.Errorf("this command has no --format %s; use text or json", a.format)
	case expires == "":
	case waiver.Expires.UnmarshalText([]byte(expires)) != nil:
		return waiver, fmt.Errorf("--expires is %q; write it like 2030-01-01", expires)
	case !waiver.End().After(a.clock()):
		return waiver, fmt.Errorf("--expires is %s, which has passed", expires)
	}
	return waiver, nil
}

// waived is the result of the command.
type waived struct {
	SchemaVersion int `json:"schema_version"`
	// File is empty if every finding had a waiver already.
	File     string            `json:"file"`
	Findings []reports.Finding `json:"findings"`
}

// waive writes all the waivers or none.
func (a *app) waive(cmd *cobra.Command, starts, roots []string, waiver config.Waiver) error {
	cfg, sweeper, err := a.open(roots)
	if err != nil {
		return err
	}
	known, err := a.waivable(cmd, cfg, sweeper)
	if err != nil {
		return err
	}
	result, text := waived{SchemaVersion: reports.SchemaVersion}, ""
	var waivers []config.Waiver
	for _, start := range starts {
		f, err := findingAt(strings.ToLower(start), known, cfg.Roots)
		switch {
		case err != nil:
			return err
		case f.Reason == "waiver":
			text += "Already waived: " + describe(f) + "\n"
		case !slices.ContainsFunc(waivers, func(w config.Waiver) bool { return w.Fingerprint == f.Fingerprint }):
			waiver.Rule, waiver.Fingerprint, waiver.Source = f.Rule, f.Fingerprint, f.Source
			waiver.Path = paths.Expand(f.Path, cfg.Base())
			waivers, result.Findings = append(waivers, waiver), append(result.Findings, f)
			text += "Waived " + describe(f) + "\n"
		}
	}
	if len(waivers) == 0 {
		return a.print(result, func() error { _, err := fmt.Fprint(a.stdout, text); return err })
	}
	if result.File, err = cfg.AddWaivers(waivers); err != nil {
		return err
	}
	text += "Recorded in " + printable.Line(shortPath(result.File)) + ".\n"
	if other := cfg.SettingsOfWhole(); other != "" {
		text += "A sweep of all your roots, such as the daemon's, reads " + printable.Line(shortPath(other)) +
			" instead. To waive it there, give no ROOT.\n"
	}
	err = a.print(result, func() error { _, err := fmt.Fprint(a.stdout, text); return err })
	return errors.Join(err, a.sweepAgain(cmd, roots))
}

// waivable lists today's findings, and those that a model added to the newest report.
func (a *app) waivable(cmd *cobra.Command, cfg *config.Config, sweeper *sweep.Sweeper) ([]reports.Finding, error) {
	result, err := sweeper.Run(cmd.Context(), sweep.Request{Now: a.now})
	if err != nil {
		return nil, err
	}
	known := slices.Concat(result.Report.Findings, result.Report.Suppressed)
	if latest, err := reports.Latest(cfg.StateDir); err == nil {
		known = append(known, slices.DeleteFunc(latest.Findings, func(f reports.Finding) bool { return f.Source == "" })...)
	}
	return known, nil
}

func findingAt(start string, known []reports.Finding, roots []string) (reports.Finding, error) {
	var found []reports.Finding
	text := ""
	for _, f := range known {
		if strings.HasPrefix(f.Fingerprint, start) && !strings.Contains(text, f.Fingerprint) {
			found, text = append(found, f), text+"\n  "+describe(f)
		}
	}
	switch len(found) {
	case 0:
		return reports.Finding{}, fmt.Errorf("no finding in %s has a fingerprint that starts with %s; nothing was waived", strings.Join(roots, ", "), start)
	case 1:
		return found[0], nil
	}
	return reports.Finding{}, fmt.Errorf("%s could be any of these, so nothing was waived:%s", start, text)
}

func describe(f reports.Finding) string {
	return printable.Line(fmt.Sprintf("%s %s:%d %s [%s]", f.Fingerprint, f.Path, f.Line, f.Message, f.Rule))
}

// sweepAgain keeps status from showing what has just been waived.
func (a *app) sweepAgain(cmd *cobra.Command, roots []string) error {
	if !a.now.IsZero() {
		return nil
	}
	cfg, sweeper, err := a.open(roots)
	if err != nil {
		return err
	}
	result, err := sweeper.Run(cmd.Context(), sweep.Request{Cause: reports.CauseChange})
	if err == nil {
		_, err = sweeper.Store(result, mayReplaceLatest(cfg))
	}
	return err
}

func (a *app) completeFingerprint(_ *cobra.Command, args []string, start string) (starts []cobra.Completion, _ cobra.ShellCompDirective) {
	for _, f := range a.latestForCompletion().Findings {
		short := f.ShortFingerprint()
		if isFingerprint(short) && strings.HasPrefix(short, start) && isPlain(f.Rule) {
			starts = append(starts, cobra.CompletionWithDesc(short, f.Rule))
		}
	}
	if len(args) > 0 {
		return starts, cobra.ShellCompDirectiveDefault
	}
	return starts, cobra.ShellCompDirectiveNoFileComp
}
