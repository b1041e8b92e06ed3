package formats

import (
	"regexp"
	"strings"
	"sync"

	"github.com/sweepd/sweepd/internal/text/source"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/workspace"
)

// tailSize is how much of the end of a run log or a transcript is read.
const tailSize = 512 << 10

var denialCode = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(SYSTEM_RUN_[A-Z_]*(DENIED|DISABLED)|(EXEC|TOOL|APPROVAL|SANDBOX|POLICY)_[A-Z_]*DENIED|INVALID_REQUEST: approval)\b( events| entries| errors| lines)?`)
})

// denialIn finds a host's code for a denied action. Prose such as "permission denied" proves nothing about the run itself.
func denialIn(texts ...string) string {
	for _, text := range texts {
		if strings.Contains(text, "_") {
			if parts := denialCode().FindStringSubmatch(text); parts != nil && parts[len(parts)-1] == "" { // a job may be counting such codes in a log
				return strings.Clone(parts[1])
			}
		}
	}
	return ""
}

// setOutput records the last run's reply. Its end is kept, since that is where a run asks its question.
func setOutput(runs *workspace.Runs, output string, place workspace.Place) {
	const kept = 1500
	output = strings.TrimSpace(output)
	runs.Denial = denialIn(output, runs.Error)
	for _, token := range []string{"[SILENT]", "NO_REPLY", "HEARTBEAT_OK"} {
		if strings.HasPrefix(output, token) || strings.HasSuffix(strings.TrimRight(output, "*`. "), token) {
			return // silence on purpose
		}
	}
	if output == "(No response generated)" {
		output = ""
	}
	runs.Output, runs.HasOutput, runs.OutputPlace = workspace.ClipStart(output, kept), true, place
}

// logLine is a record at the end of a JSON Lines log.
type logLine struct {
	*tree.Node
	path string
	// whole is false when only the tail of the log was read, so that line numbers are unknown.
	whole bool
}

func (l logLine) placeOf(n *tree.Node) workspace.Place {
	place := placeOf(l.path, n, workspace.FileStart(l.path))
	if !l.whole {
		place.Line, place.Column = 1, 1
	}
	return place
}

// lastLines parses the last records of a log, oldest first. A line that is still being written is left out.
func (r *reading) lastLines(path string, most int) (records []logLine) {
	text, whole, err := r.files.Tail(path, tailSize)
	if err != nil {
		return nil
	}
	var lines []source.Text
	eachLine(source.FromString(text), func(line source.Text) { lines = append(lines, line) })
	for _, line := range lines[max(len(lines)-most, 0):] {
		if record, _, fault := tree.JSON(line); fault == nil {
			records = append(records, logLine{record, path, whole})
		}
	}
	return records
}
