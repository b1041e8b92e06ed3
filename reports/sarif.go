package reports

import (
	"cmp"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sweepd/sweepd/internal/text/printable"
)

const (
	sourceRootID = "%SRCROOT%"
	// GitHub rejects a whole log that passes either of these.
	mostSARIFResults, mostSARIFLocations = 25_000, 1000
)

func writeSARIF(w io.Writer, v *View) error {
	return writeSARIFOf(w, v, slices.Concat(v.Report.Findings, v.Report.Suppressed))
}

// writeOpenSARIF is for the consumers that ignore suppressions, and would show those findings as open.
func writeOpenSARIF(w io.Writer, v *View) error { return writeSARIFOf(w, v, v.Report.Findings) }

// mostUrgent keeps as many findings as a log can hold: open before suppressed, and then the worst.
func mostUrgent(findings []Finding) (kept, dropped []Finding) {
	if len(findings) <= mostSARIFResults {
		return findings, nil
	}
	urgency := func(f Finding) int {
		if f.Reason != "" {
			return 0
		}
		return f.Severity.Rank()
	}
	findings = slices.Clone(findings)
	slices.SortStableFunc(findings, func(a, b Finding) int { return urgency(b) - urgency(a) })
	return findings[:mostSARIFResults], findings[mostSARIFResults:]
}

func writeSARIFOf(w io.Writer, v *View, findings []Finding) error {
	findings, dropped := mostUrgent(findings)
	report := v.Report
	paths := newSARIFPaths(report.Roots[0])
	run := sarifRun{ColumnKind: "unicodeCodePoints", BaseIDs: map[string]sarifArtifact{sourceRootID: {URI: fileURI(strings.TrimSuffix(paths.top, "/") + "/")}}}
	driver := &run.Tool.Driver
	driver.Name, driver.Version = "sweepd", v.Version
	ruleIndexes := map[string]int{}
	for i := range findings {
		f := &findings[i]
		index, known := ruleIndexes[f.Rule]
		if !known {
			index, ruleIndexes[f.Rule] = len(driver.Rules), len(driver.Rules)
			driver.Rules = append(driver.Rules, newSARIFRule(v.rule(f.Rule), f))
		}
		run.Results = append(run.Results, newSARIFResult(f, index, paths))
	}
	invocation := sarifInvocation{Successful: report.Complete}
	if len(dropped) > 0 {
		text := fmt.Sprintf("Left out the %d least urgent results, past the limit of %d; the JSON report has all", len(dropped), mostSARIFResults)
		invocation.Notifications = append(invocation.Notifications, sarifNotification{"warning", sarifMessage(text)})
		invocation.Successful = report.Complete && dropped[0].Reason != ""
	}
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
	for i, path := range f.Via[:min(len(f.Via), mostSARIFLocations-1)] {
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
