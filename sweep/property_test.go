package sweep_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sweepd/sweepd/internal/text/source"
	"github.com/sweepd/sweepd/reports"
	"github.com/sweepd/sweepd/sweep"
)

func forSeeds(t *testing.T, seeds int, property func(*testing.T, author)) {
	for seed := range seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			property(t, newAuthor(seed))
		})
	}
}

func (s *scratch) repair() (applied []reports.Action) {
	result, err := s.Repair(s.t.Context(), sweep.Request{Now: noon}, false)
	s.must(err)
	return slices.DeleteFunc(result.Plan.Actions, func(a reports.Action) bool { return a.Status != reports.StatusApplied })
}

func TestRepairIsIdempotentAndUndoRestoresEveryByte(t *testing.T) {
	forSeeds(t, 40, func(t *testing.T, a author) {
		original := a.workspace()
		s := newScratch(t, original)
		if len(s.repair()) == 0 {
			t.Skip("this workspace needs no repair")
		}
		repaired := s.files()
		if again := s.repair(); len(again) > 0 || !maps.Equal(s.files(), repaired) {
			t.Errorf("a second repair did %+v", again)
		}
		_, err := s.Undo()
		if s.must(err); !maps.Equal(s.files(), original) {
			t.Errorf("after the undo:\n%q\nwant\n%q", s.files(), original)
		}
	})
}

func decoded(s *scratch, raw string) *source.File {
	file, err := source.Decode([]byte(raw))
	s.must(err)
	return file
}

// patch applies a unified diff, demanding that every old line is there.
func patch(t *testing.T, text, diff string) string {
	old := slices.Collect(strings.Lines(text))
	var patched []string
	at := 0
	for line := range strings.Lines(strings.ReplaceAll(diff, "\n\\ No newline at end of file\n", "\x00\n")) {
		content := strings.TrimSuffix(line[1:], "\x00\n")
		switch {
		case strings.HasPrefix(line, "--- a/"), strings.HasPrefix(line, "+++ b/"):
		case line[0] == '@':
			var start int
			_, _ = fmt.Sscanf(line, "@@ -%d", &start)
			patched, at = append(patched, old[at:max(start-1, at)]...), max(start-1, at)
		case line[0] == '+':
			patched = append(patched, content)
		case old[at] != content:
			t.Fatalf("the diff has %q where the file has %q", content, old[at])
		default:
			if at++; line[0] == ' ' {
				patched = append(patched, content)
			}
		}
	}
	return strings.Join(append(patched, old[at:]...), "")
}

func TestARepairedJobDiffersOnlyByThePlannedEdit(t *testing.T) {
	wording := func(report *reports.Report) (matches []string) {
		for _, f := range report.Findings {
			if strings.HasPrefix(f.Path, "cron.d/") && (strings.HasPrefix(f.Rule, "stall/") || strings.HasPrefix(f.Rule, "trigger/")) {
				matches = append(matches, f.Fingerprint)
			}
		}
		return matches
	}
	forSeeds(t, 40, func(t *testing.T, a author) {
		original := a.workspace()
		s := newScratch(t, original)
		planned := s.sweep()
		s.repair()
		for name, content := range s.files() {
			if !strings.HasPrefix(name, "cron.d/") {
				continue
			}
			was, is := decoded(s, original[name]), decoded(s, content)
			want := was.Text
			for _, action := range planned.Plan.Actions {
				if action.Path == name && action.Safety == reports.Safe {
					if want = patch(t, want, action.Diff); !strings.HasSuffix(want, action.Body) {
						t.Errorf("%s does not end in the action's body %q", name, action.Body)
					}
				}
			}
			mixed := strings.Contains(is.Text, "\r\n") && strings.Contains(strings.ReplaceAll(is.Text, "\r\n", ""), "\n")
			if is.Text != want || is.Encoding != was.Encoding || is.BOM != was.BOM || mixed {
				t.Errorf("%s is now %q, want %q", name, content, want)
			}
		}
		if was, is := wording(planned.Report), wording(s.sweep().Report); !slices.Equal(was, is) {
			t.Errorf("the repair changed the trigger and stall findings from %v to %v", was, is)
		}
	})
}

