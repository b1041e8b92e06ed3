package sweep_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/sweepd/sweepd/config"
	"github.com/sweepd/sweepd/sweep"
)

func manySkills(count int) map[string]string {
	files := map[string]string{directiveFile: policy}
	for i := range count {
		files[fmt.Sprintf("skills/s%d/SKILL.md", i)] = fmt.Sprintf("---\nname: s%d\ndescription: Counts shelf %[1]d.\n---\n", i) +
			strings.Repeat(fmt.Sprintf("Read the export for shelf %d, add up each row and write the total to the report.\n\n", i), 40)
	}
	return files
}

// BenchmarkGate includes loading the rules, as each run of the command does.
func BenchmarkGate(b *testing.B) {
	s := newScratch(b, manySkills(1000))
	for b.Loop() {
		verdict, err := s.cold().Gate(b.Context(), sweep.Request{}, []sweep.Candidate{{File: "-", Content: []byte(policy + "\nUse the s500 skill.\n")}})
		if err != nil || !verdict.Accepted {
			b.Fatal(verdict, err)
		}
	}
}

func BenchmarkWarmSweepAfterOneEdit(b *testing.B) {
	s := newScratch(b, manySkills(10_000))
	time.Sleep(50 * time.Millisecond) // files that were just written are not cached
	s.sweep()
	for i := 0; b.Loop(); i++ {
		s.write("cron.d/a.md", fmt.Sprint("Count shelf ", i))
		if parsed := s.sweep().Parsed; parsed != 1 {
			b.Fatalf("%d files were parsed", parsed)
		}
	}
}

// BenchmarkRepeatedProhibition has a hit at every third word, each of which is tried against every exception.
func BenchmarkRepeatedProhibition(b *testing.B) {
	s := newScratch(b, map[string]string{"cron.d/a.md": strings.Repeat("do not ask ", 200_000)})
	for b.Loop() {
		s.Sweeper = s.cold()
		s.sweep()
	}
}

// BenchmarkColdSweep is for profiles. It sweeps the tree that SWEEPD_BENCH_TREE names, or a generated one.
func BenchmarkColdSweep(b *testing.B) {
	root := os.Getenv("SWEEPD_BENCH_TREE")
	if root == "" {
		root = newScratch(b, manySkills(2000)).root
	}
	s := &scratch{t: b}
	cfg, err := config.Load(config.Request{Roots: []string{root}, StateDir: b.TempDir()})
	s.must(err)
	for b.Loop() {
		s.Sweeper, err = sweep.New(cfg)
		s.must(err)
		_, err = s.Store(s.sweep(), true)
		s.must(err)
	}
}
