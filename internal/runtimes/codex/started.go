package codex

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/disk/paths"
	"github.com/sweepd/sweepd/internal/runtimes/permit"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/reports"
)

const bypassFlags = "--dangerously-bypass-approvals-and-sandbox --yolo"

// started works out the setup of a job that a launcher runs with the codex command.
func started(start reader.Start) {
	site := permit.SiteOf(start)
	item, job := site.Item, site.Item.Job
	checkFlags(site)
	site.DoubtIfWritten("config.toml default.rules .codex")
	if dir := site.Value("-C --cd"); dir != "" {
		if site.Folder = site.Script.Resolve(dir); site.Folder == "" {
			site.Unknown = "the folder that it runs in is only known at run time"
		} else {
			reader.WorksIn(job, site.Folder)
		}
	}
	if site.IsOpen("-s --sandbox -p --profile -c --config") || site.Has("--cloud --remote") {
		site.Unknown = cmp.Or(site.Unknown, "some of its settings are only known at run time")
	}
	if site.Unknown != "" || site.Call.NeedsTerminal {
		permit.Adopt(job, cmp.Or(site.Unknown, "it is started as an interactive session"), job.Skills)
		return
	}
	home := site.InHome("CODEX_HOME", ".codex")
	user := readLayer(site.Files, permit.Join(home, "config.toml"))
	if site.Has("--ignore-user-config") {
		user = nil
	}
	s := readSetup(site.Files, home, site.Folder, user, site.Has("--trust"))
	s.applyFlags(site)
	job.Setup.Workspace = site.Folder
	s.apply(site.Reading, item, reports.Error)
	s.checkFolder(site)
	readUsage(site.Reading, job, home, site.Prompt())
	p := s.policy(site.Reading, item, reports.Error)
	if site.Has("--approve-for-me") {
		p.approver = "an automatic reviewer may approve them"
	}
	permit.Adopt(job, p, s.skills(site.Files, site.Home, []string{site.Folder}))
}

func checkFlags(site permit.Site) {
	if !site.Call.Has("exec e") {
		return
	}
	if site.Has("--full-auto") {
		site.Item.Report(rule.LaunchInteractive, site.Place(), "Current releases of codex reject exec --full-auto, so the job may not start").
			As(reports.Warning).Help = "Use -s workspace-write in its place."
	}
	isAfterExec := false
	for _, arg := range site.Call.Args {
		flag, _, _ := strings.Cut(arg.Text, "=")
		if isAfterExec && slices.Contains([]string{"-a", "--ask-for-approval", "--search"}, flag) {
			site.Forecast(site.Item, rule.LaunchRefused, site.Place(), "codex exec has no flag "+flag+", and exits").
				Help = "Put the flag before exec, or remove it."
		}
		isAfterExec = isAfterExec || flag == "exec" || flag == "e"
	}
}

func (s *setup) checkFolder(site permit.Site) {
	isExempt := site.Has("--skip-git-repo-check --full-auto "+bypassFlags) || site.Item.Job.Disposable
	if isExempt || permit.GitRoot(site.Files, s.dir) != "" {
		return
	}
	where := "the job's folder is in none"
	if s.dir == site.Home {
		where = "the job starts in the home folder"
	}
	found := site.Forecast(site.Item, rule.LaunchRefused, site.Place(), "codex exec exits at once outside a git checkout, and "+where)
	if found.Help = "Start the job in the checkout that it works on."; !s.homeSeen {
		found.As(reports.Warning) // a copy of a workspace may lack its .git
	}
}

func (s *setup) applyFlags(site permit.Site) {
	var given []*layer
	flags := &layer{name: "its command line", start: site.Place()}
	switch {
	case site.Has(bypassFlags):
		flags.SandboxMode = fullAccess
	case site.Has("--approve-for-me --full-auto"):
		flags.SandboxMode = workspaceWrite
	default:
		flags.SandboxMode = site.Value("-s --sandbox")
	}
	flags.approvalPolicy = site.Value("-a --ask-for-approval")
	for _, dir := range site.Values("--add-dir") {
		flags.WorkspaceWrite.WritableRoots = append(flags.WorkspaceWrite.WritableRoots, site.Script.Resolve(dir))
	}
	if site.Has(bypassFlags + " --approve-for-me --full-auto -s --sandbox -a --ask-for-approval --add-dir") {
		given = append(given, flags)
	}
	for _, override := range slices.Backward(site.Values("-c --config")) {
		given = append(given, overrideLayer(override, site.Place()))
	}
	if name := site.Value("-p --profile"); paths.IsFileName(name) {
		if profile := readLayer(site.Files, permit.Join(s.home, name+".config.toml")); profile != nil {
			given = append(given, profile)
		} else if s.homeSeen {
			site.Item.Report(rule.LaunchSettingIgnored, site.Place(),
				fmt.Sprintf("There is no %s.config.toml, so Codex ignores the profile", workspace.Clip(name, 40)))
		}
	}
	if s.layers = append(given, s.layers...); site.Has("--ignore-rules") {
		s.ruleDirs = nil
	}
}

// overrideLayer reads key=value, where a value that is no TOML stands for itself.
func overrideLayer(override string, at workspace.Place) *layer {
	key, value, _ := strings.Cut(override, "=")
	for _, text := range []string{override, fmt.Sprintf("%s=%q", key, value)} {
		l := &layer{name: "its command line", start: at}
		if l.decode(reader.TextOf(text)); l.fault == nil {
			l.root = nil
			return l
		}
	}
	return &layer{name: "its command line", start: at}
}