func TestGateAndSweepAgree(t *testing.T) {
	summarise := func(findings []reports.Finding) (lines []string) {
		for _, f := range findings {
			lines = append(lines, fmt.Sprint(f.Rule, f.Path, f.Line, f.Column, f.Match, f.Fingerprint, f.Severity != reports.Info))
		}
		return lines
	}
	forSeeds(t, 40, func(t *testing.T, a author) {
		const place = "cron.d/new.md"
		s, candidate := newScratch(t, a.workspace()), a.job()
		before := s.files()
		verdict, err := s.Gate(t.Context(), sweep.Request{Now: noon}, []sweep.Candidate{{File: "-", Content: []byte(candidate), As: s.path(place)}})
		s.must(err)
		if _, err := os.Stat(s.path("../state")); err == nil || !maps.Equal(s.files(), before) {
			t.Error("the gate wrote something")
		}
		s.write(place, candidate)
		report := s.sweep().Report
		swept := slices.DeleteFunc(report.Findings, func(f reports.Finding) bool {
			return !slices.ContainsFunc(f.Involved, func(i int) bool { return report.Items[i].Path == place })
		})
		if got, want := summarise(verdict.Findings), summarise(swept); !slices.Equal(got, want) {
			t.Errorf("the gate gives\n%q\nand the sweep\n%q", got, want)
		}
		if clean := !slices.ContainsFunc(swept, func(f reports.Finding) bool { return f.Severity != reports.Info }); verdict.Accepted != clean {
			t.Errorf("accepted is %v", verdict.Accepted)
		}
	})
}

// disturb makes one random change to the workspace.
func (a author) disturb(s *scratch) {
	names := slices.Sorted(maps.Keys(s.files()))
	victim := a.pick(append(names, "none")...)
	switch job := fmt.Sprintf("%s/job%d.md", a.pick("cron.d", "cron.d/deep", "goals/g/crons"), a.IntN(7)); a.IntN(11) {
	case 0, 1:
		s.write(job, a.job())
	case 2:
		s.write("skills/tally/"+a.pick("SKILL.md", "notes.md"), a.skill())
	case 3:
		s.write(a.pick("guide.md", "goals/g/GOAL.md"), a.body())
	case 4:
		s.write(directiveFile, a.pick(policy, oldPolicy, "> **Policy:** Wait for my approval.\n"))
	case 5:
		_ = os.Remove(s.path(victim))
	case 6:
		_ = os.Rename(s.path(victim), s.path(job))
	case 7:
		_ = os.Rename(s.path(a.pick("skills/tally", "skills/count", "cron.d/deep")), s.path(a.pick("skills/tally", "skills/count", "cron.d/_archive")))
	case 8:
		s.write("queue/"+a.pick("active", "pending", "failed")+"/t.json", `{"id": "t", "created_at": "2026-10-01T11:50:00Z"}`)
	case 9:
		s.write("oc/cron/jobs.json", `{"jobs": [{"id": "j", "schedule": {"kind": "cron", "expr": "0 6 * * *"}, "payload": {"message": "Use the tally skill."}}]}`)
		s.write("oc/cron/runs/j.jsonl", `{"status": "ok", "summary": "`+a.pick("Done.", "SYSTEM_RUN_DENIED", "")+`"}`)
	case 10:
		// An edit that keeps both the size and the modification time.
		if info, err := os.Stat(s.path(victim)); err == nil {
			s.write(victim, strings.Replace(s.files()[victim], "Never delete", "Daily delete", 1))
			s.must(os.Chtimes(s.path(victim), info.ModTime(), info.ModTime()))
		}
	}
}

func TestWarmSweepEqualsColdSweep(t *testing.T) {
	forSeeds(t, 6, func(t *testing.T, a author) {
		s, now, reused := newScratch(t, a.workspace()), noon, false
		for step := range 25 {
			a.disturb(s)
			if a.IntN(2) == 0 {
				time.Sleep(25 * time.Millisecond) // a file is trusted to be unchanged only once it has rested
			}
			now = now.Add(time.Duration(a.IntN(9)-3) * time.Hour)
			warm, warmErr := s.Run(t.Context(), sweep.Request{Now: now})
			cold, coldErr := s.cold().Run(t.Context(), sweep.Request{Now: now})
			s.must(cmp.Or(warmErr, coldErr))
			reused, warm.Parsed = reused || warm.Parsed < cold.Parsed, cold.Parsed
			got, _ := json.Marshal(warm)
			if want, _ := json.Marshal(cold); string(got) != string(want) {
				t.Fatalf("at step %d the warm sweep gives\n%s\nand a cold one\n%s", step, got, want)
			}
			_, err := s.Store(warm, true)
			s.must(err)
		}
		if !reused {
			t.Error("the warm sweeper never reused a file")
		}
	})
}
