package openclaw

import (
	"cmp"
	"path/filepath"
	"slices"
	"time"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/disk/paths"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/tree"
)

// stateDir is OpenClaw's folder, with what its openclaw.json says.
type stateDir struct {
	dir         string
	hasSettings bool
	cronEnabled bool
	// store is where the JSON store is, if it was moved.
	store          string
	extraSkillDirs []string
	heartbeatEvery time.Duration
	// workspaces maps an agent's id to its folder, where one is set.
	workspaces       map[string]string
	defaultWorkspace string
}

func readHome(r *reader.Reading, dir string) stateDir {
	var settings *tree.Node
	if file, err := r.Files.Read(filepath.Join(dir, "openclaw.json"), files.MaxMarkdown); err == nil {
		settings = tree.JSON5(file.Whole())
	}
	home := stateDir{
		dir: dir, hasSettings: settings != nil, workspaces: map[string]string{},
		cronEnabled:      settings.Get("cron.enabled").Bool(true),
		store:            paths.Expand(cmp.Or(settings.Get("cron.store").String(), "cron/jobs.json"), dir),
		heartbeatEvery:   reader.DurationOf(cmp.Or(settings.Get("agents.defaults.heartbeat.every"), &tree.Node{Value: "30m"}), time.Minute),
		defaultWorkspace: paths.Expand(cmp.Or(settings.Get("agents.defaults.workspace").String(), "workspace"), dir),
	}
	for _, extra := range settings.Get("skills.load.extraDirs").Strings() {
		home.extraSkillDirs = append(home.extraSkillDirs, paths.Expand(extra, dir))
	}
	for _, agent := range slices.Backward(settings.Get("agents.list").Items()) {
		if own := agent.Get("workspace").String(); own != "" {
			home.workspaces[agent.Get("id").String()] = paths.Expand(own, dir)
		}
	}
	return home
}

func (h stateDir) database() string { return filepath.Join(h.dir, "state", "openclaw.sqlite") }

func workspaceOf(r *reader.Reading, home stateDir, agent string) string {
	if own := filepath.Join(home.dir, "workspace-"+agent); paths.IsFileName(agent) && r.Files.Exists(own) {
		return cmp.Or(home.workspaces[agent], own)
	}
	return cmp.Or(home.workspaces[agent], home.defaultWorkspace)
}

func liveStore(r *reader.Reading, dir string) string {
	if filepath.Base(dir) != ".openclaw" && !r.Files.Exists(filepath.Join(dir, "openclaw.json")) {
		return ""
	}
	return readHome(r, dir).store
}
