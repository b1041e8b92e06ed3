package classifycmd

import (
	"errors"
	"fmt"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/sweepd/sweepd/internal/classify/capture"
	"github.com/sweepd/sweepd/internal/classify/inbox"
	"github.com/sweepd/sweepd/internal/text/printable"
	"github.com/sweepd/sweepd/internal/text/secret"
)

type inboxListing struct {
	SchemaVersion int            `json:"schema_version"`
	Cards         []inbox.Record `json:"cards"`
	Holds         []inbox.Record `json:"holds"`
	Routed        []inbox.Record `json:"routed"`
	Dismissed     []inbox.Record `json:"dismissed"`
}

type inboxCommands struct {
	env  Env
	root string
}

func inboxCommand(env Env) *cobra.Command {
	c := &inboxCommands{env: env}
	cmd := &cobra.Command{
		Use:   "inbox",
		Short: "List cards, holds and routed captures, and answer them",
		Long: `A card is a capture that waits for your decision; a hold is one that said too
little to act on. The start of an ID is enough.`,
		Args: cobra.NoArgs,
		RunE: c.list,
	}
	cmd.PersistentFlags().StringVar(&c.root, "root", "", "use the workspace at `DIR` (default: the first root)")
	cmd.AddCommand(
		&cobra.Command{Use: "list", Short: "List cards, holds and routed captures", Args: cobra.NoArgs, RunE: c.list},
		&cobra.Command{Use: "approve ID", Short: "Fire a card or hold at the tier that it was given", Args: cobra.ExactArgs(1), RunE: c.answer(inbox.Approve)},
		c.reclassifyCommand(),
		&cobra.Command{Use: "dismiss ID", Short: "Close a card or hold, or take a capture out of the queue", Args: cobra.ExactArgs(1), RunE: c.answer(inbox.Dismiss)},
	)
	return cmd
}

func (c *inboxCommands) reclassifyCommand() *cobra.Command {
	var tierName string
	cmd := &cobra.Command{
		Use:   "reclassify ID --tier S|M|L",
		Short: "Fire a capture at another tier, or change one that is still in the queue",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			tier, err := capture.ParseTier(tierName)
			if err != nil {
				return fmt.Errorf("--tier: %w", err)
			}
			return c.answer(func(root, id string, now time.Time) (*inbox.Record, error) {
				return inbox.Reclassify(root, id, tier, now)
			})(cmd, args)
		},
	}
	cmd.Flags().StringVar(&tierName, "tier", "", "the new `TIER`: S, M or L")
	return cmd
}

// prepare finds the workspace and says whether the output is to be JSON.
func (c *inboxCommands) prepare(cmd *cobra.Command) (root string, asJSON bool, err error) {
	// The root command owns these two flags; without it they read as unset.
	asJSON, _ = cmd.Flags().GetBool("json")
	switch format, _ := cmd.Flags().GetString("format"); format {
	case "", "text":
	case "json":
		asJSON = true
	default:
		return "", false, fmt.Errorf("--format is %q; the inbox prints text or json", format)
	}
	cfg, err := c.env.Config(c.root)
	if err != nil {
		return "", false, err
	}
	root, err = workspace(cfg)
	return root, asJSON, err
}

func (c *inboxCommands) answer(change func(root, id string, now time.Time) (*inbox.Record, error)) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		root, asJSON, err := c.prepare(cmd)
		if err != nil {
			return err
		}
		record, err := change(root, args[0], c.env.Now())
		switch {
		case err != nil:
		case asJSON:
			return printJSON(cmd, redacted(*record))
		case record.Status == inbox.Dismissed:
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "Dismissed %s.\n", record.ID)
		default:
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "Queued %s for %s: %s\n", record.ID, record.Workflow, record.Path())
		}
		return failure(err)
	}
}

func (c *inboxCommands) list(cmd *cobra.Command, _ []string) error {
	root, asJSON, err := c.prepare(cmd)
	if err != nil {
		return err
	}
	records, unreadable := inbox.List(root)
	with := func(status inbox.Status) []inbox.Record {
		matching := []inbox.Record{}
		for i := range records {
			if records[i].Status == status {
				matching = append(matching, redacted(records[i]))
			}
		}
		return matching
	}
	listing := inboxListing{1, with(inbox.Open), with(inbox.Held), with(inbox.Fired), with(inbox.Dismissed)}
	if asJSON {
		err = printJSON(cmd, listing)
	} else {
		err = listing.print(cmd)
	}
	return failure(errors.Join(err, unreadable))
}

func redacted(record inbox.Record) inbox.Record {
	record.Batch.Text = secret.Redact(record.Batch.Text)
	return record
}

func (l inboxListing) print(cmd *cobra.Command) error {
	const newestRouted = 20
	out := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	if len(l.Cards)+len(l.Holds)+len(l.Routed) == 0 {
		fmt.Fprintln(out, "The inbox is empty.")
		return out.Flush()
	}
	fmt.Fprintln(out, "ID\tSTATE\tTIER\tRECEIVED (UTC)\tCAPTURE")
	row := func(record *inbox.Record, state string) {
		created := record.CreatedAt.Format("2006-01-02 15:04")
		fmt.Fprintf(out, "%s\t%s\t%s\t%s\t%s\n", printable.Line(record.ID), state, record.Tier, created, printable.Line(record.Title()))
	}
	for i := range l.Cards {
		row(&l.Cards[i], "card")
		fmt.Fprintf(out, "\t\t\t\t  why: %s\n", printable.Line(l.Cards[i].Answer.Reason))
	}
	for i := range l.Holds {
		row(&l.Holds[i], "held ("+printable.Line(l.Holds[i].HoldReason)+")")
	}
	older := max(0, len(l.Routed)-newestRouted)
	for i := older; i < len(l.Routed); i++ {
		row(&l.Routed[i], "fired")
	}
	if older > 0 {
		fmt.Fprintf(out, "\nOlder fired captures: %d. --json lists them all.\n", older)
	}
	if len(l.Cards) > 0 {
		fmt.Fprintln(out, "\nAnswer a card with: sweepd inbox approve ID | reclassify ID --tier S|M|L | dismiss ID")
	}
	return out.Flush()
}
