package inbox

import (
	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/disk/state"
	"github.com/sweepd/sweepd/internal/disk/stored"
)

const doneFileName = "intake.json"

// doneFile spares a restart from hashing every old recording again. The
// records, not this file, prevent a second routing, so losing it costs only time.
type doneFile struct {
	SchemaVersion int                           `json:"schema_version"`
	Root          string                        `json:"root"`
	Dir           string                        `json:"dir"`
	Files         map[string]files.ContentStamp `json:"files"`
}

func loadDone(options Options) map[string]files.ContentStamp {
	var saved doneFile
	raw, err := files.ReadIn(options.StateDir, doneFileName, files.MaxStore)
	if err == nil {
		err = stored.Decode(raw, &saved, &saved.SchemaVersion, schemaVersion)
	}
	isOfThisFolder := saved.Root == options.Root && saved.Dir == options.Dir
	if err != nil || saved.Files == nil || !isOfThisFolder {
		return map[string]files.ContentStamp{}
	}
	return saved.Files
}

func saveDone(options Options, done map[string]files.ContentStamp) {
	if root, err := state.Open(options.StateDir); err == nil {
		defer root.Close()
		_ = stored.Write(root, doneFileName, doneFile{schemaVersion, options.Root, options.Dir, done}, fileMode)
	}
}
