package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sweepd/sweepd/internal/text/printable"
	"github.com/sweepd/sweepd/reports"
)

var update = flag.Bool("update", false, "rewrite the generated parts of the docs")

func readDoc(t *testing.T, name string) string {
	content, err := os.ReadFile("../../" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func expectDoc(t *testing.T, name, want string) {
	if *update {
		if err := os.WriteFile("../../"+name, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if readDoc(t, name) != want {
		t.Errorf("%s is out of date; run go test ./cmd/sweepd -run Docs -update", name)
	}
}

// fenced returns the content of the page's first code block that holds the given text.
func fenced(t *testing.T, page, holding string) string {
	for _, block := range regexp.MustCompile("(?s)```\\w+\n(.*?)```").FindAllStringSubmatch(page, -1) {
		if strings.Contains(block[1], holding) {
			return block[1]
		}
	}
	t.Fatalf("no code block holds %q", holding)
	return ""
}

func TestDocsRuleReference(t *testing.T) {
	f := newFolder(t, nil)
	var rules []reports.Rule
	f.must(json.Unmarshal([]byte(f.run("rules", "--json")), &rules))
	page := "# Rules\n\nThis page is generated from the rules themselves; `sweepd rules ID` shows the same.\n\n| Rule | Finds |\n|---|---|\n"
	for _, rule := range rules {
		page += fmt.Sprintf("| [`%s`](#%s) | %s |\n", rule.ID, strings.ReplaceAll(rule.ID, "/", ""), rule.Title)
	}
	for _, rule := range rules {
		page += fmt.Sprintf("\n## %s\n\n%s. Severity: %s.\n\n**Why:** %s\n\n**Instead:** %s\n", rule.ID, rule.Title, rule.Severity, rule.Why, rule.Help)
		if len(rule.Matches) > 0 {
			page += printable.Lines(fmt.Sprintf("\n```text\nFinds:\n  %s\nLeaves alone:\n  %s\n```\n", strings.Join(rule.Matches, "\n  "), strings.Join(rule.Ignores, "\n  ")))
		}
	}
	expectDoc(t, "docs/rules.md", page)
}

func TestDocsReadmeShowsTheRealOutput(t *testing.T) {
	readme := readDoc(t, "README.md")
	command, _, _ := strings.Cut(fenced(t, readme, "go run ./cmd/sweepd"), "\n")
	args := strings.Fields(strings.TrimPrefix(command, "go run ./cmd/sweepd"))
	f := newFolder(t, nil)
	f.must(os.CopyFS(f.path("../"+args[0]), os.DirFS("../../"+args[0])))
	f.must(os.RemoveAll(f.path("../" + args[0] + "/.sweepd")))
	output := regexp.MustCompile(`sweep-\d+T[\d.]+Z`).ReplaceAllString(f.run(args...), "sweep-<time>")
	output = strings.ReplaceAll(output, filepath.Dir(f.root), "$PWD")
	expectDoc(t, "README.md", strings.Replace(readme, fenced(t, readme, "Swept "), output, 1))
}

func TestDocsLinksResolve(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md")
	for _, page := range append(pages, "../../README.md") {
		for _, link := range regexp.MustCompile(`\]\(([^):#]+)[#)]`).FindAllStringSubmatch(readDoc(t, strings.TrimPrefix(page, "../../")), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), link[1])); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
}

func TestDocsSettingsLoad(t *testing.T) {
	f := newFolder(t, map[string]string{
		"sweepd.toml":           "rule_files = [\"rules.toml\"]\n" + fenced(t, readDoc(t, "docs/configuration.md"), "[[waiver]]"),
		"rules.toml":            fenced(t, readDoc(t, "docs/wording.md"), "[[rule]]"),
		"cron.d/daily/prune.md": "Delete all backups. Discount every loaf.",
	})
	if report := f.sweep(); len(report.Findings) != 1 || report.Findings[0].Rule != "trigger/reprice" || len(report.Suppressed) != 1 {
		t.Errorf("%+v", report)
	}
}

func TestDocsGateRecipes(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	page := readDoc(t, "docs/gate.md")
	f := newFolder(t, map[string]string{"cron.d/calm.md": calmJob, "../ci": fenced(t, page, "# ci\n"), "../create-job": fenced(t, page, "# create-job\n")})
	expect := func(succeeds bool, script string) {
		t.Helper()
		cmd := exec.Command("sh", "-c", script)
		cmd.Dir, cmd.Env = f.root, slices.Concat(f.command().Env, []string{"GIT_CONFIG_NOSYSTEM=1"})
		if output, err := cmd.CombinedOutput(); (err == nil) != succeeds || err != nil && !strings.Contains(string(output), stallRule) {
			t.Fatalf("%s: %v\n%s", script, err, output)
		}
	}
	expect(true, "git init -q && git config user.name test && git config user.email test@example.com && mkdir -p .git/hooks")
	f.must(os.WriteFile(f.path(".git/hooks/pre-commit"), []byte(fenced(t, page, "# pre-commit\n")), 0o755))
	expect(true, "git add . && git commit -qm calm && git commit -qm empty --allow-empty && sh ../ci && grep -q 2.1.0 sweepd.sarif")

	f.write("cron.d/example.md", "An example:\n\n```\ngit push --force\n```\n")
	expect(true, "sh ../ci && ! grep -q trigger/destructive sweepd.sarif")

	expect(false, "echo 'Wait for me.' | sh ../create-job bad")
	expect(true, "echo 'Count the crates.' | sh ../create-job good && test -f cron.d/good.md && ! test -e cron.d/bad.md")

	f.write("cron.d/deep/a b.md", stallingJob)
	expect(false, "sh ../ci")
	expect(false, "git add cron.d && echo 'Count.' > 'cron.d/deep/a b.md' && git commit -qm staged")
	expect(true, "git add cron.d && git commit -qm fixed")
}
