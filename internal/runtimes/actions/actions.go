// Package actions reads the scheduled GitHub Actions workflows that start an agent.
package actions

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/disk/paths"
	"github.com/sweepd/sweepd/internal/runtimes/commandline"
	"github.com/sweepd/sweepd/internal/runtimes/launch"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/internal/workspace/schedule"
)

// Runtime is GitHub Actions.
var Runtime = reader.Runtime{
	Formats:   []reader.Format{{What: "scheduled GitHub Actions", Fits: isWorkflow, Read: readWorkflow}},
	Candidate: reader.Candidate{Place: ".github/workflows/new-job.yml", Fits: looksLikeWorkflow},
}

// looksLikeWorkflow goes by keys and not by a parse, so that a draft that is broken is not taken for prose.
func looksLikeWorkflow(name, content string) bool {
	found := strings.Fields(strings.ReplaceAll(content, "{", " "))
	lacks := func(key string) bool { return !slices.Contains(found, key) }
	return filepath.Ext(name) != ".md" && !slices.ContainsFunc([]string{"schedule:", "cron:", "jobs:", "steps:"}, lacks)
}

func isWorkflow(e reader.Entry) bool {
	// A lock file is compiled from the markdown beside it, which is the job.
	isCompiled := strings.HasSuffix(e.Name(), ".lock.yml")
	return e.HasExtension(".yml", ".yaml") && e.Parent(1) == "workflows" && e.Parent(2) == ".github" && !isCompiled
}

func readWorkflow(r *reader.Reading) bool {
	file := r.Open(files.MaxMarkdown)
	if file == nil {
		return true
	} else if !strings.Contains(file.Text, "schedule") {
		return false
	}
	if r.IsCopied(r.Dir()) {
		return r.Skip(reader.CopiedReason)
	}
	root, fault := tree.YAML(file.Whole())
	if fault != nil {
		if !namesAgent(r, file.Text) {
			return r.Skip("it is not valid YAML, and names no agent that sweepd knows")
		}
		r.Report(rule.StoreInvalid, reader.FaultPlace(r.Path, file.Whole(), fault),
			"The workflow is not valid YAML, so GitHub does not run it: "+workspace.Clip(fault.Message, 200)).Gap = true
	}
	if root.Get("on").Child("schedule") == nil {
		return fault != nil
	}
	for _, definition := range root.Get("jobs").Items() {
		if runsOnSchedule(definition.Get("if")) {
			readJob(r, root, definition)
		}
	}
	return true
}

func namesAgent(r *reader.Reading, text string) bool {
	for line := range strings.Lines(text) {
		words := strings.Fields(strings.NewReplacer("- ", "", "run:", "", "uses:", "", `"`, "", "'", "").Replace(line))
		if len(words) > 0 && (agentActions[actionName(words[0])] != nil || r.CLIs().Knows(words[0])) {
			return true
		}
	}
	return false
}

// job is the state of reading one of a workflow's jobs.
type job struct {
	*reader.Reading
	workflow, definition *tree.Node
	item                 reader.Item
	run                  *launch.Run
	checkout             string
}

