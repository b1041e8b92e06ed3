package formats

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/files"
	"github.com/sweepd/sweepd/internal/shell"
	"github.com/sweepd/sweepd/internal/source"
	"github.com/sweepd/sweepd/internal/workspace"
)

// agentCLI describes how one agent's command line is read.
type agentCLI struct {
	// headless are the flags or subcommands with which it runs without a terminal. None means that it always can.
	headless string
	// promptFlags take the prompt; without one it is the first operand.
	promptFlags string
	// valued flags take one word; variadic ones take all words up to the next flag.
	valued, variadic string
	// chores are subcommands that start no agent.
	chores string
}

var agentCLIs = map[string]agentCLI{
	"claude": {
		headless: "-p --print",
		valued: "--model --permission-mode --output-format --input-format --max-turns --append-system-prompt --system-prompt --settings --resume -r " +
			"--session-id --fallback-model --agent --agents --max-budget-usd --effort --json-schema --append-system-prompt-file --system-prompt-file",
		variadic: "--allowedTools --allowed-tools --disallowedTools --disallowed-tools --add-dir --mcp-config --tools",
		chores:   "update doctor mcp config install plugin auth setup-token --version -v --help",
	},
	"codex": {
		headless: "exec e review",
		valued:   "-m --model -s --sandbox -a --ask-for-approval -p --profile -c --config -C --cd -o --output-last-message -i --image --color --output-schema --add-dir",
		chores:   "login logout mcp completion apply update --version --help",
	},
	"gemini":       {promptFlags: "-p --prompt", valued: "-m --model --approval-mode -o --output-format --allowed-tools --include-directories -e", chores: "mcp extensions --version --help"},
	"opencode":     {headless: "run", valued: "-m --model --agent -s --session", chores: "auth upgrade serve --version --help"},
	"cursor-agent": {headless: "-p --print", valued: "-m --model --output-format", chores: "login update --version --help"},
}

// agentCall is one start of an agent CLI in a command line or script.
type agentCall struct {
	*shell.Command
	cli    agentCLI
	prompt *shell.Word
	model  string
	// needsTerminal is true when the call lacks the CLI's headless flag.
	needsTerminal bool
}

func agentCallOf(c *shell.Command) (agentCall, bool) {
	name := map[string]string{"claude-code": "claude", "gemini-cli": "gemini"}[c.Program]
	cli, known := agentCLIs[cmp.Or(name, c.Program)]
	in := func(list, word string) bool { return slices.Contains(strings.Fields(list), word) }
	if !known || len(c.Args) > 0 && in(cli.chores, c.Args[0].Text) {
		return agentCall{}, false
	}
	call := agentCall{Command: c, cli: cli, needsTerminal: cli.headless != ""}
	for i := 0; i < len(c.Args); i++ {
		arg := c.Args[i]
		flag, value, attached := strings.Cut(arg.Text, "=")
		takesValue := in(cli.valued, flag) || in(cli.promptFlags, flag)
		if takesValue && !attached && i+1 < len(c.Args) {
			i++
			arg, value = c.Args[i], c.Args[i].Text
		}
		switch {
		case takesValue && in(cli.promptFlags, flag):
			call.prompt = &shell.Word{Text: value, Start: arg.Start, End: arg.End}
		case takesValue && (flag == "--model" || flag == "-m"):
			call.model = strings.Clone(value)
		case takesValue:
		case in(cli.headless, arg.Text):
			call.needsTerminal = false
		case in(cli.variadic, arg.Text):
			for i+1 < len(c.Args) && !strings.HasPrefix(c.Args[i+1].Text, "-") && (!strings.Contains(c.Args[i+1].Text, " ") || strings.ContainsAny(c.Args[i+1].Text, "(,") && i+2 < len(c.Args)) {
				i++
			}
		case call.prompt == nil && !strings.HasPrefix(arg.Text, "-"):
			call.prompt = &c.Args[i]
		}
	}
	return call, true
}

func (call agentCall) headlessAdvice() string {
	return fmt.Sprintf("Start it as: %s %s …", call.Program, strings.Fields(call.cli.headless)[0])
}

// script is shell text whose agent calls are being read.
type script struct {
	path     string
	text     source.Text
	commands []*shell.Command
	// dir is where relative paths lead.
	dir string
}

