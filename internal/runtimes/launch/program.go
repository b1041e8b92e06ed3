package launch

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/disk/paths"
	"github.com/sweepd/sweepd/internal/runtimes/commandline"
	"github.com/sweepd/sweepd/internal/text/words"
	"github.com/sweepd/sweepd/internal/wording/shell"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/reports"
)

// readsProfile reports whether a shell that is given this argument reads start-up files, which may set PATH.
func readsProfile(program, arg string) bool {
	isShort := strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--")
	return words.Listed("zsh fish su", shell.ProgramName(program)) || arg == "--login" || isShort && strings.ContainsAny(arg, "li")
}

func mayChangePath(c *shell.Command) bool {
	if slices.Contains(shell.Shells, c.Program) && len(c.Args) > 0 && readsProfile(c.Program, c.Args[0].Text) {
		return true
	}
	setsPath := slices.ContainsFunc(c.Env, func(e string) bool { return strings.HasPrefix(e, "PATH=") })
	return setsPath || words.Listed("source . eval sudo doas ssh npx bunx", c.Program)
}

// interpreterOf returns the program that a script's first line names, and whether env is to look for it.
func interpreterOf(content string) (command []string, isSought bool) {
	first, _, _ := strings.Cut(content, "\n")
	rest, hasMark := strings.CutPrefix(first, "#!")
	if command = strings.Fields(rest); !hasMark || len(command) == 0 {
		return nil, false
	}
	if filepath.Base(command[0]) != "env" {
		return command, false
	}
	command = command[1:]
	if len(command) > 0 && command[0] == "-S" {
		command = command[1:]
	}
	return command, len(command) > 0 && !strings.ContainsAny(command[0], "/=")
}

// checkProgram reports an agent that is gone from the user's home, or that the launcher will not find.
func (l *Run) checkProgram(s commandline.Script, call commandline.Call, within scope, place workspace.Place) {
	name := call.Name.Text
	if name == "" || name[0] == '@' || l.item.Job.Disposable {
		return
	}
	var path string
	isStartedItself := within.programPath != "" && call.Name.Start == s.Commands[0].Name.Start
	switch {
	case strings.Contains(name, "/"):
		if path = s.Resolve(name); strings.HasPrefix(path, paths.InHome("", ".")+"/") && !l.Files.Exists(path) {
			l.item.Report(rule.LaunchMissingReference, place, "The program "+name+" does not exist")
		}
	case isStartedItself:
		if path = l.find(name, filepath.SplitList(within.programPath)); path == "" {
			l.reportOffPath(name, name, place, within.programPath, reports.Error)
		}
	case l.pathIsKnown:
		if path = l.find(name, filepath.SplitList(l.launcher.SearchPath)); path == "" {
			l.reportOffPath(name, name, place, l.launcher.SearchPath, l.pathSeverity())
		}
	}
	if path == "" || !l.pathIsKnown {
		return
	}
	head, _ := l.Files.Head(path, 128)
	if command, isSought := interpreterOf(head); isSought && l.find(command[0], filepath.SplitList(l.launcher.SearchPath)) == "" {
		subject := fmt.Sprintf("%s, which runs %s,", workspace.Clip(command[0], 40), call.Program)
		l.reportOffPath(command[0], subject, place, l.launcher.SearchPath, l.pathSeverity())
	}
}

func (l *Run) pathSeverity() reports.Severity {
	if l.launcher.PathVaries {
		return reports.Warning
	}
	return reports.Error
}

func (l *Run) find(name string, dirs []string) string {
	for _, dir := range dirs {
		if path := filepath.Join(dir, name); filepath.IsAbs(dir) && l.Files.Exists(path) {
			return path
		}
	}
	return ""
}

// reportOffPath needs to find the program elsewhere. One that is nowhere suggests that the job is meant for another machine.
func (l *Run) reportOffPath(name, subject string, place workspace.Place, searched string, severity reports.Severity) {
	var dirs []string
	for dir := range strings.FieldsSeq(".local/bin .npm-global/bin .bun/bin .claude/local .volta/bin .cargo/bin .opencode/bin .local/share/pnpm bin") {
		dirs = append(dirs, paths.InHome("", dir))
	}
	dirs = append(dirs, "/usr/local/bin", "/opt/homebrew/bin", "/home/linuxbrew/.linuxbrew/bin", "/snap/bin")
	for _, version := range l.Files.List(paths.InHome("", ".nvm", "versions", "node")) {
		dirs = append(dirs, paths.InHome("", ".nvm", "versions", "node", version.Name(), "bin"))
	}
	if path := l.find(name, slices.Concat(dirs, filepath.SplitList(l.launcher.SearchPath), []string{"/usr/bin"})); path != "" {
		l.item.Report(rule.LaunchMissingReference, place,
			fmt.Sprintf("%s is in %s, which is not on %s's PATH (%s)", subject, filepath.Dir(path), l.launcher.Name, workspace.Clip(searched, 300))).
			As(severity).Help = l.launcher.PathAdvice
	}
}
