// Package cron reads crontabs.
package cron

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/disk/paths"
	"github.com/sweepd/sweepd/internal/runtimes/commandline"
	"github.com/sweepd/sweepd/internal/runtimes/launch"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/secret"
	"github.com/sweepd/sweepd/internal/text/source"
	"github.com/sweepd/sweepd/internal/text/words"
	"github.com/sweepd/sweepd/internal/wording/shell"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/internal/workspace/schedule"
	"github.com/sweepd/sweepd/reports"
)

// Runtime is the system's cron.
var Runtime = reader.Runtime{Formats: []reader.Format{{What: "crontabs", Fits: isCrontab, Read: readCrontab}}, Candidate: candidate}

func isCrontab(e reader.Entry) bool {
	name := e.Name()
	if strings.HasPrefix(name, ".") || e.IsMarkdown() || e.HasExtension(".json", ".yaml", ".yml", ".toml", ".go", ".py", ".js", ".ts", ".html", ".png") {
		return false
	}
	return e.Parent(1) == "cron.d" || e.Parent(1) == "crontabs" || e.Parent(1) == "cron" && e.Parent(2) == "spool" ||
		strings.HasPrefix(name, "crontab") || e.HasExtension(".cron", ".crontab") || e.IsRoot
}

// crontab is the state of reading one file, line by line.
type crontab struct {
	*reader.Reading
	file     *source.File
	isSystem bool
	settings map[string]string
}

func readCrontab(r *reader.Reading) bool {
	if strings.HasSuffix(r.Name(), "~") || strings.Contains(r.Name(), ".dpkg-") || r.HasExtension(".bak", ".orig", ".old", ".swp", ".disabled") {
		return r.Skip("a backup, not a live crontab")
	}
	named := r.Name() == "crontab" || r.Parent(1) == "crontabs"
	head, err := r.Files.Head(r.Path, 64<<10)
	looksRight := hasCronLine(head) || err != nil && r.Parent(1) == "cron.d"
	if !named && !looksRight || strings.HasPrefix(head, "#!") {
		return false
	}
	if r.IsSample() || r.IsCopied(r.Dir()) {
		return r.Skip("a sample or a backup, not a live crontab")
	}
	c := crontab{Reading: r, file: r.Open(files.MaxMarkdown), settings: map[string]string{"PATH": "/usr/bin:/bin"}}
	if c.file == nil {
		return true
	}
	c.isSystem = r.Parent(1) == "cron.d" || r.Name() == "crontab" && r.Parent(1) == "etc"
	for line := range c.file.Lines() {
		c.readLine(line)
	}
	if len(r.Items) > 0 {
		c.checkFile()
	}
	return true
}

func hasCronLine(text string) bool {
	for line := range strings.Lines(text) {
		fields := strings.Fields(line)
		if len(fields) >= 2 && fields[0][0] == '@' || len(fields) >= 5 && strings.Trim(fields[0]+fields[1], "0123456789*,-/~") == "" {
			return true
		}
	}
	return false
}

// cutFields splits off the first count words of text and returns where the rest starts.
func cutFields(text string, count int) (fields []string, rest int) {
	for ; ; count-- {
		rest = len(text) - len(strings.TrimLeft(text[rest:], " \t"))
		if count == 0 || rest == len(text) {
			return fields, rest
		}
		size := strings.IndexAny(text[rest:]+" ", " \t")
		fields, rest = append(fields, text[rest:rest+size]), rest+size
	}
}

func (c *crontab) readLine(line source.Text) {
	content := strings.TrimSpace(line.Content)
	name, value, isSetting := strings.Cut(content, "=")
	switch name = strings.TrimSpace(name); {
	case content[0] == '#':
	case isSetting && (!strings.ContainsAny(name, " \t*@") || isQuoted(name)):
		c.checkSetting(line, strings.TrimSpace(value))
		c.readSetting(line, name, strings.Trim(value, " \t\"'"))
	default:
		c.readJob(line)
	}
}

func isQuoted(text string) bool {
	return len(text) >= 2 && strings.ContainsAny(text[:1], `"'`) && strings.IndexByte(text[1:], text[0]) == len(text)-2
}

// checkSetting reports a value that makes cron take the line for a job, and so for a mistake.
func (c *crontab) checkSetting(line source.Text, value string) {
	var fault, help string
	switch {
	case value == "":
		fault, help = "has no value", `Write "" for an empty value.`
	case strings.ContainsAny(value[:1], `"'`) && !isQuoted(value):
		fault, help = "has a quote that does not close at the end of the line", "Quote all of the value or none, and put a comment on a line of its own."
	default:
		return
	}
	finding := c.Report(rule.ScheduleInvalid, workspace.PlaceIn(c.Path, line, 0, strings.IndexByte(line.Content, '=')+1),
		"The setting "+fault+", so Debian's cron ignores the whole file")
	finding.Help, finding.WholeStore = help, true
}

