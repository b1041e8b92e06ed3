package claude

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/workspace"
)

// readTaskRuns looks at how the newest runs of a desktop task ended.
func readTaskRuns(r *reader.Reading, item reader.Item, projects string) {
	const mostOpened = 300
	var dirs []string
	for _, project := range r.Files.List(projects) {
		dirs = append(dirs, filepath.Join(projects, project.Name()))
	}
	found, isAll := transcriptsIn(r, dirs, mostOpened, func(line string) bool { return startsTask(line, filepath.Base(r.Dir())) })
	if len(found) == 0 && !isAll {
		r.Skip(fmt.Sprintf("none of the %d newest transcripts is of this task, so its last run was not checked", mostOpened))
	}
	readRuns(r, &item.Job.Runs, found)
	readUsage(r, &item.Job.Runs, found)
}

// readRuns reads a job's transcripts, the newest first, for as long as they end on an error.
func readRuns(r *reader.Reading, runs *workspace.Runs, newestFirst []transcript) {
	const mostLines, longestStreak = 400, 20
	for i, t := range newestFirst[:min(len(newestFirst), longestStreak)] {
		lines := r.LastLines(t.path, mostLines)
		failure, hasFailed := apiError(lines)
		switch {
		case i > 0:
		case hasFailed:
			runs.Error = workspace.Clip(replyOf(failure.Get("message.content")).String(), 300)
			runs.Reason, runs.Place = workspace.Clip(failure.Get("error").String(), 80), unquotedPlace(failure, failure.Get("isApiErrorMessage"))
		default:
			readEnd(runs, lines)
			readDenial(runs, lines)
		}
		if i == 0 {
			runs.LastAt, _ = time.Parse(time.RFC3339, t.started)
		}
		if !hasFailed {
			return
		}
		runs.Failures++
	}
}

func isMessage(line reader.LogLine) bool {
	kind := line.Get("type").Lower()
	return kind == "user" || kind == "assistant"
}

// apiError returns the last message if it stands for a failed request, such as one with an expired login.
func apiError(lines []reader.LogLine) (reader.LogLine, bool) {
	for _, line := range slices.Backward(lines) {
		if isMessage(line) {
			return line, line.Get("isApiErrorMessage").Bool(false)
		}
	}
	return reader.LogLine{}, false
}

// readDenial finds the last call that was denied.
func readDenial(runs *workspace.Runs, lines []reader.LogLine) {
	for _, line := range lines {
		if kind := line.Get("toolDenialKind"); kind.String() != "" {
			runs.Denial = workspace.Clip(cmp.Or(line.Get("permissionDecision.reasonCode").String(), kind.String()), 80)
			runs.OutputPlace = unquotedPlace(line, kind)
		}
	}
}

// unquotedPlace leaves out the excerpt, since the line may hold a tool's input or output.
func unquotedPlace(line reader.LogLine, n *tree.Node) workspace.Place {
	place := line.PlaceOf(n)
	place.Excerpt = nil
	return place
}

// readEnd finds the reply that a transcript ends on, or the call that it waits on.
func readEnd(runs *workspace.Runs, lines []reader.LogLine) {
	answered := map[string]bool{}
	var lastSign time.Time
	for _, line := range slices.Backward(lines) {
		kind, content := line.Get("type").Lower(), line.Get("message.content")
		if lastSign.IsZero() {
			lastSign = reader.TimeOf(line.Get("timestamp"))
		}
		if !isMessage(line) {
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

type transcript struct {
	path, started string
	modified      time.Time
}

// transcriptsIn finds the transcripts whose first user message is a job's, the newest first. It reads only the start of the newest files.
func transcriptsIn(r *reader.Reading, dirs []string, mostOpened int, isOfJob func(line string) bool) (found []transcript, isAll bool) {
	const headSize = 128 << 10
	var all []transcript
	for _, dir := range dirs {
		for _, entry := range r.Files.List(dir) {
			if info, err := entry.Info(); err == nil && filepath.Ext(entry.Name()) == ".jsonl" {
				all = append(all, transcript{path: filepath.Join(dir, entry.Name()), modified: info.ModTime()})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b transcript) int { return b.modified.Compare(a.modified) })
	for _, t := range all[:min(len(all), mostOpened)] {
		head, _ := r.Files.Head(t.path, headSize)
		if line := firstUserLine(head); line != "" && isOfJob(line) {
			_, t.started, _ = strings.Cut(line, `"timestamp":`)
			t.started, _, _ = strings.Cut(strings.TrimLeft(t.started, `" `), `"`)
			found = append(found, t)
		}
	}
	slices.SortStableFunc(found, func(a, b transcript) int { return strings.Compare(b.started, a.started) })
	return found, len(all) <= mostOpened
}

func firstUserLine(head string) string {
	for line := range strings.Lines(head) {
		if strings.Contains(strings.ReplaceAll(line, `": "`, `":"`), `"type":"user"`) {
			return line
		}
	}
	return ""
}

func startsTask(line, task string) bool {
	_, tag, _ := strings.Cut(line, "scheduled-task name=")
	name := strings.TrimLeft(tag, `\"'`)
	end := strings.IndexAny(name, `\"'> `)
	return end >= 0 && name[:end] == task
}
