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
	"time"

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

// Run is the state of following the commands of one job.
type Run struct {
	prompts
	launcher Launcher
	item     reader.Item
	// pathIsKnown is false once a script may have changed PATH.
	pathIsKnown bool
	// programs has an entry for each call of an agent.
	programs                []string
	followed, logs, written []string
	// earlierLogs maps the newest of a series of logs to those before it, the latest first.
	earlierLogs map[string][]string
	// isUnlimited marks a call that no timeout command ends.
	isUnlimited, isLocked bool
}

// scope is what a command takes over from those that start it.
type scope struct {
	shell, programPath string
	isLimited          bool
	limit              time.Duration
}

// Begin starts on a job. Call Finish after its last command.
func Begin(r *reader.Reading, item reader.Item, launcher Launcher) *Run {
	pathIsKnown := launcher.SearchPath != ""
	return &Run{
		prompts: prompts{Reading: r}, launcher: launcher, item: item, pathIsKnown: pathIsKnown,
		logs: slices.Clone(launcher.Logs), earlierLogs: map[string][]string{},
	}
}

// Follow gives the job the prompts, model and references of a command, and reports whether the command starts an agent.
func (l *Run) Follow(command commandline.Script) bool { return l.followTop(command, l.start()) }

func (l *Run) start() scope {
	return scope{shell: l.launcher.Shell, programPath: l.launcher.ProgramPath}
}

func (l *Run) followTop(s commandline.Script, within scope) bool {
	before := len(l.programs)
	l.pathIsKnown = l.pathIsKnown && s.Inherited["BASH_ENV"] == ""
	l.follow(s, within)
	return len(l.programs) > before
}

const mostWrappers = 16

// wrappersOf lists the commands before the one at index that run it, the outermost first.
func wrappersOf(commands []*shell.Command, index int) (wrappers []*shell.Command) {
	const nearest = 32
	for _, c := range commands[max(index-nearest, 0):index] {
		if c.Program != "" && c.Start <= commands[index].Start && c.End >= commands[index].End {
			wrappers = append(wrappers, c)
		}
	}
	return wrappers
}

// inside returns the scope within the commands.
func (within scope) inside(s commandline.Script, commands []*shell.Command) scope {
	for _, c := range commands {
		if slices.Contains(shell.Shells, c.Program) {
			within.shell = c.Name.Text
		} else if words.Listed("timeout gtimeout", c.Program) {
			within.isLimited, within.limit = true, timeLimit(s, c)
		}
	}
	return within
}

func (l *Run) follow(s commandline.Script, outer scope) {
	hasTerminal, guarded := false, false
	exported := map[string]string{}
	// These matter only if an agent is started after them.
	var faults workspace.Findings
	var redirections []*shell.Command
	var detours []detour
	shape := layoutOf(s)
	commands := shape.inRunOrder(s.Commands)
	for i, c := range commands {
		detours, s = shape.leave(detours, s, c)
		operands, around := c.Operands(), append(wrappersOf(commands, i), c)
		within := outer.inside(s, around)
		l.pathIsKnown = l.pathIsKnown && !mayChangePath(c)
		switch {
		case words.Listed("cd pushd", c.Program):
			if subshell, ok := shape.subshellOf(c); ok {
				detours = append(detours, detour{subshell, s})
			}
			s = l.changeDir(s, c)
		case words.Listed("source .", c.Program):
			if fault, found := l.checkDash(s, c, within); found {
				faults.Add(fault)
			}
			s.Inherited = l.withSourced(s, c)
		case c.Program == "" && strings.HasPrefix(s.Text.Content[min(c.Start, len(s.Text.Content)):], "export "):
			addAssignments(exported, s, c)
		case c.Program == "exec" && len(c.Args) == 0:
			redirections = append(redirections, c)
		case c.Program == "flock":
			l.isLocked = true
		case words.Listed("tmux screen script expect", c.Program):
			hasTerminal = true
		case words.Listed("test [ command", c.Program):
			guarded = true
		case c.Program == "date" && len(operands) > 0 && words.Listed("+%u +%w +%a +%A +%d +%-d +%e", operands[0].Text):
			l.item.Job.ChecksDay = true
		}
		before := len(l.programs)
		if call, ok := l.addCommand(s, c); ok {
			l.checkCall(s, call, within, hasTerminal)
		} else if word, ok := l.scriptOf(c); ok {
			env := map[string]string{}
			maps.Copy(env, s.Inherited)
			maps.Copy(env, exported)
			addAssignments(env, s, c)
			if l.followScript(s, c, word, env, within, guarded); len(l.programs) > before {
				l.addPassed(s, c)
			}
		}
		if l.noteWritten(c, operands); len(l.programs) == before {
			continue
		}
		l.item.Problems, faults = append(l.item.Problems, faults...), nil
		if next := commands[min(i+1, len(commands)-1)]; next.Program == "tee" && c.Piped {
			around = append(around, next)
		}
		l.noteLogs(s, append(around, redirections...)...)
	}
}