func (c *crontab) readSetting(line source.Text, name, value string) {
	c.Texts = append(c.Texts, workspace.Text{Text: line, Path: c.Path, Role: workspace.Data})
	if c.settings[name] = value; name == "CRON_TZ" {
		finding := c.Report(rule.ScheduleZone, workspace.PlaceIn(c.Path, line, 0, len(line.Content)),
			"Debian's cron does not implement CRON_TZ (cronie does), so these jobs may run in the system's time zone")
		finding.Help = "Write the times in the system's zone, or use a systemd timer, which takes a zone."
		finding.WholeStore = true
	}
}

func (c *crontab) readJob(line source.Text) {
	timeFields := 5
	if strings.HasPrefix(strings.TrimSpace(line.Content), "@") {
		timeFields = 1
	}
	fields, start := cutFields(line.Content, timeFields)
	// An id from the content survives lines being added above it.
	sum := sha256.Sum256([]byte(strings.TrimSpace(line.Content[start:])))
	item := c.NewItem(workspace.KindJob, "crontab", fmt.Sprintf("%s#%x", filepath.Base(c.Path), sum[:3]))
	item.Place = workspace.PlaceIn(c.Path, line, 0, len(strings.TrimRight(line.Content[:start], " \t")))
	job := item.Job
	job.SchedulePlace, job.Commands.Advice = item.Place, "Edit the crontab: a user's with crontab -e, a system file as root."
	c.readTimes(item, strings.Join(fields, " "))
	asRoot := filepath.Base(c.Path) == "root"
	if c.isSystem {
		size := c.readUser(item, line, start)
		asRoot = strings.TrimSpace(line.Content[start:start+size]) == "root"
		start += size
	}
	if start == len(line.Content) {
		item.Report(rule.ScheduleInvalid, item.Place, "The line has no command").WholeStore = true
		job.HasWork, job.Exempt = true, true
		return
	}
	command := line.Align(strings.ReplaceAll(line.Content[start:], `\%`, "%"), start)
	item.Name, job.Variant = workspace.Clip(nameOf(secret.Redact(command.Content)), 60), strings.Join(strings.Fields(command.Content), " ")
	c.checkCommand(item, line, start)

	home := cmp.Or(paths.InHome("", "."), c.Dir())
	job.Skills.Dirs, job.Skills.CommandDirs = reader.SkillHomes(home), reader.CommandHomes(home)
	run := launch.Begin(c.Reading, item, launch.Launcher{
		Name: "cron", SearchPath: c.settings["PATH"], Shell: cmp.Or(c.settings["SHELL"], "/bin/sh"), AsRoot: asRoot,
		PathAdvice: "Write the program's full path, or set PATH= at the top of the crontab, without $ or ~.",
	})
	run.Follow(commandline.Parse(c.Path, command, cmp.Or(c.settings["HOME"], home), maps.Clone(c.settings)))
	startsAgent := run.Finish()
	job.Dirs = append(job.Dirs, c.Dir(), home)
	if startsAgent {
		checkTimeLimit(item, run)
		item.Texts = append(item.Texts, workspace.Text{Text: command, Path: c.Path, Role: workspace.Script})
		return
	}
	job.HasWork, job.Exempt = true, true
	item.Texts = append(item.Texts, workspace.Text{Text: command, Path: c.Path, Role: workspace.Data})
	item.LeaveUnchecked(reports.Command, "it starts no agent that sweepd knows, so only its schedule was checked")
	item.References = slices.DeleteFunc(item.References, func(ref workspace.Reference) bool {
		return ref.Target != workspace.ToScript || c.Files.Exists(ref.Name)
	})
	c.Skipf("line %d starts no agent that sweepd knows, so only its schedule was checked", item.Place.Line)
}

// checkTimeLimit leaves alone a rare job without a lock, whose next run a hang does not harm.
func checkTimeLimit(item reader.Item, run *launch.Run) {
	const hourly, help = 24, "Start the agent through timeout, as in: timeout 30m claude -p …"
	switch s := item.Job.Schedule; {
	case s == nil:
	case run.IsLocked():
		run.RequireTimeLimit(item.Place, "it keeps its lock, and no later run starts", help)
	case s.RunsPerDay(item.Modified) >= hourly:
		run.RequireTimeLimit(item.Place, "cron starts the later runs beside it, and they pile up", help)
	}
}

func (c *crontab) readTimes(item reader.Item, spelt string) {
	if spelt == "@reboot" {
		item.Job.OnEvent = true
		return
	}
	parsed, err := schedule.Cron(spelt, schedule.Debian)
	if err == nil && strings.HasPrefix(spelt, "@") && spelt != strings.ToLower(spelt) {
		err = fmt.Errorf("%q must be in lower case", spelt)
	}
	if err != nil && strings.Contains(spelt, "\u00a0") {
		err = errors.New("it has a no-break space, which cron does not take for a blank")
	}
	if item.SetSchedule(nil, parsed, err); err != nil {
		finding := &item.Problems[len(item.Problems)-1]
		finding.Message, finding.WholeStore = finding.Message+". Debian's cron then ignores the whole file", true
	}
}