func readJob(r *reader.Reading, root, definition *tree.Node) {
	mark := launch.MarkOf(r)
	item := r.NewItem(workspace.KindJob, "github-actions", r.Stem()+"/"+definition.Key)
	item.Place, item.Name = reader.KeyPlace(r.Path, definition), cmp.Or(definition.Get("name"), root.Get("name")).String()
	j := job{Reading: r, workflow: root, definition: definition, item: item, checkout: paths.Up(r.Path, 3)}
	// A runner of one's own is kept from run to run.
	item.Job.Disposable = !strings.Contains(reader.Flatten(definition.Get("runs-on")), "self-hosted")
	item.Job.Dirs, item.Job.Setup.Workspace = []string{j.checkout}, j.checkout
	item.Job.Skills.Dirs = []string{filepath.Join(j.checkout, ".claude", "skills"), filepath.Join(j.checkout, ".agents", "skills")}
	item.Job.Skills.CommandDirs = []string{filepath.Join(j.checkout, ".claude", "commands")}
	item.Job.Commands = workspace.Commands{
		Disable: []string{"gh", "workflow", "disable", filepath.Base(r.Path)},
		Inspect: []string{"gh", "run", "list", "--workflow", filepath.Base(r.Path)},
		Advice:  "Edit the workflow on the default branch.",
	}
	item.Job.Variant = reader.Flatten(definition)
	j.readSchedule(root.Get("on").Child("schedule"))
	j.run = launch.Begin(r, item, launch.Launcher{Name: "GitHub Actions", Shell: "bash"})
	for _, step := range definition.Get("steps").Items() {
		if runsOnSchedule(step.Get("if")) {
			j.readStep(step)
		}
	}
	if !j.run.Finish() {
		mark.Drop(r, "the job "+definition.Key)
		return
	}
	const defaultLimit = 6 * time.Hour
	item.Job.Timeout = cmp.Or(item.Job.Timeout, reader.DurationOf(definition.Get("timeout-minutes"), time.Minute), defaultLimit)
}

func (j job) readSchedule(entries *tree.Node) {
	lacksCron := func(entry *tree.Node) bool { return entry.Get("cron") == nil }
	if !entries.Is(tree.List) || len(entries.Children) == 0 || slices.ContainsFunc(entries.Children, lacksCron) {
		j.item.Report(rule.ScheduleInvalid, j.item.At(entries), `The schedule is not valid: GitHub takes a list of "- cron: …" entries`)
		return
	}
	j.item.SetScheduleList(entries.Children, schedule.GitHub)
	if s := j.item.Job.Schedule; s != nil {
		j.item.Job.Schedule = s.In(time.UTC)
		j.item.RequireGap(j.item.Job.Schedule, "GitHub")
	}
}

// readStep keeps only a step that starts an agent. The rest is ordinary CI.
func (j job) readStep(step *tree.Node) {
	references := len(j.item.References)
	if read := agentActions[actionName(step.Get("uses").String())]; read != nil {
		action := action{job: j, step: step, with: step.Get("with")}
		read(&action)
		action.follow()
	} else if script := step.Get("run"); script.String() != "" && j.followScript(step, script) {
		j.item.Texts = append(j.item.Texts, workspace.Text{Text: evaluate(script), Path: j.Path, Role: workspace.Script})
	} else {
		j.item.References = j.item.References[:references]
		return
	}
	j.item.Job.Timeout = cmp.Or(j.item.Job.Timeout, reader.DurationOf(step.Get("timeout-minutes"), time.Minute))
	j.item.CheckBytes(step.Get("env"))
}

func (j job) followScript(step, script *tree.Node) bool {
	const inherited = "defaults.run.working-directory"
	folder := cmp.Or(step.Get("working-directory"), j.definition.Get(inherited), j.workflow.Get(inherited))
	return j.run.Follow(j.inFolder(commandline.Parse(j.Path, evaluate(script), j.checkout, j.environment(step)), folder))
}

func (j job) inFolder(s commandline.Script, folder *tree.Node) commandline.Script {
	if folder == nil {
		return s
	}
	dir := s.Resolve(evaluate(folder).Content)
	s.Dir, s.DirUnknown = cmp.Or(dir, s.Dir), dir == ""
	j.item.Job.Dirs = append(j.item.Job.Dirs, s.Dir)
	return s
}

func (j job) environment(step *tree.Node) map[string]string {
	env := map[string]string{"CI": "true", "GITHUB_ACTIONS": "true", "GITHUB_WORKSPACE": j.checkout}
	for _, variable := range slices.Concat(j.workflow.Get("env").Items(), j.definition.Get("env").Items(), step.Get("env").Items()) {
		env[variable.Key] = evaluate(variable).Content
	}
	return env
}
