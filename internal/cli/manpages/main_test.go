package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestPagesFollowTheCommands(t *testing.T) {
	dir := t.TempDir()
	if err := write(dir); err != nil {
		t.Fatal(err)
	}
	for page, want := range map[string]string{"sweepd.1": "sweepd-status(1)", "sweepd-daemon.1": "SWEEPD_LISTEN_TOKEN", "sweepd-classify-skill.1": "source-runtime"} {
		if text, err := os.ReadFile(filepath.Join(dir, page)); !strings.Contains(string(text), want) {
			t.Errorf("%s lacks %s (%v)", page, want, err)
		}
	}
}
