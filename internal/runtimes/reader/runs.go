package reader

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/sweepd/sweepd/internal/text/source"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/workspace"
)

// TailSize is how much of the end of a run log or a transcript is read.
const TailSize = 512 << 10

var denialCode = sync.OnceValue(func() *regexp.Regexp {
	const codes = `SYSTEM_RUN_[A-Z_]*(DENIED|DISABLED)|(EXEC|TOOL|APPROVAL|SANDBOX|POLICY)_[A-Z_]*DENIED|INVALID_REQUEST: approval`
	return regexp.MustCompile(`\b(` + codes + `)\b( events| entries| errors| lines)?`)
})

// DenialIn finds a host's code for a denied action. Prose such as "permission denied" proves nothing about the run itself.
func DenialIn(texts ...string) string {
	for _, text := range texts {
		if strings.Contains(text, "_") {
			if parts := denialCode().FindStringSubmatch(text); parts != nil && parts[len(parts)-1] == "" { // a job may be counting such codes in a log
				return strings.Clone(parts[1])
			}
		}
	}
	return ""
}

// SetOutput records the last run's reply. Its end is kept, since that is where a run asks its question.
func SetOutput(runs *workspace.Runs, output string, place workspace.Place) {
	const kept = 1500
	output = strings.TrimSpace(output)
	runs.Denial = DenialIn(output, runs.Error)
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

// LogLine is a record at the end of a JSON Lines log.
type LogLine struct {
	*tree.Node
	Path string
	// whole is false when only the tail of the log was read, so that line numbers are unknown.
	whole bool
}

// PlaceOf locates a value of the record.
func (l LogLine) PlaceOf(n *tree.Node) workspace.Place {
	place := PlaceOf(l.Path, n, workspace.FileStart(l.Path))
	if !l.whole {
		place.Line, place.Column = 1, 1
	}
	return place
}

// LastLines parses the last records of a log, oldest first. A line that is still being written is left out.
func (r *Reading) LastLines(path string, most int) (records []LogLine) {
	text, whole, err := r.Files.Tail(path, TailSize)
	if err != nil {
		return nil
	}
	lines := slices.Collect(source.FromString(text).Lines())
	for _, line := range lines[max(len(lines)-most, 0):] {
		if record, _, fault := tree.JSON(line); fault == nil {
			records = append(records, LogLine{record, path, whole})
		}
	}
	return records
}
