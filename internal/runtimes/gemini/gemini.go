// Package gemini knows the Gemini CLI, which has no scheduler of its own.
package gemini

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/sweepd/sweepd/internal/runtimes/commandline"
	"github.com/sweepd/sweepd/internal/runtimes/permit"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/words"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
)

// Runtime is the Gemini CLI.
var Runtime = reader.Runtime{
	Programs: map[string]reader.Program{"gemini": {Started: started, CLI: commandline.CLI{
		PromptFlags: "-p --prompt", Interactive: "-i --prompt-interactive",
		Chores: "mcp extensions skills hooks update --version -v --help -h --list-extensions -l --list-sessions --delete-session",
		Valued: `-m --model --approval-mode -o --output-format --allowed-tools --include-directories -e --extensions --policy --admin-policy
			--allowed-mcp-server-names -r --resume`,
	}}},
}

// started works out the setup of a job that a launcher runs with the gemini command.
func started(start reader.Start) {
	site := permit.SiteOf(start)
	job := site.Item.Job
	checkFlags(site)
	site.DoubtIfWritten("settings.json trustedFolders.json .gemini")
	if site.IsOpen("--approval-mode --allowed-tools --policy --admin-policy") {
		site.Unknown = cmp.Or(site.Unknown, "some of its permission flags are only known at run time")
	}
	if site.Unknown != "" {
		permit.Adopt(job, site.Unknown, job.Skills)
		return
	}
	s := readSetup(site)
	job.Setup.Workspace = site.Folder
	s.checkTrust()
	readUsage(site)
	permit.InheritModel(site.Item.Item, site.Variable("GEMINI_MODEL"), "GEMINI_MODEL")
	for _, l := range s.layers {
		permit.InheritModel(site.Item.Item, l.Model, "model.name in settings.json")
	}
	p := s.policy()
	permit.Adopt(job, p, s.skills(p))
}

func checkFlags(site permit.Site) {
	switch mode := site.Value("--approval-mode"); {
	case mode == "" || strings.Contains(mode, "$"):
	case !words.Listed("default auto_edit yolo plan", mode):
		site.Forecast(site.Item, rule.LaunchRefused, site.Place(), fmt.Sprintf("gemini has no approval mode %q, and exits", workspace.Clip(mode, 40)))
	case site.Has("-y --yolo"):
		site.Forecast(site.Item, rule.LaunchRefused, site.Place(), "gemini exits when it is given two approval modes")
	}
}
