package openclaw

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sweepd/sweepd/internal/disk/paths"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/tree"
)

// settings are what sweepd needs of a state directory's openclaw.json and .env. They hold no secret.
type settings struct {
	dir   string
	found bool
	// broken is a file of the settings that cannot be parsed.
	broken string
	// files are those that the settings were read from.
	files []string
	// store is the JSON store, which may have been moved.
	store string
	// off says what stops every job, if anything does.
	off         string
	triggersOff origin

	defaults     agent
	agents       map[string]agent
	defaultAgent string
	channels     map[string]channel
	models       catalogue
	skills       skillSettings
	// routes caches the saved sessions of each agent.
	routes map[string]routes
	// approvals caches each agent's, and granted holds the ids of the jobs with saved grants.
	approvals map[string]approvals
	granted   map[string]bool
}

// agent is one agent's settings, with the defaults that it inherits.
type agent struct {
	id, workspace            string
	model, heartbeatModel    string
	modelFrom, heartbeatFrom origin
	fallbacks, allowedModels []string
	allowedFrom              origin
	heartbeatEvery           time.Duration
	everyFrom                origin
	skills                   []string
	skillsFrom               origin
	tools                    tools
}

func readSettings(r *reader.Reading, dir string) *settings {
	c, env := readConfig(r, dir), r.DotEnv(filepath.Join(dir, ".env"))
	s := &settings{
		dir: dir, found: c.Node != nil, broken: *c.broken, files: slices.Collect(maps.Values(c.paths)), agents: map[string]agent{},
		routes: map[string]routes{}, approvals: map[string]approvals{}, granted: map[string]bool{},
		store:       paths.Expand(cmp.Or(c.Get("cron.store").String(), "cron/jobs.json"), dir),
		triggersOff: c.switchedOff(c.Node, "", "cron.triggers.enabled"),
	}
	for _, variable := range slices.Concat(c.Get("env").Items(), c.Get("env.vars").Items()) {
		env.Set(variable.Key, variable.String())
	}
	if c.switchedOff(c.Node, "", "cron.enabled").isSet() {
		s.off = "cron.enabled is false"
	} else if env.IsOn("OPENCLAW_SKIP_CRON") {
		s.off = "OPENCLAW_SKIP_CRON is set"
	}
	s.channels, s.models, s.skills = readChannels(c, env), readCatalogue(c), readSkillSettings(c, dir, env)
	s.readAgents(c)
	return s
}

func (s *settings) readAgents(c config) {
	s.defaults = agent{heartbeatEvery: 30 * time.Minute, tools: tools{}.with(c, c.Node, "")}.with(c, c.Get("agents.defaults"), "agents.defaults", s.dir)
	for _, list := range []string{"agents.list", "agents.entries"} {
		for _, entry := range c.Get(list).Items() {
			id := strings.ToLower(cmp.Or(entry.Get("id").String(), entry.Key))
			inherited := s.defaults
			inherited.id, inherited.workspace = id, ""
			if s.agents[id] = inherited.with(c, entry, list+"."+id, s.dir); s.defaultAgent == "" || entry.Get("default").Bool(false) {
				s.defaultAgent = id
			}
		}
	}
	s.defaultAgent = cmp.Or(s.defaultAgent, "main")
}

// with lays the settings of one scope over those that the agent inherits.
func (a agent) with(c config, scope *tree.Node, name, dir string) agent {
	if own := scope.Get("workspace").String(); own != "" {
		a.workspace = paths.Expand(own, dir)
	}
	for _, key := range []string{"model", "model.primary"} {
		if model, from := c.at(scope, name, key); model.String() != "" {
			a.model, a.modelFrom = model.String(), from
		}
	}
	a.fallbacks = slices.Concat(a.fallbacks, scope.Get("model.fallbacks").Strings())
	if model, from := c.at(scope, name, "heartbeat.model"); model != nil {
		a.heartbeatModel, a.heartbeatFrom = model.String(), from
	}
	if every, from := c.at(scope, name, "heartbeat.every"); every != nil {
		a.heartbeatEvery, a.everyFrom = reader.DurationOf(every, time.Minute), from
	}
	if allowed, from := c.at(scope, name, "modelPolicy.allow"); allowed != nil {
		a.allowedModels, a.allowedFrom = allowed.Strings(), from
	}
	if skills, from := c.at(scope, name, "skills"); skills.Is(tree.List) {
		a.skills, a.skillsFrom = skills.Strings(), from
	}
	a.tools = a.tools.with(c, scope, name)
	return a
}

// agentNamed returns an agent with its workspace worked out. The empty id means the default one.
func (s *settings) agentNamed(r *reader.Reading, id string) agent {
	id = cmp.Or(strings.ToLower(id), s.defaultAgent)
	a, isListed := s.agents[id]
	if !isListed {
		a = s.defaults
		a.id, a.workspace = id, ""
	}
	shared := cmp.Or(s.defaults.workspace, filepath.Join(s.dir, "workspace"))
	// Releases differ in where another agent's workspace is by default, so the one that exists counts.
	for _, own := range []string{filepath.Join(s.dir, "workspace-"+id), filepath.Join(shared, id)} {
		if id != s.defaultAgent && paths.IsFileName(id) && r.Files.Exists(own) {
			a.workspace = cmp.Or(a.workspace, own)
		}
	}
	a.workspace = cmp.Or(a.workspace, shared)
	return a
}

func (s *settings) database() string { return filepath.Join(s.dir, "state", "openclaw.sqlite") }

func liveStore(r *reader.Reading, dir string) string {
	if filepath.Base(dir) != ".openclaw" && !r.Files.Exists(filepath.Join(dir, "openclaw.json")) {
		return ""
	}
	return readSettings(r, dir).store
}
