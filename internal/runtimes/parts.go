package runtimes

import (
	"strings"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
)

// IsPartOfJob reports whether a file holds the work of a job that is found by another file, as a timer's service does.
func IsPartOfJob(tracker *files.Tracker, entry reader.Entry) bool {
	stem, isService := strings.CutSuffix(entry.Path, ".service")
	entry.Path = stem + ".timer"
	return isService && len(Read(tracker, entry).Items) > 0
}
