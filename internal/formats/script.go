package formats

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/text/source"
	"github.com/sweepd/sweepd/internal/wording/shell"
	"github.com/sweepd/sweepd/internal/workspace"
)

// script is shell text whose agent calls are being read.
type script struct {
	path     string
	text     source.Text
	commands []*shell.Command
	// dir is where relative paths lead.
	dir string
	// inherited holds the variables that the script is started with.
	inherited map[string]string
}

func parseScript(path string, text source.Text, dir string, inherited map[string]string) script {
	s := script{path, text, shell.Parse(strings.ReplaceAll(text.Content, "\r\n", " \n")), dir, inherited}
	for _, c := range s.commands {
		if value, ok := s.variable(c.Name.Text); ok {
			program := strings.Fields(strings.NewReplacer("$(which", "", "$(command -v", "", ")", "").Replace(value.Text))
			if len(program) == 1 {
				c.Name.Text, c.Program = program[0], shell.ProgramName(program[0])
			}
		}
	}
	return s
}

func (s script) place(start, end int) workspace.Place {
	lineEnd, _ := source.LineEnd(s.text.Content[:min(end, len(s.text.Content))], min(start, len(s.text.Content)))
	return workspace.PlaceIn(s.path, s.text, start, lineEnd)
}

// variable finds what "$NAME" or "${NAME:-default}" stands for, and where that is written.
func (s script) variable(spelt string) (value shell.Word, ok bool) {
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
		case s.inherited[name] != "":
			value.Text = s.inherited[name]
		case hasFallback:
			value.Text = strings.Trim(fallback, `"`)
		default:
			return value, ok
		}
		ok = true
	}
	return value, ok
}

func (s script) assignment(name string) (shell.Word, bool) {
	for _, c := range slices.Backward(s.commands) {
		if c.Program == "read" && c.Input != nil && slices.ContainsFunc(c.Args, func(w shell.Word) bool { return w.Text == name }) {
			return *c.Input, true
		}
		for _, assignment := range c.Env {
			if value, ok := strings.CutPrefix(assignment, name+"="); ok {
				return shell.Word{Text: value, Start: c.Start + max(strings.Index(s.text.Content[c.Start:], name+"=")+len(name)+1, 0), End: c.End}, true
			}
		}
	}
	return shell.Word{}, false
}

// resolve turns a path as a script spells it into a real one, or "" if it depends on what is unknown here.
func (s script) resolve(spelt string) string {
	if path := expand(s.spellOut(spelt), s.dir); !strings.ContainsAny(path, "$`*") {
		return path
	}
	return ""
}

