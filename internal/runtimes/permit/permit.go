// Package permit holds what runtimes' policies share: how a command line divides, what common programs do, and where a call runs.
package permit

import (
	"github.com/sweepd/sweepd/internal/workspace"
)

// Unknown is the policy of a job whose settings cannot be seen. Its text says why.
type Unknown string

// Rule implements workspace.Policy.
func (why Unknown) Rule(workspace.Step) workspace.Ruling { return Uncertain(string(why)) }

// RuleOnTool implements workspace.ToolPolicy.
func (why Unknown) RuleOnTool(step workspace.Step) workspace.Ruling { return why.Rule(step) }

// Uncertain is the ruling on what the files cannot decide.
func Uncertain(because string) workspace.Ruling {
	return workspace.Ruling{Outcome: workspace.Uncertain, Because: because}
}

// Denied is a firm denial.
func Denied(because, grant string) workspace.Ruling {
	return workspace.Ruling{Outcome: workspace.Denied, Because: because, Grant: grant}
}

// Worst returns the first denial, else the first doubt, else Allowed.
func Worst(rulings ...workspace.Ruling) (worst workspace.Ruling) {
	for _, ruling := range rulings {
		if ruling.Outcome == workspace.Denied || ruling.Outcome == workspace.Waits {
			return ruling
		}
		if worst.Outcome == workspace.Allowed {
			worst = ruling
		}
	}
	return worst
}

// Adopt gives a job the policy and skills of one of its agent calls. It is not known which call takes a step, so several must agree.
func Adopt(job *workspace.Job, policy workspace.Policy, skills workspace.Skills) {
	if job.Policy == nil {
		skills.SlashIsTyped = skills.SlashIsTyped || job.Skills.SlashIsTyped
		job.Policy, job.Skills = policy, skills
		return
	}
	own := &job.Skills
	own.Dirs, own.CommandDirs = append(own.Dirs, skills.Dirs...), append(own.CommandDirs, skills.CommandDirs...)
	own.Bundled, own.Closed, own.Withholds = append(own.Bundled, skills.Bundled...), own.Closed && skills.Closed, nil
	job.Policy = either{job.Policy, policy}
}

type either [2]workspace.Policy

func (e either) Rule(step workspace.Step) workspace.Ruling {
	if first := e[0].Rule(step); first.Outcome == e[1].Rule(step).Outcome {
		return first
	}
	return Uncertain("it starts several agents with different permissions")
}

// InheritModel gives a job that names no model the one from a setting.
func InheritModel(item *workspace.Item, model, from string) {
	if item.Model == "" && model != "" {
		item.Model, item.Job.Setup.ModelFrom = model, from
	}
}
