package openclaw

import (
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/tree"
)

var candidate = reader.Candidate{
	Place: "cron/new-job.json", Marks: []string{"openclaw.json", "state/openclaw.sqlite", "cron/jobs.json"}, Before: "[\n", After: "\n]\n",
	Fits: func(_, content string) bool {
		record, _, _ := tree.JSON(reader.TextOf(content))
		return record.Get("schedule", "sessionTarget") != nil && record.Get("payload").Is(tree.Map)
	},
}
