package rule

import "github.com/sweepd/sweepd/reports"

// The rules about why a skill will not load.
var (
	SkillFrontMatter = define(Rule{
		ID: "skill/front-matter", Severity: reports.Error, Health: reports.WontStart,
		When:  "error or warning",
		Title: "A skill's front matter will not load",
		Why:   "Loaders drop such a skill without a word, and jobs carry on without it.",
		Help:  "Start the file with a line of three dashes, then name and description as valid YAML, then three dashes again.",
	})
	SkillName = define(Rule{
		ID: "skill/name", Severity: reports.Warning, Health: reports.Attention,
		Title: "A skill's name breaks the Agent Skills rules",
		Why:   "Strict loaders refuse the skill, and others know it by a name that you do not expect.",
		Help:  "Use lower-case letters, digits and single hyphens, and the same name for the folder.",
	})
	SkillDescription = define(Rule{
		ID: "skill/description", Severity: reports.Error, Health: reports.WontStart,
		When:  "error; warning in Claude Code's own folder",
		Title: "A skill's description is missing or too long",
		Why:   "Agents choose skills by description, and loaders skip a skill whose description they refuse.",
		Help:  "Say what the skill does and when to use it, in at most 1024 characters.",
	})
	SkillFileName = define(Rule{
		ID: "skill/file-name", Severity: reports.Error, Health: reports.WontStart,
		Title: "The skill's file is not named SKILL.md",
		Why:   "It works on a Mac and is not found on Linux.",
		Help:  "Rename the file to SKILL.md; --repair does it.",
	})
	SkillDuplicate = define(Rule{
		ID: "skill/duplicate", Severity: reports.Warning, Health: reports.Attention,
		Title: "Two skills share a name",
		Why:   "One hides the other, so an edit to the wrong one changes nothing.",
		Help:  "Rename or remove one.",
	})
	SkillDeadLink = define(Rule{
		ID: "skill/dead-link", Severity: reports.Warning, Health: reports.Attention,
		When:  "error if a job reaches it, else warning",
		Title: "A skill links to a file that is not there",
		Why:   "The agent is sent to instructions that it cannot read, and guesses instead.",
		Help:  "Add the file or correct the link.",
	})
)
