package skill

import "strings"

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

	fence struct {
		shell, labelled, illustrative, counted, continued bool
		place                                             place
	}
}

func (c *calls) total() int { return c.reads + c.fixed + c.others }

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
		if kind := kindOf(code); kind > unfamiliar && (strings.Contains(code, " ") || kind == fixedCall && code != "curl") {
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
)

func kindOf(command string) callKind {
	program, arguments, _ := strings.Cut(strings.TrimPrefix(command, "$ "), " ")
	verb, _, _ := strings.Cut(arguments, " ")
	switch program {
	case "", "echo", "export", "cd", "if", "then", "else", "elif", "fi", "for", "while", "do", "done", "set", "source", "exit", "mkdir", "EOF":
		return notACall
	case "cat", "grep", "rg", "find", "ls", "head", "tail", "wc", "jq", "df", "ps", "journalctl":
		return readCall
	case "curl", "wget", "python", "python3", "node", "bash", "sh", "osascript":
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
