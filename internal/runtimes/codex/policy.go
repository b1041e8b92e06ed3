package codex

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/disk/paths"
	"github.com/sweepd/sweepd/internal/runtimes/permit"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/words"
	"github.com/sweepd/sweepd/internal/wording/order"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/reports"
)

// policy is what Codex does with a job's commands. Nobody answers its requests for approval, so none waits.
type policy struct {
	// sandbox is a mode, and setBy says where it comes from.
	sandbox, setBy string
	hasNetwork     bool
	dir            string
	writable       []string
	rules          []prefixRule
	// approver says what may let a command through that the files would stop.
	approver string
	doubtful bool
}

func (s *setup) policy(r *reader.Reading, item reader.Item, certainty reports.Severity) *policy {
	p := &policy{sandbox: readOnly, setBy: "the default", dir: s.dir, writable: []string{s.dir, "/tmp"}, doubtful: !s.homeSeen && !item.Job.Disposable}
	if mode, from := s.sandbox(); from != nil {
		p.sandbox, p.setBy = mode, "set in "+from.name
	} else if s.isTrusted {
		p.sandbox, p.setBy = workspaceWrite, "the default in a trusted project"
	}
	for _, l := range slices.Backward(s.layers) {
		if access := l.WorkspaceWrite.NetworkAccess; access != nil {
			p.hasNetwork = *access
		}
		for _, root := range l.WorkspaceWrite.WritableRoots {
			p.writable = append(p.writable, paths.Expand(root, s.dir))
		}
		if l.DefaultPermissions != "" {
			p.approver = "the permission profile that " + l.name + " names is not read"
		}
		if l.ApprovalsReviewer != "" && l.ApprovalsReviewer != "user" {
			p.approver = "an automatic reviewer may approve them"
		}
	}
	for _, dir := range s.ruleDirs {
		for _, path := range permit.FilesIn(r.Files, dir, ".rules") {
			file := readRules(r.Files, path)
			if p.rules = append(p.rules, file.rules...); file.isComputed {
				p.approver = path + " has rules that are not literal"
			}
			if file.fault != nil {
				r.Forecast(item, rule.LaunchRefused, *file.fault, "The rules file is not valid, so Codex stops at its start", path).As(certainty)
			}
		}
	}
	if p.doubtful && len(s.layers) == 0 {
		p.approver = "none of Codex's settings were found"
	}
	return p
}

// Rule implements workspace.Policy.
func (p *policy) Rule(step workspace.Step) workspace.Ruling {
	line, ok := permit.Parse(step.Command)
	if !ok {
		return permit.Uncertain("one of them is not valid shell")
	}
	// Codex holds a line against its rules only if it is made of plain words.
	isPlain := line.Construct == "" && !line.Redirects && len(line.Variables) == 0
	var inSandbox []workspace.Ruling
	allowed := 0
	for _, part := range line.Parts {
		switch found := p.strictest(part.Words); {
		case found == nil || len(part.Env) > 0:
		case !isPlain && found.decision != "allow":
			return permit.Uncertain("a rule in " + found.path + " may apply to a part of one of them")
		case !isPlain:
		case found.decision == "allow":
			allowed++
		case found.decision == "prompt" && p.approver != "":
			return permit.Uncertain(p.approver)
		default:
			return permit.Denied(fmt.Sprintf("of a %q rule in %s", found.decision, found.path),
				"The strictest rule wins, so that one would have to be narrowed.")
		}
		inSandbox = append(inSandbox, p.inSandbox(part))
	}
	for _, name := range line.Writes {
		inSandbox = append(inSandbox, p.write(name))
	}
	ruling := permit.Worst(inSandbox...)
	switch {
	case p.sandbox == fullAccess || allowed == len(line.Parts) && isPlain:
		return workspace.Ruling{}
	case ruling.Outcome != workspace.Denied:
	case p.approver != "":
		return permit.Uncertain(p.approver)
	case allowed > 0:
		return permit.Uncertain("rules allow only a part of one of them")
	}
	ruling.Doubtful = p.doubtful
	return ruling
}

func (p *policy) strictest(command []string) (found *prefixRule) {
	for i, r := range p.rules {
		if r.matches(command) && (found == nil || slices.Index(decisions, r.decision) > slices.Index(decisions, found.decision)) {
			found = &p.rules[i]
		}
	}
	return found
}

func (p *policy) inSandbox(part permit.Part) workspace.Ruling {
	grant := fmt.Sprintf("A prefix_rule that allows %q would let that one command run.", workspace.Clip(strings.Join(part.Prefix(), " "), 80))
	_, written := part.Files()
	switch {
	case usesNetwork(part) && (p.sandbox == readOnly || !p.hasNetwork):
		if p.sandbox == readOnly {
			return permit.Denied(p.name()+" has no network", grant)
		}
		return permit.Denied(p.name()+" has no network without sandbox_workspace_write.network_access", grant)
	case part.Program() == "git" && words.Listed("add checkout cherry-pick commit fetch merge mv pull rebase reset rm switch", part.Word(1)):
		return permit.Denied(p.name()+" keeps .git read-only", grant)
	case part.OnlyReads() || part.Program() == "":
		return workspace.Ruling{}
	case len(written) > 0:
		var rulings []workspace.Ruling
		for _, name := range written {
			rulings = append(rulings, p.write(name))
		}
		return permit.Worst(rulings...)
	case usesNetwork(part):
		return workspace.Ruling{}
	}
	return permit.Uncertain("it is not known whether " + workspace.Clip(part.Program(), 40) + " needs more than Codex's sandbox gives")
}

func (p *policy) name() string { return fmt.Sprintf("the %s sandbox (%s)", p.sandbox, p.setBy) }

func (p *policy) write(name string) workspace.Ruling {
	switch path := paths.Expand(name, p.dir); {
	case p.sandbox == readOnly:
		return permit.Denied(p.name()+" allows no writes", "The workspace-write sandbox would allow writes in the job's own folder.")
	case strings.Contains(path, "$") || p.dir == "":
		return permit.Uncertain("where one of them writes is only known at run time")
	case !permit.IsInside(path, p.writable):
		return permit.Denied(p.name()+" allows no writes outside the job's folder", "That one folder in sandbox_workspace_write.writable_roots would allow it.")
	}
	return workspace.Ruling{}
}

func usesNetwork(part permit.Part) bool {
	switch program := part.Program(); {
	case part.Has("--version --help --offline"):
		return false
	case program == "git":
		return words.Listed("clone fetch ls-remote pull push", part.Word(1))
	case words.Listed("npm pnpm yarn pip pip3 brew", program):
		return words.Listed("add audit ci install outdated publish update view", part.Word(1))
	default:
		return words.Listed("aws az curl gcloud gh scp ssh wget", program)
	}
}

// RuleOnTool implements workspace.ToolPolicy.
func (p *policy) RuleOnTool(step workspace.Step) workspace.Ruling {
	if step.Kind != order.Write {
		return workspace.UnknownTool(step)
	}
	step.Command = "echo > " + step.Command
	return p.Rule(step)
}
