package actions

import (
	"cmp"
	"regexp"
	"strings"
	"sync"

	"github.com/sweepd/sweepd/internal/runtimes/commandline"
	"github.com/sweepd/sweepd/internal/runtimes/launch"
	"github.com/sweepd/sweepd/internal/text/source"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
)

// agentActions turn a step's inputs into the command line that the action runs.
var agentActions = map[string]func(*action){
	"anthropics/claude-code-action":             (*action).claudeApp,
	"anthropics/claude-code-action/base-action": (*action).claude,
	"anthropics/claude-code-base-action":        (*action).claude,
	"openai/codex-action":                       (*action).codex,
	"google-github-actions/run-gemini-cli":      (*action).gemini,
}

func actionName(uses string) string {
	name, _, _ := strings.Cut(strings.ToLower(uses), "@")
	return name
}

// action is the state of reading one step that uses an agent's action.
type action struct {
	job
	step, with *tree.Node
	// line is the whole command. written leaves out the prompt and what the action adds, and so is what the owner answers for.
	line, written source.Builder
	hasPrompt     bool
}

func (a *action) put(words string) { a.line.Put(words, a.step.Get("uses").Text(), 0) }

func (a *action) begin(command string) {
	a.put(command)
	a.written.Put(command, a.step.Get("uses").Text(), 0)
}

// input returns the first of the named inputs that is not blank.
func (a *action) input(names ...string) *tree.Node {
	for _, name := range names {
		if n := a.with.Get(name); n.String() != "" {
			return n
		}
	}
	return nil
}

// option passes an input as the value of a flag.
func (a *action) option(flag, name string) {
	if n := a.input(name); n != nil {
		value := evaluate(n)
		for _, line := range []*source.Builder{&a.line, &a.written} {
			line.Put(" "+flag, value, 0)
			launch.Quote(line, value)
		}
	}
}

var lineBreak = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^[ \t]*#.*$|\\?\r?\n`) })

// arguments passes on an input that is written as shell words, over any number of lines, or as a JSON list.
func (a *action) arguments(name string) {
	n := a.input(name)
	if n == nil {
		return
	}
	text := evaluate(n)
	list, _, fault := tree.JSON(text)
	for _, line := range []*source.Builder{&a.line, &a.written} {
		if fault == nil && list.Is(tree.List) {
			for _, word := range list.Children {
				launch.Quote(line, word.Text())
			}
			continue
		}
		line.Put(" ", text, 0)
		line.Copy(text.Replace(lineBreak().FindAllStringIndex(text.Content, -1), func(string) string { return " " }))
	}
}

func (a *action) prompt(names ...string) {
	if n := a.input(names...); n != nil {
		a.hasPrompt = true
		launch.Quote(&a.line, evaluate(n))
	} else if file := a.input("prompt-file"); file != nil {
		a.hasPrompt = true
		a.put(" <")
		launch.Quote(&a.line, evaluate(file))
	}
}

func (a *action) claude() {
	a.begin("claude -p")
	a.prompt("prompt", "direct_prompt", "override_prompt")
	a.option("--model", "model")
	a.option("--settings", "settings")
	a.option("--allowedTools", "allowed_tools")
	a.option("--disallowedTools", "disallowed_tools")
	a.arguments("claude_args")
}

// claudeApp is the action that also talks to GitHub.
func (a *action) claudeApp() {
	a.claude()
	_, version, _ := strings.Cut(a.step.Get("uses").String(), "@")
	for _, name := range []string{"direct_prompt", "allowed_tools", "disallowed_tools", "model"} {
		if old := a.input(name); old != nil && strings.HasPrefix(version, "v1") {
			a.item.Report(rule.LaunchSettingIgnored, a.item.At(old), "Version 1 of the action ignores the input "+name).
				Help = "Give the prompt as prompt, and the rest as flags in claude_args."
		}
	}
	if tracking := a.with.Get("track_progress"); tracking.Bool(false) {
		a.item.Report(rule.LaunchRefused, a.item.At(tracking), "track_progress needs an issue or a pull request, so the action fails every scheduled run").
			Help = "Take track_progress out, or set it only for other events."
	}
	permissions := cmp.Or(a.definition.Get("permissions"), a.workflow.Get("permissions"))
	mayAskForToken := permissions.Lower() == "write-all" || permissions.Get("id-token").Lower() == "write"
	if !mayAskForToken && a.input("github_token") == nil {
		a.item.Report(rule.LaunchRefused, a.item.At(a.step.Get("uses")),
			"The action has no github_token, and the job lacks the id-token: write permission with which it would fetch one").
			Help = "Decide which token the job should act with, and give it github_token or that permission."
	}
}

func (a *action) codex() {
	a.begin("codex exec")
	a.put(" --skip-git-repo-check")
	a.prompt("prompt")
	a.option("--model", "model")
	a.arguments("codex-args")
	if a.option("--sandbox", "sandbox"); a.input("sandbox") == nil {
		mode := "workspace-write"
		if a.with.Get("safety-strategy").Lower() == "read-only" {
			mode = "read-only"
		}
		a.put(" --sandbox " + mode)
	}
}

func (a *action) gemini() {
	a.begin("gemini")
	a.put(" --yolo")
	a.option("--model", "gemini_model")
	if a.input("prompt") != nil {
		a.put(" --prompt")
		a.prompt("prompt")
	}
}

func (a *action) follow() {
	// Without a prompt codex-action only sets Codex up, for a later step to run.
	if !a.hasPrompt && actionName(a.step.Get("uses").String()) == "openai/codex-action" {
		return
	}
	if !a.hasPrompt {
		a.item.Job.HasWork = true
		a.item.Report(rule.LaunchEmpty, a.item.At(a.step.Get("uses")),
			"The action has no prompt, and a scheduled run has no comment to answer, so it does nothing").
			Help = "Give the step a prompt under with."
	}
	a.run.Follow(a.inFolder(commandline.Parse(a.Path, a.line.Text(), a.checkout, a.environment(a.step)), a.with.Get("working-directory")))
	a.item.Texts = append(a.item.Texts, workspace.Text{Text: a.written.Text(), Path: a.Path, Role: workspace.Script})
	for _, input := range a.with.Items() {
		if name := strings.ToLower(input.Key); strings.HasSuffix(name, "key") || strings.HasSuffix(name, "token") {
			a.item.AddText(input, workspace.Data)
		}
	}
}
