package hermes

import (
	"path/filepath"
	"time"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/disk/paths"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/workspace/schedule"
)

// profile is what the jobs of one Hermes profile share.
type profile struct {
	dir       string
	zone      *time.Location
	skillDirs []string
	model     string
}

func readProfile(r *reader.Reading) profile {
	home := profile{dir: paths.Up(r.Path, 2)}
	home.skillDirs = []string{filepath.Join(home.dir, "skills")}
	if file, err := r.Files.Read(filepath.Join(home.dir, "config.yaml"), files.MaxMarkdown); err == nil {
		settings, _ := tree.YAML(file.Whole())
		home.zone, _ = schedule.Zone(settings.Get("timezone").String())
		home.model = settings.Get("model.default", "model").String()
		for _, dir := range settings.Get("skills.external_dirs").Strings() {
			home.skillDirs = append(home.skillDirs, paths.Expand(dir, home.dir))
		}
	}
	return home
}

func liveStore(r *reader.Reading, dir string) string {
	if filepath.Base(dir) != ".hermes" && !r.Files.Exists(filepath.Join(dir, "config.yaml")) {
		return ""
	}
	return filepath.Join(dir, "cron", "jobs.json")
}
