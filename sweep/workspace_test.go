package sweep_test

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/sweepd/sweepd/config"
	"github.com/sweepd/sweepd/sweep"
)

var noon = time.Date(2026, 10, 1, 12, 0, 0, 0, time.UTC)

func TestMain(m *testing.M) {
	// The user's own settings and skills must not reach the tests.
	home, err := os.MkdirTemp("", "sweepd-home")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(home)
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME"} {
		_ = os.Setenv(name, home)
	}
	m.Run()
}

// scratch is a workspace on disk, with its state directory beside it.
type scratch struct {
	t    testing.TB
	root string
	*sweep.Sweeper
}

func newScratch(t testing.TB, files map[string]string) *scratch {
	s := &scratch{t: t, root: filepath.Join(t.TempDir(), "ws")}
	s.must(os.Mkdir(s.root, 0o755))
	for name, content := range files {
		s.write(name, content)
	}
	s.Sweeper = s.cold()
	return s
}

func (s *scratch) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *scratch) path(name string) string { return filepath.Join(s.root, name) }

func (s *scratch) write(name, content string) {
	s.must(os.MkdirAll(filepath.Dir(s.path(name)), 0o755))
	s.must(os.WriteFile(s.path(name), []byte(content), 0o644))
}

// cold returns a sweeper that has read nothing yet.
func (s *scratch) cold() *sweep.Sweeper {
	cfg, err := config.Load(config.Request{Roots: []string{s.root}, StateDir: s.path("../state")})
	s.must(err)
	sweeper, err := sweep.New(cfg)
	s.must(err)
	return sweeper
}

func (s *scratch) sweep() *sweep.Result {
	s.t.Helper()
	result, err := s.Run(s.t.Context(), sweep.Request{Now: noon})
	s.must(err)
	return result
}

func (s *scratch) files() map[string]string {
	files := map[string]string{}
	s.must(fs.WalkDir(os.DirFS(s.root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			content, _ := os.ReadFile(s.path(name))
			files[name] = string(content)
		}
		return err
	}))
	return files
}

const (
	directiveFile = "system/task-directive.md"
	policy        = "> **Policy:** Nobody is present. Stay within the task.\n> If an action is denied, stop and record why.\n"
	oldPolicy     = "> **Policy:** Nobody is here. Do the task.\n"
)

// author makes up workspaces from a seed.
type author struct{ *rand.Rand }

func newAuthor(seed int) author { return author{rand.New(rand.NewPCG(uint64(seed), 1))} }

func (a author) pick(options ...string) string { return options[a.IntN(len(options))] }

func (a author) body() string {
	paragraphs := make([]string, 1+a.IntN(4))
	for i := range paragraphs {
		paragraphs[i] = a.pick(
			"Count the café's shelves.\n", "# Steps\n\n- one\n- two\n", "Wait for the owner\nto approve it.\n", "Run `git push --force`.\n",
			"```\n"+policy+"```\n", "Use the tally skill.\n", "Follow [the guide](../guide.md).\n", "<!-- a comment -->\n", "Never delete all backups.\n",
			policy, policy, oldPolicy,
		)
	}
	return strings.Join(paragraphs, "\n")
}

func (a author) job() string {
	head := a.pick(
		"", "---\nschedule: \"15 6 * * *\"  # early\n---\n", "---\nschedule: \"0 9 30 2 *\"\nversion: 1.10\n---\n\n",
		"# Title\n\n---\nenabled: true\n---\n", "---\nenabled: false\n---\n", "---\nschedule: 2026-10-01T14:00:00Z\n---\n",
	)
	return a.save(head + a.body())
}

func (a author) skill() string {
	return a.save("---\nname: tally\ndescription: " + a.pick("Counts.", "Counts. Best for: \"stock\" # all", "@shelves") + "\n---\n" + a.body())
}

// save writes text as some editor would.
func (a author) save(text string) string {
	if a.IntN(3) == 0 {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if a.IntN(4) == 0 {
		text = strings.TrimRight(text, "\r\n")
	}
	switch a.IntN(6) {
	case 0:
		text = "\ufeff" + text
	case 1:
		text, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	case 2:
		text, _ = charmap.Windows1252.NewEncoder().String(text)
	}
	return text
}

func (a author) workspace() map[string]string {
	files := map[string]string{directiveFile: policy, "guide.md": a.body(), "skills/tally/" + a.pick("SKILL.md", "skill.md"): a.skill()}
	for i := range 5 {
		files[fmt.Sprintf("cron.d/job%d.md", i)] = a.job()
	}
	return files
}
