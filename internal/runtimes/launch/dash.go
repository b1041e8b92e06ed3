package launch

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/runtimes/commandline"
	"github.com/sweepd/sweepd/internal/wording/shell"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/reports"
)

func (l *Run) isDash(program string) bool {
	if filepath.Base(program) == "sh" && !l.launcher.ShIsBash {
		program, _ = filepath.EvalSymlinks("/bin/sh")
	}
	return filepath.Base(program) == "dash"
}

// checkDash returns a finding if a command reads a file into the shell in a way that only bash knows.
func (l *Run) checkDash(s commandline.Script, c *shell.Command, within scope) (workspace.Finding, bool) {
	after := strings.TrimLeft(s.Text.Content[min(c.End, len(s.Text.Content)):], " \t\\\n")
	if len(c.Args) == 0 || strings.HasPrefix(after, "||") || !l.isDash(within.shell) {
		return workspace.Finding{}, false
	}
	finding := workspace.NewFinding(rule.LaunchRefused, s.Place(c.Start, c.End), "")
	finding.Help = `Write ". ./file", or have bash run the command.`
	stopsOnError := slices.ContainsFunc(s.Commands, func(set *shell.Command) bool {
		isEarlierSet := set.Program == "set" && set.Start < c.Start && len(set.Args) > 0
		return isEarlierSet && strings.HasPrefix(set.Args[0].Text, "-") && strings.Contains(set.Args[0].Text, "e")
	})
	runner := cmp.Or(within.shell, "sh")
	if filepath.Base(runner) != "dash" {
		runner += ", which is dash here"
	}
	switch {
	case c.Program == "source" && (strings.HasPrefix(after, "&&") || stopsOnError):
		finding.Message = "The shell is " + runner + " and has no source command, so nothing after it runs"
	case c.Program == "source":
		finding.Message = "The shell is " + runner + " and has no source command, so the agent starts without what that file sets"
		finding.Severity = reports.Warning
	case !strings.ContainsAny(c.Args[0].Text, "/$~"):
		finding.Message = "The shell is " + runner + " and looks for this file only on PATH, so it ends at this command"
	}
	return finding, finding.Message != ""
}
