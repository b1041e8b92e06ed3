package detectors

import (
	"path"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/sweepd/sweepd/internal/text/words"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/reports"
)

// retirements maps a day to the models that their maker's own API stopped serving on it, or will. Dots are written as dashes.
// The days are those that Anthropic and OpenAI had announced by December 2026.
var retirements = map[string]string{
	"2024-11-06": "claude-1-3 claude-instant-1-1 claude-instant-1-2",
	"2025-07-14": "gpt-4-5-preview",
	"2025-07-21": "claude-2-0 claude-2-1 claude-3-sonnet",
	"2025-07-28": "o1-preview",
	"2025-10-27": "o1-mini",
	"2025-10-28": "claude-3-5-sonnet",
	"2026-01-05": "claude-3-opus",
	"2026-02-12": "codex-mini",
	"2026-02-17": "chatgpt-4o",
	"2026-02-19": "claude-3-5-haiku claude-3-7-sonnet",
	"2026-03-26": "gpt-4-0314 gpt-4-0125-preview gpt-4-turbo-preview",
	"2026-06-15": "claude-sonnet-4 claude-sonnet-4-0 claude-opus-4 claude-opus-4-0",
	"2026-07-23": "gpt-5-chat gpt-5-codex gpt-5-1-chat gpt-5-1-codex gpt-5-1-codex-max gpt-5-1-codex-mini gpt-5-2-codex",
	"2026-08-05": "claude-opus-4-1",
	"2026-08-10": "gpt-5-2-chat gpt-5-3-chat",
	"2026-11-30": "claude-sonnet-4-5",
	"2027-01-22": "claude-opus-4-5",
}

var snapshotSuffix = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`-(latest|20\d\d-?\d\d-?\d\d)$`) })

// retirementOf is zero for a model that has no known end, or that a reseller serves on its own schedule.
func retirementOf(model string) (day time.Time) {
	provider, name := path.Split(strings.ToLower(model))
	if provider != "" && !words.Listed("anthropic/ openai/ openai-codex/ claude-cli/", provider) {
		return day
	}
	name = snapshotSuffix().ReplaceAllString(strings.ReplaceAll(name, ".", "-"), "")
	for date, names := range retirements {
		if words.Listed(names, name) {
			day, _ = time.Parse(time.DateOnly, date)
		}
	}
	return day
}

// detectRetiredModels warns of a model that has ended, and notes one that will within a month.
func detectRetiredModels(in *Input, found *findings) {
	days := map[string]time.Time{}
	for item := range in.jobs {
		day, isKnown := days[item.Model]
		if !isKnown {
			day = retirementOf(item.Model)
			days[item.Model] = day
		}
		if !item.Enabled || day.IsZero() || day.After(in.Now.AddDate(0, 1, 0)) {
			continue
		}
		model, runs := item.Model, &item.Job.Runs
		if from := item.Job.Setup.ModelFrom; from != "" {
			model += " (from " + from + ")"
		}
		f := found.add(item, rule.LaunchModel, item.Place, "Its model %s was retired on %s", model, day.Format(time.DateOnly)).As(reports.Warning)
		f.Key, f.Diagnosis, f.Help = "retired", reports.ModelFailed, "Give the job a current model."
		if day.After(in.Now) {
			f.As(reports.Info).Message = strings.Replace(f.Message, " was retired ", " will be retired ", 1)
		} else if runs.LastOK && runs.LastAt.After(day.AddDate(0, 0, 1)) {
			f.As(reports.Info).Message += "; a later run went well all the same, perhaps on a fallback"
		}
	}
}
