package timers

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os/user"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/runtimes/launch"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/source"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/reports"
)

const defaultPath = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"

// service is the state of reading what a timer starts.
type service struct {
	manager
	unit
	item  reader.Item
	known specifiers
	env   map[string]string
	// setsPath marks a PATH of the unit's own, and hidesPath a file that could not be read and may set one.
	setsPath, hidesPath bool
}

// readService reports whether the service starts an agent.
func (m manager) readService(item reader.Item, name unitName, settings unit) bool {
	account := settings.last("Service.User")
	// A unit that is not installed is a user's unless it says whom to run as.
	m.isUser = m.isUser || !m.isInstalled && !account.isSet()
	s := service{manager: m, unit: settings, item: item, known: m.specifiers(name, "root", "/root"), env: map[string]string{"PATH": defaultPath}}
	home, dir := "/root", "/"
	if m.isUser {
		home, dir, s.known = m.home, m.home, m.specifiers(name, m.userName(), m.home)
		s.env["HOME"] = home
	} else if account.isSet() {
		home = m.home
		if found, err := user.Lookup(s.expand(account)); err == nil {
			home, s.env["HOME"] = found.HomeDir, found.HomeDir
		}
	}
	job := item.Job
	job.Skills.Dirs, job.Skills.CommandDirs = reader.SkillHomes(home), reader.CommandHomes(home)
	s.readEnvironment()
	dir = cmp.Or(s.readFolder(home), dir)
	limitKey, limitKeys := "RuntimeMaxSec", "Service.RuntimeMaxSec"
	if s.last("Service.Type").String() == "oneshot" {
		limitKey, limitKeys = "TimeoutStartSec", "Service.TimeoutStartSec Service.TimeoutSec"
	}
	job.Timeout, _ = timeSpan(s.last(limitKeys).String())
	hasLimit := job.Timeout > 0

	run := launch.Begin(m.Reading, item, s.launcher())
	var first setting
	for _, key := range []string{"Service.ExecStartPre", "Service.ExecStart", "Service.ExecStartPost"} {
		for _, command := range s.list(key) {
			if s.follow(run, command, dir) && !first.isSet() {
				first = command
			}
		}
	}
	job.Dirs = append(job.Dirs, m.Dir(), home)
	if !run.Finish() {
		return false
	}
	if commands := s.list("Service.ExecStart"); len(commands) > 1 && limitKey != "TimeoutStartSec" {
		s.refuse(commands[1].place(), "Only a service of Type=oneshot may have a second ExecStart=, so systemd does not load this one",
			"Set Type=oneshot or, in a drop-in, put an empty ExecStart= before the new one.")
	}
	if remains := s.last("Service.RemainAfterExit"); isTrue(remains) && job.Schedule != nil {
		item.Report(rule.ScheduleNever, remains.place(), "RemainAfterExit= keeps the service active after its first run, so the timer starts no other").
			As(reports.Warning).Help = "Take that line out."
	}
	if !hasLimit && job.Schedule != nil {
		run.RequireTimeLimit(first.place(), "systemd starts no later run while the service is active", "Set "+limitKey+"= under [Service].")
	}
	return true
}

func (s *service) expand(value setting) string {
	if !value.isSet() {
		return ""
	}
	return s.known.expand(value.value).Content
}

func (s *service) refuse(place workspace.Place, message, help string) *workspace.Finding {
	finding := s.item.Report(rule.LaunchRefused, place, message)
	finding.Help = help
	return finding
}

func (s *service) launcher() launch.Launcher {
	launcher := launch.Launcher{
		Name: "systemd", SearchPath: s.env["PATH"], ProgramPath: defaultPath, PathVaries: s.isUser && !s.setsPath,
		AsRoot:     !s.isUser && cmp.Or(s.last("Service.User").String(), "root") == "root" && !s.last("Service.DynamicUser").isSet(),
		PathAdvice: "Write the program's full path in ExecStart=. For what it starts in turn, set Environment=PATH=, without $ or ~.",
	}
	if own := s.expand(s.last("Service.ExecSearchPath")); own != "" {
		if launcher.ProgramPath = own; !s.setsPath {
			launcher.SearchPath = own
		}
	}
	if s.hidesPath || launcher.PathVaries && s.Files.Exists(s.home+"/.config/environment.d") {
		launcher.SearchPath = ""
	}
	for _, key := range []string{"Service.StandardOutput", "Service.StandardError"} {
		if _, path, _ := strings.Cut(s.expand(s.last(key)), ":"); filepath.IsAbs(path) {
			launcher.Logs = append(launcher.Logs, path)
		}
	}
	return launcher
}

func (s *service) setVariable(assignment string) {
	if name, value, ok := strings.Cut(assignment, "="); ok {
		name = strings.TrimSpace(name)
		s.env[name], s.setsPath = strings.Trim(value, " \t\"'"), s.setsPath || name == "PATH"
	}
}

func (s *service) readEnvironment() {
	for _, line := range s.list("Service.Environment") {
		s.item.Texts = append(s.item.Texts, workspace.Text{Text: line.value, Path: line.path, Role: workspace.Data})
		assignments, _ := splitWords(line.value)
		for _, assignment := range assignments {
			s.setVariable(s.known.expand(assignment).Content)
		}
	}
	for _, line := range s.list("Service.EnvironmentFile") {
		path, isOptional := strings.CutPrefix(s.expand(line), "-")
		switch {
		case strings.ContainsAny(path, "*?[") || strings.Contains(path, "${SYSTEMD_"):
			s.hidesPath = true
		case !filepath.IsAbs(path):
			s.refuse(line.place(), "systemd passes over an EnvironmentFile= that is no full path, so the agent starts without what it sets",
				"Write the full path. In a user's unit, %h is the home folder.").As(reports.Warning)
		default:
			s.readEnvironmentFile(line, s.onDisk(path), isOptional)
		}
	}
}

