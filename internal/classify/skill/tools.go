package skill

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/sweepd/sweepd/internal/text/tree"
)

func (d *document) tools(phases int) axis[Variant] {
	if d.forswearsTools() {
		return axis[Variant]{NoTools, 0.9, "it says that it uses no tools"}
	}
	if d.inCode("@function_tool", "@tool", "tools=[", "bind_tools(", "ToolNode(", "CodeAgent(", `"tools"`, "register_function(", "code_execution_config={") >
		d.inCode("tools=[]", `"tools": []`) {
		return axis[Variant]{DirectedCalls, 0.85, "its code hands the model tools to choose from"}
	}
	if d.inCode("requests.", "httpx.", "subprocess.", "urlopen(") > 0 {
		return axis[Variant]{FixedCalls, 0.75, "its code makes the calls itself"}
	}
	if d.isReference(phases) && d.directed() < 8 {
		return axis[Variant]{NoTools, 0.6, "commands and tools appear only as illustration"}
	}
	if d.picksTools(phases) {
		evidence := cmp.Or(d.cite(choosesTools), "it names tools or agents to call")
		return axis[Variant]{DirectedCalls, 0.75, "the model picks the tool and its arguments: " + evidence}
	}
	c := &d.calls
	spellsOut := c.shellFences > 0 || c.fixed > 0 || c.total() > 3
	isSmallOrStaged := phases > 1 || d.bytes < shortSkill
	if spellsOut || c.total() > 0 && isSmallOrStaged {
		return d.commandUse(phases)
	}
	return d.impliedUse(phases)
}

var toolFactors = [zoneCount]float64{2, 1.5, 1, 1}

// directed weighs the evidence that the model has tools to choose from.
func (d *document) directed() float64 {
	return d.weigh(choosesTools, toolFactors) + float64(min(d.calls.namedTools, 3)) + when(strings.Contains(spelling(d.front, "requires"), "mcp"), 4)
}

// isReference is true where commands are samples: among much source code, or in a guide to building something.
func (d *document) isReference(phases int) bool {
	c := &d.calls
	runsItsScripts := d.hasScripts && c.fixed+c.named.scripts > 0
	if runsItsScripts || c.named.clients > 0 && !d.isAboutBuilding() {
		return false
	}
	isFlat := phases < fewestPhases
	isMostlySource := c.sourceFences >= 3 && c.sourceFences > 2*c.shellFences
	isLibraryManual := c.sourceFences >= 4 && c.fixed < c.others && !d.leads(integration)
	isGuide := d.isAboutBuilding() && c.fixed < 3 && !d.hasScripts
	hasSteps := !isFlat && (d.mentions(acts) >= 2 || c.named.agentTools > 0)
	return (isMostlySource || isLibraryManual) && !hasSteps || isFlat && isGuide
}

func (d *document) picksTools(phases int) bool {
	c, directed := &d.calls, d.directed()
	wrapsOneProgram := c.shellFences > 0 && phases < fewestPhases
	runsAgents := d.leads(orchestration) && d.weigh(delegates, toolFactors) >= 3 && (c.fixed < 3 || c.shellFences == 0)
	namesAgentTools := c.named.agentTools >= 2 && c.named.agentTools > c.total()+c.named.scripts+2*c.named.clients
	isHandedTools := strings.Contains(spelling(d.front, "allowed-tools"), "mcp__") && c.shellFences == 0
	// Which command comes next in an investigation depends on what the last one showed.
	investigates := d.leads(diagnosis) && c.fixed == 0 && c.shellFences > 0
	hasOpenWork := runsAgents || d.delegatesSteps() || investigates
	hasOpenTools := isHandedTools || namesAgentTools
	return hasOpenWork || hasOpenTools || directed >= 4+when(wrapsOneProgram, 5) && directed > float64(c.fixed)
}