// spellOut replaces the variables in a path with their values, as far as the script gives them.
func (s script) spellOut(spelt string) string {
	if value, ok := s.variable(spelt); ok {
		spelt = value.Text
	}
	for range 3 {
		spelt = variableUse().ReplaceAllStringFunc(spelt, func(use string) string {
			if value, ok := s.variable(use); ok && len(spelt) < 1<<10 {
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
func (s script) ownFolder(idiom string) string {
	dir := up(s.path, strings.Count(idiom, "dirname"))
	for _, step := range afterSubstitution().FindAllStringSubmatch(idiom, -1) {
		dir = filepath.Join(dir, step[1])
	}
	return dir
}

// makes reports whether the script itself creates the file or folder at path.
func (s script) makes(path string) bool {
	return slices.ContainsFunc(s.commands, func(c *shell.Command) bool {
		made := c.Writes
		if listed("mkdir cp mv tee git touch", c.Program) {
			made = slices.Concat(made, c.Args)
		}
		return slices.ContainsFunc(made, func(w shell.Word) bool { return strings.HasPrefix(s.resolve(w.Text)+"/", path+"/") })
	})
}

// prompts collects what a script hands its agents.
type prompts struct {
	*reading
	texts []workspace.Text
	// missing are the prompt files that are not there.
	missing []workspace.Reference
	// linksFiles has prompt files listed in linked, to be opened by whoever knows the script's arguments, and not read.
	linksFiles bool
	linked     []workspace.Reference
	// unknown is set when some prompt is only known at run time.
	unknown bool
}

func (p *prompts) addCall(s script, call agentCall) {
	for _, word := range call.prompts {
		p.addArgument(s, word)
	}
	for _, c := range append([]*shell.Command{call.Command}, call.FedBy...) {
		piped := c.End <= call.Start
		switch operands := c.Operands(); {
		case c.Input != nil && (piped || c == call.Command):
			p.addArgument(s, *c.Input)
		case len(c.Reads) > 0 && c == call.Command && c.Reads[0].Text != "/dev/null":
			p.addFile(s, c.Reads[0])
		case piped && c.Program == "cat":
			// Beside a prompt, what is piped in is often the job's material.
			for _, file := range operands {
				if len(call.prompts) == 0 || isProseFile(file.Text) {
					p.addFile(s, file)
				}
			}
		case piped && len(operands) > 0 && listed("echo printf", c.Program):
			p.addArgument(s, operands[len(operands)-1])
		}
	}
}

func isProseFile(name string) bool { return Entry{Path: name}.hasExtension(".md", ".txt", ".prompt") }

func (p *prompts) addArgument(s script, word shell.Word) {
	if value, ok := s.variable(word.Text); ok {
		if word.Text = value.Text; value.End > 0 {
			word = value
		}
	}
	inner, isSubstitution := strings.CutPrefix(strings.TrimSuffix(word.Text, ")"), "$(")
	switch file, readsFile := strings.CutPrefix(strings.Replace(inner, "<", "cat ", 1), "cat "); {
	case isSubstitution && readsFile && !strings.Contains(inner, "<<"):
		p.addFile(s, shell.Word{Text: file, Start: word.Start, End: word.End})
	case strings.HasPrefix(word.Text, "-"):
	case strings.HasPrefix(word.Text, "$") && !strings.Contains(word.Text, " "):
		p.unknown = true
	default:
		start := min(word.Start, len(s.text.Content))
		start += len(s.text.Content[start:]) - len(strings.TrimLeft(s.text.Content[start:], `"'`))
		p.texts = append(p.texts, workspace.Text{Text: s.text.Align(word.Text, start), Path: s.path, Role: workspace.Note, Handed: true})
	}
}

func (p *prompts) addFile(s script, word shell.Word) {
	spelt := strings.Trim(word.Text, `"' `)
	path := s.resolve(spelt)
	if p.linksFiles {
		name := strings.NewReplacer("$HOME/", "~/", "${HOME}/", "~/").Replace(s.spellOut(spelt))
		p.linked = append(p.linked, workspace.Reference{Target: workspace.ToFile, Name: strings.Clone(name), Place: s.place(word.Start, word.End), Prompt: true})
		return
	}
	file, err := p.files.Read(path, files.MaxMarkdown)
	switch {
	case err == nil:
		texts := parsePage(path, file).texts(workspace.Note)
		texts[0].Handed = true
		p.texts = append(p.texts, texts...)
	case path == "" || s.makes(path):
		p.unknown = true
	default:
		p.missing = append(p.missing, workspace.Reference{Target: workspace.ToFile, Name: path, Place: s.place(word.Start, word.End), Required: true})
	}
}

// addPassed takes the arguments of a wrapper or a shell function that read as a prompt, or name one.
func (p *prompts) addPassed(s script, c *shell.Command) {
	for _, arg := range c.Operands() {
		if isProseFile(arg.Text) {
			p.addFile(s, arg)
		} else if strings.Contains(arg.Text, " ") {
			p.addArgument(s, arg)
		}
	}
}

// addCommand takes the prompts of a command, if it starts an agent or calls a function that does.
func (p *prompts) addCommand(s script, c *shell.Command) (agentCall, bool) {
	call, ok := agentCallOf(c)
	if ok {
		p.addCall(s, call)
	} else if c.Program != "" && strings.Contains(s.text.Content, c.Name.Text+"()") && p.unknown {
		p.addPassed(s, c)
	}
	return call, ok
}

// scriptTexts returns a script and the prompts that it holds. The files that it hands to agents are its references.
func (r *reading) scriptTexts(text source.Text) []workspace.Text {
	own := workspace.Text{Text: text, Path: r.Path, Role: roleOfScript(r.Path, text.Content)}
	if own.Role == workspace.Program {
		return []workspace.Text{own}
	}
	r.checkScriptLength(r.Path)
	s, found := parseScript(r.Path, text, r.dir(), nil), prompts{reading: r, linksFiles: true}
	for _, c := range s.commands {
		found.addCommand(s, c)
	}
	if own.References = found.linked; found.unknown && len(found.texts)+len(found.linked) == 0 {
		own.References = []workspace.Reference{{Target: workspace.ToFile, Name: "$PROMPT", Place: workspace.FileStart(r.Path), Prompt: true}}
	}
	return append([]workspace.Text{own}, found.texts...)
}

// roleOfScript tells shell from other source code, by the interpreter that the first line names or else by the extension.
func roleOfScript(path, content string) workspace.Role {
	first, _, _ := strings.Cut(content, "\n")
	isShell := !Entry{Path: path}.hasExtension(".py", ".js", ".mjs", ".ts", ".rb", ".pl")
	if strings.HasPrefix(first, "#!") {
		isShell = slices.ContainsFunc(strings.Fields(first), func(word string) bool { return slices.Contains(shell.Shells, shell.ProgramName(word)) })
	}
	if isShell {
		return workspace.Script
	}
	return workspace.Program
}
