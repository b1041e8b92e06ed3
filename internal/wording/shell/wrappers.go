package shell

import (
	"maps"
	"slices"
	"strings"
)

// wrapper describes a program that runs the command in its arguments.
type wrapper struct {
	// valued lists the flags that take the next word.
	valued string
	// operands is how many words of its own come before the command.
	operands int
}

var wrappers = map[string]wrapper{
	"sudo": {"-u -g -p -h -C -D", 0}, "doas": {"-u", 0}, "env": {"-u -C", 0}, "nohup": {}, "exec": {}, "time": {}, "setsid": {}, "chronic": {},
	"nice": {"-n", 0}, "ionice": {"-c -n", 0}, "stdbuf": {}, "caffeinate": {}, "xargs": {"-I -n -P -d -L", 0}, "npx": {"-p", 0}, "bunx": {},
	"timeout": {"-s -k", 1}, "flock": {"-w -E", 1}, "ssh": {"-i -p -o -l -J -F", 1}, "watch": {"-n", 0},
}

// Shells are the programs that run a script given as an argument.
var Shells = []string{"sh", "bash", "zsh", "dash", "ksh", "fish", "powershell", "pwsh", "cmd", "su"}

// Wrappers lists the programs that Parse looks inside.
func Wrappers() []string { return slices.Concat(slices.Collect(maps.Keys(wrappers)), Shells) }

// add records a command, and then any command that it runs.
func (r *reader) add(command Command, words []Word) {
	for len(words) > 0 && isAssignment(words[0].Text) {
		command.Env = append(slices.Clip(command.Env), words[0].Text)
		words = words[1:]
	}
	if len(words) > 0 {
		command.Name, command.Args = words[0], words[1:]
		command.Program = ProgramName(command.Name.Text)
	}
	r.commands = append(r.commands, &command)
	const deepest = 6
	if r.depth >= deepest {
		return
	}
	r.depth++
	defer func() { r.depth-- }()
	switch inner := command.wrapped(); {
	case len(inner) == 1 && strings.Contains(inner[0].Text, " "):
		script := reader{text: inner[0].Text, offset: min(inner[0].Start+1, max(inner[0].End-len(inner[0].Text), inner[0].Start)), depth: r.depth}
		script.parse()
		r.commands = append(r.commands, script.commands...)
	case len(inner) > 0:
		r.add(command, inner)
	}
}

func (c *Command) wrapped() []Word {
	after := func(flags ...string) []Word {
		i := slices.IndexFunc(c.Args, func(w Word) bool { return slices.Contains(flags, strings.ToLower(w.Text)) })
		if i < 0 {
			return nil
		}
		return c.Args[i+1:]
	}
	switch {
	case c.Program == "find":
		return after("-exec", "-execdir")
	case c.Program == "kubectl":
		return after("--")
	case slices.Contains(Shells, c.Program):
		rest := after("-c", "-lc", "-ec", "-ic", "-command", "/c")
		if len(rest) > 0 && strings.Contains(rest[0].Text, " ") {
			return rest[:1]
		}
		return rest
	}
	w, wraps := wrappers[c.Program]
	for i := 0; wraps && i < len(c.Args); i++ {
		switch text := c.Args[i].Text; {
		case slices.Contains(strings.Fields(w.valued), text):
			i++
		case strings.HasPrefix(text, "-"):
		case w.operands > 0:
			w.operands--
		default:
			return c.Args[i:]
		}
	}
	return nil
}

func isAssignment(text string) bool {
	name, _, ok := strings.Cut(text, "=")
	return ok && name != "" && !strings.ContainsAny(name, "-/. $")
}

// Interpreters are the programs that run a file given as an argument.
var Interpreters = slices.Concat(Shells, strings.Fields("source . python python3 node ruby perl uv bun deno tsx ts-node java"))
