package claude

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/sweepd/sweepd/internal/disk/paths"
	"github.com/sweepd/sweepd/internal/text/secret"
	"github.com/sweepd/sweepd/internal/text/words"
	"github.com/sweepd/sweepd/internal/workspace"
)

// permission is a rule such as Bash(npm test *).
type permission struct {
	text, tool string
	// pattern is empty for a rule about the whole tool.
	pattern string
	// source names where it is written, and anchor is where a path with one leading slash starts.
	source, anchor string
}

type permissions []permission

func parsePermissions(texts []string, source, anchor string) (all permissions) {
	for _, text := range texts {
		p := permission{text: text, tool: text, source: source, anchor: anchor}
		if tool, rest, ok := strings.Cut(text, "("); ok && strings.HasSuffix(rest, ")") {
			p.tool, p.pattern = tool, strings.NewReplacer(`\(`, "(", `\)`, ")").Replace(rest[:len(rest)-1])
		}
		if p.pattern == "*" {
			p.pattern = ""
		}
		all = append(all, p)
	}
	return all
}

// splitRules divides the words of a flag or of front matter at commas and blanks outside brackets.
func splitRules(lists []string) (texts []string) {
	for _, list := range lists {
		depth := 0
		texts = append(texts, strings.FieldsFunc(list, func(r rune) bool {
			switch r {
			case '(':
				depth++
			case ')':
				depth--
			}
			return depth <= 0 && strings.ContainsRune(", \n", r)
		})...)
	}
	return texts
}

func (p permission) String() string { return workspace.Clip(secret.Redact(p.text), 80) }

// flaw says why an allow rule grants nothing, or is empty.
func (p permission) flaw() string {
	switch {
	case p.text == "*" || p.text == "mcp__*":
		return "a wildcard cannot stand for a tool or a server"
	case strings.ContainsAny(p.tool, "() "):
		return "it is not of the form Tool or Tool(pattern)"
	case words.Listed("bash read edit write webfetch websearch skill", p.tool):
		return "tool names start with a capital"
	case p.tool == "Write" && p.pattern != "":
		return "paths are matched only in Edit and Read rules"
	case p.tool == "WebFetch" && p.pattern != "" && !strings.HasPrefix(p.pattern, "domain:"):
		return "a WebFetch rule names a host, after domain:"
	case p.tool == "Bash" && strings.Contains(p.pattern, ":* ") && !strings.HasSuffix(p.pattern, ":*"):
		return ":* counts only at the end"
	}
	return ""
}

// find returns the first rule of a tool that is about the whole tool or whose pattern matches, or nil.
func (all permissions) find(tool string, matches func(permission) bool) *permission {
	if i := slices.IndexFunc(all, func(p permission) bool { return p.tool == tool && (p.pattern == "" || matches(p)) }); i >= 0 {
		return &all[i]
	}
	return nil
}

func (all permissions) whole(tool string) *permission {
	return all.find(tool, func(permission) bool { return false })
}

func (all permissions) forCommand(spellings ...string) *permission {
	return all.find("Bash", func(p permission) bool { return slices.ContainsFunc(spellings, p.covers) })
}

func (all permissions) forSkill(name string) *permission {
	return all.find("Skill", func(p permission) bool { return p.covers(name) || p.covers("/"+name) })
}

// forPath passes over a rule about the whole tool, which does not reach into shell commands.
func (all permissions) forPath(tool, path, dir string) *permission {
	withPaths := slices.DeleteFunc(slices.Clone(all), func(p permission) bool { return p.pattern == "" })
	return withPaths.find(tool, func(p permission) bool { return p.coversPath(path, dir) })
}

func (p permission) covers(command string) bool {
	if prefix, ok := strings.CutSuffix(p.pattern, ":*"); ok {
		return command == prefix || strings.HasPrefix(command, prefix+" ")
	}
	prefix, isPrefix := strings.CutSuffix(p.pattern, " *")
	return matchesWildcards(p.pattern, command) || isPrefix && command == prefix
}

func matchesWildcards(pattern, text string) bool {
	pieces := strings.Split(pattern, "*")
	rest, ok := strings.CutPrefix(text, pieces[0])
	if len(pieces) == 1 {
		return ok && rest == ""
	}
	for i := 1; ok && i < len(pieces)-1; i++ {
		_, rest, ok = strings.Cut(rest, pieces[i])
	}
	return ok && strings.HasSuffix(rest, pieces[len(pieces)-1])
}

// coversPath matches as a line of .gitignore does.
func (p permission) coversPath(path, dir string) bool {
	base, pattern := dir, strings.TrimSuffix(p.pattern, "/")
	switch {
	case strings.HasPrefix(pattern, "//"):
		base, pattern = "/", pattern[2:]
	case strings.HasPrefix(pattern, "~/"):
		base, pattern = paths.InHome("", "."), pattern[2:]
	case strings.HasPrefix(pattern, "/"):
		base, pattern = p.anchor, pattern[1:]
	case strings.HasPrefix(pattern, "./"):
		pattern = pattern[2:]
	case !strings.Contains(pattern, "/"):
		pattern = "**/" + pattern
	}
	below, err := filepath.Rel(base, path)
	return err == nil && filepath.IsLocal(below) && (doublestar.MatchUnvalidated(pattern, below) || doublestar.MatchUnvalidated(pattern+"/**", below))
}
