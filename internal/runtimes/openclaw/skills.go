package openclaw

import (
	"cmp"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/disk/paths"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/reports"
)

// bundledSkills are those that OpenClaw 2026.9.6 and its plugins bring with them, and that so lie in no root.
var bundledSkills = strings.Fields(`1password apple-notes apple-reminders bear-notes blogwatcher blucli camsnap clawhub coding-agent control-ui
	diagram-maker eightctl gemini gh-issues gifgrep github gog goplaces healthcheck himalaya mcporter meme-maker model-usage nano-pdf node-connect
	node-inspect-debugger notion obsidian openai-whisper openai-whisper-api openhue oracle ordercli peekaboo python-debugpy sag
	sherpa-onnx-tts skill-creator songsee sonoscli spike spotify-player summarize taskflow taskflow-inbox-triage things-mac tmux
	trello visualize weather xurl browser-automation canvas crabbox-apps obsidian-vault-maintainer wiki-maintainer`)

// skillSettings are those under "skills", and what a skill may require of the rest.
type skillSettings struct {
	entries              map[string]skillEntry
	bundled              []string
	bundledFrom          origin
	extraDirs, linkRoots []string
	env                  reader.Env
	// truthy holds the path of every setting that is on or not empty.
	truthy map[string]bool
}

type skillEntry struct {
	off    origin
	env    reader.Env
	hasKey bool
}

func readSkillSettings(c config, dir string, env reader.Env) skillSettings {
	s := skillSettings{entries: map[string]skillEntry{}, env: env, truthy: map[string]bool{"browser.enabled": true, "browser.evaluateEnabled": true}}
	for _, entry := range c.Get("skills.entries").Items() {
		own := skillEntry{c.switchedOff(entry, "skills.entries."+entry.Key, "enabled"), reader.Env{}, entry.Get("apiKey") != nil}
		for _, variable := range entry.Get("env").Items() {
			own.env.Set(variable.Key, variable.String())
		}
		s.entries[strings.Clone(entry.Key)] = own
	}
	bundled, from := c.at(c.Node, "", "skills.allowBundled")
	s.bundled, s.bundledFrom = bundled.Strings(), from
	for _, extra := range c.Get("skills.load.extraDirs").Strings() {
		s.extraDirs = append(s.extraDirs, paths.Expand(extra, dir))
	}
	for _, target := range c.Get("skills.load.allowSymlinkTargets").Strings() {
		s.linkRoots = append(s.linkRoots, paths.Expand(target, dir))
	}
	s.noteTruthy("", c.Node)
	return s
}

func (s skillSettings) noteTruthy(prefix string, n *tree.Node) {
	const mostKeys = 20_000
	for _, child := range n.Items() {
		if n.Is(tree.Map) && len(s.truthy) < mostKeys {
			isFalsy := child.Is(tree.Null) || child.Is(tree.String) && child.String() == "" || child.Is(tree.Literal) && !child.Bool(true)
			s.truthy[strings.Clone(prefix+child.Key)] = !isFalsy
			s.noteTruthy(prefix+child.Key+".", child)
		}
	}
}

// skillsOf says where an agent finds its skills, and which of them it is offered.
func (s *settings) skillsOf(r *reader.Reading, a agent) workspace.Skills {
	own := []string{filepath.Join(a.workspace, "skills"), filepath.Join(a.workspace, ".agents", "skills")}
	shared := []string{
		paths.InHome("", ".agents", "skills"), filepath.Join(s.dir, "skills"), filepath.Join(s.dir, "agents", a.id, "agent", "workshop-skills"),
	}
	offer := skillOffer{skillSettings: s.skills, agent: a, contained: own, open: slices.Concat(shared, s.skills.extraDirs), knowsHost: s.found}
	return workspace.Skills{
		Dirs:    slices.Concat(own, offer.open, []string{filepath.Join(s.dir, "extensions")}),
		Bundled: bundledSkills, Closed: r.Files.Exists(a.workspace), Withholds: offer.withholds,
	}
}

// skillOffer decides which skills one agent is offered.
type skillOffer struct {
	skillSettings
	agent agent
	// A link may not lead out of the contained folders, but may out of the open ones.
	contained, open []string
	// knowsHost is false for jobs without their settings, which cannot be on the gateway's machine.
	knowsHost bool
}

