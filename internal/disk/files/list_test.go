package files

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func TestALargeFolderIsListedAsItIsNow(t *testing.T) {
	dir := t.TempDir()
	for count := 1; count <= 103; count++ {
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprintf("%03d", count)), nil, 0o600); err != nil {
			t.Fatal(err)
		}
		if count >= 100 {
			time.Sleep(25 * time.Millisecond) // a folder that has just changed is never remembered
		}
		for range 3 {
			entries := NewTracker(nil).List(dir)
			if len(entries) != count || entries[0].Name() != "001" {
				t.Fatalf("of %d files, %d are listed, from %s", count, len(entries), entries[0].Name())
			}
			slices.Reverse(entries)
		}
	}
}
