package reports

import (
	"slices"
)

// Classification holds the deterministic verdicts on an item.
type Classification struct {
	Autonomy   *Autonomy   `json:"autonomy,omitempty"`
	Capability *Capability `json:"capability,omitempty"`
	Tier       *Tier       `json:"tier,omitempty"`
	Profile    *Profile    `json:"profile,omitempty"`
}

// Autonomy says whether an agent can finish the work alone.
type Autonomy struct {
	// Classification is "afk" or "hitl", and nil when the text does not say.
	Classification *string `json:"classification"`
	// Source is "label", "type-field" or "heuristic", and nil with Classification.
	Source   *string `json:"source"`
	Reason   string  `json:"reason"`
	Escalate bool    `json:"escalate"`
	// Evidence is the phrase or Type section that decided, as the body spells it.
	Evidence string `json:"evidence,omitempty"`
}

// Capability says how capable a model the work needs.
type Capability struct {
	Gate Gate `json:"gate"`
	// Difficulty is "low", "standard" or "high".
	Difficulty string `json:"difficulty"`
	// Level is Difficulty if the gate passed or a label names it, else nil.
	Level *string `json:"level"`
	// Source is "label", "heuristic", or "default" when nothing pointed either way.
	Source string `json:"source"`
	Reason string `json:"reason"`
	// RunsScript marks a job whose agent only runs a given command and passes on the result.
	RunsScript bool `json:"runs_script,omitzero"`
	// PointsOn marks a prompt that may only say where its work is described.
	PointsOn bool `json:"-"`
}

// Rated reports whether Difficulty rests on evidence rather than on the default.
func (c *Capability) Rated() bool { return c.Source != "default" }

// Gate says whether a description is clear enough to hand to an agent.
type Gate struct {
	Passed  bool     `json:"passed"`
	Missing []string `json:"missing"`
}

// Tier is the size of a piece of work: "S", "M" or "L".
type Tier struct {
	Tier             string  `json:"tier"`
	Intent           string  `json:"intent"`
	Confidence       float64 `json:"confidence"`
	RequiresDecision bool    `json:"requires_decision"`
	Workflow         string  `json:"workflow"`
}

// Profile places a skill on five axes. It is a valid classification.json without the optional detail.
type Profile struct {
	FormatVersion       string   `json:"format_version"`
	Archetype           string   `json:"archetype"`
	Shape               string   `json:"shape"`
	ShapePhaseCount     int      `json:"shape_phase_count"`
	ToolInvolvement     string   `json:"tool_involvement"`
	ToolVariant         string   `json:"tool_involvement_variant"`
	SourceRuntime       string   `json:"source_runtime"`
	Modality            string   `json:"modality"`
	SecondaryModalities []string `json:"secondary_modalities,omitempty"`
	Halt                string   `json:"halt,omitempty"`
}

// Rank orders difficulties, from 0 for low.
func (c *Capability) Rank() int { return TierRank(c.Difficulty) }

// TierRank orders the names of difficulties and of model tiers, from 0 for low.
func TierRank(level string) int { return slices.Index([]string{"low", "standard", "high"}, level) }
