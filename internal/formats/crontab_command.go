package formats

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/files"
	"github.com/sweepd/sweepd/internal/shell"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/reports"
)

// launch follows one crontab line through its wrapper scripts to the agent that it starts.
type launch struct {
	*reading
	item *workspace.Item
	// searchPath is cron's PATH. It is empty once a script may have changed it.
	searchPath string
	agents     int
	followed   []string
}

func (l *launch) follow(s script) {
	const deepest = 4
	hasTerminal, guarded := false, false
	for _, c := range s.commands {
		operands := c.Operands()
		switch {
		case c.Program == "cd" && len(operands) > 0:
			s.dir = l.changeDir(s, operands[0])
		case c.Program == "source" || c.Program == "." || slices.ContainsFunc(c.Env, func(e string) bool { return strings.HasPrefix(e, "PATH=") }),
			slices.Contains(shell.Shells, c.Program) && len(c.Args) > 0 && strings.HasPrefix(c.Args[0].Text, "-l"):
			l.searchPath = ""
		case slices.Contains([]string{"tmux", "screen", "script", "expect"}, c.Program):
			hasTerminal = true
		case c.Program == "test" || c.Program == "[" || c.Program == "command":
			guarded = true
		case c.Program == "date":
			l.item.Job.ChecksDay = l.item.Job.ChecksDay || guarded || c.Piped && strings.Contains(s.text.Content, "[")
		}
		if call, ok := agentCallOf(c); ok {
			l.addCall(s, call, hasTerminal)
		} else if word, ok := scriptOf(c); ok && len(l.followed) < deepest*deepest {
			l.followScript(s, word, guarded)
		}
	}
}

func (l *launch) changeDir(s script, word shell.Word) string {
	dir := s.resolve(word.Text)
	if dir == "" {
		return s.dir
	}
	worksIn(l.item.Job, dir)
	l.item.References = append(l.item.References, workspace.Reference{Target: workspace.ToFolder, Name: dir, Place: s.place(word.Start, word.End), Required: true})
	return dir
}

// scriptOf returns the file that a command runs, if it names one by its path.
func scriptOf(c *shell.Command) (shell.Word, bool) {
	if operands := c.Operands(); len(operands) > 0 && slices.Contains(shell.Shells, c.Program) && !strings.Contains(operands[0].Text, " ") {
		return operands[0], true
	}
	isSystem := slices.ContainsFunc([]string{"/bin/", "/sbin/", "/usr/bin/", "/usr/sbin/", "/usr/lib/"}, func(dir string) bool { return strings.HasPrefix(c.Name.Text, dir) })
	return c.Name, strings.Contains(c.Name.Text, "/") && !isSystem
}

func (l *launch) followScript(s script, word shell.Word, guarded bool) {
	path := s.resolve(word.Text)
	// A crontab that is kept in a repository names scripts by where they will be installed.
	for _, candidate := range []string{filepath.Join(l.dir(), word.Text), filepath.Join(l.Root, word.Text)} {
		if path != "" && !l.files.Exists(path) && l.files.Exists(candidate) {
			path = candidate
		}
	}
	if path == "" || slices.Contains(l.followed, path) {
		return
	}
	l.followed = append(l.followed, path)
	reference := workspace.Reference{Target: workspace.ToScript, Name: path, Place: s.place(word.Start, word.End), Required: !guarded}
	if !l.files.Exists(path) {
		l.item.References = append(l.item.References, reference)
	} else if file, err := l.files.Read(path, files.MaxMarkdown); err == nil {
		l.item.References = append(l.item.References, reference)
		l.follow(parseScript(path, file.Whole(), s.dir))
	}
}

func (l *launch) addCall(s script, call agentCall, hasTerminal bool) {
	item := l.item
	l.agents++
	item.Model = cmp.Or(item.Model, call.model)
	texts, missing := l.promptOf(s, call)
	if len(texts) > 0 && !slices.ContainsFunc(item.Texts, func(t workspace.Text) bool { return t.Role == workspace.Prompt }) {
		texts[0].Role = workspace.Prompt
	}
	item.Texts, item.References = append(item.Texts, texts...), append(item.References, missing...)
	item.Job.HasWork = item.Job.HasWork || len(missing) > 0 || len(call.FedBy) > 0 || call.needsTerminal || slices.ContainsFunc(call.Args, func(w shell.Word) bool { return w.Text == "review" })
	// What the shell fills in at run time may hold the directive.
	item.Job.Exempt = item.Job.Exempt || len(texts) == 0 || strings.HasPrefix(texts[0].Content, "$")
	item.Job.SlashIsTyped = true

	place := s.place(call.Start, call.End)
	if call.needsTerminal && !hasTerminal {
		addProblem(item, "launch/interactive", reports.Error, place,
			fmt.Sprintf("Starts %s without its headless flag, and cron gives it no terminal", call.Program)).Help = call.headlessAdvice()
	}
	l.checkPath(call, place)
}

// checkPath reports a program that is installed for the user but not on cron's PATH.
func (l *launch) checkPath(call agentCall, place workspace.Place) {
	name := call.Name.Text
	if l.searchPath == "" || strings.Contains(name, "/") {
		return
	}
	holdsIt := func(dir string) bool { return dir != "" && l.files.Exists(filepath.Join(dir, name)) }
	if slices.ContainsFunc(filepath.SplitList(l.searchPath), holdsIt) {
		return
	}
	elsewhere := []string{inHome("", ".local", "bin"), inHome("", ".npm-global", "bin"), inHome("", ".bun", "bin"), inHome("", ".claude", "local"), "/usr/local/bin", "/opt/homebrew/bin"}
	if i := slices.IndexFunc(elsewhere, holdsIt); i >= 0 {
		addProblem(l.item, "launch/missing-reference", reports.Error, place,
			fmt.Sprintf("%s is in %s, which is not on cron's PATH (%s)", name, elsewhere[i], l.searchPath)).Help = "Write the program's full path, or set PATH= at the top of the crontab, without $ or ~."
	}
}
