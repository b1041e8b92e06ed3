package skill

import (
	"slices"
	"strings"
	"sync"
)

const (
	strong = 2.0
	medium = 1.0
	weak   = 0.5
)

type runtime struct {
	name    string
	signals []signal
}

// A signal counts once, however often it occurs.
type signal struct {
	weight  float64
	name    string
	present func(*Source) bool
	// supporting marks a signal so common that it counts only beside another of its runtime.
	supporting bool
}

// runtimes is in order of precedence.
var runtimes = sync.OnceValue(func() []runtime {
	return []runtime{
		{agentSkills, []signal{
			inFrontMatter(strong, "front matter with `name:` and `description:`", "name", "description"),
			sign(medium, "`.md` extension", hasExtension(".md")),
			inFrontMatter(medium, "`model:` in front matter", "model"),
			supporting("one file and no Python", func(s *Source) bool { return len(s.files) == 1 && s.count(".py") == 0 }),
		}},
		{"claude_code", []signal{
			sign(strong, "`CLAUDE.md`", hasFiles("CLAUDE.md")),
			sign(strong, "`.claude/commands/`", func(s *Source) bool { return s.hasCommands }),
			inFiles(medium, "bash_command:", ".md", ".yaml", ".yml"),
			inFiles(medium, "allowed_tools:", ".md", ".yaml", ".yml"),
			supporting("mostly Markdown", func(s *Source) bool { return 2*s.count(".md") > len(s.files) }),
		}},
		{"openclaw", []signal{
			sign(strong, "`SOUL.md` beside `AGENTS.md`", hasFiles("SOUL.md", "AGENTS.md")),
			heading("Identity"),
			heading("Rules"),
			supporting("several files", func(s *Source) bool { return len(s.files) > 1 }),
		}},
		{"crewai", []signal{
			sign(strong, "`crew.py` or `Crew(`", either(hasFiles("crew.py"), python("Crew("))),
			inPython(strong, "@CrewBase"), inPython(medium, "@agent"), inPython(medium, "@task"), inPython(medium, "@crew"),
			sign(weak, "`agents.yaml` and `tasks.yaml`", either(hasFiles("agents.yaml", "tasks.yaml"), func(s *Source) bool { return s.hasCrewConfig })),
		}},
		{langGraph, []signal{
			inPython(strong, "StateGraph("), inPython(strong, "add_node("), inPython(strong, "add_edge("), inPython(medium, "from langgraph"),
			supporting("Python that builds a graph", python("Graph(", "add_node(", "add_edge(", "add_conditional_edges(")),
		}},
		{"autogen", []signal{
			sign(strong, "`from autogen import` or `from autogen_agentchat`", python("from autogen import", "from autogen_agentchat")),
			sign(medium, "`OAI_CONFIG_LIST`", either(python("OAI_CONFIG_LIST"), hasFiles("OAI_CONFIG_LIST"))),
			inPython(medium, "AssistantAgent("), inPython(medium, "UserProxyAgent("),
			supporting("Python with several agents", hasSeveralAgents),
		}},
		{letta, []signal{
			sign(strong, "`.af` extension", hasExtension(".af")),
			jsonKey(strong, "agent_type"), jsonKey(medium, "human_input_pause"), jsonKey(medium, "memory"),
			supporting("one JSON file", func(s *Source) bool { return s.count(".json")+s.count(".af") == 1 }),
		}},
		{"openai_agents_sdk", []signal{
			sign(strong, "`Agent(instructions=`", anyText(hasAgentWithInstructions, ".py")),
			inPython(strong, "Runner.run_sync("), inPython(medium, "@function_tool"), inPython(medium, "handoffs=["), inPython(weak, "from agents import"),
		}},
		{"smolagents", []signal{
			inPython(strong, "CodeAgent("), inPython(strong, "ToolCallingAgent("),
			inPython(medium, "from smolagents"), inPython(medium, "additional_authorized_imports"), inPython(weak, "HfApiModel("),
		}},
	}
})

