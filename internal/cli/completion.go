package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/sweepd/sweepd/config"
	"github.com/sweepd/sweepd/sweep"
)

// addCompletions teaches cobra's completion command the values that it cannot know.
func addCompletions(root *cobra.Command) {
	oneOf := func(values ...string) cobra.CompletionFunc {
		return cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)
	}
	// These fail only for a flag that does not exist.
	_ = root.RegisterFlagCompletionFunc("format", oneOf(formatNames()...))
	_ = root.RegisterFlagCompletionFunc("fail-on", oneOf("error", "warning", "info"))
	_ = root.RegisterFlagCompletionFunc("now", cobra.NoFileCompletions)
	_ = root.MarkPersistentFlagFilename("config", "toml")
	_ = root.MarkPersistentFlagDirname("state-dir")
	// Without a function of its own, a command with subcommands completes no paths.
	root.ValidArgsFunction = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)
	for _, cmd := range root.Commands() {
		if cmd.Name() == "rules" {
			cmd.ValidArgsFunction = completeRule
		}
	}
}

func completeRule(_ *cobra.Command, args []string, start string) (ids []cobra.Completion, _ cobra.ShellCompDirective) {
	sweeper, err := sweep.New(config.Default())
	if err != nil || len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	for _, rule := range sweeper.Rules() {
		if strings.HasPrefix(rule.ID, start) {
			ids = append(ids, cobra.CompletionWithDesc(rule.ID, rule.Title))
		}
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}
