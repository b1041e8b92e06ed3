package commandline

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/sweepd/sweepd/internal/disk/paths"
	"github.com/sweepd/sweepd/internal/text/source"
	"github.com/sweepd/sweepd/internal/text/words"
	"github.com/sweepd/sweepd/internal/wording/shell"
	"github.com/sweepd/sweepd/internal/workspace"
)

// Script is shell text whose agent calls are being read.
type Script struct {
	Path     string
	Text     source.Text
	Commands []*shell.Command
	// Dir is where relative paths lead.
	Dir string
	// DirUnknown marks a Dir that is out of date, after a cd to a folder that is only known at run time.
	DirUnknown bool
	// Inherited holds the variables that the script is started with.
	Inherited map[string]string
}

// Parse reads a script that is started in dir with those variables.
func Parse(path string, text source.Text, dir string, inherited map[string]string) Script {
	s := Script{Path: path, Text: text, Commands: shell.Parse(strings.ReplaceAll(text.Content, "\r\n", " \n")), Dir: dir, Inherited: inherited}
	for _, c := range s.Commands {
		if value, ok := s.Variable(c.Name.Text); ok {
			program := strings.Fields(strings.NewReplacer("$(which", "", "$(command -v", "", ")", "").Replace(value.Text))
			if len(program) == 1 {
				c.Name.Text, c.Program = program[0], shell.ProgramName(program[0])
			}
		}
	}
	return s
}

// Place locates a piece of the script, up to the end of its line.
func (s Script) Place(start, end int) workspace.Place {
	lineEnd, _ := source.LineEnd(s.Text.Content[:min(end, len(s.Text.Content))], min(start, len(s.Text.Content)))
	return workspace.PlaceIn(s.Path, s.Text, start, lineEnd)
}

// Variable finds what "$NAME" or "${NAME:-default}" stands for, and where that is written.
func (s Script) Variable(spelt string) (value shell.Word, ok bool) {
	value.Text = spelt
	for hops := 0; hops < 3 && strings.HasPrefix(value.Text, "$") && !strings.HasPrefix(value.Text, "$("); hops++ {
		name, fallback, hasFallback := strings.Cut(strings.TrimSuffix(strings.TrimLeft(value.Text, "${"), "}"), ":-")
		if required, _, ok := strings.Cut(name, ":?"); ok {
			name, value.Text = required, "${"+required+"}"
		}
		assigned, found := s.assignment(name)
		switch {
		case found && assigned.Text != value.Text:
			value = assigned
		case s.Inherited[name] != "":
			value.Text = s.Inherited[name]
		case hasFallback:
			value.Text = strings.Trim(fallback, `"`)
		default:
			return value, ok
		}
		ok = true
	}
	return value, ok
}

func (s Script) assignment(name string) (shell.Word, bool) {
	for _, c := range slices.Backward(s.Commands) {
		if c.Program == "read" && c.Input != nil && slices.ContainsFunc(c.Args, func(w shell.Word) bool { return w.Text == name }) {
			return *c.Input, true
		}
		for _, assignment := range c.Env {
			if value, ok := strings.CutPrefix(assignment, name+"="); ok {
				rest := s.Text.Content[min(c.Start, len(s.Text.Content)):]
				return shell.Word{Text: value, Start: c.Start + max(strings.Index(rest, name+"=")+len(name)+1, 0), End: c.End}, true
			}
		}
	}
	return shell.Word{}, false
}

// Resolve turns a path as a script spells it into a real one, or "" if it depends on what is unknown here.
func (s Script) Resolve(spelt string) string {
	if path := paths.Expand(s.SpellOut(spelt), s.Dir); !strings.ContainsAny(path, "$`*") {
		return path
	}
	return ""
}

// SpellOut replaces the variables in a path with their values, as far as the script gives them.
func (s Script) SpellOut(spelt string) string {
	if value, ok := s.Variable(spelt); ok {
		spelt = value.Text
	}
	for range 3 {
		spelt = variableUse().ReplaceAllStringFunc(spelt, func(use string) string {
			if value, ok := s.Variable(use); ok && len(spelt) < 1<<10 {
				return value.Text
			}
			return use
		})
	}
	if end := strings.LastIndex(spelt+"/", ")/"); end > 0 && strings.Contains(spelt[:end], "dirname") {
		spelt = s.ownFolder(spelt[:end]) + spelt[end+1:]
	}
	return spelt
}

var variableUse = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$(\w+|\{\w+(:-[^{}]*)?\})`) })

var afterSubstitution = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\)"?(/[^\s"')&;]+)`) })

// ownFolder works out an idiom such as $(cd "$(dirname "$0")/.." && pwd), which leads from the script's own place.
func (s Script) ownFolder(idiom string) string {
	dir := paths.Up(s.Path, strings.Count(idiom, "dirname"))
	for _, step := range afterSubstitution().FindAllStringSubmatch(idiom, -1) {
		dir = filepath.Join(dir, step[1])
	}
	return dir
}

// Makes reports whether the script itself creates the file or folder at path.
func (s Script) Makes(path string) bool {
	return slices.ContainsFunc(s.Commands, func(c *shell.Command) bool {
		made := c.Writes
		if words.Listed("mkdir cp mv tee git touch", c.Program) {
			made = slices.Concat(made, c.Args)
		}
		return slices.ContainsFunc(made, func(w shell.Word) bool { return strings.HasPrefix(s.Resolve(w.Text)+"/", path+"/") })
	})
}
