package launch

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/sweepd/sweepd/internal/runtimes/commandline"
	"github.com/sweepd/sweepd/internal/text/source"
	"github.com/sweepd/sweepd/internal/text/words"
	"github.com/sweepd/sweepd/internal/wording/shell"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/reports"
)

var (
	plainWord   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\w@%+=:,./~-]+$`) })
	needsEscape = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("[\"$`\\\\]") })
	operator    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\|\|?|&&|<|[12&]?>>?(&[12]|[/~$%]\S*)?)$`) })
)

// Quote appends a blank and a word, spelt so that a shell would pass it on as it is.
func Quote(line *source.Builder, word source.Text) {
	quote := "'"
	if plainWord().MatchString(word.Content) {
		quote = ""
	} else if strings.Contains(word.Content, "'") {
		quote = `"`
		word = word.Replace(needsEscape().FindAllStringIndex(word.Content, -1), func(mark string) string { return `\` + mark })
	}
	line.Put(" "+quote, word, 0)
	line.Copy(word)
	line.Put(quote, word, len(word.Content))
}

// inlineScript returns the index of the script in "bash -c script", or -1.
func inlineScript(argv []source.Text) int {
	if shell.ProgramName(argv[0].Content) == "env" && len(argv) > 1 {
		if i := inlineScript(argv[1:]); i >= 0 {
			return i + 1
		}
	}
	flag := slices.IndexFunc(argv, func(word source.Text) bool {
		return strings.HasPrefix(word.Content, "-") && !strings.HasPrefix(word.Content, "--") && strings.Contains(word.Content, "c")
	})
	isShell := words.Listed("sh bash dash zsh ksh", shell.ProgramName(argv[0].Content))
	if !isShell || flag < 0 || flag+1 == len(argv) {
		return -1
	}
	return flag + 1
}

// FollowArgv is Follow for a program that is started with its arguments and no shell. argv must not be empty.
// It returns the same command as shell text.
func (l *Run) FollowArgv(path string, argv []source.Text, dir string, env map[string]string) (text source.Text, startsAgent bool) {
	if i := inlineScript(argv); i >= 0 {
		within := l.start()
		within.programPath = ""
		for _, word := range argv[:i] {
			if slices.Contains(shell.Shells, shell.ProgramName(word.Content)) {
				within.shell = word.Content
			}
			l.pathIsKnown = l.pathIsKnown && !readsProfile(within.shell, word.Content)
		}
		return argv[i], l.followTop(commandline.Parse(path, argv[i], dir, env), within)
	}
	if whole := argv[0]; len(argv) == 1 && strings.Contains(whole.Content, " -") && !l.Files.Exists(whole.Content) {
		if startsAgent = l.Follow(commandline.Parse(path, whole, dir, env)); startsAgent {
			l.item.Report(rule.LaunchRefused, workspace.PlaceIn(path, whole, 0, len(whole.Content)),
				l.launcher.Name+" takes this whole line for the name of a program, and finds none").Help = "Give the program and each argument apart."
		}
		return whole, startsAgent
	}
	var line source.Builder
	for _, word := range argv {
		Quote(&line, word)
	}
	if startsAgent = l.Follow(commandline.Parse(path, line.Text(), dir, env)); startsAgent {
		l.checkArgv(path, argv)
	}
	return line.Text(), startsAgent
}

// checkArgv reports the first word that is written for a shell.
func (l *Run) checkArgv(path string, argv []source.Text) {
	isShell := slices.Contains(shell.Shells, shell.ProgramName(argv[0].Content))
	for i, word := range argv {
		text, severity := word.Content, reports.Error
		isProgram := i == 0 || i == 1 && isShell
		isHome := strings.HasPrefix(text, "~/") || strings.HasPrefix(text, "$HOME/") || strings.HasPrefix(text, "${HOME}/")
		var effect string
		switch {
		case isHome && isProgram:
			effect = "is not expanded, and the program is not found"
		case isHome && !strings.Contains(text, " "):
			effect, severity = "reaches the program unexpanded", reports.Warning
		case strings.HasPrefix(text, "$("):
			effect = "is not run, and the program gets that text itself"
		case i == 0 && words.Listed("cd source . export", text):
			effect = "is no program"
		case operator().MatchString(text):
			effect, severity = "reaches the program as an argument", reports.Warning
		default:
			continue
		}
		l.item.Report(rule.LaunchRefused, workspace.PlaceIn(path, word, 0, len(text)),
			fmt.Sprintf("%s uses no shell, so %s %s", l.launcher.Name, workspace.Clip(text, 80), effect)).As(severity).
			Help = "Write paths in full, and put anything that needs a shell in a script."
		return
	}
}
