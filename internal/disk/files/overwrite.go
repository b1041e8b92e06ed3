package files

import (
	"os"
	"strings"
)

// HoldsOtherThan reports whether path is a file whose content is not sweepd's JSON with that key, and so is not one to write over.
func HoldsOtherThan(path, key string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return false
	}
	file, err := NewTracker(nil).Read(path, MaxStore)
	return err != nil || !strings.Contains(file.Text, key) || !strings.Contains(file.Text, `"schema_version"`)
}
