package reports

import (
	"cmp"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/sweepd/sweepd/internal/printable"
)

const sourceRootID = "%SRCROOT%"

func writeSARIF(w io.Writer, v *View) error {
	report := v.Report
	paths := newSARIFPaths(report.Roots[0])
	run := sarifRun{ColumnKind: "unicodeCodePoints", BaseIDs: map[string]sarifArtifact{sourceRootID: {URI: fileURI(strings.TrimSuffix(paths.top, "/") + "/")}}}
	driver := &run.Tool.Driver
	driver.Name, driver.Version = "sweepd", v.Version
	ruleIndexes := map[string]int{}
	for _, findings := range [][]Finding{report.Findings, report.Suppressed} {
		for i := range findings {
			f := &findings[i]
			index, known := ruleIndexes[f.Rule]
			if !known {
				index, ruleIndexes[f.Rule] = len(driver.Rules), len(driver.Rules)
				driver.Rules = append(driver.Rules, newSARIFRule(v.rule(f.Rule), f))
			}
			run.Results = append(run.Results, newSARIFResult(f, index, paths))
		}
	}
	invocation := sarifInvocation{Successful: report.Complete}
	for _, skipped := range report.Skipped {
		invocation.Notifications = append(invocation.Notifications, sarifNotification{"note", sarifMessage("Skipped " + skipped.Path + ": " + skipped.Reason)})
	}
	run.Invocations = []sarifInvocation{invocation}
	return WriteJSON(w, sarifLog{Schema: "https://json.schemastore.org/sarif-2.1.0.json", Version: "2.1.0", Runs: []sarifRun{run}})
}

func newSARIFRule(rule Rule, first *Finding) sarifRule {
	title, help := cmp.Or(rule.Title, rule.ID), cmp.Or(rule.Help, first.Help)
	why := cmp.Or(rule.Why, title)
	out := sarifRule{
		ID: rule.ID, Short: sarifText{Text: title}, Full: sarifText{Text: why},
		Help: sarifText{Text: why + "\n\nWhat to do: " + help, Markdown: why + "\n\n**What to do:** " + help},
	}
	family, _, _ := strings.Cut(rule.ID, "/")
	out.Properties.Tags = []string{family}
	return out
}

func newSARIFResult(f *Finding, ruleIndex int, paths sarifPaths) sarifResult {
	text := f.Message
	if f.Item != "" {
		text = f.Item + ": " + text
	}
	region := &sarifRegion{StartLine: max(f.Line, 1), StartColumn: max(f.Column, 1)}
	// A match that was redacted or decoded no longer has its length in the file, so its end is only a guide.
	if f.Match != "" {
		region.EndColumn = region.StartColumn + utf8.RuneCountInString(f.Match)
	}
	result := sarifResult{
		RuleID: f.Rule, RuleIndex: ruleIndex, Level: string(f.Severity), Message: sarifMessage(text),
		Locations: []sarifLocation{{Physical: sarifPhysical{paths.artifact(f.Path), region}}},
		// GitHub reads only the first key.
		Fingerprints: map[string]string{"primaryLocationLineHash": f.Fingerprint + ":1", "sweepd/v1": f.Fingerprint},
	}
	if f.Severity == Info {
		result.Level = "note"
	}
	for i, path := range f.Via {
		result.Related = append(result.Related, sarifLocation{
			ID: i + 1, Physical: sarifPhysical{paths.artifact(path), &sarifRegion{StartLine: 1}}, Message: sarifMessage("Reached through " + path),
		})
	}
	if f.Reason != "" {
		kind := "inSource"
		if f.Reason == "waiver" || f.Reason == "baseline" || f.Reason == "off" {
			kind = "external"
		}
		result.Suppressions = []sarifSuppression{{kind, "accepted", strings.TrimSuffix(f.Reason+": "+f.Note, ": ")}}
	}
	return result
}

// sarifMessage escapes brackets, from which a SARIF viewer would make a link.
func sarifMessage(text string) sarifText {
	return sarifText{Text: bracketEscaper.Replace(printable.Line(text))}
}

var bracketEscaper = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`)

// sarifPaths turns a report's paths, which start at base, into paths from the top of the repository, as code scanning wants them.
type sarifPaths struct{ base, top string }

func newSARIFPaths(root string) sarifPaths {
	if info, err := os.Stat(root); err == nil && !info.IsDir() {
		root = filepath.Dir(root)
	}
	for dir := root; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return sarifPaths{root, dir}
		}
	}
	return sarifPaths{root, root}
}

func (p sarifPaths) artifact(path string) sarifArtifact {
	if !filepath.IsAbs(path) {
		path = filepath.Join(p.base, path)
	}
	if inside, err := filepath.Rel(p.top, path); err == nil && filepath.IsLocal(inside) {
		// A colon in a relative reference can be mistaken for the end of a scheme.
		return sarifArtifact{strings.ReplaceAll((&url.URL{Path: inside}).EscapedPath(), ":", "%3A"), sourceRootID}
	}
	return sarifArtifact{URI: fileURI(path)}
}

func fileURI(path string) string { return (&url.URL{Scheme: "file", Path: path}).String() }
