package main

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/sweepd/sweepd/reports"
)

// TestCases sweeps each workspace in testdata/cases and checks the lines above its files:
//
//	want RULE [PATH[:LINE]]   a warning or error whose rule starts with RULE
//	note RULE [PATH[:LINE]]   the same, at any severity
//	quiet RULE [PATH[:LINE]]  no such warning or error ("*" for any rule)
//	folded RULE [PATH[:LINE]] a finding, at any severity, that is on no job's path
//	unchecked WHAT            some item lists WHAT as unchecked
//	hide TEXT, show TEXT      TEXT is nowhere, or somewhere, in the report and the plan
//	link PATH TARGET          lays a symlink out
//
// A warning or error that no want, note or folded line names fails the case.
//
// In files, <BOM>, <CR> and <ESC> stand for those characters, <EOF> cuts off the last
// newline, and $ROOT is the workspace. X.sqlite or X.db holds the SQL that builds it.
func TestCases(t *testing.T) {
	names, _ := filepath.Glob("testdata/cases/*.txtar")
	for _, name := range names {
		t.Run(strings.TrimSuffix(filepath.Base(name), ".txtar"), func(t *testing.T) {
			t.Parallel()
			f, expectations := layOutCase(t, name)
			cmd := f.command("--json", "--now", fixedNow, "--state-dir", "state", "--plan-out", "plan.json", f.root)
			cmd.Env = append(cmd.Env, "HOME="+f.root)
			output, err := cmd.Output()
			f.must(err)
			report := f.checkPublished(string(output), f.read("../plan.json"))
			checkExpectations(t, expectations, report, string(output)+f.read("../plan.json"))
			if t.Failed() {
				t.Log(f.run("--now", fixedNow, f.root))
			}
		})
	}
}

func layOutCase(t *testing.T, name string) (_ folder, expectations string) {
	archive, err := txtar.ParseFile(name)
	f := newFolder(t, nil)
	f.must(err)
	for _, file := range archive.Files {
		content := strings.NewReplacer("<BOM>", "\ufeff", "<CR>", "\r", "<ESC>", "\x1b", "\n<EOF>\n", "", "$ROOT", f.root).Replace(string(file.Data))
		if strings.HasSuffix(file.Name, ".sqlite") || strings.HasSuffix(file.Name, ".db") {
			f.must(f.database(file.Name, content).Close())
		} else {
			f.write(file.Name, content)
		}
	}
	for line := range strings.Lines(string(archive.Comment)) {
		if words := strings.Fields(line); len(words) == 3 && words[0] == "link" {
			f.must(os.MkdirAll(filepath.Dir(f.path(words[1])), 0o755))
			f.must(os.Symlink(words[2], f.path(words[1])))
		}
	}
	return f, string(archive.Comment)
}

func checkExpectations(t *testing.T, lines string, report *reports.Report, output string) {
	unexpected := slices.DeleteFunc(slices.Clone(report.Findings), func(f reports.Finding) bool { return f.Severity == reports.Info })
	for line := range strings.Lines(lines) {
		verb, rest, ok := strings.Cut(strings.TrimSpace(line), " ")
		if !ok || verb == "#" || verb == "link" {
			continue
		}
		isNamed := func(f reports.Finding) bool { return namesFinding(verb, rest, f) }
		var holds bool
		switch verb {
		case "want", "note", "folded":
			holds = slices.ContainsFunc(report.Findings, isNamed)
			unexpected = slices.DeleteFunc(unexpected, isNamed)
		case "quiet":
			holds = !slices.ContainsFunc(report.Findings, isNamed)
		case "unchecked":
			holds = slices.ContainsFunc(report.Items, func(item reports.Item) bool { return strings.Contains(reports.Gaps(item.Unchecked), rest) })
		case "show":
			holds = strings.Contains(output, rest)
		case "hide":
			holds = !strings.Contains(output, rest)
		}
		if !holds {
			t.Errorf("does not hold: %s", line)
		}
	}
	for _, f := range unexpected {
		t.Errorf("unexpected %s: %s %s:%d: %s (%q)", f.Severity, f.Rule, f.Path, f.Line, f.Message, f.Match)
	}
}

func namesFinding(verb, rest string, f reports.Finding) bool {
	rule, place, _ := strings.Cut(rest, " ")
	places := []string{"", f.Path, fmt.Sprint(f.Path, ":", f.Line), fmt.Sprint(f.Path, ":", f.Line, ":", f.Column)}
	if !strings.HasPrefix(f.Rule, strings.TrimSuffix(rule, "*")) || !slices.Contains(places, place) {
		return false
	}
	switch verb {
	case "note":
		return true
	case "folded":
		return !f.Unattended
	}
	return f.Severity != reports.Info
}

func (f folder) database(name, statements string, args ...any) *sql.DB {
	f.must(os.MkdirAll(filepath.Dir(f.path(name)), 0o755))
	db, err := sql.Open("sqlite", f.path(name))
	f.must(err)
	_, err = db.Exec(statements, args...)
	f.must(err)
	return db
}

// checkPublished holds a report and its plan to the published schemas, and to the promise that every warning and error has an action.
func (f folder) checkPublished(reportJSON, planJSON string) *reports.Report {
	f.t.Helper()
	for name, document := range map[string]string{"report": reportJSON, "plan": planJSON} {
		compiler := jsonschema.NewCompiler()
		compiler.AssertFormat()
		schema, err := compiler.Compile("../../docs/" + name + ".schema.json")
		f.must(err)
		value, err := jsonschema.UnmarshalJSON(strings.NewReader(document))
		f.must(err)
		f.must(schema.Validate(value))
	}
	var report reports.Report
	var plan reports.Plan
	f.must(json.Unmarshal([]byte(reportJSON), &report))
	f.must(json.Unmarshal([]byte(planJSON), &plan))
	if len(report.Items)+len(report.Findings) == 0 {
		f.t.Error("nothing was read")
	}
	for _, finding := range report.Findings {
		covers := func(a reports.Action) bool { return slices.Contains(a.Findings, finding.Fingerprint) }
		if finding.Severity != reports.Info && !slices.ContainsFunc(plan.Actions, covers) {
			f.t.Errorf("no action covers %s in %s", finding.Rule, finding.Path)
		}
	}
	return &report
}
