package reader

import (
	"fmt"
	"slices"
	"time"

	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/reports"
)

// Item is an item that is being read.
type Item struct{ *workspace.Item }

// At locates a value of an item's own record.
func (item Item) At(n *tree.Node) workspace.Place {
	return PlaceOf(item.Place.Path, n, item.Place)
}

// AddText has a scalar checked, if it is there.
func (item Item) AddText(n *tree.Node, role workspace.Role) {
	if n.Is(tree.String) || n.Is(tree.Literal) {
		item.Texts = append(item.Texts, workspace.Text{Text: n.Text(), Path: item.Place.Path, Role: role})
	}
}

// Declare records the skills, files or folders that a field names.
func (item Item) Declare(n *tree.Node, target workspace.Target) []workspace.Reference {
	first, names := len(item.References), n.Strings()
	if len(names) > 0 {
		item.References = slices.Grow(item.References, len(names))
		named := item.Needs(target, names[0], n)
		for _, name := range names[1:] {
			item.References = append(item.References, *named)
			item.References[len(item.References)-1].Name = name
		}
	}
	return item.References[first:]
}

// Report records a finding on the item.
func (item Item) Report(broken *rule.Rule, place workspace.Place, message string) *workspace.Finding {
	return item.Problems.Add(Problem(broken, place, message))
}

// Needs records a file, script or folder without which the item cannot run. The result is valid until the next call.
func (item Item) Needs(target workspace.Target, name string, n *tree.Node) *workspace.Reference {
	item.References = append(item.References, workspace.Reference{Target: target, Name: name, Place: item.At(n), Required: true, Declared: true})
	return &item.References[len(item.References)-1]
}

// CheckBytes has a store searched for credentials and hidden characters outside its prompts too.
func (item Item) CheckBytes(record *tree.Node) {
	for _, field := range record.Items() {
		if field.Is(tree.Map) || field.Is(tree.List) {
			item.CheckBytes(field)
		} else if field.Is(tree.String) && len(field.Value) >= 16 {
			item.AddText(field, workspace.Data)
		}
	}
}

// RequireKind reports a field of the wrong type.
func (item Item) RequireKind(field *tree.Node, kind tree.Kind, what string) {
	if field != nil && field.Kind != kind {
		item.Report(rule.StoreInvalid, item.At(field), fmt.Sprintf("The field %q of job %q must be %s", field.Key, item.ID, what))
	}
}

// LeaveUnchecked records what could not be judged of the item.
func (item Item) LeaveUnchecked(what reports.Aspect, reason string) {
	item.Unchecked = append(item.Unchecked, reports.Unchecked{What: what, Reason: reason})
}

// Forecast is Report for a failure that settings predict. A run that went well since the job and the named files were last
// changed shows that the forecast is wrong for this version or environment, and makes it info. So read the runs first.
func (r *Reading) Forecast(item Item, broken *rule.Rule, place workspace.Place, message string, settings ...string) *workspace.Finding {
	finding := item.Report(broken, place, message)
	finding.Refuted = item.Job.Runs.LastOK && r.ranSince(item, settings)
	return finding
}

func (r *Reading) ranSince(item Item, settings []string) bool {
	edited := item.Job.Edited
	for _, path := range settings {
		info, err := r.Files.Stat(path)
		// A checkout or a restore gives the store and its settings one time, which then says nothing.
		if err == nil && info.ModTime().After(edited) && info.ModTime().Sub(item.Modified).Abs() > time.Minute {
			edited = info.ModTime()
		}
	}
	return item.Job.Runs.LastAt.After(edited)
}

// ReportBrokenSettings says that the settings at path, if there is one, cannot be parsed. All their jobs share the finding.
func (r *Reading) ReportBrokenSettings(item Item, path string) {
	if path == "" || !item.Enabled {
		return
	}
	item.LeaveUnchecked(reports.Permissions, workspace.Relative(r.Root, path)+" cannot be parsed")
	r.Forecast(item, rule.LaunchSettingIgnored, workspace.FileStart(path),
		"The settings cannot be parsed, so the runtime goes without them or does not start, and sweepd's forecasts cannot use them", path)
}
