package state

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
	"time"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/disk/stored"
)

const (
	// RosterFile is the name of the roster in a state directory.
	RosterFile    = "roster.json"
	rosterVersion = 1
)

// Roster is the jobs that earlier sweeps saw, by which those that vanish are noticed.
type Roster struct {
	SchemaVersion int `json:"schema_version"`
	// Roots and Jobs are those of the newest report. Added and Removed are how it differed from the one before.
	Roots   []string    `json:"roots"`
	Jobs    []RosterJob `json:"jobs"`
	Added   []RosterJob `json:"added"`
	Removed []RosterJob `json:"removed"`
	// Stores maps the absolute path of a store or job folder to the ids of the enabled recurring jobs that it last had.
	Stores map[string][]string `json:"stores"`
	// Emptied says when each store that has lost those jobs was first seen so.
	Emptied map[string]time.Time `json:"emptied"`
}

// RosterJob is a job as its report names it.
type RosterJob struct {
	ID   string `json:"id"`
	Name string `json:"name,omitempty"`
	Path string `json:"path"`
}

// ReadRoster returns an empty roster if there is none, and also with an error.
func ReadRoster(dir string) (*Roster, error) {
	var roster Roster
	content, err := files.ReadIn(dir, RosterFile, files.MaxStore)
	if err == nil {
		err = stored.Decode(content, &roster, &roster.SchemaVersion, rosterVersion)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		return &Roster{}, nil
	case err != nil:
		return &Roster{}, err
	}
	return &roster, nil
}

// WriteRoster replaces the roster. One that is damaged is set aside, and one that may be sound but cannot be used is left.
func WriteRoster(root *os.Root, roster *Roster) error {
	switch _, err := ReadRoster(root.Name()); {
	case errors.Is(err, stored.ErrNewer), errors.As(err, new(syscall.Errno)):
		return nil
	case err != nil:
		if _, err := SetAside(root, RosterFile); err != nil {
			return err
		}
	}
	roster.SchemaVersion = rosterVersion
	return stored.Write(root, RosterFile, roster, 0o644)
}
