package ghaw

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/text/words"
	"github.com/sweepd/sweepd/internal/wording/english"
	"github.com/sweepd/sweepd/internal/wording/shell"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
)

// basics are the commands that every list of tools.bash includes.
const basics = "echo printf ls pwd cat head tail grep wc sort uniq date yq cd"

// policy is what a workflow's tools.bash and network allow.
type policy struct {
	// commands is nil if every command is allowed.
	commands []string
	noShell  bool
	// hosts are the allowed domains, and hasEcosystems is true if named sets of others are allowed too.
	hosts, blocked []string
	hasEcosystems  bool
	// unsure says what else may allow a command.
	unsure string
}

func readPermissions(item reader.Item, keys *tree.Node) {
	for _, key := range []string{"sandbox", "sandbox.agent", "network.firewall"} {
		if flag := keys.Get(key); !flag.Bool(true) {
			item.Report(rule.PermissionBypass, item.At(flag), "Runs its agent without the sandbox or firewall")
			return
		}
	}
	bash := keys.Get("tools").Child("bash")
	p := policy{noShell: bash.Is(tree.List) && len(bash.Children) == 0 || !bash.Bool(true), blocked: keys.Get("network.blocked").Strings()}
	if listed := bash.Strings(); bash != nil && !bash.Bool(false) && !slices.Contains(listed, "*") && !slices.Contains(listed, ":*") {
		p.commands = append(strings.Fields(basics), listed...)
		if keys.Get("safe-outputs").Child("create-pull-request") != nil || keys.Get("safe-outputs").Child("push-to-pull-request-branch") != nil {
			p.commands = append(p.commands, "git")
		}
	}
	for _, entry := range keys.Get("network.allowed").Strings() {
		if strings.Contains(entry, ".") || entry == "*" {
			p.hosts = append(p.hosts, entry)
		} else if entry != "defaults" {
			p.hasEcosystems = true
		}
	}
	if item.Job.Setup.Agent == "codex" {
		p.commands, p.noShell = nil, false // that engine ignores the list
	}
	if keys.Get("imports") != nil {
		p.unsure = "its imports may allow more"
	}
	item.Job.Policy = p
}

// Rule implements workspace.Policy.
func (p policy) Rule(step workspace.Step) workspace.Ruling {
	for _, c := range shell.Parse(step.Command) {
		if ruling := cmp.Or(p.ruleOnProgram(c), p.ruleOnHosts(c), ruleOnGitHub(c)); ruling.Outcome == workspace.Denied && p.unsure != "" {
			return workspace.Ruling{Outcome: workspace.Uncertain, Because: p.unsure}
		} else if ruling.Outcome != workspace.Allowed {
			return ruling
		}
	}
	return workspace.Ruling{}
}

func (p policy) ruleOnProgram(c *shell.Command) workspace.Ruling {
	spelt := c.Name.Text
	for _, arg := range c.Args {
		spelt += " " + arg.Text
	}
	// Engines differ in how much of an entry they compare, so only a program that no entry names is sure to be refused.
	names := func(entry string) bool {
		program, _, _ := strings.Cut(strings.TrimSuffix(entry, ":*"), " ")
		return english.Glob(program, c.Name.Text) || shell.ProgramName(program) == c.Program
	}
	covers := func(entry string) bool { return english.Glob(strings.TrimRight(entry, ":* ")+"*", spelt) }
	switch {
	case p.noShell:
		const grant = "If the job should run commands at all, list them there."
		return workspace.Ruling{Outcome: workspace.Denied, Because: "tools.bash in its front matter allows no command", Grant: grant}
	case p.commands == nil || c.Program == "" || slices.ContainsFunc(p.commands, covers):
		return workspace.Ruling{}
	case slices.ContainsFunc(p.commands, names) || words.Listed("safeoutputs mcpscripts playwright-cli", c.Program):
		return workspace.Ruling{Outcome: workspace.Uncertain, Because: "tools.bash allows " + c.Program + " in part, or the compiler adds it"}
	}
	return workspace.Ruling{
		Outcome: workspace.Denied, Because: "tools.bash in its front matter does not list " + c.Program,
		Grant: "To allow it, add that command to tools.bash and run gh aw compile.",
	}
}

func (p policy) ruleOnHosts(c *shell.Command) workspace.Ruling {
	installs := len(c.Args) > 0 && words.Listed("npm pnpm yarn pip pip3 uv cargo go bundle", c.Program) && words.Listed("install ci add sync get", c.Args[0].Text)
	if installs && !p.hasEcosystems && len(p.hosts) == 0 {
		return workspace.Ruling{Outcome: workspace.Uncertain, Because: "network.allowed names no ecosystem for " + c.Program + ", though its engine may add one"}
	}
	for _, arg := range c.Args {
		address, err := url.Parse(arg.Text)
		if err != nil || !words.Listed("curl wget", c.Program) || !strings.Contains(address.Hostname(), ".") {
			continue
		}
		host := strings.ToLower(address.Hostname())
		covers := func(domain string) bool {
			domain = strings.TrimPrefix(domain[strings.LastIndexByte(domain, '/')+1:], "*.")
			return domain == "*" || strings.HasSuffix("."+host, "."+domain)
		}
		// Each engine adds the hosts that it needs, GitHub's among them.
		mayBeAdded := p.hasEcosystems || strings.Contains(host, "github") || strings.HasSuffix(host, ".internal") || strings.HasPrefix(host, "127.")
		switch {
		case slices.ContainsFunc(p.blocked, covers):
			return workspace.Ruling{Outcome: workspace.Denied, Because: "network.blocked lists " + host, Grant: "Someone ruled it out on purpose."}
		case slices.ContainsFunc(p.hosts, covers):
		case mayBeAdded:
			return workspace.Ruling{Outcome: workspace.Uncertain, Because: host + " may be among the hosts of its engine or an ecosystem"}
		default:
			return workspace.Ruling{
				Outcome: workspace.Denied, Because: "network.allowed in its front matter does not list " + host,
				Grant: "To allow it, add that host to network.allowed and run gh aw compile.",
			}
		}
	}
	return workspace.Ruling{}
}

// ruleOnGitHub knows that the agent's token only reads.
func ruleOnGitHub(c *shell.Command) workspace.Ruling {
	if c.Program != "gh" || len(c.Args) < 2 || !words.Listed("pr issue release", c.Args[0].Text) ||
		!words.Listed("create comment edit close merge", c.Args[1].Text) {
		return workspace.Ruling{}
	}
	return workspace.Ruling{
		Outcome: workspace.Denied, Doubtful: true, Because: "a workflow's agent can only read GitHub, and writes through safe-outputs",
		Grant: "If the job should make that change, declare its safe output and run gh aw compile.",
	}
}
