package classifycmd

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/spf13/cobra"

	"github.com/sweepd/sweepd/config"
	"github.com/sweepd/sweepd/internal/cli/exit"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"sweepd": runCommands})
}

// runCommands mounts the commands on a small root, with "sudo" as the only trigger. It prints a failure's exit code for scripts to match.
func runCommands() {
	root := &cobra.Command{Use: "sweepd", SilenceErrors: true, SilenceUsage: true}
	file := root.PersistentFlags().String("config", "", "")
	root.PersistentFlags().Bool("json", false, "")
	root.AddCommand(Commands(Env{
		Config: func(dir string) (*config.Config, error) {
			return config.Load(config.Request{File: *file, Roots: strings.Fields(dir)})
		},
		Now:        func() time.Time { return time.Date(2026, 10, 1, 12, 0, 0, 0, time.UTC) },
		HasTrigger: func(_ *config.Config, text string) (bool, error) { return strings.Contains(text, "sudo"), nil },
	})...)
	code, message := exit.Resolve(root.Execute())
	if code != exit.OK {
		fmt.Fprintf(os.Stderr, "exit %d: %s\n", code, message)
	}
	os.Exit(code)
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata", Setup: startModel})
}

func TestWithRealBeads(t *testing.T) {
	bd, err := exec.LookPath(cmp.Or(os.Getenv("BD_PATH"), "bd"))
	if err != nil {
		t.Skip("bd is not installed: put bd 1.3.0 on PATH or in BD_PATH to run this test")
	}
	testscript.Run(t, testscript.Params{Dir: "testdata/beads", Setup: func(env *testscript.Env) error {
		env.Vars = append(env.Vars, "BD_PATH="+bd, "HOME="+filepath.Join(env.WorkDir, "home"),
			"BD_DISABLE_METRICS=1", "BD_DISABLE_EVENT_FLUSH=1", "DOLT_DISABLE_EVENT_FLUSH=1")
		return os.Mkdir(filepath.Join(env.WorkDir, "home"), 0o700)
	}})
}

// startModel serves the script's reply.json and tags.json as an Ollama would. model.toml configures it, and each question is left in asked.json.
func startModel(env *testscript.Env) error {
	at := func(name string) string { return filepath.Join(env.WorkDir, name) }
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/api/tags" {
			http.ServeFile(w, r, at("tags.json"))
			return
		}
		question, _ := io.ReadAll(r.Body)
		_ = os.WriteFile(at("asked.json"), question, 0o600)
		reply, _ := os.ReadFile(at("reply.json"))
		content, _ := json.Marshal(string(reply))
		fmt.Fprintf(w, `{"message":{"content":%s},"done":true,"done_reason":"stop"}`, content)
	}))
	env.Defer(server.Close)
	env.Setenv("OLLAMA_HOST", server.URL)
	return os.WriteFile(at("model.toml"), fmt.Appendf(nil, "[model]\nprovider = \"ollama\"\nname = \"m\"\nbase_url = %q\n", server.URL), 0o600)
}
