package crond

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/disk/paths"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/workspace"
)

// Goals are whatever markdown under goals/ is nothing else.
var Goals = reader.Runtime{Formats: []reader.Format{{What: "goals/", Fits: isGoal, Read: readGoal}}}

// joinGoal has a job reach the guide of its goal.
func joinGoal(r *reader.Reading, item reader.Item, dir string) {
	item.Job.Dirs, item.Job.Runner = append(item.Job.Dirs, dir), dir
	for _, entry := range r.Files.List(dir) {
		if name := strings.ToLower(entry.Name()); name == "goal.md" || name == "guide.md" || name == "agents.md" {
			item.References = append(item.References, workspace.Reference{Target: workspace.ToFile, Name: filepath.Join(dir, entry.Name()), Place: item.Place})
		}
	}
}

func isGoal(e reader.Entry) bool { return e.IsMarkdown() && e.NearRoot(e.Ancestor("goals"), 1) }

func readGoal(r *reader.Reading) bool {
	goals := r.Ancestor("goals")
	id := strings.TrimSuffix(r.Path[len(goals)+1:], filepath.Ext(r.Path))
	if slices.Contains(strings.Split(strings.ToLower(id), "/"), "_archive") {
		return r.Skip("archived")
	}
	if r.IsCopied(paths.Up(goals, 1)) {
		return r.Skip(reader.CopiedReason)
	}
	if r.Name() == "goal.md" && r.Dir() != goals {
		id = filepath.Dir(id)
	}
	item := r.NewItem(workspace.KindGoal, "goal", id)
	if file := r.Open(files.MaxMarkdown); file != nil {
		item.Texts = reader.ParsePage(r.Path, file).Texts(workspace.Note)
	}
	return true
}
