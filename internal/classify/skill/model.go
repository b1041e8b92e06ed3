package skill

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/llm"
)

// sureConfidence is the confidence from which an axis is not put to the model.
const sureConfidence = 0.7

const rubric = `You classify an agent skill from its source. Answer only the fields in the schema.
archetype: A analysis (phases that end in structured findings); B generation (an artifact made from intent and
constraints); C diagnosis (gated testing of hypotheses); D1 integration (a thin wrapper around one service);
D2 orchestration (coordinates tools or agents); E knowledge (passive conventions and checklists).
shape: Sequential for three or more phases that each feed the next, One-shot for a flat skill;
shape_phase_count is the number of phases, 1 for One-shot.
tool_involvement_variant: P0 reasoning only; P2 the model picks an intent and the call comes from a template;
P3 the model picks the tool and its arguments; P4 tools run first and their output is passed in.
modality: how the skill itself is run, not what it talks about. synchronous_oneshot unless the text shows
streaming output, a session with memory, a person approving a step, a clock, an event, a polling loop or live media.
Confidences run from 0 to 1.`

type modelReply struct {
	Archetype           Archetype
	ArchetypeConfidence *float64 `json:"archetype_confidence"`
	Shape               Shape
	Phases              int     `json:"shape_phase_count"`
	Variant             Variant `json:"tool_involvement_variant"`
	Modality            Modality
	ModalityConfidence  *float64 `json:"modality_confidence"`
	Reason              string
}

// AskModel asks the model, if there is one, about the axes that the rules left
// in doubt. The runtime and a declared modality are never in doubt.
func (p *Profile) AskModel(ctx context.Context, model *llm.Client, source *Source) error {
	fields := p.openFields()
	if model == nil || len(fields) == 0 {
		return nil
	}
	var text strings.Builder
	for _, f := range append(source.instructions(), source.definitions()...) {
		text.WriteString("=== " + f.name + "\n" + f.text + "\n")
	}
	if text.Len() == 0 {
		return nil
	}
	var reply modelReply
	question := llm.Question{Name: "skill_profile", Instructions: rubric, Fields: append(fields, llm.Reason())}
	if err := model.Ask(ctx, question, text.String(), &reply); err != nil {
		return err
	}
	p.adopt(reply)
	return nil
}

func (p *Profile) openFields() (fields []llm.Field) {
	if p.modality.confidence < sureConfidence {
		fields = append(fields, llm.Choice("modality", modalities...), llm.Fraction("modality_confidence").Optional())
	}
	if p.tools.confidence < sureConfidence {
		fields = append(fields, llm.Choice("tool_involvement_variant", NoTools, FixedCalls, DirectedCalls, ToolInput))
	}
	if p.archetype.confidence < sureConfidence {
		fields = append(fields, llm.Choice("archetype", Analysis, Generation, Diagnosis, Integration, Orchestration, Knowledge),
			llm.Fraction("archetype_confidence").Optional())
	}
	// The shape leans on the archetype, so it is open with it.
	if min(p.shape.confidence, p.archetype.confidence) < sureConfidence {
		fields = append(fields, llm.Choice("shape", Sequential, OneShot), llm.Count("shape_phase_count").Optional())
	}
	return fields
}

func (p *Profile) adopt(reply modelReply) {
	why := "the model decided: " + reply.Reason
	confidence := func(given *float64) float64 { return *cmp.Or(given, new(sureConfidence)) }
	var decided []string
	if reply.Archetype != "" {
		p.archetype, decided = axis[Archetype]{reply.Archetype, confidence(reply.ArchetypeConfidence), why}, append(decided, "1")
	}
	if reply.Shape != "" {
		p.shape, decided = axis[Shape]{reply.Shape, sureConfidence, why}, append(decided, "2")
		p.phases = cmp.Or(reply.Phases, p.phases)
	}
	if reply.Variant != "" {
		p.tools, decided = axis[Variant]{reply.Variant, sureConfidence, why}, append(decided, "3")
	}
	if reply.Modality != "" {
		p.modality.axis, decided = axis[Modality]{reply.Modality, confidence(reply.ModalityConfidence), why}, append(decided, "5")
		// An inferred one-shot never stands beside a heartbeat: that halt needs a declaration.
		p.modality.secondary = slices.DeleteFunc(p.modality.secondary, func(m Modality) bool { return m == reply.Modality || reply.Modality == oneShot })
	}
	p.modelAxes = decided
}
