package classify

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func TestWork(t *testing.T) {
	job := Job("Rename `old` to `new` in a.go. This requires human approval.", nil)
	if *job.Autonomy.Classification != "hitl" || *job.Autonomy.Source != "heuristic" || job.Autonomy.Evidence != "requires human" {
		t.Errorf("autonomy is %+v", job.Autonomy)
	}
	if job.Capability.Difficulty != "low" || !job.Capability.Rated() || job.Tier != nil {
		t.Errorf("capability is %+v and tier %+v", job.Capability, job.Tier)
	}
	item := Queued("call dentist tuesday", "", []string{"capability:high"})
	if !item.Autonomy.Escalate || *item.Capability.Level != "high" || item.Capability.Source != "label" || item.Tier.Workflow != "quick-deliver" {
		t.Errorf("got %+v, %+v, %+v", item.Autonomy, item.Capability, item.Tier)
	}
	if blank := Job("", nil).Capability; blank.Rated() || blank.Level != nil {
		t.Errorf("got %+v", blank)
	}
}

const sampleSkill = `---
name: log-review
description: Review service logs for errors and report findings.
---
# Log review

## Step 1: Gather
Run ` + "`journalctl -u app`" + ` and keep what it prints for the steps below.

## Step 2: Group
Put lines that differ only in their numbers together, and count each group.

## Step 3: Report
Give each group a severity and one line that says what a reader should do about it.
`

func TestSkill(t *testing.T) {
	got, err := json.Marshal(Skill(fstest.MapFS{"SKILL.md": {}}, "SKILL.md", sampleSkill, nil))
	const want = `{"profile":{"format_version":"1.0","archetype":"A","shape":"Sequential","shape_phase_count":3,"tool_involvement":"Tools provide input",` +
		`"tool_involvement_variant":"P4","source_runtime":"agent_skills_std","modality":"synchronous_oneshot"}}`
	if err != nil || string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func FuzzClassifiers(f *testing.F) {
	f.Add("title", sampleSkill)
	f.Add("“", "> a\n## Type\n1. `x` \"(\n```\n$ \n######")
	f.Fuzz(func(t *testing.T, title, body string) {
		if tier := Queued(title, body, nil).Tier; tier.Confidence < 0 || tier.Confidence > 1 || tier.Workflow == "" {
			t.Errorf("tier is %+v", tier)
		}
		if profile := Skill(fstest.MapFS{}, "SKILL.md", body, nil).Profile; profile.ShapePhaseCount < 1 || profile.Modality == "" {
			t.Errorf("profile is %+v", profile)
		}
	})
}

func BenchmarkWork(b *testing.B) {
	body := strings.Repeat("Read the open tickets in `queue.json`, group them by product, and write a summary to reports/today.md.\n", 5)
	b.SetBytes(int64(len(body)))
	for b.Loop() {
		Queued("ticket-digest", body, nil)
	}
}

// BenchmarkSkill profiles the skills under $SWEEPD_BENCH_SKILLS, or else a sample. Reading their folders is part of the cost.
func BenchmarkSkill(b *testing.B) {
	type loaded struct {
		dir  fs.FS
		text string
	}
	skills := []loaded{{fstest.MapFS{}, strings.Repeat(sampleSkill, 20)}}
	if root := os.Getenv("SWEEPD_BENCH_SKILLS"); root != "" {
		skills = nil
		err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.Name() != "SKILL.md" {
				return err
			}
			text, err := os.ReadFile(path)
			skills = append(skills, loaded{os.DirFS(filepath.Dir(path)), string(text)})
			return err
		})
		if err != nil {
			b.Fatal(err)
		}
	}
	var size int64
	for _, skill := range skills {
		size += int64(len(skill.text))
	}
	b.SetBytes(size)
	for b.Loop() {
		for _, skill := range skills {
			Skill(skill.dir, "SKILL.md", skill.text, nil)
		}
	}
}
