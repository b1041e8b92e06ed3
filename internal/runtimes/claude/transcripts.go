package claude

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/workspace"
)

// readTranscript looks at how the newest run of a Claude Code task ended.
func readTranscript(r *reader.Reading, item reader.Item, projects string) {
	path := newestTranscript(r, projects, filepath.Base(r.Dir()))
	if path == "" {
		return
	}
	runs := &item.Job.Runs
	answered := map[string]bool{}
	var lastSign time.Time
	for _, line := range slices.Backward(r.LastLines(path, 50)) {
		kind, content := line.Get("type").Lower(), line.Get("message.content")
		if lastSign.IsZero() {
			lastSign = reader.TimeOf(line.Get("timestamp"))
		}
		if kind != "user" && kind != "assistant" {
			continue
		}
		blocks := content.Items()
		for _, block := range blocks {
			switch block.Get("type").Lower() {
			case "tool_result":
				answered[block.Get("tool_use_id").String()] = true
			case "tool_use":
				if !answered[block.Get("id").String()] && !answered[""] {
					runs.WaitingOn, runs.WaitingPlace = workspace.Clip(block.Get("name").String(), 80), line.PlaceOf(block.Get("name"))
					runs.WaitingSince = lastSign
					return
				}
			}
		}
		if !slices.ContainsFunc(blocks, func(block *tree.Node) bool { return strings.HasPrefix(block.Get("type").Lower(), "tool_") }) {
			if reply := replyOf(content); kind == "assistant" && len(answered) == 0 && reply != nil {
				runs.LastOK = true
				reader.SetOutput(runs, reply.Value, line.PlaceOf(reply))
			}
			return
		}
	}
}

func replyOf(content *tree.Node) *tree.Node {
	if blocks := content.Items(); len(blocks) > 0 {
		return blocks[len(blocks)-1].Get("text")
	}
	return content
}

// newestTranscript finds the last run of the named task. Only the first lines of the newest transcripts are read.
func newestTranscript(r *reader.Reading, projects, task string) (newest string) {
	const mostOpened, headSize = 300, 128 << 10
	type transcript struct {
		path     string
		modified time.Time
	}
	var all []transcript
	for _, project := range r.Files.List(projects) {
		dir := filepath.Join(projects, project.Name())
		for _, entry := range r.Files.List(dir) {
			if info, err := entry.Info(); err == nil && filepath.Ext(entry.Name()) == ".jsonl" {
				all = append(all, transcript{filepath.Join(dir, entry.Name()), info.ModTime()})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b transcript) int { return b.modified.Compare(a.modified) })
	var newestStart string
	for _, t := range all[:min(len(all), mostOpened)] {
		head, _ := r.Files.Head(t.path, headSize)
		if started, ok := startOfRun(head, task); ok && (newest == "" || started > newestStart) {
			newest, newestStart = t.path, started
		}
	}
	if newest == "" && len(all) > mostOpened {
		r.Skip(fmt.Sprintf("none of the %d newest transcripts is of this task, so its last run was not checked", mostOpened))
	}
	return newest
}

// startOfRun returns the timestamp of a transcript's first user message, if that message starts the named task.
func startOfRun(head, task string) (timestamp string, ok bool) {
	for line := range strings.Lines(head) {
		if !strings.Contains(strings.ReplaceAll(line, `": "`, `":"`), `"type":"user"`) {
			continue
		}
		_, tag, _ := strings.Cut(line, "scheduled-task name=")
		name := strings.TrimLeft(tag, `\"'`)
		if end := strings.IndexAny(name, `\"'> `); end < 0 || name[:end] != task {
			return "", false
		}
		_, timestamp, _ = strings.Cut(line, `"timestamp":`)
		timestamp, _, _ = strings.Cut(strings.TrimLeft(timestamp, `" `), `"`)
		return timestamp, true
	}
	return "", false
}
