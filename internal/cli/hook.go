package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"github.com/sweepd/sweepd/internal/cli/exit"
	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/runtimes"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/sweep"
)

// hookLimit is below Hermes' default of 60 seconds, since a runtime takes a hook that it had to stop for one that passed.
const hookLimit = 50 * time.Second

func (a *app) hookCommand() *cobra.Command {
	names := runtimes.HookNames()
	return &cobra.Command{
		Use:   "hook " + strings.Join(names, "|") + " [ROOT]",
		Short: "Act as a runtime's pre-tool hook, and block a job that would have findings",
		Long: `Reads a tool call on standard input. If it creates or changes a job, and the job
would get a warning or an error that it does not have yet, sweepd exits 2 with
the reasons on standard error. It does the same if it cannot check the job.
Otherwise it prints nothing and exits 0, which approves nothing.`,
		Args:      cobra.RangeArgs(1, 2),
		ValidArgs: names,
		RunE: func(cmd *cobra.Command, args []string) error {
			if !slices.Contains(names, args[0]) {
				return fmt.Errorf("there is no hook for %q; use one of %s", args[0], strings.Join(names, ", "))
			}
			ctx, cancel := context.WithTimeoutCause(cmd.Context(), hookLimit, errors.New("the check took too long"))
			defer cancel()
			reasons, err := a.objections(ctx, args[0], args[1:])
			// Hermes shows only the start of the message, so what to do comes first.
			switch {
			case err != nil:
				return exit.With(exit.Trouble, fmt.Errorf("blocked, since the job could not be checked. Take this to the owner: %w", err))
			case len(reasons) > 0:
				return exit.With(exit.Trouble, errors.New("blocked. Change what the job does, or take this to the owner; "+
					"do not reword it or create it another way.\n"+strings.Join(reasons, "\n")))
			}
			return nil
		},
	}
}

func (a *app) objections(ctx context.Context, runtime string, roots []string) (reasons []string, err error) {
	call, err := a.readToolCall()
	if err != nil {
		return nil, err
	}
	proposals, err := runtimes.Proposals(runtime, call)
	if err != nil {
		return nil, err
	}
	for _, proposal := range proposals {
		more, err := a.objectionsTo(ctx, proposal, roots)
		if err != nil {
			return nil, err
		}
		reasons = append(reasons, more...)
	}
	return reasons, nil
}

func (a *app) readToolCall() (call reader.ToolCall, err error) {
	input, err := a.readInput("-", files.MaxStore)
	if err != nil {
		return call, err
	}
	if json.Unmarshal(input, &call, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)) != nil || call.Tool == "" {
		return call, errors.New("standard input is not a tool call in JSON")
	}
	call.Now = a.clock()
	call.Dir, err = filepath.Abs(call.Dir)
	return call, err
}

// objectionsTo leaves out each finding's help, which is written for the owner and may name a grant.
func (a *app) objectionsTo(ctx context.Context, proposal reader.Proposal, roots []string) (reasons []string, err error) {
	if proposal.Unknown != nil {
		return nil, proposal.Unknown
	}
	if len(roots) == 0 {
		roots = []string{nearestFolder(proposal.Root)}
	}
	cfg, sweeper, err := a.open(roots)
	if err != nil {
		return nil, err
	}
	findings, err := sweeper.Introduced(ctx, sweep.Request{Now: a.now}, proposal.Path, proposal.Content)
	if cause := context.Cause(ctx); cause != nil {
		return nil, cause
	}
	for _, f := range findings {
		reason := "- " + f.Rule + ": " + f.Message
		if strings.HasPrefix(f.Rule, "directive/") {
			reason += ". The prompt must start with the text of " + cfg.Directive.File
		} else if path := filepath.Join(cfg.Base(), f.Path); path != proposal.Path && f.Path != proposal.Path {
			reason += fmt.Sprintf(" (%s:%d)", f.Path, f.Line)
		}
		reasons = append(reasons, reason)
	}
	return reasons, err
}

// nearestFolder is dir, or the folder above it if the call is about to make it.
func nearestFolder(dir string) string {
	for tracker := files.NewTracker(nil); !tracker.Exists(dir) && dir != filepath.Dir(dir); {
		dir = filepath.Dir(dir)
	}
	return dir
}
