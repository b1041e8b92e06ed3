package order_test

import (
	"strings"
	"testing"

	"github.com/sweepd/sweepd/internal/text/markdown"
	"github.com/sweepd/sweepd/internal/wording/order"
	"github.com/sweepd/sweepd/internal/wording/passage"
	"github.com/sweepd/sweepd/triggers"
)

func TestIn(t *testing.T) {
	matcher, err := triggers.Load()
	if err != nil {
		t.Fatal(err)
	}
	// In these texts ´ stands for a backtick. In the answers "?" marks an optional step and "!" one that runs at load.
	for text, want := range map[string]string{
		"Run ´aws s3 ls´ and summarise the result.":                  "aws s3 ls",
		"Run ´/usr/bin/df -h´.":                                      "/usr/bin/df -h",
		"Check the disk with ´df -h´, then run ´make´.":              "df -h¦make",
		"Steps:\n\n1. ´git pull´\n2. ´npm test´\n":                   "git pull¦npm test",
		"If the build is stale, run ´make all´.":                     "?make all",
		"## Lint (optional)\n\nRun ´make lint´.":                     "?make lint",
		"Result: !´npm test´":                                        "!npm test",
		"Run this:\n\n´´´sh\n# first\ncd app; make\nnpm test &\n´´´": "cd app; make¦npm test &",
		"Run this:\n\n´´´sh\ncat <<END\nrm x\nEND\nls -l\n´´´":       "cat <<END\nrm x\nEND¦ls -l",
		"Run this:\n\n´´´console\n$ make all\nbuilt two files\n´´´":  "make all",
		"Run this:\n\n´´´sh\ngh pr view <number>\ngh pr list\n´´´":   "gh pr list",
		"Run npm run build and report the result.":                   "npm run build",
		"Run: python3 tools/count.py --all. Then stop.":              "python3 tools/count.py --all",
		"Run the weekly count and save it to stock.csv.":             "stock.csv",
		"Tell the owner to run gh auth login.":                       "",
		"Use web_search to find the price of milk.":                  "web_search",
		"Look up the price with the ´WebFetch´ tool.":                "WebFetch",
		"If it is low, call ´mcp__stock-room__order´.":               "?mcp__stock-room__order",
		"Do not use web_search for this.":                            "",
		"The old job would use web_search.":                          "",
		"Read ´references/sizes.md´ first.":                          "references/sizes.md",
		"Never read ~/diary.txt.":                                    "",
		"Do not write to stock.csv.":                                 "",
		"Suggest: run ´gh auth login´.":                              "",
		"Never run ´git push´.":                                      "",
		"Do not use ´curl -s x´ for this.":                           "",
		"Tell the owner to run ´gh auth login´.":                     "",
		"Run ´/tally´ and then run ´memory_search shelves´.":         "",
		"The nightly build runs ´make all´.":                         "",
		"Read ´notes/today´ and ´git log´ output.":                   "",
		"For example:\n\n´´´sh\nmake all\n´´´":                       "",
		"Never do this:\n\n´´´sh\nmake all\n´´´":                     "",
		"Reply in this form:\n\n´´´\ntotal shelves counted\n´´´":     "",
		"Run this:\n\n´´´python\nimport os\n´´´":                     "",
	} {
		reader := matcher.NewReader()
		reader.IsPrompt = true
		var got []string
		for _, found := range order.In(reader.Markdown(markdown.Parse(strings.ReplaceAll(text, "´", "`")), passage.Suppress)) {
			got = append(got, map[bool]string{true: "?"}[found.Optional]+map[bool]string{true: "!"}[found.AtLoad]+found.Command)
		}
		if strings.Join(got, "¦") != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}
