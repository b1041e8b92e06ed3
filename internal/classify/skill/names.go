package skill

import (
	"slices"
	"strings"
)

// names counts what a skill names without spelling out a command.
type names struct {
	// agentTools are the runtime's own tools, whose arguments the model must make up.
	agentTools int
	// spawners are those among them that start another agent.
	spawners int
	scripts  int
	// records are the files of data and notes that a run works on.
	records int
	// clients are lines of source code that call a service or a program.
	clients int
}

// add takes a code span, or the first word of a line of code.
func (n *names) add(code string) {
	word, _, _ := strings.Cut(code, " ")
	word, _, _ = strings.Cut(word, "(")
	dot := strings.LastIndexByte(word, '.')
	if dot < 0 {
		if isAgentTool(word) {
			n.agentTools++
		}
		if slices.Contains([]string{"delegate_task", "sessions_spawn", "Agent"}, word) {
			n.spawners++
		}
		return
	}
	switch word[dot:] {
	case ".sh", ".py", ".ps1", ".mjs", ".js":
		if strings.Contains(word, "scripts/") {
			n.scripts++
		}
	case ".md", ".json", ".jsonl", ".csv", ".log":
		if !strings.Contains(word, "reference") && !strings.HasSuffix(word, "SKILL.md") {
			n.records++
		}
	}
}

func isAgentTool(word string) bool {
	switch word {
	case "web_search", "web_fetch", "web_extract", "read_file", "write_file", "search_files", "execute_code", "delegate_task", "vision_analyze",
		"image_generate", "send_message", "session_search", "skill_manage", "cronjob", "memory_search", "memory_get",
		"WebSearch", "WebFetch", "AskUserQuestion", "TodoWrite", "Grep", "Glob", "Edit", "Task":
		return true
	}
	family, _, hasFamily := strings.Cut(word, "_")
	return strings.HasSuffix(word, "_mcp") || hasFamily && slices.Contains([]string{"browser", "sessions", "mcp", "feishu", "kanban"}, family)
}

func (n *names) addSourceLine(line string) {
	module, isImport := strings.CutPrefix(line, "import ")
	if !isImport {
		module, isImport = strings.CutPrefix(line, "from ")
	}
	isClient := func(name string) bool { return strings.HasPrefix(module, name) }
	if isImport && slices.ContainsFunc([]string{"requests", "httpx", "urllib", "subprocess", "smtplib", "imaplib"}, isClient) {
		n.clients++
	}
}
