package sweep

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/sweepd/sweepd/config"
	"github.com/sweepd/sweepd/internal/disk/atomicfile"
	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/secret"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/reports"
)

// acceptances are the findings that the owner has accepted, by waiver or by baseline.
type acceptances struct {
	waivers  []config.Waiver
	used     []bool
	baseline map[string]reports.BaselineEntry
	problems []workspace.Finding
}

func (s *Sweeper) readAcceptances(request Request) (*acceptances, error) {
	a := &acceptances{waivers: s.cfg.Waivers, used: make([]bool, len(s.cfg.Waivers)), baseline: map[string]reports.BaselineEntry{}}
	if request.noBaseline {
		return a, nil
	}
	file, err := s.readSetting(s.cfg.Baseline, files.MaxStore)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return a, nil
	case errors.Is(err, config.ErrLeavesRoot):
		a.problems = append(a.problems, reader.Unreadable(s.cfg.Baseline, err))
		return a, nil
	case err != nil:
		return nil, fmt.Errorf("%s: %w", s.cfg.Baseline, err)
	}
	baseline, err := reports.ParseBaseline(s.cfg.Baseline, file.Bytes())
	if err != nil {
		return nil, err
	}
	for _, entry := range baseline.Findings {
		a.baseline[entry.Fingerprint] = entry
	}
	return a, nil
}

// reasonFor says why a finding is suppressed, if it is, with the waiver's own reason.
func (a *acceptances) reasonFor(f *workspace.Finding, base string, now time.Time) (reason, note string) {
	for i, waiver := range a.waivers {
		if !hasExpired(waiver, now) && covers(waiver, f, base) {
			a.used[i], reason, note = true, "waiver", waiver.Reason
		}
	}
	if reason != "" {
		return reason, note
	}
	// A finding that has grown worse, or that a new job reaches, is new.
	entry, known := a.baseline[f.Fingerprint]
	isNew := func(item *workspace.Item) bool {
		return !slices.Contains(entry.Items, item.ID) && !slices.Contains(entry.Items, secret.Redact(item.ID))
	}
	if known && f.Severity.Rank() <= entry.Severity.Rank() && !slices.ContainsFunc(f.Involved(), isNew) {
		return "baseline", ""
	}
	return "", ""
}

func hasExpired(waiver config.Waiver, now time.Time) bool {
	return !waiver.End().IsZero() && !now.Before(waiver.End())
}

// covers demands of a waiver by item that it name every job involved, so that one job's waiver does not cover the next.
func covers(waiver config.Waiver, f *workspace.Finding, base string) bool {
	matches := func(glob, text string) bool {
		return glob == "" || glob == text || doublestar.MatchUnvalidated(strings.TrimPrefix(glob, "./"), text)
	}
	ofItem := func(item *workspace.Item) bool { return matches(waiver.Item, item.ID) }
	byItem := waiver.Item == "" || f.Owner != nil && ofItem(f.Owner) ||
		len(f.Items) > 0 && !slices.ContainsFunc(f.Items, func(item *workspace.Item) bool { return !ofItem(item) })
	if waiver.Source != "" && waiver.Source != f.Source {
		return false
	}
	// The start of a fingerprint is what a sweep prints.
	byFingerprint := matches(waiver.Fingerprint, f.Fingerprint) || waiver.Fingerprint == (&reports.Finding{Fingerprint: f.Fingerprint}).ShortFingerprint()
	return (waiver.Rule == "" || matchesRule(waiver.Rule, f.Rule.ID)) && byItem && byFingerprint &&
		(matches(waiver.Path, workspace.Relative(base, f.Place.Path)) || matches(waiver.Path, f.Place.Path))
}

func subjectOf(waiver config.Waiver) string {
	return strings.Join(strings.Fields(strings.Join([]string{waiver.Rule, waiver.Path, waiver.Item, waiver.Fingerprint}, " ")), " on ")
}

// idleWaivers leaves out a waiver that has been renewed, and one for a file of another workspace.
func (a *acceptances) idleWaivers(now time.Time, inRoots func(path string) bool) (findings []workspace.Finding) {
	inForce := map[string]bool{}
	for _, waiver := range a.waivers {
		inForce[subjectOf(waiver)] = inForce[subjectOf(waiver)] || !hasExpired(waiver, now)
	}
	for i, waiver := range a.waivers {
		subject := subjectOf(waiver)
		isElsewhere := waiver.Fingerprint != "" && filepath.IsAbs(waiver.Path) && !inRoots(waiver.Path)
		f := workspace.Finding{Place: workspace.Place{Path: waiver.File, Line: waiver.Line, Column: 1}, Key: subject}
		switch {
		case isElsewhere, hasExpired(waiver, now) && inForce[subject]:
			continue
		case hasExpired(waiver, now):
			f.Rule, f.Message = rule.WaiverExpired, fmt.Sprintf("The waiver for %s expired on %s", subject, waiver.Expires)
		case !a.used[i]:
			f.Rule, f.Message = rule.WaiverUnused, fmt.Sprintf("The waiver for %s matches no finding", subject)
		default:
			continue
		}
		findings = append(findings, *f.As(f.Rule.Severity))
	}
	return findings
}

// acceptedElsewhere returns the old baseline's entries for files outside the roots, of which this sweep knows nothing.
func (s *Sweeper) acceptedElsewhere(fresh *reports.Baseline) (kept []reports.BaselineEntry) {
	old, err := s.readAcceptances(Request{})
	if err != nil {
		return nil // writing it anew is how a broken baseline is fixed
	}
	for _, entry := range fresh.Findings {
		delete(old.baseline, entry.Fingerprint)
	}
	for _, fingerprint := range slices.Sorted(maps.Keys(old.baseline)) {
		path := old.baseline[fingerprint].Path
		if !filepath.IsAbs(path) {
			path = filepath.Join(filepath.Dir(s.cfg.Baseline), path)
		}
		if _, err := os.Stat(path); err == nil && !s.inRoots(path) {
			kept = append(kept, old.baseline[fingerprint])
		}
	}
	return kept
}

// Baseline accepts today's findings by writing the baseline file anew.
func (s *Sweeper) Baseline(ctx context.Context, request Request) (*reports.Baseline, error) {
	if err := s.cfg.CheckPath(s.cfg.Baseline); err != nil {
		return nil, fmt.Errorf("cannot write %s: %w", s.cfg.Baseline, err)
	}
	if filepath.Base(s.cfg.Baseline) != config.Default().Baseline && files.HoldsOtherThan(s.cfg.Baseline, `"findings"`) {
		return nil, fmt.Errorf("cannot write %s: it holds something that is not a baseline", s.cfg.Baseline)
	}
	request.noBaseline = true
	result, err := s.Run(ctx, request)
	if err != nil {
		return nil, err
	}
	baseline := reports.NewBaseline(result.Report)
	baseline.Findings = append(baseline.Findings, s.acceptedElsewhere(baseline)...)
	var content bytes.Buffer
	if err := reports.WriteJSON(&content, baseline); err != nil {
		return nil, err
	}
	if err := atomicfile.ReplacePath(s.cfg.Baseline, content.Bytes(), 0o644); err != nil {
		return nil, fmt.Errorf("cannot write %s: %w", s.cfg.Baseline, files.Cause(err))
	}
	return baseline, nil
}
