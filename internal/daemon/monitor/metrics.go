package monitor

import (
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/sweepd/sweepd/internal/text/printable"
	"github.com/sweepd/sweepd/reports"
)

func metricsHandler(options Options) http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}), stateCollector{options})
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{})
}

// stateCollector reads the state at each scrape, so that a hung daemon shows as one. Only usage has users' text in its labels.
type stateCollector struct{ Options }

// Describe sends nothing, because which metrics exist depends on whether there is a report yet.
func (stateCollector) Describe(chan<- *prometheus.Desc) {}

// Collect implements prometheus.Collector.
func (c stateCollector) Collect(out chan<- prometheus.Metric) {
	family := func(kind prometheus.ValueType, name, help string, labels ...string) func(float64, ...string) {
		desc := prometheus.NewDesc("sweepd_"+name, help, labels, nil)
		return func(value float64, labels ...string) {
			out <- prometheus.MustNewConstMetric(desc, kind, value, labels...)
		}
	}
	gauge := func(name, help string, labels ...string) func(float64, ...string) {
		return family(prometheus.GaugeValue, name, help, labels...)
	}
	state := c.State()
	gauge("build_info", "The running version.", "version")(1, c.Version)
	gauge("healthy", "1 if /healthz answers 200.")(oneIf(len(state.Problems) == 0))
	gauge("config_valid", "0 while the configuration on disk is rejected.")(oneIf(state.ConfigError == ""))
	gauge("alert_channels_failing", "Alert channels whose last delivery failed.")(float64(len(state.FailingChannels)))
	sweeps := family(prometheus.CounterValue, "sweeps_total", "Sweeps since the daemon started.", "result")
	sweeps(float64(state.Succeeded), "success")
	sweeps(float64(state.Failed), "failure")
	if state.View == nil {
		return
	}

	report := state.View.Report
	gauge("last_success_timestamp_seconds", "When a sweep last succeeded.")(float64(state.LastSuccess.Unix()))
	gauge("last_sweep_duration_seconds", "How long that sweep took.")(state.Took.Seconds())
	gauge("report_complete", "0 if some file could not be fully checked.")(oneIf(report.Complete))
	gauge("open_cards", "Captures that wait for a person.")(float64(state.OpenCards))
	gauge("suppressed_findings", "Findings that are suppressed.")(float64(report.Summary.Suppressed))
	findings := gauge("findings", "Open findings.", "severity")
	findings(float64(report.Summary.Errors), string(reports.Error))
	findings(float64(report.Summary.Warnings), string(reports.Warning))
	findings(float64(report.Summary.Infos), string(reports.Info))

	collectUsage(report, gauge)

	type group struct{ kind, health string }
	groups, states := map[group]int{}, map[string]int{}
	for i := range report.Items {
		item := &report.Items[i]
		groups[group{item.Kind, string(item.Health)}]++
		if item.State != "" {
			states[item.State]++
		}
	}
	items := gauge("items", "Jobs, goals, queue items and skills.", "kind", "health")
	for g, count := range groups {
		items(float64(count), g.kind, g.health)
	}
	queue := gauge("queue_items", "Queue items.", "state")
	for name, count := range states {
		queue(float64(count), name)
	}
}

// collectUsage names only the heaviest jobs, so that the number of series stays bounded.
func collectUsage(report *reports.Report, gauge func(name, help string, labels ...string) func(float64, ...string)) {
	const mostJobs = 100
	runs := gauge("job_runs_7d", "Recorded runs in the last seven days.", "item", "path")
	tokens := gauge("job_tokens_7d", "Their tokens.", "item", "path")
	seconds := gauge("job_duration_seconds_7d", "How long they took in all.", "item", "path")
	cost := gauge("job_cost_usd_7d", "Their cost, as the runtime estimates it.", "item", "path")
	seen := map[[2]string]bool{}
	for _, index := range report.Heaviest() {
		item := &report.Items[index]
		labels := [2]string{printable.Line(item.ID), printable.Line(item.Path)}
		if seen[labels] || len(seen) == mostJobs {
			continue
		}
		seen[labels] = true
		runs(float64(item.Usage.Runs), labels[:]...)
		ifRecorded := func(set func(float64, ...string), value float64) {
			if value > 0 {
				set(value, labels[:]...)
			}
		}
		ifRecorded(tokens, float64(item.Usage.Tokens))
		ifRecorded(seconds, float64(item.Usage.DurationSeconds))
		ifRecorded(cost, item.Usage.CostUSD)
	}
}

func oneIf(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}
