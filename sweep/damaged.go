package sweep

import (
	"path/filepath"

	"github.com/sweepd/sweepd/internal/disk/state"
	"github.com/sweepd/sweepd/internal/repair"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
)

// damagedState gives a finding for each of sweepd's own files that it has to do without.
func (s *Sweeper) damagedState(memory *state.Memory) (findings []workspace.Finding) {
	add := func(path, message string) {
		findings = append(findings, workspace.NewFinding(rule.StateDamaged, workspace.FileStart(path), message))
	}
	if memory.Loss != nil {
		add(filepath.Join(s.cfg.StateDir, state.MemoryFile), "sweepd does without its memory: "+memory.Loss.Error())
	}
	for _, path := range state.SetAsideSoFar(s.cfg.StateDir, repair.JournalPrefix) {
		add(path, "The journal of a repair was damaged, so that repair cannot be undone")
	}
	return findings
}
