// Package classify gives a sweep the deterministic verdicts on its items. Each
// classifier has its own package below this one.
package classify

import (
	"io/fs"

	"github.com/sweepd/sweepd/internal/classify/autonomy"
	"github.com/sweepd/sweepd/reports"
)

// Work classifies a job or, if queued, a queue item.
func Work(title, body string, labels []string, queued bool) reports.Classification {
	return reports.Classification{Autonomy: autonomyOf(body, labels)}
}

// Skill profiles the skill in dir, whose main file skillFile holds text.
func Skill(dir fs.FS, skillFile, text string) reports.Classification {
	return reports.Classification{}
}

func autonomyOf(body string, labels []string) *reports.Autonomy {
	verdict := autonomy.Classify(body, labels)
	result := &reports.Autonomy{Reason: verdict.Reason, Evidence: verdict.Evidence, Escalate: verdict.Class == ""}
	if !result.Escalate {
		result.Classification, result.Source = new(string(verdict.Class)), new(string(verdict.Source))
	}
	return result
}
