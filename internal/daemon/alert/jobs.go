package alert

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/reports"
)

// job is a job that a destination knows of.
type job struct {
	reports.JobName
	// Recurs is false for one-off reminders, which come and go all day, and for a job that is switched off.
	Recurs bool `json:"recurs,omitzero"`
}

// jobNews is how a report's jobs differ from those that a destination knows of.
type jobNews struct {
	reports.JobChanges
	all []job
	// isWorthAlert is true if a recurring job came or went. Other changes wait for the next message.
	isWorthAlert bool
}

func (n jobNews) hasChanges() bool { return len(n.Added)+len(n.Removed) > 0 }

// compareJobs finds no news in a first report, nor in an incomplete one, which may only seem to have lost some.
func compareJobs(told []job, report *reports.Report, least reports.Severity) jobNews {
	if !report.Complete {
		return jobNews{all: told}
	}
	news := jobNews{all: []job{}}
	for i := range report.Items {
		if item := &report.Items[i]; item.Kind == "job" {
			news.all = append(news.all, job{reports.JobName{ID: item.ID, Name: item.Name, Path: item.Path}, len(item.NextRuns) > 1})
		}
	}
	if told != nil {
		news.JobChanges = reports.CompareJobs(namesOf(told), namesOf(news.all))
		news.isWorthAlert = least != reports.Error && (anyRecurs(news.Added, news.all) || anyRecurs(news.Removed, told))
	}
	return news
}

func namesOf(jobs []job) []reports.JobName {
	names := make([]reports.JobName, len(jobs))
	for i := range jobs {
		names[i] = jobs[i].JobName
	}
	return names
}

func anyRecurs(names []reports.JobName, among []job) bool {
	recurs := map[reports.JobName]bool{}
	for _, job := range among {
		recurs[job.JobName] = job.Recurs
	}
	return slices.ContainsFunc(names, func(name reports.JobName) bool { return recurs[name] })
}

// nameJobs adds to a message the jobs that came and went since the last one.
func (m *message) nameJobs(changes reports.JobChanges) {
	m.JobsAdded, m.JobsRemoved = changes.Added, changes.Removed
	m.Text += jobLine("added", changes.Added) + jobLine("removed", changes.Removed)
	if len(m.New)+len(m.Cleared) == 0 {
		m.Title = m.titled(fmt.Sprintf("jobs added %d, removed %d", len(changes.Added), len(changes.Removed)))
	}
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