// commandUse tells commands that only gather the input from those that are the work.
func (d *document) commandUse(phases int) axis[Variant] {
	c := &d.calls
	onlyGathers := phases > 1 && (c.late == 0 || c.reads > 2*(c.fixed+c.others))
	const plainlyAnalysis = 6
	analysesInPhases := phases >= fewestPhases && d.leads(analysis) && d.cueScore(analysis) >= plainlyAnalysis
	feedsAnalysis := analysesInPhases && c.fixed <= c.reads+c.others && !d.wrapsManyCalls()
	if onlyGathers || feedsAnalysis {
		return axis[Variant]{ToolInput, 0.75, fmt.Sprintf("commands such as %q gather the input, and the rest is reasoning", c.first)}
	}
	return axis[Variant]{FixedCalls, 0.75, fmt.Sprintf("it spells out the commands to run, such as %q", c.first)}
}

func (d *document) wrapsManyCalls() bool { return d.calls.total() >= 10 && d.calls.wrapOneProgram() }

// impliedUse judges a skill that spells out no command.
func (d *document) impliedUse(phases int) axis[Variant] {
	c := &d.calls
	directed, fetches := d.directed(), d.weigh(fetchesInput, toolFactors)
	isStaged := phases >= fewestPhases || d.outline.hasProcedure
	analyses := d.leads(analysis)
	worksOnRecords := analyses || d.leads(generation) || isStaged && fetches > 0
	readsRecords := c.named.records >= 2 && worksOnRecords
	hasActingSteps := isStaged && d.mentions(acts) >= 2 && !d.leads(diagnosis) && !d.leads(integration)
	startsByReading := fetches > 0 && isStaged && !d.leads(integration) && !d.leads(knowledge)
	callsOut := d.weigh(callsService, toolFactors) >= 2 && !analyses || d.weigh(callsService, [zoneCount]float64{inSummary: 1}) > 0
	switch {
	case hasActingSteps:
		return axis[Variant]{DirectedCalls, 0.55, "its steps act, and leave the calls to the model: " + d.cite(acts)}
	case fetches >= 2 || readsRecords || startsByReading:
		return axis[Variant]{ToolInput, 0.6, "it works on what tools fetch first: " + cmp.Or(d.cite(fetchesInput), "the files that it names")}
	case directed >= 2 || c.named.agentTools > 0:
		return axis[Variant]{DirectedCalls, 0.55, "it has tools at hand, with no fixed calls"}
	case d.hasScripts && !d.leads(knowledge), c.named.scripts+c.named.clients > 0, d.needsPrograms():
		return axis[Variant]{FixedCalls, 0.6, "it comes with scripts, or needs a program or a key"}
	case strings.Contains(spelling(d.front, "allowed-tools"), "Bash"):
		return axis[Variant]{DirectedCalls, 0.55, "it has tools at hand, with no fixed calls"}
	case callsOut:
		return axis[Variant]{FixedCalls, 0.55, "it calls a service: " + d.cite(callsService)}
	case d.leads(integration) && hasForeignLetters(spelling(d.front, "description")):
		return axis[Variant]{DirectedCalls, 0.5, "it works a service, with no fixed calls: " + d.cite(integration)}
	case c.total() > 0 || directed > 0 || fetches > 0:
		return axis[Variant]{NoTools, 0.6, "commands and tools appear only as illustration"}
	}
	return axis[Variant]{NoTools, 0.8, "no command, script or tool is called"}
}

// needsPrograms reads the keys by which OpenClaw and Hermes gate a skill.
func (d *document) needsPrograms() bool {
	return strings.Contains(spelling(d.front, "metadata"), "requires") || d.front.Child("prerequisites") != nil
}

func (d *document) forswearsTools() bool {
	allowed := d.front.Child("allowed-tools")
	allowsNone := allowed.Is(tree.List) && len(allowed.Items()) == 0 || allowed.Lower() == "none"
	usesSome := d.mentions(choosesTools) > 0 || d.calls.total()+d.calls.namedTools > 0
	return allowsNone || d.mentions(noTools) > 0 && !usesSome
}

// isAboutBuilding is true for a skill that teaches how to make something, so that what it mentions is its subject and not its own conduct.
func (d *document) isAboutBuilding() bool {
	return d.weigh(teaches, [zoneCount]float64{1, 1, 0, 0}) > 0
}
