package hermes

import (
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/tree"
)

var candidate = reader.Candidate{
	Place: "cron/new-job.json", Marks: []string{"config.yaml", "cron/jobs.json"}, Before: "[\n", After: "\n]\n",
	Fits: func(_, content string) bool {
		record, _, _ := tree.JSON(reader.TextOf(content))
		hasWork := record.Child("prompt") != nil || record.Get("script", "skills", "skill") != nil
		return record.Child("schedule") != nil && hasWork
	},
}
