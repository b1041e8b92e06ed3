package launch

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/words"
	"github.com/sweepd/sweepd/internal/wording/shell"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/reports"
)

// checkScriptLength reports a shell script that is too long for all the prompts in it to be found.
func checkScriptLength(r *reader.Reading, path string) {
	if info, err := r.Files.Stat(path); err != nil || info.Size() <= shell.MaxLength {
		return
	}
	head, _ := r.Files.Head(path, 128)
	first, _, _ := strings.Cut(head, "\n")
	isShell := words.Listed(".sh .bash .zsh", filepath.Ext(path)) || strings.HasPrefix(first, "#!") && strings.Contains(first, "sh")
	if isShell {
		message := fmt.Sprintf("The script is over %d KiB, so not all of it was searched for prompts", shell.MaxLength>>10)
		r.Report(rule.FileTooLarge, workspace.FileStart(path), message).As(reports.Warning)
	}
}

// mayFollowScript is false, with a finding, once a job has led to as many scripts as are followed.
func (l *Run) mayFollowScript() bool {
	if len(l.followed) < mostWrappers {
		return true
	}
	message := fmt.Sprintf("Leads to more than %d scripts, and the rest were not checked", mostWrappers)
	l.item.Report(rule.FileTooLarge, l.item.Place, message).As(reports.Warning)
	return false
}