// readUser returns the length of the user field, or reports that a command stands in its place.
func (c *crontab) readUser(item reader.Item, line source.Text, start int) (size int) {
	fields, size := cutFields(line.Content[start:], 1)
	if len(fields) == 0 {
		return 0
	}
	user, rest := fields[0], line.Content[start+size:]
	next, _, _ := strings.Cut(rest, " ")
	isCommand := func(word string) bool {
		return slices.Contains(shell.Wrappers(), word) || words.Listed("cd python python3 echo cat curl test", word)
	}
	isAgent, agentFollows := c.CLIs().Knows(user), c.CLIs().Knows(next)
	// An account may well be called claude or node, so what follows must decide.
	commandFollows := agentFollows || isCommand(next) || strings.Contains(next, "/") && !strings.HasSuffix(next, ".js")
	isProgram := isCommand(user) || (isAgent || user == "node") && !commandFollows
	if !isProgram && !strings.ContainsAny(user, `/=$"'([~`) && rest != "" && rest[0] != '-' {
		return size
	}
	finding := item.Report(rule.ScheduleInvalid, workspace.PlaceIn(c.Path, line, start, start+len(user)),
		fmt.Sprintf("A system crontab needs a user after the time fields; cron takes %q for the user and ignores the file", workspace.Clip(user, 60)))
	finding.Help, finding.WholeStore = "Put the account to run as between the schedule and the command.", true
	return 0
}

// checkCommand reports the first thing that keeps the command, from offset start on, from reaching the shell whole.
func (c *crontab) checkCommand(item reader.Item, line source.Text, start int) {
	add := func(from, to int, message, help string) {
		item.Report(rule.ScheduleInvalid, workspace.PlaceIn(c.Path, line, from, to), message).Help = help
	}
	const longestCommand = 998
	if len(line.Content)-start > longestCommand {
		finding := item.Report(rule.ScheduleInvalid, workspace.PlaceIn(c.Path, line, start, len(line.Content)),
			fmt.Sprintf("The command is over %d bytes long, so Debian's cron ignores the whole file", longestCommand))
		finding.Help, finding.WholeStore = "Move the command, or its prompt, to a file.", true
		return
	}
	for i := start; i < len(line.Content); i++ {
		switch line.Content[i] {
		case '\\':
			i++
		case '%':
			add(i, i+1, "cron ends the command at an unescaped %, even inside quotes, and feeds the rest to it as input", `Write \% for each %.`)
			return
		}
	}
	command := strings.TrimRight(line.Content[start:], " \t\r")
	switch first, _, _ := strings.Cut(command, " "); {
	case strings.Trim(first, "0123456789*,-/?") == "":
		add(start, start+len(first), "cron has five time fields, so it takes a sixth for the command", "Drop the field for seconds or years.")
	case strings.HasSuffix(command, ` \`):
		add(start+len(command)-1, start+len(command), "cron has no line continuation", "Put the command on one line, or in a script.")
	case shell.IsUnfinished(command):
		add(start, start+len(command), "A quote or bracket in the command never closes, so the shell refuses it",
			"Close it. An apostrophe cannot stand inside single quotes.")
	}
}

// checkFile finds what makes cron pass over the whole file without a word.
func (c *crontab) checkFile() {
	add := func(place workspace.Place, message, help string) *workspace.Finding {
		finding := c.Report(rule.ScheduleInvalid, place, message)
		finding.Help, finding.WholeStore = help, true
		return finding
	}
	text, start := c.file.Text, workspace.FileStart(c.Path)
	isOdd := func(r rune) bool {
		return r != '_' && r != '-' && (r < '0' || r > '9') && (r|0x20 < 'a' || r|0x20 > 'z')
	}
	if c.Parent(1) == "cron.d" && strings.ContainsFunc(filepath.Base(c.Path), isOdd) {
		add(start, "Debian's cron ignores a file in cron.d whose name has a dot, or anything but letters, digits, _ and -", "Rename the file.")
	}
	if last := source.LineStart(text, len(text)); strings.TrimSpace(text[last:]) != "" && !strings.HasPrefix(strings.TrimSpace(text[last:]), "#") {
		add(workspace.PlaceIn(c.Path, c.file.Whole(), last, len(text)),
			"The last line has no newline, so Debian's cron ignores the whole file", "End the file with a newline.")
	}
	if c.file.BOM > 0 || c.file.Encoding == source.UTF16LE || c.file.Encoding == source.UTF16BE {
		add(start, "The file has a byte order mark or is UTF-16, which cron cannot read", "Save it as plain UTF-8.")
	}
	if i := strings.IndexByte(text, '\r'); i >= 0 {
		add(workspace.PlaceIn(c.Path, c.file.Whole(), i, i),
			"The lines end in a carriage return, which cron passes on as part of each command, so they may fail", "Save the file with Unix line ends.").
			As(reports.Warning)
	}
	if info, err := c.Files.Stat(c.Path); err == nil && c.isSystem && strings.HasPrefix(c.Path, "/etc/") && !isRootsAlone(info) {
		add(start, "cron ignores a system crontab that is not owned by root, or that others can write", "Give it to root, with mode 644.")
	}
}

func isRootsAlone(info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return !ok || stat.Uid == 0 && info.Mode().Perm()&0o022 == 0
}
