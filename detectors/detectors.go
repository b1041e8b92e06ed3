// Package detectors turns items into findings. A detector does no I/O, and the clock is an argument.
package detectors

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/sweepd/sweepd/config"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
)

// These name the types that an Input holds and that Run returns.
type (
	// Workspace is everything that one sweep read.
	Workspace = workspace.Workspace
	// Item is a job, goal, queue item or skill.
	Item = workspace.Item
	// Job is what only a job has.
	Job = workspace.Job
	// Queue is what only a queue item has.
	Queue = workspace.Queue
	// Skill is what only a skill has.
	Skill = workspace.Skill
	// Place is a spot in a file.
	Place = workspace.Place
	// Finding is a finding before it is given its form in a report.
	Finding = workspace.Finding
)

// Input is what every detector is given.
type Input struct {
	*Workspace
	Config *config.Config
	// Now is in the host's time zone, in which schedules without one run.
	Now time.Time
	// Marker is the directive's label.
	Marker string
	// Unconfirmed holds the files whose repair their scheduler may not have seen.
	Unconfirmed map[string]bool
}

var all = []func(*Input, *findings){
	detectFileProblems,
	detectTriggers,
	detectStalls,
	detectDirective,
	detectSchedules,
	detectQueue,
	detectRuns,
	detectDuplicateSkills,
	detectEmptyJobs,
	detectDuplicateJobs,
	detectHITL,
	detectWaste,
	detectTightLimits,
	detectRetiredModels,
	diagnoseFailures,
}

// Run returns every detector's findings, in no particular order.
func Run(in *Input) []Finding {
	var found findings
	for _, detect := range all {
		detect(in, &found)
	}
	return found
}

type findings []Finding

// add records a finding on an item. The result is valid until the next call.
func (f *findings) add(item *Item, broken *rule.Rule, place Place, format string, args ...any) *Finding {
	finding := workspace.NewFinding(broken, place, fmt.Sprintf(format, args...))
	finding.Owner = item
	return (*workspace.Findings)(f).Add(finding)
}

func (in *Input) jobs(yield func(*Item) bool) {
	for _, item := range in.Items {
		if item.Job != nil && !item.Unread && !yield(item) {
			return
		}
	}
}

func (in *Input) show(path string) string { return workspace.Relative(in.Base, path) }

// groups returns the sets of two or more items that share a key, in the order of their first member. An empty key joins none.
func groups(items []*Item, key func(*Item) string) (shared [][]*Item) {
	byKey := map[string][]*Item{}
	var order []string
	for _, item := range items {
		if k := key(item); k != "" {
			if byKey[k] = append(byKey[k], item); len(byKey[k]) == 2 {
				order = append(order, k)
			}
		}
	}
	for _, k := range order {
		shared = append(shared, byKey[k])
	}
	return shared
}

// list joins a few names and counts the rest.
func list(names []string) string {
	const shown = 4
	if len(names) > shown+1 {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
	}
	return strings.Join(names, ", ")
}

// whereabouts names items by file, or by id where they share one.
func (in *Input) whereabouts(items []*Item) string {
	names := make([]string, len(items))
	for i, item := range items {
		if names[i] = in.show(item.Place.Path); filepath.Ext(names[i]) != ".md" && !item.Editable {
			names[i] = item.ID + " in " + names[i]
		}
	}
	return list(names)
}

func stamp(t time.Time) string { return t.UTC().Format("2006-01-02 15:04 UTC") }
