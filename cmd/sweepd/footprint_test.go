package main

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/sweepd/sweepd/config"
	"github.com/sweepd/sweepd/sweep"
)

// The daemon passes over changes that do not matter, so each file and folder of each case is taken away and put back.
func TestEveryChangeThatAltersAReportMatters(t *testing.T) {
	names, _ := filepath.Glob("testdata/cases/*.txtar")
	now, _ := time.Parse(time.RFC3339, fixedNow)
	for _, name := range names {
		t.Run(strings.TrimSuffix(filepath.Base(name), ".txtar"), func(t *testing.T) {
			f, _ := layOutCase(t, name)
			t.Setenv("HOME", f.root)
			for _, variable := range []string{"XDG_CONFIG_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME"} {
				t.Setenv(variable, "")
			}
			cfg, err := config.Load(config.Request{Roots: []string{f.root}, StateDir: f.path("../state")})
			f.must(err)
			sweeper, err := sweep.New(cfg)
			f.must(err)
			report := func() string {
				result, err := sweeper.Run(t.Context(), sweep.Request{Now: now})
				f.must(err)
				encoded, err := json.Marshal(result.Report)
				f.must(err)
				return string(encoded)
			}
			last := report()
			move := func(path, from, to string) {
				f.must(os.Rename(from, to))
				matters, before := sweeper.Matters(path, func(string) {}), last
				if last = report(); last != before && !matters {
					t.Errorf("moving %s to %s alters the report, but is said not to matter", from, to)
				}
			}
			f.must(fs.WalkDir(os.DirFS(f.root), ".", func(name string, _ fs.DirEntry, err error) error {
				if path, away := f.path(name), f.path("../away"); name != "." {
					move(path, path, away)
					move(path, away, path)
				}
				return err
			}))
		})
	}
}
