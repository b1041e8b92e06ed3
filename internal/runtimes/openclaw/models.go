package openclaw

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/wording/english"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/reports"
)

// catalogue is agents.defaults.models, which older releases take as the list of models that a job may name.
type catalogue struct {
	refs      []string
	aliases   map[string]string
	restricts origin
}

func readCatalogue(c config) catalogue {
	models, from := c.at(c.Node, "", "agents.defaults.models")
	known := catalogue{aliases: map[string]string{}}
	for _, model := range models.Items() {
		known.refs = append(known.refs, strings.Clone(model.Key))
		if alias := model.Get("alias").Lower(); alias != "" {
			known.aliases[alias] = strings.Clone(model.Key)
		}
	}
	isMigrated := c.Get("agents.defaults.modelPolicy", "meta.migrations.modelPolicyAllowlist") != nil
	if len(known.refs) > 0 && models.Is(tree.Map) && !isMigrated {
		known.restricts = from
	}
	return known
}

// setModel gives a job the model that it names or inherits.
func (j job) setModel(own string, isHeartbeat bool) {
	model, from := own, origin{}
	if model == "" && isHeartbeat {
		model, from = j.agent.heartbeatModel, j.agent.heartbeatFrom
	}
	if model == "" || model == "default" {
		model, from = j.agent.model, j.agent.modelFrom
	}
	j.Model, j.Job.Setup.ModelFrom = cmp.Or(j.settings.models.aliases[strings.ToLower(model)], model), from.name
}

// checkModel foresees that the model which a job names is not allowed.
func (j job) checkModel(named *tree.Node) {
	allowed, from := j.agent.allowedModels, j.agent.allowedFrom
	if !from.isSet() {
		from = j.settings.models.restricts
		allowed = slices.Concat(j.settings.models.refs, j.agent.fallbacks, []string{j.agent.model, j.settings.defaults.model})
	}
	model := strings.ToLower(j.Model)
	covers := func(entry string) bool {
		entry = strings.ToLower(cmp.Or(j.settings.models.aliases[strings.ToLower(entry)], entry))
		return english.Glob(entry, model) || strings.HasSuffix(entry, "/"+model) || strings.HasSuffix(model, "/"+entry)
	}
	isOwn := named.String() != "" && j.Job.Setup.ModelFrom == ""
	if !isOwn || !from.isSet() || len(allowed) == 0 || slices.ContainsFunc(allowed, covers) {
		return
	}
	finding := j.forecast(rule.LaunchModel, named, "Its model %s is not among those that %s allows", workspace.Clip(j.Model, 100), from.name)
	finding.Diagnosis, finding.Help = reports.ModelFailed, "Give the job one of those models, or add this one to that setting."
	if !strings.Contains(model, "/") {
		finding.As(reports.Warning) // it may be one of OpenClaw's own short names
	}
}