// onDisk finds a path of the unit's system, which may be a copy under another folder.
func (s *service) onDisk(path string) string {
	if s.Files.Exists(s.top + path) {
		return s.top + path
	}
	return path
}

func (s *service) readEnvironmentFile(line setting, path string, isOptional bool) {
	file, err := s.Files.Read(path, files.MaxMarkdown)
	if err != nil {
		isGone := s.isGone(path)
		s.hidesPath = s.hidesPath || !isGone
		if isGone && !isOptional {
			s.item.Report(rule.LaunchMissingReference, line.place(), "The environment file "+path+" does not exist, so systemd does not start the service").
				Help = "Restore it, or put - before its path if the job can do without."
		}
		return
	}
	for assignment := range file.Lines() {
		if name, _, _ := strings.Cut(strings.TrimSpace(assignment.Content), "="); !strings.ContainsAny(strings.TrimSpace(name), "#; ") {
			s.setVariable(assignment.Content)
		}
	}
}

// isGone is false for a file that sweepd may not look at, and for a unit that may be meant for another machine.
func (s *service) isGone(path string) bool {
	_, err := s.Files.Stat(path)
	return s.isInstalled && errors.Is(err, fs.ErrNotExist)
}

// readFolder returns the working folder, if the unit names one.
func (s *service) readFolder(home string) string {
	line := s.last("Service.WorkingDirectory")
	dir, isOptional := strings.CutPrefix(s.expand(line), "-")
	switch {
	case dir == "" || strings.Contains(dir, "${SYSTEMD_"):
		return ""
	case dir == "~":
		dir = home
	case !filepath.IsAbs(dir):
		if !isOptional {
			s.refuse(line.place(), "WorkingDirectory= takes only a full path or a lone ~, so systemd does not load the service",
				"Write the full path, without quotes. In a user's unit, %h is the home folder.")
		}
		return ""
	}
	if dir = filepath.Clean(s.onDisk(dir)); s.Files.Exists(dir) {
		reader.WorksIn(s.item.Job, dir)
	} else if s.isGone(dir) && isOptional {
		return ""
	} else if s.isGone(dir) && !s.last("Service.StateDirectory Service.RuntimeDirectory Service.CacheDirectory").isSet() {
		s.item.Report(rule.LaunchMissingReference, line.place(), "The folder "+dir+" does not exist, so systemd does not start the service")
	}
	return dir
}

// follow reads one Exec line, which may hold several commands between semicolons.
func (s *service) follow(run *launch.Run, line setting, dir string) (startsAgent bool) {
	words, isClosed := splitWords(line.value)
	s.checkSpecifiers(line)
	if !isClosed {
		s.refuse(line.place(), "A quote in the command never closes, so systemd does not load the service", "Close it, or move the command to a script.")
	}
	s.item.Job.Variant += " " + dir + " " + s.expand(line)
	for len(words) > 0 {
		end := slices.IndexFunc(words, func(word source.Text) bool { return word.Content == ";" })
		if end < 0 {
			end = len(words)
		}
		if argv := s.argv(words[:end]); len(argv) > 0 {
			s.checkProgram(line.path, argv[0])
			text, found := run.FollowArgv(line.path, argv, dir, s.env)
			s.item.Texts = append(s.item.Texts, workspace.Text{Text: text, Path: line.path, Role: workspace.Script})
			startsAgent = startsAgent || found
		}
		words = words[min(end+1, len(words)):]
	}
	return startsAgent
}

func (s *service) argv(words []source.Text) (argv []source.Text) {
	for i, word := range words {
		marks := len(words[0].Content) - len(strings.TrimLeft(words[0].Content, "@-:+!"))
		prefix := words[0].Content[:marks]
		if i == 1 && strings.Contains(prefix, "@") {
			continue // the name that the program is told it has
		}
		if i == 0 {
			word = word.Cut(marks, len(word.Content))
		}
		if word = s.known.expand(word); i > 0 && !strings.Contains(prefix, ":") {
			word = expandVariables(word, s.env)
		}
		argv = append(argv, word)
	}
	return argv
}

func (s *service) checkProgram(path string, program source.Text) {
	name := program.Content
	// What starts with ~ or $ is reported with the other words that need a shell.
	if strings.Contains(name, "/") && !strings.ContainsAny(name[:1], "/~$") {
		s.refuse(workspace.PlaceIn(path, program, 0, len(name)), "systemd takes no relative path for a program, so it does not load the service",
			"Write the full path.")
	}
}

var dateFormat = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\bdate\b[^)%]*\+['"\\]*%[a-zA-Z]`) })

func (s *service) checkSpecifiers(line setting) {
	const help = "Write %% for each % that the command is to get."
	text := line.value
	for _, use := range specifierUse().FindAllStringIndex(text.Content, -1) {
		if spelt := text.Content[use[0]:use[1]]; !strings.Contains(knownSpecifiers, spelt[1:]) {
			s.refuse(workspace.PlaceIn(line.path, text, use[0], use[1]),
				fmt.Sprintf("systemd has no specifier %s, so it does not load the service", spelt), help)
			return
		}
	}
	if use := dateFormat().FindStringIndex(text.Content); use != nil {
		s.refuse(workspace.PlaceIn(line.path, text, use[0], use[1]),
			"systemd fills in each % itself, with such things as the unit's folder, so date never sees its format", help).As(reports.Warning)
	}
}
