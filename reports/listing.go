package reports

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A list is cut at mostLines, a job's findings at mostPerJob, and the folded findings at mostFolded rules.
const (
	mostLines  = 120
	mostPerJob = 4
	mostFolded = 6
)

// group is the findings that are listed under one heading: a job, or a file.
type group struct {
	job      *Item
	path     string
	findings []*Finding
	// cause is set for failing jobs that share one.
	cause string
}

func (item *Item) isWork() bool { return item.Kind == "job" || item.Kind == "queue" }

func (item *Item) title() string { return cmp.Or(item.Name, item.ID) }

// HasJobs reports whether the sweep found a job or a queue item. Without one, nothing is folded.
func (r *Report) HasJobs() bool {
	return slices.ContainsFunc(r.Items, func(item Item) bool { return item.isWork() })
}

// Folds reports whether a finding takes second place to those of jobs. One about sweepd's own settings or state does not.
func (f *Finding) Folds() bool {
	family, _, _ := strings.Cut(f.Rule, "/")
	return !f.Unattended && (len(f.Involved) > 0 || family == "trigger" || family == "stall")
}

// jobsFirst writes a sweep's open findings: those of jobs, worst job first, and then the rest in a few lines.
func (t *terminal) jobsFirst() {
	var shown, folded []*Finding
	hasJobs := t.Report.HasJobs()
	for i := range t.Report.Findings {
		switch f := &t.Report.Findings[i]; {
		case f.Severity == Info && !t.Verbose:
		case hasJobs && f.Folds():
			folded = append(folded, f)
		default:
			shown = append(shown, f)
		}
	}
	groups := byFile(shown)
	if hasJobs {
		groups = t.byJob(shown)
	}
	if t.listsAll() {
		t.groups(slices.Concat(groups, byFile(folded)))
		return
	}
	if !hasJobs && len(shown) > mostLines/5 {
		slices.SortStableFunc(groups, func(a, b group) int { return worstOf(b.findings) - worstOf(a.findings) })
	}
	t.leftOut(t.groups(groups))
	t.fold("On no job's path", folded)
}

func (t *terminal) listsAll() bool { return t.All || t.Verbose }

func worstOf(findings []*Finding) (rank int) {
	for _, f := range findings {
		rank = max(rank, f.Severity.Rank())
	}
	return rank
}

// byFile groups findings that are in order of path.
func byFile(findings []*Finding) (groups []group) {
	for _, f := range findings {
		if len(groups) == 0 || groups[len(groups)-1].path != f.Path {
			groups = append(groups, group{path: f.Path})
		}
		groups[len(groups)-1].findings = append(groups[len(groups)-1].findings, f)
	}
	return groups
}

// byJob lists each finding once. One that stops a whole store, or that belongs to no job, comes first, under its file.
func (t *terminal) byJob(findings []*Finding) []group {
	together, findings := t.byCause(findings)
	var general []*Finding
	ofJob := map[*Item][]*Finding{}
	for _, f := range findings {
		jobs := t.jobsOf(f)
		isShared := len(jobs) > 1 && len(f.Via) == 0
		if len(jobs) == 0 || isShared && !strings.HasSuffix(f.Rule, "/duplicate") {
			general = append(general, f)
		} else {
			ofJob[jobs[0]] = append(ofJob[jobs[0]], f)
		}
	}
	groups := append(byFile(general), together...)
	for _, row := range itemsWorstFirst(t.Report) {
		if own := ofJob[row.Item]; own != nil {
			slices.SortStableFunc(own, func(a, b *Finding) int { return weight(b, row.Health) - weight(a, row.Health) })
			groups = append(groups, group{job: row.Item, path: row.Path, findings: own})
		}
	}
	return groups
}

func (t *terminal) jobsOf(f *Finding) (jobs []*Item) {
	for _, i := range f.Involved {
		if t.Report != nil && i < len(t.Report.Items) && t.Report.Items[i].isWork() {
			jobs = append(jobs, &t.Report.Items[i])
		}
	}
	return jobs
}

// groups writes as many groups as a person will read, and returns the rest.
func (t *terminal) groups(groups []group) (rest []group) {
	for i, g := range groups {
		if !t.listsAll() && t.lines >= mostLines {
			return groups[i:]
		}
		if g.cause != "" {
			t.sharedCause(g)
			continue
		}
		t.heading(g)
		listed := g.findings
		isLong := len(listed) > mostPerJob+1
		mayBeCut := g.job != nil || t.lines+5*len(listed) > mostLines
		if isLong && mayBeCut && !t.listsAll() {
			listed = listed[:mostPerJob]
		}
		for _, f := range listed {
			t.finding(f, g)
		}
		if more := g.findings[len(listed):]; len(more) > 0 {
			t.line("  %s", t.paint(dim, "and "+severityCounts(more)+" more; --all lists them"))
		}
		t.line("")
	}
	return nil
}

func (t *terminal) heading(g group) {
	if g.job == nil {
		t.line("%s", t.paint(bold, g.path))
		return
	}
	where := g.path
	// A store holds many jobs, and its runtime's commands go by the id.
	if !strings.Contains(g.path, g.job.ID) && g.job.title() != g.job.ID && g.job.Format != "crontab" {
		where = g.job.ID + " in " + where
	}
	health := t.paint(severityColours[g.job.Health.severity()], string(g.job.Health))
	t.line("%s: %s %s", t.paint(bold, shorten(g.job.title(), 60)), health, t.paint(dim, "("+where+")"))
}

// leftOut counts the groups for which there was no room.
func (t *terminal) leftOut(groups []group) {
	var findings []*Finding
	noun := "more file"
	for _, g := range groups {
		if findings = append(findings, g.findings...); g.job != nil {
			noun = "more job"
		}
	}
	t.fold("In "+plural(len(groups), noun), findings)
}

// fold writes a line for each of the commonest rules among findings.
func (t *terminal) fold(title string, findings []*Finding) {
	if len(findings) == 0 {
		return
	}
	byRule := map[string][]*Finding{}
	for _, f := range findings {
		byRule[f.Rule] = append(byRule[f.Rule], f)
	}
	rules := slices.SortedFunc(maps.Keys(byRule), func(a, b string) int {
		return cmp.Or(worstOf(byRule[b])-worstOf(byRule[a]), len(byRule[b])-len(byRule[a]), strings.Compare(a, b))
	})
	t.line("%s: %s; --all lists them.", t.paint(bold, title), severityCounts(findings))
	left := len(findings)
	for i, rule := range rules {
		if i == mostFolded && len(rules) > mostFolded+1 {
			t.line("%6d under %d other rules", left, len(rules)-i)
			break
		}
		left -= len(byRule[rule])
		t.line("%6d %s %s", len(byRule[rule]), t.paint("", t.rule(rule).Title), t.paint(dim, "["+rule+"]"))
	}
	t.line("")
}

func severityCounts(findings []*Finding) string {
	counts := map[Severity]int{}
	for _, f := range findings {
		counts[f.Severity]++
	}
	var parts []string
	for _, severity := range []Severity{Error, Warning} {
		if counts[severity] > 0 {
			parts = append(parts, plural(counts[severity], string(severity)))
		}
	}
	if counts[Info] > 0 {
		parts = append(parts, fmt.Sprint(counts[Info], " info"))
	}
	return strings.Join(parts, " and ")
}
