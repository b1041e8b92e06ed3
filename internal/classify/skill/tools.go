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
	c := &d.calls
	factors := [zoneCount]float64{2, 1.5, 1, 1}
	directed := d.weigh(choosesTools, factors) + float64(min(c.namedTools, 3))
	if strings.Contains(spelling(d.front, "requires"), "mcp") {
		directed += 4
	}
	fetches := d.weigh(fetchesInput, factors)
	allowed := spelling(d.front, "allowed-tools")
	// Among many code samples, a few commands are samples too.
	isReference := c.sourceFences > 2*c.shellFences && c.sourceFences >= 3 || d.isAboutBuilding() && phases < fewestPhases && c.fixed < 3
	spellsOut := c.shellFences > 0 || c.fixed > 0 || c.total() > 3
	runs := c.total() > 0 && !isReference && (spellsOut || phases > 1 || d.bytes < shortSkill)
	switch {
	case directed >= 4 && directed > float64(c.fixed) && (!isReference || directed >= 8):
		return axis[Variant]{DirectedCalls, 0.75, "the model picks the tool and its arguments: " + cmp.Or(d.cite(choosesTools), "it names tools to call")}
	case runs && (c.late == 0 && phases > 1 || c.reads > 2*(c.fixed+c.others) && phases > 1):
		return axis[Variant]{ToolInput, 0.75, fmt.Sprintf("commands such as %q gather the input, and the rest is reasoning", c.first)}
	case runs:
		return axis[Variant]{FixedCalls, 0.75, fmt.Sprintf("it spells out the commands to run, such as %q", c.first)}
	case fetches >= 2 && !isReference:
		return axis[Variant]{ToolInput, 0.6, "it works on what tools fetch first: " + d.cite(fetchesInput)}
	case directed >= 2 && !isReference || strings.Contains(allowed, "Bash"):
		return axis[Variant]{DirectedCalls, 0.55, "it has tools at hand, with no fixed calls"}
	case d.weigh(callsService, factors) >= 2 && !isReference || d.weigh(callsService, [zoneCount]float64{inSummary: 1}) > 0:
		return axis[Variant]{FixedCalls, 0.55, "it calls a service: " + d.cite(callsService)}
	case c.total() > 0 || directed > 0 || fetches > 0:
		return axis[Variant]{NoTools, 0.6, "commands and tools appear only as illustration"}
	}
	return axis[Variant]{NoTools, 0.8, "no command, script or tool is called"}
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
