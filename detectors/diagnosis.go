package detectors

import (
	"cmp"
	"regexp"
	"slices"
	"sync"

	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/reports"
)

// cause is a kind of failure, with the words by which an error shows it.
type cause struct {
	diagnosis reports.Diagnosis
	signs     string
	advice    string
}

// causes are tried in order: a script's own 401 is a failure of the script, and a send that timed out one of delivery.
var causes = []cause{
	{reports.ScriptFailed, `^script (exited|not found|failed|path|execution)|command not found|traceback \(|exit(ed with)? (code|status) \d|has no script`,
		"Run the script by hand, as the scheduler's user and with its PATH, and fix what it prints."},
	{reports.DeliveryFailed, `deliver|channel is required|requires target|(message|send) failed|chat not found|` +
		`(unknown|unsupported) (platform|channel)|no-route|no active \w+ web|bot was`,
		"Give the job a channel that is connected and a recipient on it. The work itself may well be done."},
	{reports.ModelFailed, `model.{0,80}(not (allowed|found|supported|available)|does not exist|retired|deprecated|rejected)|` +
		`(unknown|invalid|unsupported) model|model_not_found|drift_skip|model switch`,
		"Give the job a model that exists and that its settings allow. A job can keep the one that it was made with."},
	{reports.QuotaSpent, `\b(402|429)\b|quota|rate.?limit|usage limit|(hit|reached) (your|the) .{0,20}limit|` +
		`credit|billing|insufficient.(funds|balance)|overloaded|cooldown`,
		"Check the provider's plan and balance. Run the job less often or on a smaller model if it keeps reaching the limit."},
	{reports.LoginFailed, `\b40[13]\b|auth(entication|orization|\b)|unauthori[sz]ed|api.?key|` +
		`(token|session|login).{0,30}(expired|invalid|revoked|refresh)|invalid_grant|log ?in\b|logged in|credential`,
		"Log in again or renew the key, as the user that the scheduler runs as."},
	{reports.TimedOut, `timed? ?out|deadline exceeded|etimedout`,
		"See where the run spends its time. If the work needs longer, raise the job's time limit or split the job."},
}

var causePatterns = sync.OnceValue(func() (patterns []*regexp.Regexp) {
	for _, c := range causes {
		patterns = append(patterns, regexp.MustCompile("(?i)"+c.signs))
	}
	return patterns
})

// diagnose names the cause of a run/failing finding, from the runtime's own word for it or else from the error.
func diagnose(f *Finding, runs *workspace.Runs) {
	evidence := []string{runs.Reason, runs.Error, runs.DisabledBecause}
	if runs.Failures == 0 && runs.DeliveryError != "" {
		evidence = []string{"delivery"}
	}
	f.Diagnosis = reports.Undiagnosed
	for _, text := range evidence {
		if i := slices.IndexFunc(causePatterns(), func(signs *regexp.Regexp) bool { return signs.MatchString(text) }); i >= 0 {
			f.Diagnosis, f.Help = causes[i].diagnosis, causes[i].advice
			return
		}
	}
}

// diagnoseFailures gives each run/failing its cause. A forecast of that same cause has come true, so it lends its words and steps back.
func diagnoseFailures(_ *Input, found *findings) {
	failing := map[*Item]*Finding{}
	for i := range *found {
		if f := &(*found)[i]; f.Rule == rule.RunFailing && f.Owner != nil && f.Owner.Job != nil {
			diagnose(f, &f.Owner.Job.Runs)
			failing[f.Owner] = f
		}
	}
	for i := range *found {
		forecast := &(*found)[i]
		failure := failing[forecast.Owner]
		if failure == nil || failure == forecast || failure.Diagnosis != forecast.Diagnosis {
			continue
		}
		if forecast.Severity != reports.Info && failure.Severity != reports.Info {
			failure.Help = forecast.Message + ". " + cmp.Or(forecast.Help, forecast.Rule.Help)
			forecast.As(reports.Info)
		}
	}
}
