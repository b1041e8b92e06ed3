package sweep

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/reports"
)

// judgement holds a sweep's findings in their final order, with their final severities.
type judgement struct {
	open, suppressed []workspace.Finding
	// notes maps the fingerprint of a waived finding to the waiver's reason.
	notes    map[string]string
	complete bool
}

// judge merges, orders and fingerprints findings, and applies the owner's settings, waivers and baseline.
func (s *Sweeper) judge(findings []workspace.Finding, ws *workspace.Workspace, accepted *acceptances, request Request) judgement {
	findings = merge(sortFindings(findings))
	result := judgement{notes: map[string]string{}, complete: true}
	occurrences := map[string]int{}
	weigh := func(f workspace.Finding) {
		f.Fingerprint = fingerprint(&f, ws.Base, occurrences)
		f.Help = cmp.Or(f.Help, s.rules[f.Rule.ID].Help)
		// What was not read stays unread, whatever the owner accepts. Info is for surplus examples, which were read.
		if f.LeavesGap() && f.Severity != reports.Info {
			result.complete = false
		}
		level := s.levelOf(f.Rule.ID)
		if level != "" && level != "off" {
			f.Severity = reports.Severity(level)
		}
		if isDormant(&f) {
			f.Severity = reports.Info
		}
		if f.Reason == "" {
			f.Reason, result.notes[f.Fingerprint] = accepted.reasonFor(&f, ws.Base, request.Now)
		}
		if level == "off" {
			f.Reason = "off"
		}
		if f.Reason == "" {
			result.open = append(result.open, f)
		} else {
			result.suppressed = append(result.suppressed, f)
		}
	}
	for _, f := range findings {
		weigh(f)
	}
	// Whatever sees only part of the workspace cannot tell that a waiver is unused.
	if request.candidates == nil && len(s.cfg.Waivers) > 0 {
		for _, f := range accepted.idleWaivers(request.Now, s.inRoots) {
			if f.Rule != rule.WaiverUnused || !s.cfg.IsPartial() {
				weigh(f)
			}
		}
		sortFindings(result.open)
	}
	return result
}

// isDormant reports whether a finding concerns only disabled jobs.
func isDormant(f *workspace.Finding) bool {
	return !f.Stands && f.Owner != nil && f.Owner.Job != nil && !slices.ContainsFunc(f.Involved(), func(item *workspace.Item) bool { return item.Enabled })
}

func sortFindings(findings []workspace.Finding) []workspace.Finding {
	slices.SortStableFunc(findings, func(a, b workspace.Finding) int {
		return cmp.Or(strings.Compare(a.Place.Path, b.Place.Path), a.Place.Line-b.Place.Line, a.Place.Column-b.Place.Column, strings.Compare(a.Rule.ID, b.Rule.ID))
	})
	return findings
}

// merge makes one finding of those that several items have at one place of a file that they share.
func merge(sorted []workspace.Finding) []workspace.Finding {
	kept := sorted[:0]
	for _, f := range sorted {
		last := twinOf(&f, kept)
		if last == nil {
			kept = append(kept, f)
			continue
		}
		if f.Severity.Rank() > last.Severity.Rank() {
			*last, f = f, *last
		}
		items := slices.Clone(last.Involved())
		if last.Owner != nil && len(last.Items) > 0 {
			items = slices.Clone(last.Items)
		}
		for _, item := range f.Involved() {
			if !slices.Contains(items, item) && (item != f.Owner || item.Launches()) {
				items = append(items, item)
			}
		}
		last.Items, last.Unattended = items, last.Unattended || f.Unattended
	}
	return kept
}

// twinOf looks among the last few findings, since one job's may differ from those of the jobs before and after it.
func twinOf(f *workspace.Finding, kept []workspace.Finding) *workspace.Finding {
	const reach = 8
	for i := len(kept) - 1; i >= max(len(kept)-reach, 0); i-- {
		if isSame(&kept[i], f) {
			return &kept[i]
		}
	}
	return nil
}

func isSame(a, b *workspace.Finding) bool {
	ownsFile := func(f *workspace.Finding) bool { return f.Owner != nil && f.Owner.Place.Path == f.Place.Path }
	return a.Rule == b.Rule && a.Place.Path == b.Place.Path && a.Place.Line == b.Place.Line && a.Place.Column == b.Place.Column &&
		a.Key == b.Key && a.Message == b.Message && (a.Owner == b.Owner || !ownsFile(a) && !ownsFile(b))
}

// fingerprint hashes rule, item and sentence, and no line number. A job or a
// queue item goes by its id, since its file is renamed when it moves.
func fingerprint(f *workspace.Finding, base string, occurrences map[string]int) string {
	identity := workspace.Relative(base, f.Place.Path)
	if owner := f.Owner; owner != nil && owner.Place.Path == f.Place.Path && (owner.Job != nil || owner.Queue != nil) {
		identity = string(owner.Kind) + " " + owner.ID
	}
	material := strings.Join([]string{f.Rule.ID, identity, f.Key, f.Reason}, "\x00")
	occurrences[material]++
	sum := sha256.Sum256(fmt.Append(nil, material, "\x00", occurrences[material]))
	return fmt.Sprintf("%x", sum[:8])
}

// matchesRule takes an ID, a glob such as "skill/*", or a family such as "skill".
func matchesRule(pattern, id string) bool {
	return doublestar.MatchUnvalidated(pattern, id) || pattern == "*" || strings.HasPrefix(id, strings.TrimSuffix(pattern, "/")+"/")
}

// levelOf returns the configured level of a rule, or "". The longest pattern is the most specific.
func (s *Sweeper) levelOf(id string) (level string) {
	best := ""
	for pattern, value := range s.cfg.Rules {
		if matchesRule(pattern, id) && (len(pattern) > len(best) || len(pattern) == len(best) && pattern > best) {
			best, level = pattern, value
		}
	}
	return level
}

func (s *Sweeper) checkRuleNames() error {
	patterns := slices.Sorted(maps.Keys(s.cfg.Rules))
	for _, waiver := range s.cfg.Waivers {
		patterns = append(patterns, waiver.Rule)
	}
	for _, pattern := range patterns {
		if pattern != "" && !slices.ContainsFunc(s.Rules(), func(known reports.Rule) bool { return matchesRule(pattern, known.ID) }) {
			return s.cfg.Errorf(pattern, "there is no rule %q; sweepd rules lists them", pattern)
		}
	}
	return nil
}