func parseScript(path string, text source.Text, dir string) script {
	return script{path, text, shell.Parse(strings.ReplaceAll(text.Content, "\r\n", " \n")), dir}
}

func (s script) place(start, end int) workspace.Place {
	lineEnd, _ := source.LineEnd(s.text.Content[:min(end, len(s.text.Content))], min(start, len(s.text.Content)))
	return workspace.PlaceIn(s.path, s.text, start, lineEnd)
}

// variable finds what "$NAME" was set to, and where.
func (s script) variable(spelt string) (shell.Word, bool) {
	name := strings.Trim(spelt, "${}") + "="
	for _, c := range slices.Backward(s.commands) {
		for _, assignment := range c.Env {
			if value, ok := strings.CutPrefix(assignment, name); ok && strings.HasPrefix(spelt, "$") {
				return shell.Word{Text: value, Start: c.Start + max(strings.Index(s.text.Content[c.Start:], name)+len(name), 0), End: c.End}, true
			}
		}
	}
	return shell.Word{}, false
}

// resolve turns a path as a script spells it into a real one, or "" if it depends on what is unknown here.
func (s script) resolve(spelt string) string {
	for range 3 {
		head, rest, _ := strings.Cut(spelt, "/")
		if value, ok := s.variable(head); ok {
			spelt = strings.TrimSuffix(value.Text+"/"+rest, "/")
		}
	}
	if end := strings.LastIndex(spelt, ")/"); end > 0 && strings.Contains(spelt[:end], "dirname") {
		spelt = up(s.path, 1) + spelt[end+1:]
	}
	if path := expand(spelt, s.dir); !strings.ContainsAny(path, "$`*") {
		return path
	}
	return ""
}

// promptOf returns the texts that a call hands its agent, and the prompt files that are missing.
func (r *reading) promptOf(s script, call agentCall) (texts []workspace.Text, missing []workspace.Reference) {
	addWord := func(word shell.Word) {
		start := min(word.Start, len(s.text.Content))
		start += len(s.text.Content[start:]) - len(strings.TrimLeft(s.text.Content[start:], `"'`))
		texts = append(texts, workspace.Text{Text: s.text.Align(word.Text, start), Path: s.path, Role: workspace.Note})
	}
	addFile := func(word shell.Word) {
		path := s.resolve(strings.Trim(word.Text, `"' `))
		if file, err := r.files.Read(path, files.MaxMarkdown); err == nil {
			texts = append(texts, parsePage(path, file).texts(workspace.Note)...)
		} else if path != "" {
			missing = append(missing, workspace.Reference{Target: workspace.ToFile, Name: path, Place: s.place(word.Start, word.End), Required: true})
		}
	}
	if call.prompt != nil {
		word := *call.prompt
		if value, ok := s.variable(word.Text); ok {
			word = value
		}
		inner, isSubstitution := strings.CutPrefix(strings.TrimSuffix(word.Text, ")"), "$(")
		if file, ok := strings.CutPrefix(strings.Replace(inner, "<", "cat ", 1), "cat "); ok && isSubstitution && !strings.Contains(inner, "<<") {
			addFile(shell.Word{Text: file, Start: word.Start, End: word.End})
		} else {
			addWord(word)
		}
	}
	for _, c := range append([]*shell.Command{call.Command}, call.FedBy...) {
		piped := c != call.Command && (call.prompt == nil || c.End <= call.Start)
		switch operands := c.Operands(); {
		case c.Input != nil && (piped || c == call.Command):
			addWord(*c.Input)
		case len(c.Reads) > 0 && c == call.Command && c.Reads[0].Text != "/dev/null":
			addFile(c.Reads[0])
		case piped && len(operands) > 0 && c.Program == "cat" && call.prompt == nil:
			addFile(operands[0])
		case piped && len(operands) > 0 && (c.Program == "echo" || c.Program == "printf"):
			word := operands[len(operands)-1]
			if value, ok := s.variable(word.Text); ok {
				word = value
			}
			addWord(word)
		}
	}
	return texts, missing
}

// promptsIn returns the prompts that a script gives to agents.
func (r *reading) promptsIn(path string, text source.Text) (texts []workspace.Text) {
	s := parseScript(path, text, up(path, 1))
	for _, c := range s.commands {
		if call, ok := agentCallOf(c); ok {
			prompts, _ := r.promptOf(s, call)
			texts = append(texts, prompts...)
		}
	}
	return texts
}
