package formats

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"time"

	"github.com/sweepd/sweepd/internal/text/source"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/schedule"
	"github.com/sweepd/sweepd/reports"
)

// placeOf locates a value, or returns otherwise if it is missing.
func placeOf(path string, n *tree.Node, otherwise workspace.Place) workspace.Place {
	if n == nil {
		return otherwise
	}
	start, end := n.Offset, n.Offset+len(n.Value)
	switch n.Kind {
	case tree.String:
		end += len(`""`)
	case tree.Null, tree.List, tree.Map:
		start = max(n.KeyOffset, 0)
		if end = start + len(n.Key); n.Key == "" {
			start, end = n.Offset, n.Offset+1
		} else if strings.HasPrefix(n.Source.Content[start:], `"`) {
			end += len(`""`)
		}
	}
	lineEnd, _ := source.LineEnd(n.Source.Content[:min(end, len(n.Source.Content))], min(start, len(n.Source.Content)))
	return workspace.PlaceIn(path, *n.Source, start, lineEnd)
}

// at locates a value of an item's own record.
func at(item *workspace.Item, n *tree.Node) workspace.Place {
	return placeOf(item.Place.Path, n, item.Place)
}

func faultPlace(path string, text source.Text, fault *tree.SyntaxError) workspace.Place {
	return workspace.PlaceIn(path, text, fault.Offset, fault.Offset+1)
}

// addText has a scalar checked, if it is there.
func addText(item *workspace.Item, n *tree.Node, role workspace.Role) {
	if n.Is(tree.String) || n.Is(tree.Literal) {
		item.Texts = append(item.Texts, workspace.Text{Text: n.Text(), Path: item.Place.Path, Role: role})
	}
}

// declare records the skills, files or folders that a field names.
func declare(item *workspace.Item, n *tree.Node, target workspace.Target) []workspace.Reference {
	first := len(item.References)
	for _, name := range n.Strings() {
		item.References = append(item.References, workspace.Reference{Target: target, Name: name, Place: at(item, n), Required: true, Declared: true})
	}
	return item.References[first:]
}

// timeOf reads a timestamp, in UTC unless it says otherwise. It is zero if there is none.
func timeOf(n *tree.Node) time.Time {
	moment, _ := schedule.Time(n.String(), time.UTC)
	return moment
}

// durationOf reads a number of units, or a length of time such as "30m". It is 0 if there is none.
func durationOf(n *tree.Node, unit time.Duration) time.Duration {
	if count := n.Number(); count > 0 {
		return time.Duration(min(count*float64(unit), math.MaxInt64/2))
	}
	length, _ := schedule.Duration(n.String())
	return max(length, 0)
}

func timeoutOf(record *tree.Node) time.Duration {
	return max(
		durationOf(record.Get("timeout_secs", "timeout_seconds", "timeout_sec", "timeout"), time.Second),
		durationOf(record.Get("timeout_minutes"), time.Minute),
		durationOf(record.Get("timeout_ms"), time.Millisecond),
	)
}

func countOf(n *tree.Node) int { return int(min(max(n.Number(), 0), math.MaxInt32)) }

// setSchedule gives a job the schedule that n spells, or a finding that says why it is none.
func setSchedule(item *workspace.Item, n *tree.Node, parsed *schedule.Schedule, err error) {
	item.Job.SchedulePlace = at(item, n)
	if item.Job.Schedule = parsed; err != nil {
		item.Job.Schedule = nil
		addProblem(item, "schedule/invalid", reports.Error, item.Job.SchedulePlace, "The schedule is not valid: "+workspace.Clip(err.Error(), 300))
	}
}

// setZone applies the zone that n names. A job without one is marked, to be compared with its siblings.
func setZone(item *workspace.Item, n *tree.Node) {
	zone, err := schedule.Zone(n.String())
	if err != nil {
		setSchedule(item, n, nil, err)
	}
	if job := item.Job; job.Schedule != nil {
		job.Schedule = job.Schedule.In(zone)
		job.ZoneOmitted = n.String() == "" && job.Schedule.Zone == nil
	}
}

func once(n *tree.Node, zone *time.Location) (*schedule.Schedule, error) {
	moment, err := schedule.Time(n.String(), zone)
	if err != nil {
		return nil, err
	}
	return schedule.At(moment), nil
}

func unknownKind(kind string, known ...string) error {
	return fmt.Errorf("its kind is %q; the kinds are %s", kind, strings.Join(known, ", "))
}

// worksIn says in which folder a job runs.
func worksIn(job *workspace.Job, dir string) {
	job.Dirs, job.DirsKnown = append(job.Dirs, dir), true
	job.SkillDirs = append(job.SkillDirs, skillHomes(dir)...)
	job.CommandDirs = append(job.CommandDirs, commandHomes(dir)...)
}

// worksInDeclared is worksIn for a folder that a field names, and that may be gone.
func worksInDeclared(item *workspace.Item, n *tree.Node, relativeTo string) {
	if n.String() == "" {
		return
	}
	dir := expand(n.String(), relativeTo)
	item.References = append(item.References, workspace.Reference{Target: workspace.ToFolder, Name: dir, Place: at(item, n), Required: true, Declared: true})
	item.Job.Variant += " " + filepath.Clean(dir)
	if !workspace.IsWindowsPath(dir) {
		worksIn(item.Job, dir)
	}
}

// flatten spells a value out, so that two can be compared.
func flatten(n *tree.Node) string {
	var parts []string
	for _, child := range n.Items() {
		parts = append(parts, child.Key+"="+flatten(child))
	}
	return n.String() + strings.Join(parts, ",")
}