func sign(weight float64, name string, present func(*Source) bool) signal {
	return signal{weight: weight, name: name, present: present}
}

func supporting(name string, present func(*Source) bool) signal {
	return signal{weak, name, present, true}
}

func either(a, b func(*Source) bool) func(*Source) bool {
	return func(s *Source) bool { return a(s) || b(s) }
}

func (s *Source) count(extension string) (count int) {
	for _, f := range s.files {
		if f.extension == extension {
			count++
		}
	}
	return count
}

func hasExtension(extension string) func(*Source) bool {
	return func(s *Source) bool { return s.count(extension) > 0 }
}

func hasFiles(names ...string) func(*Source) bool {
	return func(s *Source) bool {
		for _, name := range names {
			if !slices.ContainsFunc(s.files, func(f file) bool { return f.name == name }) {
				return false
			}
		}
		return true
	}
}

func anyText(test func(text string) bool, extensions ...string) func(*Source) bool {
	return func(s *Source) bool {
		for i := range s.files {
			if f := &s.files[i]; slices.Contains(extensions, f.extension) && test(f.text) {
				return true
			}
		}
		return false
	}
}

func inFiles(weight float64, literal string, extensions ...string) signal {
	return sign(weight, "`"+literal+"`", anyText(func(text string) bool { return strings.Contains(text, literal) }, extensions...))
}

func inFrontMatter(weight float64, name string, keys ...string) signal {
	hasKeys := func(f file) bool {
		return f.extension == ".md" && !slices.ContainsFunc(keys, func(key string) bool { return f.front.Child(key) == nil })
	}
	return sign(weight, name, func(s *Source) bool { return slices.ContainsFunc(s.files, hasKeys) })
}

func heading(title string) signal {
	return sign(medium, "`## "+title+"`", anyText(func(text string) bool {
		return occurs(text, title, func(before, after string) bool {
			return strings.HasSuffix(before, "## ") && !strings.HasSuffix(before, "### ") && !startsName(after)
		})
	}, ".md"))
}

func inPython(weight float64, literal string) signal {
	return sign(weight, "`"+literal+"`", python(literal))
}

// python matches substrings, except that a decorator must end where its name does: @crew is not @crewai_event_bus.
func python(literals ...string) func(*Source) bool {
	return anyText(func(text string) bool {
		return slices.ContainsFunc(literals, func(literal string) bool {
			return occurs(text, literal, func(_, after string) bool { return literal[0] != '@' || !startsName(after) })
		})
	}, ".py")
}

func jsonKey(weight float64, key string) signal {
	quoted := `"` + key + `"`
	return sign(weight, "`"+quoted+"` key", anyText(func(text string) bool {
		return occurs(text, quoted, func(_, after string) bool { return strings.HasPrefix(strings.TrimSpace(after), ":") })
	}, ".json", ".af"))
}

func hasAgentWithInstructions(python string) bool {
	return occurs(python, "Agent(", func(_, after string) bool { return strings.HasPrefix(strings.TrimSpace(after), "instructions=") })
}

func hasSeveralAgents(s *Source) bool {
	agents := 0
	for _, f := range s.withExtension(".py") {
		agents += strings.Count(f.text, "Agent(")
	}
	return agents > 1
}

// occurs reports whether literal stands somewhere in text with surroundings that pass fits.
func occurs(text, literal string, fits func(before, after string) bool) bool {
	for from := 0; ; {
		at := strings.Index(text[from:], literal)
		if at < 0 {
			return false
		}
		at += from
		if from = at + len(literal); fits(text[:at], text[from:]) {
			return true
		}
	}
}

func startsName(text string) bool {
	return text != "" && (text[0] == '_' || isDigit(text[0]) || 'a' <= text[0]|0x20 && text[0]|0x20 <= 'z')
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }
