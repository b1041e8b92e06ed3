// Package launchd reads the property lists of macOS's launch agents and daemons.
package launchd

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/disk/paths"
	"github.com/sweepd/sweepd/internal/runtimes/launch"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/source"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/reports"
)

// Runtime is launchd.
var Runtime = reader.Runtime{
	Homes: func() []string {
		return []string{paths.InHome("", "Library", "LaunchAgents"), "/Library/LaunchAgents", "/Library/LaunchDaemons"}
	},
	Formats: []reader.Format{{What: "launchd agents", Fits: isPlist, Read: readPlist}},
	Candidate: reader.Candidate{
		Place: "Library/LaunchAgents/new-job.plist",
		Fits: func(name, content string) bool {
			return strings.HasPrefix(strings.TrimSpace(content), "<") && (filepath.Ext(name) == ".plist" || strings.Contains(content, "<plist"))
		},
	},
}

const defaultPath = "/usr/bin:/bin:/usr/sbin:/sbin"

func isPlist(e reader.Entry) bool {
	return e.HasExtension(".plist") && !strings.HasPrefix(e.Name(), ".")
}

func isInstalled(e reader.Entry) bool {
	return e.Parent(2) == "library" && (e.Parent(1) == "launchagents" || e.Parent(1) == "launchdaemons")
}

// open returns the list as XML, or nil if it is no job's. Most property lists are some program's settings.
func open(r *reader.Reading) (*source.File, error) {
	raw, err := r.Files.Raw(r.Path, maxBinary)
	if strings.HasPrefix(string(raw), "bplist") {
		if !strings.Contains(string(raw), "Program") {
			return nil, nil
		}
		return binaryAsXML(raw)
	}
	if head, _ := r.Files.Head(r.Path, maxBinary); strings.Contains(head, "<key>Program") {
		return r.Files.Read(r.Path, files.MaxMarkdown)
	}
	return nil, err
}

func readPlist(r *reader.Reading) bool {
	file, err := open(r)
	if err != nil && isInstalled(r.Entry) && r.Files.Exists(r.Path) {
		r.Problems.Add(reader.Unreadable(r.Path, err))
		return true
	} else if file == nil {
		return false
	}
	if r.IsCopied(r.Dir()) || r.IsSample() && !isInstalled(r.Entry) {
		return r.Skip("a sample or a backup, not a live launchd job")
	}
	root, fault := parseXML(file.Whole())
	label := cmp.Or(stringAt(root, "Label"), r.Stem())
	mark := launch.MarkOf(r)
	item := r.NewItem(workspace.KindJob, "launchd", label)
	item.Enabled = !get(root, "Disabled").Bool(false)
	item.Job.Store, item.Job.Runs.Place = r.Dir(), item.Place
	item.Job.Commands.Advice = "Edit the property list, and load it again with launchctl bootout and launchctl bootstrap."
	readSchedule(item, root)
	if keptAlive := get(root, "KeepAlive"); item.Job.OnEvent && keptAlive != nil && keptAlive.Bool(true) {
		r.Items = nil
		return r.Skip("a service that launchd keeps running, not a scheduled job")
	}
	argv := argvOf(root)
	switch {
	case len(argv) == 0 && fault != nil:
		r.Items = nil
		return r.Skip("its XML breaks before its command, so it is unknown what it starts: " + workspace.Clip(fault.Message, 200))
	case len(argv) == 0 || !follow(r, item, root, argv):
		mark.Drop(r, label)
	case fault != nil:
		item.Report(rule.StoreInvalid, reader.FaultPlace(r.Path, file.Whole(), fault),
			"The property list is not valid XML, so launchd does not load it: "+workspace.Clip(fault.Message, 200)).
			Help = "Write & as &amp; and < as &lt;, and check the file with plutil -lint."
	case stringAt(root, "Label") == "":
		item.Report(rule.LaunchRefused, item.Place, "The property list has no Label, so launchd does not load it").Help = "Give it a Label of its own."
	}
	return true
}

func argvOf(root *tree.Node) (argv []source.Text) {
	for _, word := range get(root, "ProgramArguments").Items() {
		argv = append(argv, textOf(word))
	}
	// Beside Program, the first argument is only the name that the program is told it has.
	if program := get(root, "Program"); program.Is(tree.String) {
		argv = append([]source.Text{textOf(program)}, argv[min(1, len(argv)):]...)
	}
	return argv
}

// follow reports whether the job starts an agent.
func follow(r *reader.Reading, item reader.Item, root *tree.Node, argv []source.Text) bool {
	job, home := item.Job, cmp.Or(paths.InHome("", "."), r.Dir())
	job.Skills.Dirs, job.Skills.CommandDirs = reader.SkillHomes(home), reader.CommandHomes(home)
	env := readEnvironment(item, get(root, "EnvironmentVariables"))
	launcher := launch.Launcher{
		Name: "launchd", SearchPath: env["PATH"], ProgramPath: defaultPath, ShIsBash: true,
		PathAdvice: "Write the program's full path. For what it starts in turn, set PATH under EnvironmentVariables, without $ or ~.",
	}
	for _, key := range []string{"StandardOutPath", "StandardErrorPath"} {
		if path := fullPath(item, root, key); path != "" {
			launcher.Logs = append(launcher.Logs, path)
		}
	}
	dir := fullPath(item, root, "WorkingDirectory")
	if dir != "" && r.Files.Exists(dir) {
		reader.WorksIn(job, dir)
	} else if dir != "" && isInstalled(r.Entry) {
		item.Report(rule.LaunchMissingReference, placeOf(item, get(root, "WorkingDirectory")), "The folder "+dir+" does not exist")
	}
	run := launch.Begin(r, item, launcher)
	text, _ := run.FollowArgv(r.Path, argv, cmp.Or(dir, "/"), env)
	item.Texts = append(item.Texts, workspace.Text{Text: text, Path: r.Path, Role: workspace.Script})
	job.Dirs, job.Variant = append(job.Dirs, r.Dir(), home), dir+" "+text.Content
	if !run.Finish() {
		return false
	}
	if job.Schedule != nil {
		run.RequireTimeLimit(workspace.PlaceIn(r.Path, argv[0], 0, len(argv[0].Content)), "launchd starts no later run while one is alive",
			"launchd has no key for a time limit, so start the agent through timeout or gtimeout.")
	}
	return true
}

func readEnvironment(item reader.Item, variables *tree.Node) map[string]string {
	env := map[string]string{"PATH": defaultPath}
	for _, variable := range variables.Items() {
		value := textOf(variable)
		env[variable.Key] = value.Content
		// A credential is often known only by its name.
		var assignment source.Builder
		assignment.Put(variable.Key+"=", value, 0)
		assignment.Copy(value)
		item.Texts = append(item.Texts, workspace.Text{Text: assignment.Text(), Path: item.Place.Path, Role: workspace.Data})
	}
	return env
}

// fullPath returns the path under a key, and reports one that is written for a shell.
func fullPath(item reader.Item, root *tree.Node, key string) string {
	path := stringAt(root, key)
	if strings.HasPrefix(path, "~") || strings.HasPrefix(path, "$") {
		item.Report(rule.LaunchRefused, placeOf(item, get(root, key)), "launchd expands neither ~ nor $ in "+key+", so the job may not start").
			As(reports.Warning).Help = "Write the full path."
	}
	if !filepath.IsAbs(path) {
		return ""
	}
	return filepath.Clean(path)
}
