package alert

import (
	"fmt"
	"slices"
	"time"

	"github.com/sweepd/sweepd/reports"
)

// lasting is how long a change must stand before it is told. A file that is being saved
// is for a moment empty, partly written or gone, and a sweep may meet it so.
const lasting = 3 * time.Second

// change is a finding that has appeared at a severity, or has cleared.
type change struct {
	fingerprint string
	severity    reports.Severity
	cleared     bool
}

// pending holds the time at which each change that has not been told was first seen.
type pending map[change]time.Time

// update is what there is to tell, and what will stand announced once it has been told.
type update struct {
	appeared, cleared, announced []finding
	jobs                         jobNews
}

// holdBack takes the changes that are too young out of u, where told is what stands announced so far.
// It returns how long it is until the first of them is old enough, or zero if there is none.
func (p *pending) holdBack(u *update, told *ledger, now time.Time) (wait time.Duration) {
	earlier, held := *p, map[string]bool{}
	*p = pending{}
	isYoung := func(f finding, cleared bool) bool {
		key := change{f.Fingerprint, f.Severity, cleared}
		since, known := earlier[key]
		if !known {
			since = now
		}
		(*p)[key] = since
		left := lasting - now.Sub(since)
		if left <= 0 {
			return false
		}
		if held[f.Fingerprint] = true; wait == 0 || left < wait {
			wait = left
		}
		return true
	}
	u.appeared = slices.DeleteFunc(u.appeared, func(f finding) bool { return isYoung(f, false) })
	u.cleared = slices.DeleteFunc(u.cleared, func(f finding) bool { return isYoung(f, true) })
	u.announced = slices.DeleteFunc(u.announced, func(f finding) bool { return held[f.Fingerprint] })
	if u.jobs.hasChanges() && isYoung(finding{Fingerprint: fmt.Sprint(u.jobs.JobChanges)}, false) {
		u.jobs = jobNews{all: told.Jobs}
	}
	for _, f := range told.Announced {
		if held[f.Fingerprint] {
			u.announced = append(u.announced, f)
		}
	}
	return wait
}

// forget drops the changes that have been told, so that one which recurs must last again.
func (p pending) forget(u update) {
	delete(p, change{fingerprint: fmt.Sprint(u.jobs.JobChanges)})
	for _, f := range u.appeared {
		delete(p, change{f.Fingerprint, f.Severity, false})
	}
	for _, f := range u.cleared {
		delete(p, change{f.Fingerprint, f.Severity, true})
	}
}
