package classifycmd

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sweepd/sweepd/internal/classify/beads"
)

const (
	maxTaskBytes   = 4 << 20
	maxExportBytes = 256 << 20
)

// taskSource is the bead or file that a classifier reads.
type taskSource struct {
	id, file string
	dryRun   bool
}

func (s *taskSource) addFlags(cmd *cobra.Command) {
	cmd.Flags().StringVar(&s.file, "file", "", "read the task from `FILE` (- is stdin) instead of bd; no label is written")
	cmd.Flags().BoolVar(&s.dryRun, "dry-run", false, "do not write the label")
}

func (s *taskSource) takeArgs(args []string) error {
	switch {
	case len(args) > 1:
		return fmt.Errorf("give one bead id, not %d", len(args))
	case len(args) == 1 && s.file != "":
		return errors.New("give a bead id or --file, not both")
	case s.file != "":
		return nil
	case len(args) == 0 || args[0] == "":
		return errors.New("give a bead id, or a task with --file")
	}
	s.id = args[0]
	return nil
}

func (s *taskSource) writesLabel() bool { return s.file == "" && !s.dryRun }

func (s *taskSource) load(cmd *cobra.Command) (*beads.Bead, error) {
	if s.file == "" {
		return beads.Show(cmd.Context(), s.id)
	}
	text, err := readText(cmd, s.file, maxTaskBytes)
	if err != nil {
		return nil, err
	}
	// A bead saved as JSON keeps its title and labels; anything else is a description.
	if bead, ok := beads.ParseOne(text); ok {
		return bead, nil
	}
	task := &beads.Bead{Description: text}
	if firstLine, _, _ := strings.Cut(text, "\n"); strings.HasPrefix(strings.ToUpper(strings.TrimLeft(firstLine, "# ")), "IDEA:") {
		task.Title = strings.TrimLeft(firstLine, "# ")
	}
	return task, nil
}
