package formats

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/wording/shell"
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
	// starters, if set, are the words of which one must be there for the program to start an agent.
	starters string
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
	"copilot":      {promptFlags: "-p --prompt", starters: "-p --prompt", valued: "--model --allow-tool --deny-tool --add-dir"},
	"openclaw":     {promptFlags: "-m --message", starters: "agent", valued: "--agent --session-id --to --channel --thinking --timeout --profile"},
	"hermes":       {promptFlags: "-q --query -z --oneshot", starters: "-q --query -z --oneshot", valued: "-m --model -p --profile -t --toolsets -s --skills --provider"},
	"cursor-agent": {headless: "-p --print", valued: "-m --model --output-format", chores: "login update --version --help"},
}

// agentCall is one start of an agent CLI in a command line or script.
type agentCall struct {
	*shell.Command
	cli agentCLI
	// prompts are the arguments that the agent will read, the main one first.
	prompts []shell.Word
	model   string
	// needsTerminal is true when the call is known to lack the CLI's headless flag.
	needsTerminal bool
}

func listed(list, word string) bool { return slices.Contains(strings.Fields(list), word) }

// agentNamed recognises a CLI by its program or its npm package.
func agentNamed(written string) (name string, known bool) {
	name, _, _ = strings.Cut(shell.ProgramName(written), "@")
	name = strings.TrimSuffix(strings.TrimSuffix(name, "-code"), "-cli")
	_, known = agentCLIs[name]
	return name, known
}

// agentCommand returns c, or the part of it that a launcher such as "docker exec" runs, if that starts an agent.
func agentCommand(c *shell.Command) (*shell.Command, bool) {
	words := append([]shell.Word{c.Name}, c.Args...)
	// The shell package has already made commands of what its own wrappers run.
	if slices.Contains(shell.Wrappers(), c.Program) || listed("echo printf grep pgrep pkill which command logger", c.Program) {
		return nil, false
	}
	for i, word := range words {
		name, known := agentNamed(word.Text)
		cli := agentCLIs[name]
		isHeadless := func(w shell.Word) bool { return listed(cli.headless+" "+cli.promptFlags, w.Text) }
		if known && (i == 0 || slices.ContainsFunc(words[i+1:], isHeadless)) {
			inner := *c
			inner.Program, inner.Name, inner.Args = name, word, words[i+1:]
			if i > 0 {
				inner.Name.Text = "" // the launcher decides where it is looked for
			}
			return &inner, true
		}
	}
	return nil, false
}

func agentCallOf(c *shell.Command) (agentCall, bool) {
	c, ok := agentCommand(c)
	if !ok || len(c.Args) > 0 && listed(agentCLIs[c.Program].chores, c.Args[0].Text) {
		return agentCall{}, false
	}
	cli := agentCLIs[c.Program]
	if cli.starters != "" && !slices.ContainsFunc(c.Args, func(w shell.Word) bool { return listed(cli.starters, w.Text) }) {
		return agentCall{}, false
	}
	call := agentCall{Command: c, cli: cli, needsTerminal: cli.headless != ""}
	var operands, extras []shell.Word
	for i := 0; i < len(c.Args); i++ {
		arg := c.Args[i]
		flag, value, attached := strings.Cut(arg.Text, "=")
		takesValue := listed(cli.valued+" "+cli.promptFlags, flag)
		if takesValue && !attached && i+1 < len(c.Args) {
			i++
			arg, value = c.Args[i], c.Args[i].Text
		}
		switch {
		case takesValue && listed(cli.promptFlags, flag):
			operands = append(operands, shell.Word{Text: value, Start: arg.Start, End: arg.End})
		case takesValue && (flag == "--model" || flag == "-m"):
			call.model = strings.Clone(value)
		case takesValue && strings.HasSuffix(flag, "system-prompt"):
			extras = append(extras, shell.Word{Text: value, Start: arg.Start, End: arg.End})
		case takesValue:
		case listed(cli.headless, arg.Text):
			call.needsTerminal = false
		case listed(cli.variadic, arg.Text):
			for i+1 < len(c.Args) && isToolList(c.Args[i+1].Text, i+2 == len(c.Args)) {
				i++
			}
		case !strings.HasPrefix(arg.Text, "-"):
			operands = append(operands, arg)
			// An argument that the shell fills in may be the flag.
			call.needsTerminal = call.needsTerminal && (!strings.HasPrefix(arg.Text, "$") || strings.HasPrefix(arg.Text, "$("))
		}
	}
	// A lone word is more likely the value of a flag that is unknown here than a prompt.
	call.prompts = slices.DeleteFunc(slices.Clone(operands), func(w shell.Word) bool { return !strings.ContainsAny(w.Text, " $/") })
	if len(call.prompts) == 0 && len(operands) > 0 {
		call.prompts = operands[len(operands)-1:]
	}
	call.prompts = append(call.prompts, extras...)
	return call, true
}

func isToolList(arg string, isLast bool) bool {
	return !strings.HasPrefix(arg, "-") && (!strings.Contains(arg, " ") && !strings.HasPrefix(arg, "$") || !isLast && strings.ContainsAny(arg, "(,$"))
}

func (call agentCall) headlessAdvice() string {
	return fmt.Sprintf("Start it as: %s %s …", call.Program, strings.Fields(call.cli.headless)[0])
}
