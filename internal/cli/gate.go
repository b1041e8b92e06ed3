package cli

import (
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/sweepd/sweepd/internal/cli/exit"
	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/reports"
	"github.com/sweepd/sweepd/sweep"
)

func (a *app) gate(cmd *cobra.Command, sweeper *sweep.Sweeper, request sweep.Request, f sweepFlags) error {
	var candidates []sweep.Candidate
	for i, name := range f.candidates {
		if slices.Contains(f.candidates[:i], name) {
			continue
		}
		content, err := a.readInput(name, files.MaxMarkdown)
		if err != nil {
			return err
		}
		candidates = append(candidates, sweep.Candidate{File: name, Content: content, As: f.as})
	}
	verdict, err := sweeper.Gate(cmd.Context(), request, candidates)
	if err != nil {
		return err
	}
	if err := a.print(verdict, func() error { return reports.WriteVerdict(a.stdout, a.view(sweeper), verdict) }); err != nil || verdict.Accepted {
		return err
	}
	return exit.With(exit.Failed, nil)
}

// readInput reads a file that the user named, which may be a pipe, or standard input for "-".
func (a *app) readInput(name string, limit int64) ([]byte, error) {
	input := a.stdin
	if name != "-" {
		file, err := os.Open(name)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, files.Cause(err))
		}
		defer file.Close()
		input = file
	}
	content, err := files.ReadAtMost(input, limit)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, files.Cause(err))
	}
	return content, nil
}
