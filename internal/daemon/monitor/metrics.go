package monitor

import (
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/sweepd/sweepd/reports"
)

func metricsHandler(options Options) http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}), stateCollector{options})
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{})
}

// stateCollector reads the state at each scrape, so that a hung daemon shows as one. No label holds users' text.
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

func oneIf(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}
