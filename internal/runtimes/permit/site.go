package permit

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/disk/paths"
	"github.com/sweepd/sweepd/internal/runtimes/commandline"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/words"
	"github.com/sweepd/sweepd/internal/wording/shell"
)

// Site is where and how a launcher runs an agent.
type Site struct {
	reader.Start
	commandline.Arguments
	// Home is empty on a machine that is made for the run.
	Home string
	// Folder is the working folder.
	Folder string
	// Unknown, if set, says why the settings that will apply cannot be seen from here.
	Unknown Unknown
}

// SiteOf works out the site of a call.
func SiteOf(s reader.Start) Site {
	site := Site{Start: s, Arguments: s.Script.ArgumentsOf(s.Call), Folder: s.Script.Dir}
	isDisposable := s.Item.Job.Disposable
	if !isDisposable {
		site.Home = cmp.Or(site.PathIn("HOME"), paths.InHome("", "."))
	}
	switch {
	case s.Call.Name.Text == "" && !isDisposable, slices.ContainsFunc(s.Script.Commands, site.isCarriedOffBy):
		site.Unknown = "another program starts the agent, perhaps elsewhere or as another user"
	case s.Script.DirUnknown, slices.ContainsFunc(s.Script.Commands, site.isMovedBy), !s.Files.Exists(site.Folder):
		site.Unknown = "the folder that it runs in is only known at run time"
	case site.Open:
		site.Unknown = "some of the agent's flags are only known at run time"
	}
	return site
}

// DoubtIfWritten makes the settings unknown if the job itself writes one of the named files or folders before the call.
func (s *Site) DoubtIfWritten(names string) {
	if slices.ContainsFunc(s.Written, func(name string) bool { return words.Listed(names, name) }) {
		s.Unknown = cmp.Or(s.Unknown, "an earlier command of the job writes the agent's settings")
	}
}

func (s Site) isCarriedOffBy(c *shell.Command) bool {
	encloses := c.Start <= s.Call.Start && s.Call.Start < c.End
	return encloses && words.Listed("ssh sudo su doas runuser docker podman kubectl tmux screen script", c.Program)
}

// isMovedBy reports whether a command goes to a folder that cannot be worked out, before the call.
func (s Site) isMovedBy(c *shell.Command) bool {
	if c.Start >= s.Call.Start || c.Piped {
		return false
	}
	operands := c.Operands()
	return c.Program == "pushd" || c.Program == "cd" && len(operands) > 0 && s.Script.Resolve(operands[0].Text) == ""
}

// Variable is the value that the call's environment gives a name, or "".
func (s Site) Variable(name string) string {
	value, ok := s.Script.Variable("$" + name)
	if !ok {
		return ""
	}
	return strings.Clone(strings.Trim(value.Text, `"'`))
}

// PathIn is Variable for a path.
func (s Site) PathIn(name string) string {
	if value := s.Variable(name); value != "" {
		return s.Script.Resolve(value)
	}
	return ""
}

// InHome is a runtime's folder: the one that a variable names, or else name in the home. It is empty without either.
func (s Site) InHome(variable, name string) string {
	switch named := s.PathIn(variable); {
	case named != "":
		return named
	case s.Home == "":
		return ""
	case s.Home == paths.InHome("", "."):
		return paths.InHome(variable, name)
	}
	return filepath.Join(s.Home, name)
}

// Join is filepath.Join that keeps an unknown folder unknown.
func Join(dir string, names ...string) string {
	if dir == "" {
		return ""
	}
	return filepath.Join(dir, filepath.Join(names...))
}

// GitRoot returns the top of the checkout that holds dir, or "".
func GitRoot(tracker *files.Tracker, dir string) string {
	for ; filepath.IsAbs(dir) && dir != "/"; dir = filepath.Dir(dir) {
		if tracker.Exists(filepath.Join(dir, ".git")) {
			return dir
		}
	}
	return ""
}

// UpToGitRoot lists dir and the folders above it in its checkout, the nearest first.
func UpToGitRoot(tracker *files.Tracker, dir string) (dirs []string) {
	if dir == "" {
		return nil
	}
	for top := cmp.Or(GitRoot(tracker, dir), dir); dir != top; dir = filepath.Dir(dir) {
		dirs = append(dirs, dir)
	}
	return append(dirs, dir)
}

// FilesIn lists the files in dir that have an extension, in order of name.
func FilesIn(tracker *files.Tracker, dir, extension string) (found []string) {
	if dir == "" {
		return nil
	}
	for _, entry := range tracker.List(dir) {
		if filepath.Ext(entry.Name()) == extension {
			found = append(found, filepath.Join(dir, entry.Name()))
		}
	}
	return found
}

// IsInside reports whether path lies in one of the folders.
func IsInside(path string, folders []string) bool {
	return slices.ContainsFunc(folders, func(dir string) bool { return dir != "" && files.IsUnder(dir, path) })
}
