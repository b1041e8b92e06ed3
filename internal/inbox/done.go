package inbox

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/sweepd/sweepd/internal/atomicfile"
)

const doneFileName = "intake.json"

// stamp changes when a file does.
type stamp struct {
	Size     int64 `json:"size"`
	Modified int64 `json:"modified_ns"`
}

func stampOf(info fs.FileInfo) stamp { return stamp{info.Size(), info.ModTime().UnixNano()} }

// doneFile spares a restart from hashing every old recording again. The
// records, not this file, prevent a second routing, so losing it costs only time.
type doneFile struct {
	SchemaVersion int              `json:"schema_version"`
	Root          string           `json:"root"`
	Dir           string           `json:"dir"`
	Files         map[string]stamp `json:"files"`
}

func loadDone(options Options) map[string]stamp {
	var saved doneFile
	raw, err := os.ReadFile(filepath.Join(options.StateDir, doneFileName))
	if err != nil || json.Unmarshal(raw, &saved) != nil || saved.Files == nil ||
		saved.SchemaVersion != schemaVersion || saved.Root != options.Root || saved.Dir != options.Dir {
		return map[string]stamp{}
	}
	return saved.Files
}

func saveDone(options Options, files map[string]stamp) {
	raw, err := json.Marshal(doneFile{schemaVersion, options.Root, options.Dir, files})
	if err == nil && os.MkdirAll(options.StateDir, 0o755) == nil {
		_ = atomicfile.WritePath(filepath.Join(options.StateDir, doneFileName), raw, fileMode)
	}
}
