// Package skill places an agent skill on five axes: archetype, shape, tool
// involvement, source runtime and modality.
package skill

import (
	"cmp"
	"slices"
	"strings"
)

// Archetype is the kind of reasoning that a skill does.
type Archetype string

// The archetypes.
const (
	Analysis      Archetype = "A"
	Generation    Archetype = "B"
	Diagnosis     Archetype = "C"
	Integration   Archetype = "D1"
	Orchestration Archetype = "D2"
	Knowledge     Archetype = "E"
)

// Shape says whether a skill runs in phases.
type Shape string

// The shapes.
const (
	Sequential Shape = "Sequential"
	OneShot    Shape = "One-shot"
)

// Variant is how a skill involves tools. There is no P1.
type Variant string

// The variants.
const (
	NoTools       Variant = "P0"
	FixedCalls    Variant = "P2"
	DirectedCalls Variant = "P3"
	ToolInput     Variant = "P4"
)

func (v Variant) name() string {
	switch v {
	case FixedCalls:
		return "Pipeline calls tools (deterministic)"
	case DirectedCalls:
		return "Pipeline calls tools (LLM-directed)"
	case ToolInput:
		return "Tools provide input"
	}
	return "No tools"
}

// Classification is the content of classification.json, in its order.
type Classification struct {
	FormatVersion       string             `json:"format_version"`
	Archetype           Archetype          `json:"archetype"`
	ArchetypeConfidence float64            `json:"archetype_confidence"`
	Shape               Shape              `json:"shape"`
	PhaseCount          int                `json:"shape_phase_count"`
	ToolInvolvement     string             `json:"tool_involvement"`
	ToolVariant         Variant            `json:"tool_involvement_variant"`
	Runtime             string             `json:"source_runtime"`
	RuntimeOverride     *string            `json:"source_runtime_override"`
	RuntimeScores       map[string]float64 `json:"source_runtime_scores"`
	Hybrid              bool               `json:"hybrid_threshold_triggered"`
	Modality            Modality           `json:"modality"`
	ModalityConfidence  float64            `json:"modality_confidence"`
	SecondaryModalities []Modality         `json:"secondary_modalities"`
	Warnings            []string           `json:"warnings"`
	Halt                *string            `json:"halt"`
}

// An axis is a value with the grounds for it.
type axis[T any] struct {
	value      T
	confidence float64
	why        string
}

// Profile is what was found on each axis.
type Profile struct {
	runtime   runtimeAxis
	modality  modalityAxis
	tools     axis[Variant]
	archetype axis[Archetype]
	shape     axis[Shape]
	phases    int
	// modelAxes numbers the axes that a model decided.
	modelAxes []string
}

// Analyse profiles a skill with no model. A runtime that is not empty skips detection.
func Analyse(source *Source, runtime string) *Profile {
	p := &Profile{runtime: detectRuntime(source, runtime)}
	doc := read(source)
	p.modality = findModality(source, doc, p.runtime.lead)
	phases := doc.phases()
	p.tools = doc.tools(phases)
	p.archetype = doc.archetype(p.tools.value, phases)
	p.shape, p.phases = doc.shape(p.archetype.value, phases)
	return p
}

// Classification applies the cross-checks and returns the result.
func (p *Profile) Classification() Classification {
	c := Classification{
		FormatVersion: "1.0", Archetype: p.archetype.value, ArchetypeConfidence: p.archetype.confidence,
		Shape: p.shape.value, PhaseCount: 1, ToolInvolvement: p.tools.value.name(), ToolVariant: p.tools.value,
		Runtime: p.runtime.name, RuntimeScores: p.runtime.scores(), Hybrid: p.runtime.name == hybrid && !p.runtime.overridden,
		Modality: p.modality.value, ModalityConfidence: p.modality.confidence,
		SecondaryModalities: append([]Modality{}, p.modality.secondary...),
		Warnings:            append(append([]string{}, p.runtime.warnings...), p.modality.warnings...),
	}
	if p.runtime.overridden {
		c.RuntimeOverride = new(c.Runtime)
	}
	if c.Shape == Sequential {
		c.PhaseCount = max(p.phases, 1)
	}
	if len(p.modelAxes) > 0 {
		c.Warnings = append(c.Warnings, "Decided by the model: axis "+strings.Join(p.modelAxes, ", "))
	}
	c.check(cmp.Or(p.runtime.lead, c.Runtime))
	return c
}

func (c *Classification) has(modalities ...Modality) bool {
	return !slices.ContainsFunc(modalities, func(m Modality) bool { return m != c.Modality && !slices.Contains(c.SecondaryModalities, m) })
}

func (c *Classification) check(runtime string) {
	switch {
	case c.has(heartbeat, oneShot):
		c.Halt = new("heartbeat and synchronous_oneshot contradict each other: a polling loop is not a single request")
	case c.Archetype == Integration && c.ToolVariant == NoTools:
		c.Halt = new("archetype D1 with P0: an integration wraps a service, but the skill calls no tool")
	}
	for _, check := range []struct {
		applies bool
		warning string
	}{
		{c.Shape == Sequential && c.PhaseCount <= 1, "Sequential shape with at most one phase — it may be One-shot"},
		{c.Modality == realtimeMedia && (c.Archetype == Analysis || c.Archetype == Generation),
			"realtime_media with archetype " + string(c.Archetype) + " — may need a host adapter"},
		{c.has(scheduled, reviewGated), "scheduled with review_gated: a timed run may find nobody to approve it — review by hand"},
		{runtime == langGraph && c.has(streaming, reviewGated), "LangGraph streaming with review_gated: an interrupt ends the stream — review by hand"},
		{runtime == letta && c.has(scheduled, heartbeat), "Letta scheduled with heartbeat: two clocks start the same agent — review by hand"},
	} {
		if check.applies {
			c.Warnings = append(c.Warnings, check.warning)
		}
	}
}
