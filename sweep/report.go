package sweep

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/sweepd/sweepd/internal/text/secret"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/internal/workspace/schedule"
	"github.com/sweepd/sweepd/launchaudit"
	"github.com/sweepd/sweepd/reports"
)

// report gives a sweep's results their published form.
func (s *Sweeper) report(lib *library, judged judgement, request Request) *reports.Report {
	items := slices.Clone(lib.ws.Items)
	slices.SortStableFunc(items, func(a, b *workspace.Item) int { return strings.Compare(a.Place.Path, b.Place.Path) })
	lib.reported = items
	report := &reports.Report{
		SchemaVersion: reports.SchemaVersion, StartedAt: request.Now.UTC().Truncate(time.Millisecond), Cause: request.Cause,
		Roots: s.cfg.Roots, Complete: judged.complete && lib.unreviewed == nil, Items: make([]reports.Item, len(items)), Skipped: []reports.Skipped{},
	}
	indexes := make(map[*workspace.Item]int, len(items))
	halted := launchaudit.Halted(slices.Concat(judged.open, judged.suppressed))
	calendars := map[calendarKey]calendar{}
	for i, health := range launchaudit.Health(items, judged.open) {
		item := items[i]
		indexes[item] = i
		report.Items[i] = reports.Item{
			ID: secret.Redact(item.ID), Name: workspace.Clip(secret.Redact(item.Name), 200),
			Kind: string(item.Kind), Format: item.Format, Path: workspace.Relative(lib.base, item.Place.Path),
			Enabled: item.Enabled, Health: health, NextRuns: []time.Time{}, Classification: item.Classification,
			Unchecked: launchaudit.Unchecked(lib.ws, item),
		}
		if item.Job != nil && !lib.bounds.excludes(item.Place.Path) {
			report.Items[i].Setup, report.Items[i].Usage = setupOf(item, lib.base), item.Job.Runs.Usage(request.Now)
			report.Items[i].Classification.Capability = lib.ws.CapabilityOf(item)
		}
		lib.bounds.concealItem(&report.Items[i], item)
		if item.Queue != nil {
			report.Items[i].State = string(item.Queue.State)
		}
		if item.Job != nil && item.Job.Schedule != nil {
			addRuns(&report.Items[i], item, item.Enabled && !halted[item], request.Now.Local(), calendars)
		}
	}
	publish := func(findings []workspace.Finding) []reports.Finding {
		list := make([]reports.Finding, len(findings))
		for i := range findings {
			list[i] = publishFinding(&findings[i], lib.base, indexes)
			list[i].Note = judged.notes[list[i].Fingerprint]
		}
		return list
	}
	report.Findings, report.Suppressed = publish(judged.open), publish(judged.suppressed)
	for _, skipped := range lib.skipped {
		skipped.Path, skipped.Reason = workspace.Relative(lib.base, skipped.Path), secret.Redact(skipped.Reason)
		report.Skipped = append(report.Skipped, skipped)
	}
	slices.SortStableFunc(report.Skipped, func(a, b reports.Skipped) int { return strings.Compare(a.Path, b.Path) })
	report.Skipped = slices.Compact(report.Skipped)
	report.Recount()
	return report
}

func setupOf(item *workspace.Item, base string) reports.Setup {
	setup := item.Job.Setup
	setup.Model, setup.TimeLimitSeconds = item.Model, int(item.Job.Timeout.Seconds())
	setup.Workspace = workspace.Relative(base, setup.Workspace)
	for _, text := range []*string{&setup.Agent, &setup.Workspace, &setup.Model, &setup.ModelFrom, &setup.Delivery} {
		*text = workspace.Clip(secret.Redact(*text), 200)
	}
	return setup
}

func publishFinding(f *workspace.Finding, base string, indexes map[*workspace.Item]int) reports.Finding {
	out := reports.Finding{
		Rule: f.Rule.ID, Severity: f.Severity, Item: secret.Redact(f.ItemID()),
		Path: workspace.Relative(base, f.Place.Path), Line: f.Place.Line, Column: f.Place.Column,
		Excerpt: f.Place.Excerpt, Message: f.Message, Help: f.Help, Via: make([]string, len(f.Via)),
		Fingerprint: f.Fingerprint, Source: f.Source, Reason: f.Reason,
	}
	out.Unattended = f.ConcernsAJob()
	if f.Rule == rule.RunFailing {
		out.Diagnosis = f.Diagnosis
	}
	if f.Place.Excerpt != nil {
		out.Match = f.Place.Excerpt.Marked
	}
	for i, path := range f.Via {
		out.Via[i] = workspace.Relative(base, path)
	}
	for _, item := range f.Involved() {
		out.Involved = append(out.Involved, indexes[item])
	}
	if len(f.Items) > 1 {
		for _, item := range f.Items {
			out.Items = append(out.Items, secret.Redact(item.ID))
		}
	}
	return out
}

// calendar is when a schedule fires in the coming week. Many jobs share one.
type calendar struct {
	next     []time.Time
	timeline string
}

type calendarKey struct {
	text, key, zone string
	first           int64
}

func addRuns(out *reports.Item, item *workspace.Item, willRun bool, now time.Time, calendars map[calendarKey]calendar) {
	job := item.Job
	s := job.Schedule
	out.Schedule, out.ScheduleWords = s.Text, s.InWords()
	if s.Zone != nil && s.Every == 0 && !s.Once {
		if !strings.Contains(s.Text, "TZ") {
			out.Schedule += " " + s.Zone.String()
		}
		if out.ScheduleWords != "" {
			out.ScheduleWords += ", " + s.Zone.String()
		}
	}
	if !willRun {
		return
	}
	s = effectiveSchedule(job, now)
	key := calendarKey{s.Text + job.Ends.String(), s.Key, cmp.Or(s.Zone, time.Local).String(), s.Next(now).Unix()}
	c, known := calendars[key]
	if !known {
		c = newCalendar(s, now)
		calendars[key] = c
	}
	out.NextRuns, out.Timeline = c.next, c.timeline
}

func effectiveSchedule(job *workspace.Job, now time.Time) *schedule.Schedule {
	s := job.Schedule
	// The scheduler's own record of the next run beats a guess at an interval's phase.
	if s.Every > 0 && job.Runs.NextAt.After(now) {
		s, _ = schedule.Interval(s.Every, job.Runs.NextAt)
	}
	if !job.Ends.IsZero() {
		s = s.Until(job.Ends)
	}
	return s
}

func newCalendar(s *schedule.Schedule, now time.Time) calendar {
	const listed, hours = 5, 7 * 24
	c := calendar{next: []time.Time{}}
	for _, at := range s.Upcoming(now, listed) {
		if at.Year() <= 9999 {
			c.next = append(c.next, at.UTC().Truncate(time.Second))
		}
	}
	start, marks := now.Truncate(time.Hour), []byte(strings.Repeat("0", hours))
	for at := s.Next(now); !at.IsZero() && at.Before(start.Add(hours*time.Hour)); {
		hour := at.Sub(start) / time.Hour
		marks[hour] = '1'
		at = s.Next(start.Add((hour+1)*time.Hour - time.Nanosecond))
	}
	c.timeline = string(marks)
	return c
}
