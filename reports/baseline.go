package reports

import "fmt"

// Baseline is the set of findings that the owner has accepted for now.
type Baseline struct {
	SchemaVersion int             `json:"schema_version"`
	Findings      []BaselineEntry `json:"findings"`
}

// BaselineEntry is one accepted finding. Rule, Path and Match are there for whoever reviews the file.
type BaselineEntry struct {
	Fingerprint string   `json:"fingerprint"`
	Rule        string   `json:"rule"`
	Severity    Severity `json:"severity"`
	Items       []string `json:"items"`
	Path        string   `json:"path"`
	Match       string   `json:"match"`
}

// NewBaseline accepts every finding of a report.
func NewBaseline(report *Report) *Baseline {
	baseline := &Baseline{SchemaVersion: SchemaVersion, Findings: []BaselineEntry{}}
	for _, f := range report.Findings {
		entry := BaselineEntry{f.Fingerprint, f.Rule, f.Severity, []string{}, f.Path, f.Match}
		for _, i := range f.Involved {
			entry.Items = append(entry.Items, report.Items[i].ID)
		}
		baseline.Findings = append(baseline.Findings, entry)
	}
	return baseline
}

// ParseBaseline reads a baseline. Errors name the file as name.
func ParseBaseline(name string, raw []byte) (*Baseline, error) {
	var baseline Baseline
	if err := parseVersioned(name, "baseline", raw, &baseline, &baseline.SchemaVersion); err != nil {
		return nil, err
	}
	if baseline.Findings == nil {
		return nil, fmt.Errorf("%s: not a sweepd baseline: it has no findings list", name)
	}
	return &baseline, nil
}
