package formats

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/sweepd/sweepd/internal/wording/shell"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/reports"
)

// checkScriptLength reports a shell script that is too long for all the prompts in it to be found.
func (r *reading) checkScriptLength(path string) {
	if info, err := r.files.Stat(path); err != nil || info.Size() <= shell.MaxLength {
		return
	}
	head, _ := r.files.Head(path, 128)
	first, _, _ := strings.Cut(head, "\n")
	isShell := listed(".sh .bash .zsh", filepath.Ext(path)) || strings.HasPrefix(first, "#!") && strings.Contains(first, "sh")
	if isShell {
		message := fmt.Sprintf("The script is over %d KiB, so not all of it was searched for prompts", shell.MaxLength>>10)
		r.Problems = append(r.Problems, problem("file/too-large", reports.Warning, workspace.FileStart(path), message))
	}
}

// mayFollowScript is false, with a finding, once a crontab line has led to as many scripts as are followed.
func (l *launch) mayFollowScript() bool {
	if len(l.followed) < mostWrappers {
		return true
	}
	message := fmt.Sprintf("Leads to more than %d scripts, and the rest were not checked", mostWrappers)
	addProblem(l.item, "file/too-large", reports.Warning, l.item.Place, message)
	return false
}
