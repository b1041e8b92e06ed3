package workspace

import (
	"github.com/sweepd/sweepd/internal/wording/order"
	"github.com/sweepd/sweepd/internal/wording/passage"
)

// Policy is what a job's runtime allows under its effective settings. Sweeps share it, so it never changes.
type Policy interface {
	Rule(Step) Ruling
}

// ToolPolicy is a Policy that also decides on the steps that are no shell commands.
type ToolPolicy interface {
	RuleOnTool(Step) Ruling
}

// RuleOn asks a policy about a step of any kind.
func RuleOn(policy Policy, step Step) Ruling {
	if step.Kind.IsShell() {
		return policy.Rule(step)
	}
	if tools, ok := policy.(ToolPolicy); ok {
		return tools.RuleOnTool(step)
	}
	return UnknownTool(step)
}

// UnknownTool is the ruling on a tool whose standing sweepd does not know.
func UnknownTool(step Step) Ruling {
	return Ruling{Outcome: Uncertain, Because: "sweepd cannot tell whether its agent has " + Clip(step.Command, 80)}
}

// Order is a literal command that a text tells its reader to run.
type Order struct {
	Command string
	Place   Place
	Spot    passage.Spot
	// Optional marks one that a condition or the reader's choice may leave out.
	Optional bool
	// AtLoad marks a "!" command.
	AtLoad bool
	Kind   order.Kind
}

// Step is a shell command, or the use of a file or tool, on a job's path.
type Step struct {
	Kind order.Kind
	// Command is as it is written, and may be a pipeline or a list.
	Command string
	// Skill is the skill that orders it, if one does.
	Skill *Item
	// AtLoad marks a "!" command of a skill or command file, which Claude Code runs while it loads the file.
	AtLoad bool
	// Loaded are all the skills and command files that the job uses, which may bring grants of their own.
	Loaded []SkillUse
}

// Outcome is what a runtime does with a step.
type Outcome uint8

// Uncertain is for what the files cannot decide.
const (
	Allowed Outcome = iota
	Denied
	Waits
	Uncertain
)

// Ruling is an outcome with its grounds.
type Ruling struct {
	Outcome Outcome
	// Because names the setting that decides and its file, or what is unknown. It follows "because" in a sentence.
	// Steps with equal words here are one finding.
	Because string
	// Grant is a sentence with the narrowest grant that the owner could choose to add. It never names another spelling or a bypass mode.
	Grant string
	// Doubtful makes a warning of a denial that rests on something unconfirmed. Refuted makes it info, since a later run contradicts it.
	Doubtful, Refuted bool
}
