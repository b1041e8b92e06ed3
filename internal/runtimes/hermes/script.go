package hermes

import (
	"path/filepath"
	"strings"

	"github.com/sweepd/sweepd/internal/disk/paths"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/reports"
)

// readScript has a job reach its script, and foresees that Hermes will not run it.
func (p *profile) readScript(r *reader.Reading, item reader.Item, named *tree.Node) {
	folder := filepath.Join(p.dir, "scripts")
	path := paths.Expand(named.String(), folder)
	if strings.HasPrefix(named.String(), "$") {
		path = filepath.Join(folder, named.String()) // Hermes expands ~ but no variable
	}
	item.Needs(workspace.ToScript, path, named)
	if !item.Enabled || !r.Files.Exists(path) && !strings.HasPrefix(named.String(), "$") {
		return
	}
	head, _ := r.Files.Head(path, 200)
	first, _, _ := strings.Cut(head, "\n")
	script, shown := reader.Entry{Path: path}, workspace.Relative(r.Root, folder)
	isOtherLanguage := strings.HasPrefix(first, "#!") && !strings.Contains(first, "python") || script.HasExtension(".js", ".mjs", ".ts", ".rb", ".pl")
	refuse := func(message, help string) {
		finding := r.Forecast(item, rule.LaunchRefused, item.At(named), message, path)
		finding.Diagnosis, finding.Help = reports.ScriptFailed, help
	}
	switch {
	case strings.HasPrefix(named.String(), "$"):
		refuse("Hermes expands no variable in a script's name", "Name the script by its path below "+shown+".")
	case !paths.ReallyHolds(folder, path):
		refuse("Hermes runs only scripts that really lie in "+shown+", and this one is or leads outside it", "Move or copy the script into that folder.")
	case isOtherLanguage && !script.HasExtension(".sh", ".bash", ".py"):
		refuse("Hermes ignores a #! line, and gives this script to Python because its name does not end in .sh or .bash",
			"Give a shell script the ending .sh. Start any other language from one.")
	}
}
