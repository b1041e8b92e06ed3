package gemini

import (
	"path/filepath"

	"github.com/sweepd/sweepd/internal/runtimes/permit"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/workspace"
)

// usageLine is what a line of a chat says of usage.
type usageLine struct {
	reader.Stamped
	ID     string
	Tokens struct{ Total reader.Count }
}

// AddTo counts a message once, though it is written again when it changes.
func (line usageLine) AddTo(run *workspace.Run, seen map[string]bool) {
	if line.Tokens.Total > 0 && (line.ID == "" || !seen[line.ID]) {
		seen[line.ID] = true
		run.Tokens += line.Tokens.Total.Whole()
	}
}

func readUsage(site permit.Site) {
	var chats []string
	for _, project := range permit.FilesIn(site.Files, permit.Join(site.Home, ".gemini", "tmp"), "") {
		chats = append(chats, filepath.Join(project, "chats"))
	}
	site.Item.Job.Runs.SetHistory(reader.UsageOfSessions[usageLine](site.Reading, site.SessionsOf(site.Prompt(), chats...)))
}
