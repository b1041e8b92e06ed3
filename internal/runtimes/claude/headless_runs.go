package claude

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sweepd/sweepd/internal/runtimes/permit"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/wording/shell"
	"github.com/sweepd/sweepd/internal/workspace"
)

var notInFolderNames = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[^a-zA-Z0-9]`) })

// readHeadlessRuns takes a job's last runs from its JSON output, or else from the transcripts that open with its prompt.
func readHeadlessRuns(site permit.Site, config string) {
	const mostOpened = 300
	runs := &site.Item.Job.Runs
	hasResults := readResults(site, runs)
	if len(site.Operands) != 1 || config == "" {
		return
	}
	prompt := strings.TrimSpace(site.Operands[0])
	dir := permit.Join(config, "projects", notInFolderNames().ReplaceAllString(site.Folder, "-"))
	found, _ := transcriptsIn(site.Reading, []string{dir}, mostOpened, func(line string) bool {
		first, _, _ := tree.JSON(reader.TextOf(line))
		isTypedByPerson := first.Get("entrypoint").String() == "cli"
		return !isTypedByPerson && replyOf(first.Get("message.content")).String() == prompt
	})
	if readUsage(site.Reading, runs, found); hasResults {
		return
	}
	readRuns(site.Reading, runs, found)
	// Nobody is asked in a headless run, so a call without a result is no wait for approval.
	runs.WaitingOn, runs.WaitingSince = "", time.Time{}
}

// readResults reads the result lines in the file that the call's output goes to, and reports whether there are any.
func readResults(site permit.Site, runs *workspace.Runs) bool {
	if !strings.HasSuffix(site.Value("--output-format"), "json") {
		return false
	}
	for _, target := range outputsOf(site) {
		path := site.Script.Resolve(target.Text)
		results := slices.DeleteFunc(site.LastLines(path, 500), func(line reader.LogLine) bool { return line.Get("type").String() != "result" })
		if len(results) == 0 {
			continue
		}
		last := results[len(results)-1]
		for i := len(results) - 1; i >= 0 && results[i].Get("is_error").Bool(false); i-- {
			runs.Failures++
		}
		runs.Place, runs.LastOK = unquotedPlace(last, last.Get("type")), runs.Failures == 0
		if info, err := site.Files.Stat(path); err == nil {
			runs.LastAt = info.ModTime()
		}
		if !runs.LastOK {
			runs.Error = workspace.Clip(last.Get("result", "subtype").String(), 300)
		}
		if denials := last.Get("permission_denials").Items(); len(denials) > 0 {
			runs.Denial = "permission_denials: " + workspace.Clip(denials[0].Get("tool_name").String(), 80)
		}
		return true
	}
	return false
}

func outputsOf(site permit.Site) []shell.Word {
	outputs := site.Call.Writes
	for _, c := range site.Script.Commands {
		isFed := slices.ContainsFunc(c.FedBy, func(feeder *shell.Command) bool { return feeder.Start == site.Call.Start })
		if isFed && c.Program == "tee" {
			outputs = slices.Concat(outputs, c.Operands())
		}
	}
	return outputs
}
