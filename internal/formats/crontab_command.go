package formats

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/wording/shell"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/reports"
)

// launch follows one crontab line through its wrapper scripts to the agent that it starts.
type launch struct {
	prompts
	item *workspace.Item
	// searchPath is cron's PATH. It is empty once a script may have changed it.
	searchPath string
	agents     int
	followed   []string
}

const mostWrappers = 16

func (l *launch) follow(s script) {
	hasTerminal, guarded := false, false
	for _, c := range s.commands {
		operands := c.Operands()
		switch {
		case c.Program == "cd" && len(operands) > 0:
			s.dir = l.changeDir(s, operands[0])
		case listed("source .", c.Program), slices.ContainsFunc(c.Env, func(e string) bool { return strings.HasPrefix(e, "PATH=") }),
			slices.Contains(shell.Shells, c.Program) && len(c.Args) > 0 && strings.HasPrefix(c.Args[0].Text, "-l"):
			l.searchPath = ""
		case listed("tmux screen script expect", c.Program):
			hasTerminal = true
		case listed("test [ command", c.Program):
			guarded = true
		case c.Program == "date" && len(operands) > 0 && listed("+%u +%w +%a +%A +%d +%-d +%e", operands[0].Text):
			l.item.Job.ChecksDay = true
		}
		if call, ok := l.addCommand(s, c); ok {
			l.checkCall(s, call, hasTerminal)
		} else if word, ok := scriptOf(c); ok {
			before := l.agents
			if l.followScript(s, word, argumentsAfter(c, word), guarded); l.agents > before {
				l.addPassed(s, c)
			}
		}
	}
}

// finish gives the item the prompts that were found.
func (l *launch) finish() {
	item := l.item
	if len(l.texts) > 0 {
		l.texts[0].Role = workspace.Prompt
	}
	item.Texts, item.References = append(item.Texts, l.texts...), append(item.References, l.missing...)
	item.Job.HasWork = item.Job.HasWork || l.unknown || len(l.missing) > 0
	// What the shell fills in at run time may hold the directive.
	item.Job.Exempt = len(l.texts) == 0 || strings.HasPrefix(l.texts[0].Content, "$")
	item.Job.SlashIsTyped = true
	if l.unknown && len(l.texts) == 0 {
		item.Unchecked = append(item.Unchecked, reports.Unchecked{What: reports.Command, Reason: "its prompt is only known at run time"})
		l.Skipped = append(l.Skipped, reports.Skipped{Path: l.Path, Reason: fmt.Sprintf("the prompt of line %d is only known at run time, so it was not checked", item.Place.Line)})
	}
}

func (l *launch) changeDir(s script, word shell.Word) string {
	dir := s.resolve(word.Text)
	if dir == "" {
		return s.dir
	}
	if worksIn(l.item.Job, dir); !s.makes(dir) {
		l.item.References = append(l.item.References, workspace.Reference{Target: workspace.ToFolder, Name: dir, Place: s.place(word.Start, word.End), Required: true})
	}
	return dir
}

// scriptOf returns the file that a command runs, if it names one by its path.
func scriptOf(c *shell.Command) (shell.Word, bool) {
	if operands := c.Operands(); len(operands) > 0 && slices.Contains(shell.Shells, c.Program) && !strings.Contains(operands[0].Text, " ") {
		return operands[0], true
	}
	isSystem := slices.ContainsFunc([]string{"/bin/", "/sbin/", "/usr/bin/", "/usr/sbin/", "/usr/lib/", "@"}, func(dir string) bool { return strings.HasPrefix(c.Name.Text, dir) })
	_, isAgent := agentNamed(c.Name.Text)
	return c.Name, strings.Contains(c.Name.Text, "/") && !isSystem && !isAgent
}

