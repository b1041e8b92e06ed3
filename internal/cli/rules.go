package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/sweepd/sweepd/config"
	"github.com/sweepd/sweepd/internal/text/printable"
	"github.com/sweepd/sweepd/internal/text/secret"
	"github.com/sweepd/sweepd/reports"
	"github.com/sweepd/sweepd/sweep"
	"github.com/sweepd/sweepd/triggers"
)

func (a *app) rulesCommand() *cobra.Command {
	var text string
	cmd := &cobra.Command{
		Use:   "rules [ID]",
		Short: "List the rules, explain one, or try them on a text",
		Example: `  sweepd rules trigger/destructive
  sweepd rules --try "Wait for the owner to confirm."`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			cfg, err := a.loadConfig(nil)
			if err != nil {
				return err
			}
			if cmd.Flags().Changed("try") {
				if len(args) > 0 {
					return errors.New("--try takes the text as one argument, and no rule; put the text in quotes")
				}
				return a.tryRules(cfg, text)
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
	cmd.Flags().StringVar(&text, "try", "", "show how the wording rules judge `TEXT` as a job's prompt")
	return cmd
}

// trial is one match of a wording rule, and what became of it.
type trial struct {
	Rule      string `json:"rule"`
	Case      string `json:"case"`
	Pattern   string `json:"pattern"`
	Match     string `json:"match"`
	Mood      string `json:"mood"`
	Finding   bool   `json:"finding"`
	ExcusedBy string `json:"excused_by"`
}

func (a *app) tryRules(cfg *config.Config, text string) error {
	matcher, err := triggers.Load(cfg.RuleFiles...)
	if err != nil {
		return err
	}
	// A match may hold only a part of a credential, which could not be recognised on its own.
	masked := []byte(text)
	for _, span := range secret.Find(text) {
		copy(masked[span.Start:], strings.Repeat("*", span.End-span.Start))
	}
	trials := []trial{}
	for _, m := range matcher.Try(text, cfg.Examples) {
		trials = append(trials, trial{m.Rule, m.Message, m.Pattern, string(masked[m.Start:m.End]), m.Mood, m.Reason == "", m.Reason})
	}
	return a.print(trials, func() error {
		table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
		if len(trials) == 0 {
			fmt.Fprintln(table, "No pattern matches.")
		}
		for _, t := range trials {
			verdict := "excused"
			if t.Finding {
				verdict = "finding"
			}
			fmt.Fprintf(table, "%s: %s\n", t.Rule, verdict)
			for _, row := range [][2]string{{"case", t.Case}, {"pattern", t.Pattern}, {"match", t.Match}, {"mood", t.Mood}, {"excused by", t.ExcusedBy}} {
				if row[1] != "" {
					fmt.Fprintf(table, "  %s\t%s\n", row[0], printable.Line(row[1]))
				}
			}
		}
		return table.Flush()
	})
}
