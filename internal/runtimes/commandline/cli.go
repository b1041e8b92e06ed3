// Package commandline reads the command lines and shell scripts that start agents.
package commandline

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/text/words"
	"github.com/sweepd/sweepd/internal/wording/shell"
)

// CLI describes how one agent's command line is read. Each field lists words between blanks.
type CLI struct {
	// Headless are the flags or subcommands with which it runs without a terminal. None means that it always can.
	Headless string
	// HeadlessUnlessTerminal marks a program that also runs headless whenever it has no terminal.
	HeadlessUnlessTerminal bool
	// Interactive are the flags with which it needs a terminal.
	Interactive string
	// PromptFlags take the prompt; without one it is the first operand.
	PromptFlags string
	// Valued flags take one word; Variadic ones take all words up to the next flag.
	Valued, Variadic string
	// Chores are subcommands that start no agent.
	Chores string
	// Starters, if set, are the words of which one must be there for the program to start an agent.
	Starters string
}

func (cli CLI) needsTerminal() bool { return cli.Headless != "" && !cli.HeadlessUnlessTerminal }

// Lookup finds a CLI by the name of its program.
type Lookup func(name string) (CLI, bool)

// Call is one start of an agent CLI in a command line or script.
type Call struct {
	*shell.Command
	CLI CLI
	// Prompts are the arguments that the agent will read, the main one first.
	Prompts []shell.Word
	Model   string
	// NeedsTerminal is true when the call is known to lack the CLI's headless flag.
	NeedsTerminal bool
}

// Has reports whether one of the listed words is an argument.
func (call Call) Has(list string) bool {
	return slices.ContainsFunc(call.Args, func(w shell.Word) bool { return words.Listed(list, w.Text) })
}

// Knows reports whether a word names a CLI.
func (find Lookup) Knows(written string) bool {
	_, known := find(programName(written))
	return known
}

// programName also takes the name of an npm package.
func programName(written string) string {
	name, _, _ := strings.Cut(shell.ProgramName(written), "@")
	return strings.TrimSuffix(strings.TrimSuffix(name, "-code"), "-cli")
}

// agentCommand returns c, or the part of it that a launcher such as "docker exec" runs, if that starts an agent.
func (find Lookup) agentCommand(c *shell.Command) (Call, bool) {
	// The shell package has already made commands of what its own wrappers run.
	if slices.Contains(shell.Wrappers(), c.Program) || words.Listed("echo printf grep pgrep pkill which command logger", c.Program) {
		return Call{}, false
	}
	all := append([]shell.Word{c.Name}, c.Args...)
	for i, word := range all {
		cli, known := find(programName(word.Text))
		if !known {
			continue
		}
		inner := *c
		inner.Program, inner.Name, inner.Args = programName(word.Text), word, all[i+1:]
		if i > 0 {
			inner.Name.Text = "" // the launcher decides where it is looked for
		}
		if call := (Call{Command: &inner, CLI: cli, NeedsTerminal: cli.needsTerminal()}); i == 0 || call.Has(cli.Headless+" "+cli.PromptFlags) {
			return call, true
		}
	}
	return Call{}, false
}

// CallOf reads a command that starts an agent.
func (find Lookup) CallOf(command *shell.Command) (Call, bool) {
	call, ok := find.agentCommand(command)
	c, cli := call.Command, call.CLI
	if !ok || len(c.Args) > 0 && words.Listed(cli.Chores, c.Args[0].Text) || cli.Starters != "" && !call.Has(cli.Starters) {
		return Call{}, false
	}
	var operands, extras []shell.Word
	for i := 0; i < len(c.Args); i++ {
		arg := c.Args[i]
		flag, value, attached := strings.Cut(arg.Text, "=")
		takesValue := words.Listed(cli.Valued+" "+cli.PromptFlags, flag)
		if takesValue && !attached && i+1 < len(c.Args) {
			i++
			arg, value = c.Args[i], c.Args[i].Text
		}
		switch {
		case takesValue && words.Listed(cli.PromptFlags, flag):
			operands = append(operands, shell.Word{Text: value, Start: arg.Start, End: arg.End})
		case takesValue && (flag == "--model" || flag == "-m"):
			call.Model = strings.Clone(value)
		case takesValue && strings.HasSuffix(flag, "system-prompt"):
			extras = append(extras, shell.Word{Text: value, Start: arg.Start, End: arg.End})
		case takesValue:
		case words.Listed(cli.Headless, arg.Text):
			call.NeedsTerminal = false
		case words.Listed(cli.Variadic, arg.Text):
			for i+1 < len(c.Args) && isToolList(c.Args[i+1].Text, i+2 == len(c.Args)) {
				i++
			}
		case !strings.HasPrefix(arg.Text, "-"):
			operands = append(operands, arg)
			// An argument that the shell fills in may be the flag.
			call.NeedsTerminal = call.NeedsTerminal && (!strings.HasPrefix(arg.Text, "$") || strings.HasPrefix(arg.Text, "$("))
		}
	}
	call.NeedsTerminal = call.NeedsTerminal || call.Has(cli.Interactive)
	// A lone word is more likely the value of a flag that is unknown here than a prompt.
	call.Prompts = slices.DeleteFunc(slices.Clone(operands), func(w shell.Word) bool { return !strings.ContainsAny(w.Text, " $/") })
	if len(call.Prompts) == 0 && len(operands) > 0 {
		call.Prompts = operands[len(operands)-1:]
	}
	call.Prompts = append(call.Prompts, extras...)
	return call, true
}

func isToolList(arg string, isLast bool) bool {
	if tool, _, hasPattern := strings.Cut(arg, "("); hasPattern && strings.HasSuffix(arg, ")") && !strings.ContainsAny(tool, " $") {
		return !strings.HasPrefix(arg, "-")
	}
	return !strings.HasPrefix(arg, "-") && (!strings.Contains(arg, " ") && !strings.HasPrefix(arg, "$") || !isLast && strings.ContainsAny(arg, "(,$"))
}

// HeadlessAdvice says how to start the program without a terminal.
func (call Call) HeadlessAdvice() string {
	return fmt.Sprintf("Start it as: %s %s …", call.Program, strings.Fields(call.CLI.Headless + " " + call.CLI.PromptFlags)[0])
}
