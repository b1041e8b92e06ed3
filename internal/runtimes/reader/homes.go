package reader

import (
	"path/filepath"

	"github.com/sweepd/sweepd/internal/disk/paths"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/workspace"
)

// WorksIn says in which folder a job runs.
func WorksIn(job *workspace.Job, dir string) {
	job.Setup.Workspace = dir
	job.Dirs, job.DirsKnown = append(job.Dirs, dir), true
	job.Skills.Dirs = append(job.Skills.Dirs, SkillHomes(dir)...)
	job.Skills.CommandDirs = append(job.Skills.CommandDirs, CommandHomes(dir)...)
}

// WorksInDeclared is WorksIn for a folder that a field names, and that may be gone.
func (item Item) WorksInDeclared(n *tree.Node, relativeTo string) {
	if n.String() == "" {
		return
	}
	dir := paths.Expand(n.String(), relativeTo)
	item.Needs(workspace.ToFolder, dir, n)
	item.Job.Variant += " " + filepath.Clean(dir)
	if !paths.IsWindows(dir) {
		WorksIn(item.Job, dir)
	}
}

// SkillHomes are the folders in which runtimes look for the skills of work done in dir.
func SkillHomes(dir string) []string {
	return []string{
		filepath.Join(dir, "skills"), filepath.Join(dir, ".claude", "skills"), filepath.Join(dir, ".agents", "skills"),
		paths.InHome("CLAUDE_CONFIG_DIR", ".claude", "skills"), paths.InHome("", ".agents", "skills"), paths.InHome("CODEX_HOME", ".codex", "skills"),
		paths.InHome("CLAUDE_CONFIG_DIR", ".claude", "plugins"), paths.InHome("CODEX_HOME", ".codex", "plugins"),
	}
}

// CommandHomes are the folders of the command files for work done in dir.
func CommandHomes(dir string) []string {
	return []string{filepath.Join(dir, ".claude", "commands"), paths.InHome("CLAUDE_CONFIG_DIR", ".claude", "commands")}
}
