package skill

import (
	"fmt"
	"strings"

	"github.com/sweepd/sweepd/internal/text/markdown"
)

const reportHeading = "## Classification"

var archetypeNames = map[Archetype]string{
	Analysis: "Analysis", Generation: "Generation", Diagnosis: "Diagnosis",
	Integration: "Integration", Orchestration: "Orchestration", Knowledge: "Knowledge",
}

// Report returns the mapping report. It opens with the classification; the
// sections that later steps added to an earlier report are kept after it.
func (p *Profile) Report(earlier string) string {
	c := p.Classification()
	var report strings.Builder
	report.WriteString(reportHeading + "\n")
	entry := func(heading, value, label, support string) {
		fmt.Fprintf(&report, "\n**%s**: %s\n%s: %s\n", heading, value, label, support)
	}
	entry("Axis 1 — Reasoning Archetype", fmt.Sprintf("%s (%s)", c.Archetype, archetypeNames[c.Archetype]), "Evidence", p.archetype.why)
	entry("Axis 2 — Pipeline Shape", fmt.Sprintf("%s (phases: %d)", c.Shape, c.PhaseCount), "Rationale", p.shape.why)
	entry("Axis 3 — Tool Involvement", fmt.Sprintf("%s — %s", c.ToolVariant, c.ToolInvolvement), "Rationale", p.tools.why)
	runtime, signals := p.runtime.describe()
	entry("Axis 4 — Source Runtime", runtime, "Signals", signals)
	entry("Axis 5 — Interaction Modality", p.modality.describe(), "Rationale", p.modality.why)
	if c.Halt != nil {
		fmt.Fprintf(&report, "\nHalted: %s\n", *c.Halt)
	}
	if len(c.Warnings) > 0 {
		fmt.Fprintf(&report, "\nWarnings:\n\n- %s\n", strings.Join(c.Warnings, "\n- "))
	}
	if rest := strings.TrimSpace(withoutClassification(earlier)); rest != "" {
		report.WriteString("\n" + rest + "\n")
	}
	return report.String()
}

func withoutClassification(report string) string {
	var kept strings.Builder
	from, inside := 0, false
	for line := range markdown.Lines(report) {
		if line.Level == 1 || line.Level == 2 {
			if !inside {
				kept.WriteString(report[from:line.Start])
			}
			from, inside = line.Start, line.Text == reportHeading
		}
	}
	if !inside {
		kept.WriteString(report[from:])
	}
	return kept.String()
}

func (a runtimeAxis) describe() (value, signals string) {
	switch {
	case a.overridden:
		return a.name + " (override)", "none sought: --source-runtime was given"
	case len(a.ranking) == 0:
		return a.name + " (score 0.0; runner-up: none)", "none"
	}
	top, runnerUp := a.ranking[0], "none"
	if len(a.ranking) > 1 {
		runnerUp = fmt.Sprintf("%s %.1f", a.ranking[1].name, a.ranking[1].score)
	}
	value = fmt.Sprintf("%s (score %.1f; runner-up: %s)", a.name, top.score, runnerUp)
	if a.name == hybrid {
		value = fmt.Sprintf("%s, led by %s (top score: %s %.1f; runner-up: %s)", a.name, a.lead, top.name, top.score, runnerUp)
	}
	strengths := map[float64]string{strong: "strong", medium: "medium", weak: "weak"}
	var found []string
	for _, runtime := range a.ranking {
		for _, signal := range runtime.signals {
			if top.score-runtime.score <= hybridThreshold {
				found = append(found, fmt.Sprintf("%s (%s, %.1f)", signal.name, strengths[signal.weight], signal.weight))
			}
		}
	}
	return value, strings.Join(found, "; ")
}

func (a modalityAxis) describe() string {
	origin := "inferred"
	if a.explicit {
		origin = "explicit"
	}
	value := fmt.Sprintf("%s (%s, confidence %.2f)", a.value, origin, a.confidence)
	for _, modality := range a.secondary {
		value += ", also " + string(modality)
	}
	return value
}
