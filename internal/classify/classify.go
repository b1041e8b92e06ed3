// Package classify gives a sweep the deterministic verdicts on its items. Each
// classifier has its own package below this one.
package classify

import (
	"io/fs"
	"strings"

	"github.com/sweepd/sweepd/internal/classify/autonomy"
	"github.com/sweepd/sweepd/internal/classify/capability"
	"github.com/sweepd/sweepd/internal/classify/capture"
	"github.com/sweepd/sweepd/internal/classify/skill"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/reports"
)

// Job classifies a scheduled job.
func Job(prompt string, labels []string) reports.Classification {
	return reports.Classification{Autonomy: autonomyOf(prompt, labels), Capability: capabilityOf(capability.AssessJob(prompt), labels)}
}

// Queued classifies a queue item.
func Queued(title, body string, labels []string) reports.Classification {
	verdict := capability.Assess(capability.Task{Title: title, Description: body}, false)
	return reports.Classification{Autonomy: autonomyOf(body, labels), Capability: capabilityOf(verdict, labels), Tier: tierOf(title, body)}
}

// Followed rates the page to which a job's prompt only points.
func Followed(name, text string) *reports.Capability {
	verdict := capability.AssessJob(text)
	verdict.Reason = "by " + name + ", which it follows, " + verdict.Reason
	return capabilityOf(verdict, nil)
}

// Skill profiles the skill in dir, whose main file skillFile holds text.
func Skill(dir fs.FS, skillFile, text string, front *tree.Node) reports.Classification {
	c := skill.Analyse(skill.Read(dir, skill.Known{Name: skillFile, Text: text, FrontMatter: front}), "").Classification()
	profile := &reports.Profile{
		FormatVersion: c.FormatVersion, Archetype: string(c.Archetype), Shape: string(c.Shape), ShapePhaseCount: c.PhaseCount,
		ToolInvolvement: c.ToolInvolvement, ToolVariant: string(c.ToolVariant), SourceRuntime: c.Runtime, Modality: string(c.Modality),
	}
	for _, modality := range c.SecondaryModalities {
		profile.SecondaryModalities = append(profile.SecondaryModalities, string(modality))
	}
	if c.Halt != nil {
		profile.Halt = *c.Halt
	}
	return reports.Classification{Profile: profile}
}

func autonomyOf(body string, labels []string) *reports.Autonomy {
	verdict := autonomy.Classify(body, labels)
	result := &reports.Autonomy{Reason: verdict.Reason, Evidence: verdict.Evidence, Escalate: verdict.Class == ""}
	if !result.Escalate {
		result.Classification, result.Source = new(string(verdict.Class)), new(string(verdict.Source))
	}
	return result
}

// capabilityOf takes a label at its word, as a worker would.
func capabilityOf(verdict capability.Verdict, labels []string) *reports.Capability {
	level, labelled := capability.Labelled(labels)
	if labelled {
		verdict.Difficulty, verdict.Source, verdict.Reason = level, capability.FromLabel, "labelled "+level.Label()
	}
	result := &reports.Capability{
		Gate:       reports.Gate{Passed: verdict.Passed(), Missing: verdict.Missing},
		Difficulty: string(verdict.Difficulty), Source: verdict.Source, Reason: verdict.Reason,
		RunsScript: verdict.RunsScript, PointsOn: verdict.PointsOn && !labelled,
	}
	if labelled || verdict.Passed() {
		result.Level = &result.Difficulty
	}
	return result
}

func tierOf(title, body string) *reports.Tier {
	if !strings.HasPrefix(body, strings.TrimSuffix(title, "…")) {
		body = title + ".\n" + body
	}
	answer := capture.Score(body)
	return &reports.Tier{
		Tier: string(answer.Tier), Intent: string(answer.Intent), Confidence: answer.Confidence,
		RequiresDecision: answer.RequiresDecision, Workflow: answer.Tier.Workflow(),
	}
}
