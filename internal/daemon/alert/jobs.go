package alert

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/sweepd/sweepd/reports"
)

// jobsIn lists a report's jobs. An incomplete one may only seem to have lost some, so what was told stands.
func jobsIn(report *reports.Report, told []reports.JobName) []reports.JobName {
	if !report.Complete {
		return told
	}
	jobs := []reports.JobName{}
	for i := range report.Items {
		if item := &report.Items[i]; item.Kind == "job" {
			jobs = append(jobs, reports.JobName{ID: item.ID, Name: item.Name, Path: item.Path})
		}
	}
	return jobs
}

// nameJobs adds to a message the jobs that came and went since the last one.
func (m *message) nameJobs(changes reports.JobChanges) {
	m.JobsAdded, m.JobsRemoved = changes.Added, changes.Removed
	m.Text += jobLine("added", changes.Added) + jobLine("removed", changes.Removed)
}

func jobLine(what string, jobs []reports.JobName) string {
	if len(jobs) == 0 {
		return ""
	}
	names := make([]string, len(jobs))
	for i, job := range jobs {
		names[i] = cmp.Or(job.Name, job.ID)
	}
	return fmt.Sprintf("\nJobs %s (%d): %s", what, len(jobs), clip(strings.Join(names, ", "), 80))
}
