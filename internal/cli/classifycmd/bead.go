package classifycmd

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/sweepd/sweepd/internal/classify/autonomy"
	"github.com/sweepd/sweepd/internal/classify/beads"
)

type beadResult struct {
	ID             string           `json:"id"`
	Classification *autonomy.Class  `json:"classification"`
	Source         *autonomy.Source `json:"source"`
	Reason         string           `json:"reason"`
	Escalate       bool             `json:"escalate"`
	Applied        bool             `json:"applied"`
	Label          *string          `json:"label"`
}

type auditResult struct {
	Sampled  int `json:"sampled"`
	BySource struct {
		Label     int `json:"label"`
		TypeField int `json:"typeField"`
		Heuristic int `json:"heuristic"`
		Rubric    int `json:"rubric"`
	} `json:"bySource"`
	Deterministic      int     `json:"deterministic"`
	NeedsRubric        int     `json:"needsRubric"`
	DeterministicRatio float64 `json:"deterministicRatio"`
}

func beadCommand(env Env) *cobra.Command {
	var (
		task  taskSource
		audit bool
		limit int
	)
	cmd := &cobra.Command{
		Use:   "bead ID | --file FILE | --audit",
		Short: "Say whether an agent can finish a bead alone (AFK) or needs a person (HITL)",
		Long: `Tries the bead's label, its Type section and a list of phrases, in that order,
and then the model if one is configured. Unless the bead had a label, the
answer is written to it with bd. BD_PATH replaces the bd executable.`,
		Example: `  sweepd classify bead bd-42 --dry-run
  sweepd classify bead --file task.md
  sweepd classify bead --audit --limit 50`,
		Args: cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			if limit < 1 {
				return fmt.Errorf("--limit is %d; it needs a positive integer", limit)
			}
			if audit && len(args) < 2 {
				return failure(runAudit(cmd, task.file, limit))
			}
			if err := task.takeArgs(args); err != nil {
				return err
			}
			return runBead(cmd, env, task)
		},
	}
	task.addFlags(cmd)
	cmd.Flags().BoolVar(&audit, "audit", false, "count which tier decides each of the newest beads; with --file, of a JSONL export")
	cmd.Flags().IntVar(&limit, "limit", 100, "audit the newest `N` beads")
	return cmd
}

func runBead(cmd *cobra.Command, env Env, task taskSource) error {
	_, model, err := env.settings("")
	if err != nil {
		return err
	}
	bead, err := task.load(cmd)
	if err != nil {
		return failure(err)
	}
	verdict := autonomy.Classify(bead.Description, bead.Labels)
	result := beadResult{ID: cmp.Or(task.id, bead.ID, task.file), Escalate: verdict.Class == ""}
	if result.Escalate && model != nil && bead.Text() != "" {
		if verdict, err = autonomy.ApplyRubric(cmd.Context(), model, bead.Text()); err != nil {
			return failure(err)
		}
	}
	result.Classification, result.Source, result.Reason = orNull(verdict.Class), orNull(verdict.Source), verdict.Reason
	if verdict.Class != "" {
		result.Label = new(verdict.Class.Label())
		result.Applied = task.writesLabel() && verdict.Source != autonomy.FromLabel
	}
	if result.Applied {
		if err := beads.Tag(cmd.Context(), bead.ID, *result.Label); err != nil {
			return failure(err)
		}
	}
	return printJSON(cmd, result)
}

func runAudit(cmd *cobra.Command, file string, limit int) error {
	sample, err := newestBeads(cmd, file, limit)
	if err != nil {
		return err
	}
	result := auditResult{Sampled: len(sample)}
	for i := range sample {
		switch autonomy.Classify(sample[i].Description, sample[i].Labels).Source {
		case autonomy.FromLabel:
			result.BySource.Label++
		case autonomy.FromType:
			result.BySource.TypeField++
		case autonomy.FromPhrase:
			result.BySource.Heuristic++
		default:
			result.BySource.Rubric++
		}
	}
	result.NeedsRubric = result.BySource.Rubric
	result.Deterministic = result.Sampled - result.NeedsRubric
	result.DeterministicRatio = float64(result.Deterministic) / float64(max(result.Sampled, 1))
	return printJSON(cmd, result)
}

func newestBeads(cmd *cobra.Command, file string, limit int) ([]beads.Bead, error) {
	if file == "" {
		return beads.Newest(cmd.Context(), limit)
	}
	text, err := readText(cmd, file, maxExportBytes)
	if err != nil {
		return nil, err
	}
	all, err := beads.ParseExport(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", displayName(file), err)
	}
	return all[:min(limit, len(all))], nil
}
