package cli

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/sweepd/sweepd/internal/text/printable"
	"github.com/sweepd/sweepd/reports"
	"github.com/sweepd/sweepd/sweep"
)

func (a *app) rulesCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "rules [ID]",
		Short: "List the rules, or explain one",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			cfg, err := a.loadConfig(nil)
			if err != nil {
				return err
			}
			sweeper, err := sweep.New(cfg)
			if err != nil {
				return err
			}
			rules := sweeper.Rules()
			if len(args) == 1 {
				if i := slices.IndexFunc(rules, func(r reports.Rule) bool { return r.ID == args[0] }); i >= 0 {
					return a.print(rules[i], func() error { return reports.WriteRule(a.stdout, a.view(sweeper), rules[i]) })
				}
				family := strings.TrimRight(args[0], "/*") + "/"
				if rules = slices.DeleteFunc(rules, func(r reports.Rule) bool { return !strings.HasPrefix(r.ID, family) }); len(rules) == 0 {
					return fmt.Errorf("there is no rule %q; sweepd rules lists them", args[0])
				}
			}
			return a.print(rules, func() error {
				table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
				for _, rule := range rules {
					fmt.Fprintf(table, "%s\t%s\n", rule.ID, printable.Line(rule.Title))
				}
				return table.Flush()
			})
		},
	}
}
