package reports

import (
	"cmp"
	"fmt"
	"strings"
)

// JobChanges are the jobs that were added and removed between two reports.
type JobChanges struct {
	Added   []JobName `json:"added"`
	Removed []JobName `json:"removed"`
}

// JobName names a job that may be gone.
type JobName struct {
	ID   string `json:"id"`
	Name string `json:"name,omitempty"`
	Path string `json:"path"`
}

// CompareJobs goes by id, so that a job which has moved or has a new name is no news.
func CompareJobs(before, after []JobName) JobChanges {
	return JobChanges{Added: jobsBeyond(after, before), Removed: jobsBeyond(before, after)}
}

// jobsBeyond returns the jobs that have no counterpart among others. Ids can repeat, so equal paths are paired first.
func jobsBeyond(jobs, others []JobName) (beyond []JobName) {
	byPlace, byID := map[[2]string]int{}, map[string]int{}
	for _, other := range others {
		byPlace[[2]string{other.ID, other.Path}]++
		byID[other.ID]++
	}
	var unpaired []JobName
	for _, job := range jobs {
		place := [2]string{job.ID, job.Path}
		if byPlace[place]--; byPlace[place] < 0 {
			unpaired = append(unpaired, job)
		} else {
			byID[job.ID]--
		}
	}
	for _, job := range unpaired {
		if byID[job.ID]--; byID[job.ID] < 0 {
			beyond = append(beyond, job)
		}
	}
	return beyond
}

func jobNames(jobs []JobName) string {
	names := make([]string, len(jobs))
	for i, job := range jobs {
		names[i] = shorten(cmp.Or(job.Name, job.ID), 40)
	}
	return firstOf(names, 10)
}

func firstOf(names []string, most int) string {
	if len(names) > most+1 {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

func (t *terminal) changes(changes *JobChanges) {
	if changes != nil {
		t.labelled("", "Added:   ", jobNames(changes.Added))
		t.labelled("", "Removed: ", jobNames(changes.Removed))
	}
}