func (o skillOffer) withholds(use workspace.SkillUse) *workspace.Finding {
	name, gates := use.Reference.Name, workspace.Keys{}
	if use.Skill != nil {
		name, gates = use.Skill.ID, gatesOf(use.Skill.Skill.Keys)
	} else if !slices.Contains(bundledSkills, name) {
		return nil
	}
	entry := o.entries[cmp.Or(gates.First("skillkey"), name)]
	unavailable := func(why, help string) *workspace.Finding {
		finding := workspace.NewFinding(rule.LaunchSkillUnavailable, workspace.Place{}, fmt.Sprintf("OpenClaw does not offer the skill %q: %s", name, why))
		finding.Help = help
		return &finding
	}
	const decide = "If the job is meant to have the skill, change that setting. If not, take the skill out of the job."
	switch {
	case entry.off.isSet():
		return unavailable(entry.off.name+" is false", decide)
	case o.agent.skillsFrom.isSet() && !slices.Contains(o.agent.skills, name):
		return unavailable(o.agent.skillsFrom.name+" does not list it", decide)
	case use.Skill == nil && len(o.bundled) > 0 && !slices.Contains(o.bundled, name):
		return unavailable(o.bundledFrom.name+" does not list it", decide)
	case use.Skill == nil:
		return nil
	case o.leavesItsFolder(use, name):
		return unavailable("it is a link that leads out of the workspace's skills", "Copy it in, or list its folder under skills.load.allowSymlinkTargets.")
	case !o.knowsHost && len(o.env) == 0:
		return nil
	}
	if why, severity := o.unmet(gates, entry, use); why != "" {
		return unavailable(why, "Give the gateway what the skill requires; openclaw skills check shows what it sees.").As(severity)
	}
	return nil
}

// gatesOf returns the keys under metadata.openclaw, or under the runtime's earlier name.
func gatesOf(keys workspace.Keys) workspace.Keys {
	gates := workspace.Keys{}
	for _, prefix := range []string{"metadata.openclaw.", "metadata.clawdbot."} {
		for path, values := range keys {
			if gate, ok := strings.CutPrefix(path, prefix); ok {
				gates[gate] = values
			}
		}
		if len(gates) > 0 {
			break
		}
	}
	return gates
}

// unmet names the first requirement that is not met. What the gateway's own environment or a remote node may supply is a warning.
func (o skillOffer) unmet(gates workspace.Keys, entry skillEntry, use workspace.SkillUse) (why string, severity reports.Severity) {
	if systems := gates["os"]; len(systems) > 0 && !slices.Contains(systems, runtime.GOOS) {
		return "it is only for " + workspace.Clip(strings.Join(systems, " and "), 60), reports.Warning
	}
	if gates.First("always") == "true" {
		return "", ""
	}
	for _, setting := range gates["requires.config"] {
		if !o.truthy[setting] {
			return "it requires the setting " + workspace.Clip(setting, 80) + ", which is not on in openclaw.json", reports.Error
		}
	}
	for _, variable := range gates["requires.env"] {
		isItsKey := entry.hasKey && variable == gates.First("primaryenv")
		if !isItsKey && !entry.env.Has(variable) && !o.env.Has(variable) {
			return "it requires the variable " + workspace.Clip(variable, 80) + ", which neither .env nor openclaw.json sets", reports.Warning
		}
	}
	isInstalled := func(program string) bool { return slices.ContainsFunc(paths.OfProgram(program), use.Exists) }
	for _, program := range gates["requires.bins"] {
		if !isInstalled(program) {
			return "it requires the program " + workspace.Clip(program, 80) + ", which was not found on this machine", reports.Warning
		}
	}
	if programs := gates["requires.anybins"]; len(programs) > 0 && !slices.ContainsFunc(programs, isInstalled) {
		return "it requires one of " + workspace.Clip(strings.Join(programs, ", "), 120) + ", and none was found on this machine", reports.Warning
	}
	return "", ""
}

func (o skillOffer) leavesItsFolder(use workspace.SkillUse, name string) bool {
	i := slices.IndexFunc(o.contained, func(dir string) bool { return strings.HasPrefix(use.Path, dir+"/") })
	holdsTarget := func(dir string) bool { return paths.ReallyHolds(dir, use.Path) }
	loadsFrom := func(dir string) bool { return use.Exists(filepath.Join(dir, name, "SKILL.md")) }
	return i >= 0 && !slices.ContainsFunc(slices.Concat(o.contained, o.linkRoots, o.open), holdsTarget) && !slices.ContainsFunc(o.open, loadsFrom)
}
