package launchaudit_test

import (
	"fmt"
	"time"

	"github.com/sweepd/sweepd/config"
	"github.com/sweepd/sweepd/detectors"
	"github.com/sweepd/sweepd/launchaudit"
)

func ExampleHealth() {
	items := []*launchaudit.Item{
		{ID: "blank", Enabled: true, Job: &detectors.Job{}},
		{ID: "script", Enabled: true, Job: &detectors.Job{HasWork: true}},
	}
	findings := detectors.Run(&detectors.Input{Workspace: &launchaudit.Workspace{Items: items}, Config: &config.Config{}, Now: time.Now()})
	fmt.Println(launchaudit.Health(items, findings))
	// Output: [wont-start ok]
}
