package claude

import (
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/tree"
)

var candidate = reader.Candidate{
	Place: "new-job.json", Before: "{\"tasks\": [\n", After: "\n]}\n",
	Fits: func(_, content string) bool {
		record, _, _ := tree.JSON(reader.TextOf(content))
		return isTask(record)
	},
}
