// Package launch follows a launcher's command through its wrapper scripts to the agent that it starts.
package launch

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/disk/paths"
	"github.com/sweepd/sweepd/internal/runtimes/commandline"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/words"
	"github.com/sweepd/sweepd/internal/wording/shell"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/reports"
)

// Follow gives a job the prompts, model and references of a command, and reports whether the command starts an agent.
func Follow(r *reader.Reading, item reader.Item, command commandline.Script, searchPath string) bool {
	l := launch{prompts: prompts{Reading: r}, item: item, searchPath: searchPath}
	if l.follow(command); l.agents > 0 {
		l.finish()
	}
	return l.agents > 0
}

// launch is the state of following one command.
type launch struct {
	prompts
	item reader.Item
	// searchPath is cron's PATH. It is empty once a script may have changed it.
	searchPath string
	agents     int
	followed   []string
}

const mostWrappers = 16

func (l *launch) follow(s commandline.Script) {
	hasTerminal, guarded := false, false
	for _, c := range s.Commands {
		operands := c.Operands()
		switch {
		case c.Program == "cd" && len(operands) > 0:
			s.Dir = l.changeDir(s, operands[0])
		case words.Listed("source .", c.Program), slices.ContainsFunc(c.Env, func(e string) bool { return strings.HasPrefix(e, "PATH=") }),
			slices.Contains(shell.Shells, c.Program) && len(c.Args) > 0 && strings.HasPrefix(c.Args[0].Text, "-l"):
			l.searchPath = ""
		case words.Listed("tmux screen script expect", c.Program):
			hasTerminal = true
		case words.Listed("test [ command", c.Program):
			guarded = true
		case c.Program == "date" && len(operands) > 0 && words.Listed("+%u +%w +%a +%A +%d +%-d +%e", operands[0].Text):
			l.item.Job.ChecksDay = true
		}
		if call, ok := l.addCommand(s, c); ok {
			l.checkCall(s, call, hasTerminal)
		} else if word, ok := l.scriptOf(c); ok {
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
	item.Job.Skills.SlashIsTyped = true
	if l.unknown && len(l.texts) == 0 {
		item.LeaveUnchecked(reports.Command, "its prompt is only known at run time")
		l.Skipf("the prompt of line %d is only known at run time, so it was not checked", item.Place.Line)
	}
}

func (l *launch) changeDir(s commandline.Script, word shell.Word) string {
	dir := s.Resolve(word.Text)
	if dir == "" {
		return s.Dir
	}
	if reader.WorksIn(l.item.Job, dir); !s.Makes(dir) {
		l.item.References = append(l.item.References,
			workspace.Reference{Target: workspace.ToFolder, Name: dir, Place: s.Place(word.Start, word.End), Required: true})
	}
	return dir
}

// scriptOf returns the file that a command runs, if it names one by its path.
func (l *launch) scriptOf(c *shell.Command) (shell.Word, bool) {
	if operands := c.Operands(); len(operands) > 0 && slices.Contains(shell.Shells, c.Program) && !strings.Contains(operands[0].Text, " ") {
		return operands[0], true
	}
	systemDirs := []string{"/bin/", "/sbin/", "/usr/bin/", "/usr/sbin/", "/usr/lib/", "@"}
	isSystem := slices.ContainsFunc(systemDirs, func(dir string) bool { return strings.HasPrefix(c.Name.Text, dir) })
	isAgent := l.CLIs().Knows(c.Name.Text)
	return c.Name, strings.Contains(c.Name.Text, "/") && !isSystem && !isAgent
}

func (l *launch) followScript(s commandline.Script, word shell.Word, args []string, guarded bool) {
	path := s.Resolve(word.Text)
	// A crontab that is kept in a repository names scripts by where they will be installed.
	for _, candidate := range []string{filepath.Join(l.Dir(), word.Text), filepath.Join(l.Root, word.Text)} {
		if path != "" && !l.Files.Exists(path) && l.Files.Exists(candidate) {
			path = candidate
		}
	}
	if path == "" || slices.Contains(l.followed, path) || !l.mayFollowScript() {
		return
	}
	l.followed = append(l.followed, path)
	checkScriptLength(l.Reading, path)
	reference := workspace.Reference{Target: workspace.ToScript, Name: path,
		Place: s.Place(word.Start, word.End), Args: args, Required: !guarded && !s.Makes(path)}
	if !l.Files.Exists(path) {
		l.item.References = append(l.item.References, reference)
	} else if file, err := l.Files.Read(path, files.MaxMarkdown); err == nil {
		l.item.References = append(l.item.References, reference)
		if roleOfScript(path, file.Text) == workspace.Script {
			l.follow(commandline.Parse(path, file.Whole(), s.Dir, withArguments(s.Inherited, args)))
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

func (l *launch) checkCall(s commandline.Script, call commandline.Call, hasTerminal bool) {
	item, place := l.item, s.Place(call.Start, call.End)
	l.agents++
	item.Model = cmp.Or(item.Model, call.Model)
	item.Job.HasWork = item.Job.HasWork || len(call.FedBy) > 0 || call.NeedsTerminal || call.Has("review")
	if call.NeedsTerminal && !hasTerminal {
		item.Report(rule.LaunchInteractive, place,
			fmt.Sprintf("Starts %s without its headless flag, and cron gives it no terminal", call.Program)).Help = call.HeadlessAdvice()
	}
	if program, _ := l.Runtimes.Program(call.Program); program.Started != nil {
		program.Started(reader.Start{Reading: l.Reading, Item: item, Script: s, Call: call})
	}
	l.checkProgram(s, call.Name.Text, place)
}

// checkProgram reports an agent that is gone from the user's home, or is installed but not on cron's PATH.
func (l *launch) checkProgram(s commandline.Script, name string, place workspace.Place) {
	if strings.Contains(name, "/") {
		if path := s.Resolve(name); strings.HasPrefix(path, paths.InHome("", ".")+"/") && name[0] != '@' && !l.Files.Exists(path) {
			l.item.Report(rule.LaunchMissingReference, place, "The program "+name+" does not exist")
		}
		return
	}
	holdsIt := func(dir string) bool { return dir != "" && l.Files.Exists(filepath.Join(dir, name)) }
	if l.searchPath == "" || name == "" || slices.ContainsFunc(filepath.SplitList(l.searchPath), holdsIt) {
		return
	}
	home := paths.InHome("", ".")
	elsewhere := []string{home + "/.local/bin", home + "/.npm-global/bin", home + "/.bun/bin", home + "/.claude/local", "/usr/local/bin", "/opt/homebrew/bin"}
	for _, version := range l.Files.List(paths.InHome("", ".nvm", "versions", "node")) {
		elsewhere = append(elsewhere, paths.InHome("", ".nvm", "versions", "node", version.Name(), "bin"))
	}
	if i := slices.IndexFunc(elsewhere, holdsIt); i >= 0 {
		l.item.Report(rule.LaunchMissingReference, place,
			fmt.Sprintf("%s is in %s, which is not on cron's PATH (%s)", name, elsewhere[i], l.searchPath)).
			Help = "Write the program's full path, or set PATH= at the top of the crontab, without $ or ~."
	}
}
