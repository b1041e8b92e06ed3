package hermes

import (
	"path/filepath"
	"slices"
	"time"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/disk/paths"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/internal/workspace/schedule"
)

// profile is what the jobs of one Hermes home share. It holds no secret.
type profile struct {
	dir string
	// name is empty for the default profile.
	name string
	// config is the path of config.yaml, and shown how a message names it.
	config, shown string
	// broken is config if that cannot be parsed.
	broken string
	zone   *time.Location
	// cronModel beats a job's snapshot, and chatModel does not.
	cronModel, chatModel     string
	scriptLimit              time.Duration
	env                      reader.Env
	configured, homeChannels map[string]bool
	skills                   skillSettings
	approvals                approvals
}

func readProfile(r *reader.Reading) *profile {
	dir := paths.Up(r.Path, 2)
	p := &profile{dir: dir, config: filepath.Join(dir, "config.yaml"), env: r.DotEnv(filepath.Join(dir, ".env"))}
	if p.shown = workspace.Relative(r.Root, p.config); r.Parent(3) == "profiles" {
		p.name = filepath.Base(dir)
	}
	settings, fault := readYAML(r, p.config)
	if fault != nil {
		p.broken = p.config
	}
	p.zone, _ = schedule.Zone(settings.Get("timezone").String())
	p.cronModel, p.chatModel = settings.Get("cron.model").String(), settings.Get("model.default", "model").String()
	p.scriptLimit = reader.DurationOf(settings.Get("cron.script_timeout_seconds"), time.Second)
	p.readPlatforms(r, settings)
	p.skills, p.approvals = readSkillSettings(r, p, settings), readApprovals(p, settings)
	return p
}

func readYAML(r *reader.Reading, path string) (root *tree.Node, fault *tree.SyntaxError) {
	if file, err := r.Files.Read(path, files.MaxMarkdown); err == nil {
		return tree.YAML(file.Whole())
	}
	return nil, nil
}

// command is a hermes command line for this profile.
func (p *profile) command(args ...string) []string {
	if p.name != "" {
		return append([]string{"hermes", "-p", p.name}, args...)
	}
	return append([]string{"hermes"}, args...)
}

// modelOf returns the model that a job runs on, and the setting that it comes from if that is not the job's own.
func (p *profile) modelOf(record *tree.Node) (model, from string) {
	for _, choice := range [][2]string{
		{record.Get("model").String(), ""},
		{p.cronModel, "cron.model in " + p.shown},
		{record.Get("model_snapshot").String(), "model_snapshot, saved when the job was made"},
		{p.chatModel, "model.default in " + p.shown},
	} {
		if choice[0] != "" {
			return choice[0], choice[1]
		}
	}
	return "", ""
}

// reportStop reports, once for all its jobs, the file that "hermes pause" writes.
func (p *profile) reportStop(r *reader.Reading) {
	stop := filepath.Join(p.dir, "ESTOP")
	if p.name != "" && !r.Files.Exists(stop) {
		stop = filepath.Join(paths.Up(p.dir, 2), "ESTOP")
	}
	if i := slices.IndexFunc(r.Items, func(item *workspace.Item) bool { return item.Enabled }); i >= 0 && r.Files.Exists(stop) {
		message := "Hermes starts no job while " + workspace.Relative(r.Root, stop) + " exists"
		finding := reader.Item{Item: r.Items[i]}.Report(rule.ScheduleNever, r.Items[i].Place, message)
		finding.Help, finding.WholeStore = "Someone stopped Hermes on purpose. Read the reason in that file, and resume it if that no longer holds.", true
	}
}

func liveStore(r *reader.Reading, dir string) string {
	if filepath.Base(dir) != ".hermes" && !r.Files.Exists(filepath.Join(dir, "config.yaml")) {
		return ""
	}
	return filepath.Join(dir, "cron", "jobs.json")
}