func (l *launch) followScript(s script, word shell.Word, args []string, guarded bool) {
	path := s.resolve(word.Text)
	// A crontab that is kept in a repository names scripts by where they will be installed.
	for _, candidate := range []string{filepath.Join(l.dir(), word.Text), filepath.Join(l.Root, word.Text)} {
		if path != "" && !l.files.Exists(path) && l.files.Exists(candidate) {
			path = candidate
		}
	}
	if path == "" || slices.Contains(l.followed, path) || !l.mayFollowScript() {
		return
	}
	l.followed = append(l.followed, path)
	l.checkScriptLength(path)
	reference := workspace.Reference{Target: workspace.ToScript, Name: path, Place: s.place(word.Start, word.End), Args: args, Required: !guarded && !s.makes(path)}
	if !l.files.Exists(path) {
		l.item.References = append(l.item.References, reference)
	} else if file, err := l.files.Read(path, files.MaxMarkdown); err == nil {
		l.item.References = append(l.item.References, reference)
		if roleOfScript(path, file.Text) == workspace.Script {
			l.follow(parseScript(path, file.Whole(), s.dir, withArguments(s.inherited, args)))
		}
	}
}

func argumentsAfter(c *shell.Command, script shell.Word) (args []string) {
	for _, arg := range c.Args {
		if arg.Start > script.Start {
			args = append(args, strings.Clone(arg.Text))
		}
	}
	return args
}

// withArguments adds $1 and the rest to the variables that a script is started with.
func withArguments(inherited map[string]string, args []string) map[string]string {
	const most = 9
	all := maps.Clone(inherited)
	for n := 1; n <= most; n++ {
		delete(all, strconv.Itoa(n))
		// A prompt is taken where it is written, so that its findings have a place.
		if n <= len(args) && !strings.ContainsAny(args[n-1], " $") && !isProseFile(args[n-1]) {
			all[strconv.Itoa(n)] = args[n-1]
		}
	}
	return all
}

func (l *launch) checkCall(s script, call agentCall, hasTerminal bool) {
	item, place := l.item, s.place(call.Start, call.End)
	has := func(arg string) bool {
		return slices.ContainsFunc(call.Args, func(w shell.Word) bool { return w.Text == arg })
	}
	l.agents++
	item.Model = cmp.Or(item.Model, call.model)
	item.Job.HasWork = item.Job.HasWork || len(call.FedBy) > 0 || call.needsTerminal || has("review")
	if call.needsTerminal && !hasTerminal {
		addProblem(item, "launch/interactive", reports.Error, place,
			fmt.Sprintf("Starts %s without its headless flag, and cron gives it no terminal", call.Program)).Help = call.headlessAdvice()
	} else if call.Program == "codex" && has("exec") && has("--full-auto") {
		addProblem(item, "launch/interactive", reports.Warning, place,
			"Current releases of codex reject exec --full-auto, so the job may not start").Help = "Use -s workspace-write in its place."
	}
	l.checkProgram(s, call.Name.Text, place)
}

// checkProgram reports an agent that is gone from the user's home, or is installed but not on cron's PATH.
func (l *launch) checkProgram(s script, name string, place workspace.Place) {
	if strings.Contains(name, "/") {
		if path := s.resolve(name); strings.HasPrefix(path, inHome("", ".")+"/") && name[0] != '@' && !l.files.Exists(path) {
			addProblem(l.item, "launch/missing-reference", reports.Error, place, "The program "+name+" does not exist")
		}
		return
	}
	holdsIt := func(dir string) bool { return dir != "" && l.files.Exists(filepath.Join(dir, name)) }
	if l.searchPath == "" || name == "" || slices.ContainsFunc(filepath.SplitList(l.searchPath), holdsIt) {
		return
	}
	elsewhere := []string{inHome("", ".local", "bin"), inHome("", ".npm-global", "bin"), inHome("", ".bun", "bin"), inHome("", ".claude", "local"), "/usr/local/bin", "/opt/homebrew/bin"}
	for _, version := range l.files.List(inHome("", ".nvm", "versions", "node")) {
		elsewhere = append(elsewhere, inHome("", ".nvm", "versions", "node", version.Name(), "bin"))
	}
	if i := slices.IndexFunc(elsewhere, holdsIt); i >= 0 {
		addProblem(l.item, "launch/missing-reference", reports.Error, place,
			fmt.Sprintf("%s is in %s, which is not on cron's PATH (%s)", name, elsewhere[i], l.searchPath)).Help = "Write the program's full path, or set PATH= at the top of the crontab, without $ or ~."
	}
}
