package skill

import (
	"slices"
	"strings"
)

// calls counts the commands that a skill tells the agent to run, apart from those that it only shows.
type calls struct {
	// reads only look at things; fixed ones run a script or a request; others act in some other way.
	reads, fixed, others int
	// late counts the calls made after a skill's first phases, when its input is already in.
	late int
	// namedTools counts mentions of tools by name, as MCP servers spell them.
	namedTools int
	// shellFences hold at least one call; sourceFences hold source code, as a reference does.
	shellFences, sourceFences int
	first                     string
	// leading is the program that most calls name, if one does, and lead its majority over all others.
	leading string
	lead    int
	named   names

	fence struct {
		shell, labelled, illustrative, counted, continued bool
		place                                             place
	}
}

func (c *calls) total() int { return c.reads + c.fixed + c.others }

// wrapOneProgram is true for many calls that nearly all go to one program, other than an interpreter or git.
func (c *calls) wrapOneProgram() bool {
	isGeneral := slices.Contains([]string{"python", "python3", "node", "bash", "sh", "git", "grep", "cat"}, c.leading)
	return c.lead >= 4 && 2*c.lead >= c.total() && !isGeneral
}

func (c *calls) openFence(language, leadIn string, at place) {
	f := &c.fence
	f.shell, f.labelled, f.counted, f.continued, f.place = false, language != "", false, false, at
	switch language {
	case "", "bash", "sh", "shell", "zsh", "console", "powershell", "!":
		f.shell = at.role != aside
		f.illustrative = at.role == example || strings.Contains(leadIn[:min(len(leadIn), 80)], "xample")
	case "text", "txt", "markdown", "md", "json", "mermaid", "csv":
	default:
		c.sourceFences++
	}
}

func (c *calls) fencedLine(line string) {
	f := &c.fence
	if f.place.role != aside {
		if word, _, _ := strings.Cut(line, " "); !strings.Contains(word, ".") && strings.Contains(word, "_") {
			c.named.add(word)
		}
		c.named.addSourceLine(line)
	}
	if !f.shell {
		return
	}
	continued := f.continued
	f.continued = strings.HasSuffix(line, `\`)
	kind := kindOf(line)
	onlyShown := kind == unfamiliar && !f.labelled || f.illustrative && kind != fixedCall
	if continued || kind == notACall || onlyShown {
		return
	}
	c.add(kind, line, f.place)
	if !f.counted {
		f.counted = true
		c.shellFences++
	}
}

func (c *calls) proseLine(line string, at place) {
	for at.role < aside {
		before, rest, opened := strings.Cut(line, "`")
		code, after, closed := strings.Cut(rest, "`")
		if !opened || !closed {
			return
		}
		c.named.add(code)
		kind := kindOf(code)
		isSpelledOut := kind > unfamiliar && strings.Contains(code, " ") || kind == unfamiliar && strings.Contains(code, " --")
		if isSpelledOut || kind == fixedCall && code != "curl" {
			c.add(kind, code, at)
		} else if strings.Contains(code, "_") && (strings.HasPrefix(code, "mcp_") || introducesTool(before)) {
			c.namedTools++
		}
		line = after
	}
}

func introducesTool(before string) bool {
	before = strings.TrimRight(before, ":* ")
	return strings.HasSuffix(before, "Call") || strings.HasSuffix(before, "call") || strings.HasSuffix(before, "Tool") || strings.HasSuffix(before, "tool")
}

func (c *calls) add(kind callKind, command string, at place) {
	switch kind {
	case agentCall:
		c.named.agentTools++
		return
	case readCall:
		c.reads++
	case fixedCall:
		c.fixed++
	default:
		c.others++
	}
	if at.phase != 1 && (at.phase != 2 || kind != readCall) {
		c.late++
	}
	switch program, _ := splitCommand(command); {
	case c.lead == 0:
		c.leading, c.lead = program, 1
	case program == c.leading:
		c.lead++
	default:
		c.lead--
	}
	if c.first == "" {
		c.first, _, _ = strings.Cut(strings.TrimPrefix(command, "$ "), " ")
	}
}

type callKind int

const (
	notACall callKind = iota
	unfamiliar
	readCall
	fixedCall
	otherCall
	// agentCall is a tool of the runtime, written as if it were a command.
	agentCall
)

// splitCommand passes over what only prepares a command: a change of folder, a sourced file, a variable.
func splitCommand(command string) (program, arguments string) {
	for command = strings.TrimPrefix(command, "$ "); ; {
		program, arguments, _ = strings.Cut(command, " ")
		name, value, assigns := strings.Cut(program, "=")
		isWholeValue := !strings.ContainsAny(value, "('") && strings.Count(value, `"`)%2 == 0
		isPlainVariable := assigns && isWholeValue && name == strings.ToUpper(name)
		switch {
		case program == "cd" || program == "source":
			_, command, _ = strings.Cut(arguments, " && ")
		case isPlainVariable || program == "sudo":
			command = arguments
		default:
			return program, arguments
		}
	}
}

func kindOf(command string) callKind {
	program, arguments := splitCommand(command)
	verb, _, _ := strings.Cut(arguments, " ")
	switch {
	case isAgentTool(program), strings.HasPrefix(verb, "action="):
		return agentCall
	case strings.HasPrefix(program, "terminal("):
		return otherCall
	}
	switch program {
	case "", "echo", "export", "if", "then", "else", "elif", "fi", "for", "while", "do", "done", "set", "exit", "mkdir", "EOF":
		return notACall
	case "cat", "grep", "rg", "find", "ls", "head", "tail", "wc", "jq", "df", "ps", "journalctl":
		return readCall
	case "curl", "wget", "python", "python3", "node", "bash", "sh", "osascript", "powershell", "pwsh", "uvx":
		return fixedCall
	case "git", "gh", "kubectl", "docker", "npm", "npx", "pnpm", "yarn", "bun", "uv", "pip", "brew", "cargo", "go", "make", "aws", "gcloud", "terraform":
		return kindOfSubcommand(verb, arguments)
	}
	switch {
	case strings.HasSuffix(program, ".sh") || strings.HasSuffix(program, ".py") && strings.Contains(program, "scripts/"):
		return fixedCall
	case !startsName(program) && program[0] != '.' && program[0] != '~' || strings.Contains(program, "="):
		return notACall
	}
	return unfamiliar
}

func kindOfSubcommand(verb, arguments string) callKind {
	switch verb {
	case "install", "add", "pip", "i":
		return notACall
	case "diff", "log", "show", "status", "blame", "get", "describe", "logs", "ps", "shortlog", "audit":
		return readCall
	}
	_, object, _ := strings.Cut(arguments, " ")
	if strings.HasPrefix(object, "view") || strings.HasPrefix(object, "list") || strings.HasPrefix(object, "diff") {
		return readCall
	}
	return otherCall
}
