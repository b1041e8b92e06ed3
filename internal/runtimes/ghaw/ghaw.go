// Package ghaw knows GitHub's agentic workflows.
package ghaw

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/sweepd/sweepd/internal/disk/paths"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/frontmatter"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/internal/workspace/schedule"
)

// Runtime is gh-aw.
var Runtime = reader.Runtime{Formats: []reader.Format{{What: "GitHub agentic workflows", Fits: isWorkflow, Read: readWorkflow}}}

func isWorkflow(e reader.Entry) bool { return e.IsMarkdown() && e.Parent(1) == "workflows" }

// readWorkflow reads a GitHub agentic workflow. A file with no "on" is a part that others import.
func readWorkflow(r *reader.Reading) bool {
	head, _ := r.Files.Head(r.Path, frontmatter.MaxSize)
	layout := frontmatter.Locate(head)
	keys := strings.ReplaceAll("\n"+strings.ToLower(head[layout.Start:layout.End]), "\r", "\n")
	if !strings.Contains(keys, "\non:") && !strings.Contains(keys, "\n\"on\":") && !strings.Contains(keys, "\n'on':") {
		return false
	}
	if r.IsCopied(r.Dir()) {
		return r.Skip(reader.CopiedReason)
	}
	item, p := r.MarkdownJob("github-workflow", r.Stem())
	job := item.Job
	// Prompts name files of the repository that the workflow is installed in, or that its own steps make.
	job.Dirs = []string{paths.Up(r.Path, 3), r.Dir()}
	job.Disposable, job.OnEvent = true, true
	job.Commands = workspace.Commands{
		Disable: []string{"gh", "aw", "disable", r.Stem()},
		Inspect: []string{"gh", "aw", "logs", r.Stem()},
		Advice:  "Edit the file; after a change to the front matter, run gh aw compile.",
	}
	if p == nil {
		return true
	}
	for key := range strings.FieldsSeq("pre-steps steps pre-agent-steps post-steps on.steps") {
		addSteps(item, p.Keys.Get(key))
	}
	for _, custom := range slices.Concat(p.Keys.Get("jobs").Items(), p.Keys.Get("safe-outputs.jobs").Items()) {
		addSteps(item, custom.Get("pre-steps"))
		addSteps(item, custom.Get("steps"))
	}
	on := p.Keys.Get("on")
	job.Variant = reader.Flatten(p.Keys.Get("imports"))
	job.Ends, job.Timeout = reader.TimeOf(on.Get("stop-after")), cmp.Or(job.Timeout, 20*time.Minute)
	job.Setup.Agent = p.Keys.Get("engine.id", "engine").String()
	job.HasWork = readImports(r, item, p)
	readPermissions(item, p.Keys)
	if approval := on.Get("manual-approval"); approval.String() != "" {
		item.Report(rule.WaitsForPerson, item.At(approval), "Each run waits until a reviewer of that environment approves it").
			Help = "If the approval is meant, waive this finding."
	}
	switch spelt := on.Get("schedule"); {
	case spelt.Is(tree.List) && len(spelt.Children) > 0:
		item.SetScheduleList(spelt.Children, schedule.Agentic)
	case spelt != nil:
		item.SetScheduleList([]*tree.Node{spelt}, schedule.Agentic)
	case isSchedulePhrase(on.Lower()):
		item.SetScheduleList([]*tree.Node{on}, schedule.Agentic)
	}
	if job.Schedule != nil {
		job.Schedule = job.Schedule.In(time.UTC)
		item.RequireGap(job.Schedule, "GitHub")
	}
	checkLock(r, item, p)
	return true
}

func addSteps(item reader.Item, steps *tree.Node) {
	for _, step := range steps.Items() {
		item.AddText(step.Get("run"), workspace.Script)
	}
}

// isSchedulePhrase tells "on: daily" from "on: push".
func isSchedulePhrase(text string) bool {
	first, _, _ := strings.Cut(text, " ")
	return first == "every" || strings.HasSuffix(first, "ly") || strings.Contains(text, "*")
}
