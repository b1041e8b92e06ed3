package detectors_test

import (
	"fmt"
	"time"

	"github.com/sweepd/sweepd/config"
	"github.com/sweepd/sweepd/detectors"
)

// A job from a scheduler that sweepd has no reader for.
func ExampleRun() {
	job := &detectors.Job{HasWork: true}
	job.Runs.Failures, job.Runs.Error = 4, "the till is offline"
	items := []*detectors.Item{{ID: "count", Enabled: true, Job: job}}

	for _, finding := range detectors.Run(&detectors.Input{Workspace: &detectors.Workspace{Items: items}, Config: &config.Config{}, Now: time.Now()}) {
		fmt.Println(finding.Severity, finding.Rule.ID, finding.Message)
	}
	// Output: error run/failing Has failed 4 times in a row: the till is offline
}
