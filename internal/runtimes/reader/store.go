package reader

import (
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/reports"
)

// IsJobsFile reports whether the file is a cron/jobs.json, the name that two runtimes give their stores.
func (e Entry) IsJobsFile() bool { return e.Name() == "jobs.json" && e.Parent(1) == "cron" }

// UnknownStore reports a store that is not read, since guessing at it could call broken jobs healthy.
func (r *Reading) UnknownStore(place workspace.Place, why string) {
	finding := r.Report(rule.StoreInvalid, place, "The store was not checked: "+why).As(reports.Warning)
	finding.Gap, finding.Help = true, "Update sweepd. Until then, check these jobs with the runtime's own tools."
}

// KnownVersion reports a store whose version is past the newest known.
func (r *Reading) KnownVersion(root *tree.Node, runtime string) bool {
	version := root.Get("version")
	if version == nil || version.Number() == 1 {
		return true
	}
	why := fmt.Sprintf("it is version %s, and sweepd knows version 1 of %s's format", workspace.Clip(Flatten(version), 20), runtime)
	r.UnknownStore(PlaceOf(r.Path, version, workspace.Place{}), why)
	return false
}

// StoreJob adds the job of one record in a runtime's store.
func (r *Reading) StoreJob(format string, record *tree.Node) Item {
	id := cmp.Or(record.Get("id", "jobId").String(), record.Key, record.Get("name").String(), fmt.Sprintf("%s#%d", filepath.Base(r.Path), len(r.Items)+1))
	item := r.NewItem(workspace.KindJob, format, id)
	item.Place = PlaceOf(r.Path, cmp.Or(record.Get("id", "name"), record), item.Place)
	item.Name = record.Get("name", "title").String()
	item.Enabled = record.Get("enabled").Bool(true)
	item.Attended = record.Get("attended").Bool(false)
	item.Job.SchedulePlace, item.Job.Runs.Place = item.Place, item.Place
	return item
}
