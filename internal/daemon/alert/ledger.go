package alert

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/sweepd/sweepd/internal/disk/atomicfile"
	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/disk/stored"
	"github.com/sweepd/sweepd/reports"
)

const schemaVersion = 1

// ledger is what one destination has been told and has not yet seen cleared.
type ledger struct {
	SchemaVersion int       `json:"schema_version"`
	Destination   string    `json:"destination"`
	Announced     []finding `json:"announced"`
	// Jobs are those that the destination knows of. It is nil before the first whole report.
	Jobs []job `json:"jobs,omitzero"`

	fileName string
	unsaved  bool
	// foreign is set when the file is a newer sweepd's, which must not be overwritten.
	foreign bool
}

// loadLedger always returns a ledger that can be used. It is empty for a new destination, and after an error.
func loadLedger(stateDir, channel, destination string) (*ledger, error) {
	l := &ledger{SchemaVersion: schemaVersion, Destination: destination, fileName: "alerts-" + channel + ".json"}
	var saved ledger
	content, err := files.ReadIn(stateDir, l.fileName, files.MaxStore)
	if err == nil {
		err = stored.Decode(content, &saved, &saved.SchemaVersion, schemaVersion)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		l.foreign = errors.Is(err, stored.ErrNewer)
		return l, fmt.Errorf("%s: %w", filepath.Join(stateDir, l.fileName), err)
	case saved.Destination == destination:
		l.Announced, l.Jobs = saved.Announced, saved.Jobs
	}
	return l, nil
}

// compare returns what is news in a report, and what will stand announced once that has been sent.
func (l *ledger) compare(report *reports.Report, least reports.Severity) (appeared, cleared, announced []finding) {
	told := make(map[string]reports.Severity, len(l.Announced))
	for _, old := range l.Announced {
		told[old.Fingerprint] = old.Severity
	}
	open, hasJobs := map[string]bool{}, report.HasJobs()
	for i := range report.Findings {
		f := &report.Findings[i]
		if f.Severity.Rank() < least.Rank() {
			continue
		}
		open[f.Fingerprint] = true
		announced = append(announced, findingOf(f, hasJobs))
		// A warning that has become an error is news too, unless an incomplete sweep only made it seem to drop.
		if before := told[f.Fingerprint]; f.Severity.Rank() > before.Rank() {
			appeared = append(appeared, findingOf(f, hasJobs))
		} else if !report.Complete {
			announced[len(announced)-1].Severity = before
		}
	}
	for _, old := range l.Announced {
		switch {
		case open[old.Fingerprint], old.Severity.Rank() < least.Rank(): // raising min_severity clears nothing
		case report.Complete:
			cleared = append(cleared, old)
		default:
			announced = append(announced, old) // it may lie in what could not be read
		}
	}
	return appeared, cleared, announced
}

// record holds even if it cannot be stored; storing is then tried again next time.
func (l *ledger) record(stateDir string, announced []finding) error {
	l.unsaved = l.unsaved || !slices.EqualFunc(l.Announced, announced, func(a, b finding) bool {
		return a.Fingerprint == b.Fingerprint && a.Severity == b.Severity
	})
	l.Announced = announced
	// The folder is not made here: it may lie in a root that has gone.
	root, err := os.OpenRoot(stateDir)
	if err != nil {
		return err
	}
	defer root.Close()
	_, err = root.Stat(l.fileName)
	if isUpToDate := err == nil && !l.unsaved; isUpToDate || l.foreign {
		return nil
	}
	err = atomicfile.Stream(root, l.fileName, 0o600, func(w io.Writer) error { return reports.WriteJSON(w, l) })
	l.unsaved = err != nil
	return err
}
