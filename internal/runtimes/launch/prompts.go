package launch

import (
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/runtimes/commandline"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/source"
	"github.com/sweepd/sweepd/internal/text/words"
	"github.com/sweepd/sweepd/internal/wording/shell"
	"github.com/sweepd/sweepd/internal/workspace"
)

// prompts collects what a script hands its agents.
type prompts struct {
	*reader.Reading
	texts []workspace.Text
	// missing are the prompt files that are not there.
	missing []workspace.Reference
	// linksFiles has prompt files listed in linked, to be opened by whoever knows the script's arguments, and not read.
	linksFiles bool
	linked     []workspace.Reference
	// unknown is set when some prompt is only known at run time.
	unknown bool
}

func (p *prompts) addCall(s commandline.Script, call commandline.Call) {
	for _, word := range call.Prompts {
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
				if len(call.Prompts) == 0 || isProseFile(file.Text) {
					p.addFile(s, file)
				}
			}
		case piped && len(operands) > 0 && words.Listed("echo printf", c.Program):
			p.addArgument(s, operands[len(operands)-1])
		}
	}
}

func isProseFile(name string) bool {
	return reader.Entry{Path: name}.HasExtension(".md", ".txt", ".prompt")
}

func (p *prompts) addArgument(s commandline.Script, word shell.Word) {
	if value, ok := s.Variable(word.Text); ok {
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
		start := min(word.Start, len(s.Text.Content))
		start += len(s.Text.Content[start:]) - len(strings.TrimLeft(s.Text.Content[start:], `"'`))
		p.texts = append(p.texts, workspace.Text{Text: s.Text.Align(word.Text, start), Path: s.Path, Role: workspace.Note, Handed: true})
	}
}

func (p *prompts) addFile(s commandline.Script, word shell.Word) {
	spelt := strings.Trim(word.Text, `"' `)
	path := s.Resolve(spelt)
	if p.linksFiles {
		name := strings.NewReplacer("$HOME/", "~/", "${HOME}/", "~/").Replace(s.SpellOut(spelt))
		p.linked = append(p.linked, workspace.Reference{Target: workspace.ToFile, Name: strings.Clone(name), Place: s.Place(word.Start, word.End), Prompt: true})
		return
	}
	file, err := p.Files.Read(path, files.MaxMarkdown)
	switch {
	case err == nil:
		texts := reader.ParsePage(path, file).Texts(workspace.Note)
		texts[0].Handed = true
		p.texts = append(p.texts, texts...)
	case path == "" || s.Makes(path):
		p.unknown = true
	default:
		p.missing = append(p.missing, workspace.Reference{Target: workspace.ToFile, Name: path, Place: s.Place(word.Start, word.End), Required: true})
	}
}

// addPassed takes the arguments of a wrapper or a shell function that read as a prompt, or name one.
func (p *prompts) addPassed(s commandline.Script, c *shell.Command) {
	for _, arg := range c.Operands() {
		if isProseFile(arg.Text) {
			p.addFile(s, arg)
		} else if strings.Contains(arg.Text, " ") {
			p.addArgument(s, arg)
		}
	}
}

// addCommand takes the prompts of a command, if it starts an agent or calls a function that does.
func (p *prompts) addCommand(s commandline.Script, c *shell.Command) (commandline.Call, bool) {
	call, ok := p.CLIs().CallOf(c)
	if ok {
		p.addCall(s, call)
	} else if c.Program != "" && strings.Contains(s.Text.Content, c.Name.Text+"()") && p.unknown {
		p.addPassed(s, c)
	}
	return call, ok
}

// ScriptTexts returns a script and the prompts that it holds. The files that it hands to agents are its references.
func ScriptTexts(r *reader.Reading, text source.Text) []workspace.Text {
	own := workspace.Text{Text: text, Path: r.Path, Role: roleOfScript(r.Path, text.Content)}
	if own.Role == workspace.Program {
		return []workspace.Text{own}
	}
	checkScriptLength(r, r.Path)
	s, found := commandline.Parse(r.Path, text, r.Dir(), nil), prompts{Reading: r, linksFiles: true}
	for _, c := range s.Commands {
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
	isShell := !reader.Entry{Path: path}.HasExtension(".py", ".js", ".mjs", ".ts", ".rb", ".pl")
	if strings.HasPrefix(first, "#!") {
		isShell = slices.ContainsFunc(strings.Fields(first), func(word string) bool { return slices.Contains(shell.Shells, shell.ProgramName(word)) })
	}
	if isShell {
		return workspace.Script
	}
	return workspace.Program
}
