package daemon

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"

	"go.uber.org/zap"

	"github.com/sweepd/sweepd/config"
	"github.com/sweepd/sweepd/internal/classify/inbox"
	"github.com/sweepd/sweepd/internal/daemon/alert"
	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/llm"
	"github.com/sweepd/sweepd/internal/workspace/schedule"
	"github.com/sweepd/sweepd/sweep"
	"github.com/sweepd/sweepd/systemd"
)

// settings is a configuration that loaded, with all that is built from it.
type settings struct {
	cfg      *config.Config
	sweeper  *sweep.Sweeper
	schedule *schedule.Schedule
	notify   *alert.Settings
	// intake is nil unless an intake folder is set.
	intake *inbox.Intake
	// model is nil unless one is configured, and review until a sweep has used it.
	model  *llm.Client
	review *backgroundReview
	// digest is that of the files which the configuration came from.
	digest string
}

func loadSettings(load func() (*config.Config, error)) (*settings, error) {
	cfg, err := load()
	if err != nil {
		return nil, err
	}
	s := &settings{cfg: cfg}
	s.digest = s.currentDigest()
	if s.sweeper, err = sweep.New(cfg); err != nil {
		return nil, err
	}
	if s.schedule, err = schedule.Own(cfg.Schedule); err != nil {
		return nil, err
	}
	if s.notify, err = alert.NewSettings(cfg.Notify); err != nil {
		return nil, err
	}
	if s.model, err = llm.New(cfg.Model, filepath.Join(cfg.StateDir, "model-cache")); err != nil || cfg.Intake.Dir == "" {
		return s, err
	}
	s.intake = inbox.NewIntake(inbox.Options{
		Root: cfg.Base(), Dir: cfg.Intake.Dir, StateDir: cfg.StateDir, Settle: cfg.Intake.Settle.Duration, Model: s.model, HasTrigger: s.sweeper.HasTrigger,
	})
	return s, nil
}

func (s *settings) sources() []string { return slices.Concat(s.cfg.Files, s.cfg.RuleFiles) }

// currentDigest goes by content, so that touching a file does not throw away the sweeper's cache.
func (s *settings) currentDigest() string {
	hash := sha256.New()
	for _, path := range s.sources() {
		text, err := files.NewTracker(nil).Head(path, files.MaxMarkdown)
		fmt.Fprintln(hash, len(text), text, err)
	}
	return string(hash.Sum(nil))
}

// reload loads the configuration again if asked to or if its files have changed. A bad one leaves the last good one in force.
func (d *daemon) reload(asked bool) {
	digest := d.currentDigest()
	if digest == d.digest && !asked {
		d.setRejected("", "")
		return
	}
	if digest == d.rejected && !asked {
		return
	}
	systemd.Reloading()
	defer systemd.Ready()
	defer d.showStatus()
	next, err := loadSettings(d.Load)
	if err != nil {
		d.setRejected(digest, err.Error())
		d.Log.Error("the configuration is not valid; keeping the last good one", zap.Error(err))
		return
	}
	hasMoved := d.Listen == "" && next.cfg.Listen != d.cfg.Listen
	if hasMoved || next.cfg.ListenTokenEnv != d.cfg.ListenTokenEnv {
		d.Log.Warn("the listener's new settings take effect at the next restart")
	}
	d.setRejected("", "")
	d.review.close()
	rescheduled := next.cfg.Schedule != d.cfg.Schedule
	if d.settings = next; rescheduled {
		d.scheduled = d.nextScheduled()
	}
	d.Log.Info("reloaded the configuration")
}

func (d *daemon) setRejected(digest, why string) {
	d.rejected = digest
	d.health.update(func(h *health) { h.state.ConfigError = why })
}
