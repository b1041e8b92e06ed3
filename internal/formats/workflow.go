package formats

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sweepd/sweepd/internal/text/frontmatter"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/schedule"
)

func isWorkflow(e Entry) bool { return isMarkdown(e) && e.parent(1) == "workflows" }

// readWorkflow reads a GitHub agentic workflow. A file with no "on" is a part that others import.
func readWorkflow(r *reading) bool {
	head, _ := r.files.Head(r.Path, frontmatter.MaxSize)
	layout := frontmatter.Locate(head)
	keys := strings.ReplaceAll("\n"+strings.ToLower(head[layout.Start:layout.End]), "\r", "\n")
	if !strings.Contains(keys, "\non:") && !strings.Contains(keys, "\n\"on\":") && !strings.Contains(keys, "\n'on':") {
		return false
	}
	if r.isCopied(r.dir()) {
		return r.skip(copiedReason)
	}
	item, p := r.markdownJob("github-workflow", r.stem())
	job := item.Job
	// Prompts name files of the repository that the workflow is installed in, or that its own steps make.
	job.Dirs = []string{up(r.Path, 3), r.dir()}
	job.Disposable, job.OnEvent = true, true
	job.Commands = workspace.Commands{
		Disable: []string{"gh", "aw", "disable", r.stem()},
		Inspect: []string{"gh", "aw", "logs", r.stem()},
		Advice:  "Edit the file; after a change to the front matter, run gh aw compile.",
	}
	if p == nil {
		return true
	}
	for _, step := range slices.Concat(p.keys.Get("steps").Items(), p.keys.Get("post-steps").Items()) {
		addText(item, step.Get("run"), workspace.Script)
	}
	on := p.keys.Get("on")
	job.Variant = flatten(p.keys.Get("imports"))
	job.HasWork = job.Variant != ""
	job.Ends = timeOf(on.Get("stop-after"))
	for _, imported := range p.keys.Get("imports").Items() {
		name, _, _ := strings.Cut(cmp.Or(imported.String(), imported.Get("path", "uses").String()), "#")
		if name != "" && !strings.Contains(name, "@") && filepath.Ext(name) == ".md" {
			item.References = append(item.References, workspace.Reference{Target: workspace.ToFile, Name: name, Place: at(item, imported), Required: true, Declared: true, Prompt: true})
		}
	}
	switch spelt := on.Get("schedule"); {
	case spelt.Is(tree.List) && len(spelt.Children) > 0:
		setScheduleList(item, spelt.Children, githubCron)
	case spelt != nil:
		setScheduleList(item, []*tree.Node{spelt}, githubCron)
	case isSchedulePhrase(on.Lower()):
		setScheduleList(item, []*tree.Node{on}, githubCron)
	}
	if job.Schedule != nil {
		job.Schedule = job.Schedule.In(time.UTC)
		requireGap(item, job.Schedule, "GitHub")
	}
	return true
}

var githubCron = schedule.Dialect{Names: true}

// isSchedulePhrase tells "on: daily" from "on: push".
func isSchedulePhrase(text string) bool {
	first, _, _ := strings.Cut(text, " ")
	return first == "every" || strings.HasSuffix(first, "ly") || strings.Contains(text, "*")
}

// setScheduleList reads schedules that all apply, each a value or a {cron, timezone} pair.
func setScheduleList(item *workspace.Item, entries []*tree.Node, dialect schedule.Dialect) {
	var parts []*schedule.Schedule
	for _, entry := range entries {
		spelt := cmp.Or(entry.Get("cron"), entry)
		part, err := schedule.Any(spelt.String(), dialect)
		var zone *time.Location
		if err == nil {
			zone, err = schedule.Zone(entry.Get("timezone").String())
		}
		if err != nil {
			setSchedule(item, spelt, nil, err)
			return
		}
		parts = append(parts, part.In(zone))
	}
	setSchedule(item, cmp.Or(entries[0].Get("cron"), entries[0]), schedule.Union(parts), nil)
}
