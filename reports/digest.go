package reports

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
)

// Digest is equal for two sweeps with the same result. It leaves out what
// merely follows the clock: the time, next runs, and the ages in messages.
func Digest(report *Report, plan *Plan) string {
	return digest(report, plan, func(*Item) bool { return true })
}

// NewsDigest is Digest without what is not worth a place in the history: items that are not jobs, and usage.
func NewsDigest(report *Report, plan *Plan) string {
	return digest(report, plan, func(item *Item) bool {
		item.Usage = Usage{}
		return item.Kind == "job"
	})
}

func digest(report *Report, plan *Plan, counts func(*Item) bool) string {
	hash := sha256.New()
	encoder := json.NewEncoder(hash)
	fmt.Fprintln(hash, report.Roots, report.Complete, report.Skipped)
	for _, item := range report.Items {
		if item.NextRuns, item.Timeline = nil, ""; counts(&item) {
			_ = encoder.Encode(&item) // a hash accepts every write
		}
	}
	for _, list := range [][]Finding{report.Findings, report.Suppressed} {
		for _, finding := range list {
			finding.Message, finding.Involved = "", nil
			_ = encoder.Encode(&finding)
		}
	}
	for _, action := range plan.Actions {
		if action.Status != StatusApplied {
			fmt.Fprintln(hash, action.ID, action.Status, action.SHA256, action.Diff)
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}
