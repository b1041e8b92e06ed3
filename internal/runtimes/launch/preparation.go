package launch

import (
	"maps"
	"path/filepath"
	"slices"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/disk/paths"
	"github.com/sweepd/sweepd/internal/runtimes/commandline"
	"github.com/sweepd/sweepd/internal/text/words"
	"github.com/sweepd/sweepd/internal/wording/shell"
)

// withSourced adds the folders that a sourced file names to a script's variables. Its other values may be credentials, and stay out.
func (l *Run) withSourced(s commandline.Script, source *shell.Command) map[string]string {
	if len(source.Args) == 0 {
		return s.Inherited
	}
	path := s.Resolve(source.Args[0].Text)
	if path == "" {
		return s.Inherited
	}
	file, err := l.Files.Read(path, files.MaxMarkdown)
	if err != nil {
		return s.Inherited
	}
	sourced, assigned, all := commandline.Parse(path, file.Whole(), s.Dir, s.Inherited), map[string]string{}, map[string]string{}
	for _, c := range sourced.Commands {
		if c.Program == "" {
			addAssignments(assigned, sourced, c)
		}
	}
	maps.Copy(all, s.Inherited)
	for name, value := range assigned {
		if dir := paths.Expand(value, ""); filepath.IsAbs(dir) && l.Files.Exists(dir) {
			all[name] = dir
		}
	}
	return all
}

// noteWritten keeps the names of the files that a command writes, since they may be an agent's settings.
func (l *Run) noteWritten(c *shell.Command, operands []shell.Word) {
	const most = 200
	targets := c.Writes
	if len(operands) > 0 && words.Listed("cp mv ln install rsync tee", c.Program) {
		targets = slices.Concat(operands[len(operands)-1:], targets)
	}
	for _, target := range targets[:min(len(targets), most-len(l.written))] {
		l.written = append(l.written, filepath.Base(target.Text))
	}
}
