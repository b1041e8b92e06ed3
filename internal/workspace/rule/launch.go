package rule

import "github.com/sweepd/sweepd/reports"

// The rules about how a job is started.
var (
	LaunchEmpty = define(Rule{
		ID: "launch/empty", Severity: reports.Error, Health: reports.WontStart,
		Title: "The job has no instructions",
		Why:   "Every run starts an agent with nothing to do, or with only its own guesses.",
		Help:  "Write the instructions, or disable the job.",
	})
	LaunchMissingReference = define(Rule{
		ID: "launch/missing-reference", Severity: reports.Error, Health: reports.WontStart,
		When:  "error if a field names it; warning if prose does",
		Title: "A skill, script, file or folder that the job needs is gone",
		Why:   "The job still fires, without its instructions or tools, and improvises or fails.",
		Help:  "Restore it or correct the name. If it lives elsewhere, add that folder to roots.",
	})
	LaunchSkillNotInvocable = define(Rule{
		ID: "launch/skill-not-invocable", Severity: reports.Error, Health: reports.WontStart,
		Title: "The job needs a skill that the model may not start",
		Why:   "The run starts, reads its prompt and declines to use the skill.",
		Help:  "That flag keeps the skill for people to start, so run this work attended, or have the skill's owner decide otherwise.",
	})
	LaunchInteractive = define(Rule{
		ID: "launch/interactive", Severity: reports.Error, Health: reports.WontStart,
		When:  "error; info for a desktop task in Manual mode",
		Title: "The agent is started in a way that needs a person",
		Why:   "Without a terminal an interactive agent exits or hangs, and only cron's mail says why.",
		Help:  "Start the agent with its headless flag.",
	})
	LaunchDuplicate = define(Rule{
		ID: "launch/duplicate", Severity: reports.Warning, Health: reports.Attention,
		Title: "Two enabled jobs do the same work at the same time",
		Why:   "Messages go out twice and the runs race each other.",
		Help:  "Disable all but one.",
	})
	LaunchNeedsPerson = define(Rule{
		ID: "launch/needs-person", Severity: reports.Error, Health: reports.WillStall,
		When:  "error on a label or Type section; info on a phrase",
		Title: "Work that needs a person is set to run alone",
		Why:   "It will wait for, or skip, the step that only a person can take.",
		Help:  "Run it attended, or split off the part that an agent can finish alone.",
	})
	LaunchOverProvisioned = define(Rule{
		ID: "launch/over-provisioned", Severity: reports.Warning, Health: reports.Attention,
		When:  "warning two tiers apart; info one apart, or for an inherited model on under 4 runs a day",
		Title: "The job uses a dearer model than its work needs",
		Why:   "Each tier costs some ten to twenty times the one below, on every run.",
		Help:  "Try a smaller model for this job.",
	})
	LaunchFrequent = define(Rule{
		ID: "launch/frequent", Severity: reports.Warning, Health: reports.Attention,
		When:  "warning from 12 runs a day; info from 288 on a model that is not known",
		Title: "A top-tier model runs many times a day",
		Why:   "Frequent runs on the dearest model are the usual cause of a surprising bill.",
		Help:  "Run it less often, or have a small model or a script check first whether there is anything to do.",
	})
	LaunchRefused = define(Rule{
		ID: "launch/refused", Severity: reports.Error, Health: reports.WontStart,
		When:  "error if certain, else warning; info if a later run went well",
		Title: "The runtime will not start the job",
		Why:   "The schedule fires, the runtime turns the run down, and few runtimes tell anyone.",
		Help:  "Change the setting that the message names.",
	})
	LaunchNoDelivery = define(Rule{
		ID: "launch/no-delivery", Severity: reports.Error, Health: reports.Failing,
		When:  "error if certain, else warning; info if a later run went well",
		Title: "The job's result can reach nobody",
		Why:   "The work is done and paid for on every run, and nobody sees it.",
		Help:  "Name a configured channel and a recipient, or switch delivery off if the job reports in another way.",
	})
	LaunchModel = define(Rule{
		ID: "launch/model", Severity: reports.Error, Health: reports.WontStart,
		When:  "error if it is not allowed; warning if it is retired; info if a later run went well",
		Title: "The job's model is not allowed or is retired",
		Why:   "Every run fails at its first request, or falls back to a model that you did not choose.",
		Help:  "Give the job a current model that its settings allow.",
	})
	LaunchSkillUnavailable = define(Rule{
		ID: "launch/skill-unavailable", Severity: reports.Error, Health: reports.WontStart,
		When:  "error if a setting decides; warning if the runtime's environment does",
		Title: "A skill that the job needs is switched off or gated",
		Why:   "The runtime does not offer the skill, so the agent improvises without it and the run looks fine.",
		Help:  "Give the skill what it requires, or take it out of the job.",
	})
	LaunchWillBeDenied = define(Rule{
		ID: "launch/will-be-denied", Severity: reports.Error, Health: reports.Failing,
		When:  "error; warning for an optional step",
		Title: "A step needs a permission that the job lacks",
		Why:   "Nobody is there to approve it. The run waits, or goes on without the step and is recorded as a success.",
		Help:  "Decide whether the job should take this step. If so, grant that one step; if not, take it out.",
	})
	LaunchNoTimeLimit = define(Rule{
		ID: "launch/no-time-limit", Severity: reports.Info, Health: reports.Attention,
		Title: "Nothing ends a run that hangs",
		Why:   "One hung run then blocks every later run, or they pile up beside it.",
		Help:  "Give the run a time limit.",
	})
)