func addAssignments(env map[string]string, s commandline.Script, c *shell.Command) {
	for _, assignment := range c.Env {
		// A prompt is taken where it is written, so that its findings have a place.
		if name, value, _ := strings.Cut(assignment, "="); !strings.Contains(s.SpellOut(value), " ") {
			env[name] = s.SpellOut(value)
		}
	}
}

// Finish gives the job the prompts and the failed runs that were found, and reports whether it starts an agent.
func (l *Run) Finish() bool {
	if len(l.programs) == 0 {
		return false
	}
	l.readLogs()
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
	return true
}

func (l *Run) changeDir(s commandline.Script, c *shell.Command) commandline.Script {
	args := slices.DeleteFunc(slices.Clone(c.Args), func(arg shell.Word) bool { return words.Listed("-L -P --", arg.Text) })
	word, job := append(args, shell.Word{Text: "~", Start: c.Start, End: c.End})[0], l.item.Job
	dir := s.Resolve(word.Text)
	if c.Piped {
		// In $(cd … && pwd) the script itself stays where it is, but it will name files from there.
		if dir != "" {
			job.Dirs = append(job.Dirs, dir)
		}
		return s
	}
	if dir == "" || word.Text == "-" {
		s.DirUnknown = true
		return s
	}
	isRelative := !filepath.IsAbs(paths.Expand(s.SpellOut(word.Text), ""))
	switch s.DirUnknown = s.DirUnknown && isRelative; {
	case s.DirUnknown:
	case job.Disposable || len(l.programs) > 0:
		job.Dirs = append(job.Dirs, dir)
	default:
		reader.WorksIn(job, dir)
	}
	if mustExist := !job.Disposable && !s.DirUnknown; mustExist && !s.Makes(dir) {
		l.item.References = append(l.item.References,
			workspace.Reference{Target: workspace.ToFolder, Name: dir, Place: s.Place(word.Start, word.End), Required: true})
	}
	s.Dir = dir
	return s
}

// scriptOf returns the file that a command runs, if it names one by its path.
func (l *Run) scriptOf(c *shell.Command) (shell.Word, bool) {
	if operands := c.Operands(); len(operands) > 0 && slices.Contains(shell.Shells, c.Program) && !strings.Contains(operands[0].Text, " ") {
		return operands[0], true
	}
	systemDirs := []string{"/bin/", "/sbin/", "/usr/bin/", "/usr/sbin/", "/usr/lib/", "@"}
	isSystem := slices.ContainsFunc(systemDirs, func(dir string) bool { return strings.HasPrefix(c.Name.Text, dir) })
	isAgent := l.CLIs().Knows(c.Name.Text)
	return c.Name, strings.Contains(c.Name.Text, "/") && !isSystem && !isAgent
}

func (l *Run) followScript(s commandline.Script, c *shell.Command, word shell.Word, env map[string]string, within scope, guarded bool) {
	path, args := s.Resolve(word.Text), argumentsAfter(c, word)
	// A job that is kept in a repository names scripts by where they will be installed.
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
		Place: s.Place(word.Start, word.End), Args: args, Required: !guarded && !s.DirUnknown && !s.Makes(path)}
	if !l.Files.Exists(path) {
		l.item.References = append(l.item.References, reference)
	} else if file, err := l.Files.Read(path, files.MaxMarkdown); err == nil {
		l.item.References = append(l.item.References, reference)
		if roleOfScript(path, file.Text) != workspace.Script {
			return
		}
		if command, _ := interpreterOf(file.Text); len(command) > 0 && word == c.Name {
			within.shell = command[0]
			l.pathIsKnown = l.pathIsKnown && !readsProfile(command[0], command[len(command)-1])
		}
		within.programPath = ""
		script := commandline.Parse(path, file.Whole(), s.Dir, withArguments(env, args))
		script.DirUnknown = s.DirUnknown
		l.follow(script, within)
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

func (l *Run) checkCall(s commandline.Script, call commandline.Call, within scope, hasTerminal bool) {
	item, place := l.item, s.Place(call.Start, call.End)
	l.programs = append(l.programs, call.Program)
	item.Job.Timeout = cmp.Or(item.Job.Timeout, within.limit)
	l.isUnlimited = l.isUnlimited || !within.isLimited
	item.Model = cmp.Or(item.Model, call.Model)
	item.Job.HasWork = item.Job.HasWork || len(call.FedBy) > 0 || call.NeedsTerminal || call.Has("review")
	if call.NeedsTerminal && !hasTerminal {
		item.Report(rule.LaunchInteractive, place,
			fmt.Sprintf("Starts %s without its headless flag, and %s gives it no terminal", call.Program, l.launcher.Name)).Help = call.HeadlessAdvice()
	}
	if program, _ := l.Runtimes.Program(call.Program); program.Started != nil {
		program.Started(reader.Start{Reading: l.Reading, Item: item, Script: s, Call: call, Written: l.written, AsRoot: l.launcher.AsRoot})
	}
	l.checkProgram(s, call, within, place)
}
