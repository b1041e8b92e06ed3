package reader

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/disk/paths"
	"github.com/sweepd/sweepd/internal/text/source"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/reports"
)

// Unit is what one file holds.
type Unit struct {
	Items []*workspace.Item
	// Texts belong to the skill around the file.
	Texts    []workspace.Text
	Problems workspace.Findings
	Skipped  []reports.Skipped
	// Supersedes lists files whose items this one holds in a fuller form.
	Supersedes []string
}

// Reading is the state of reading one entry.
type Reading struct {
	Entry
	Unit
	Files    *files.Tracker
	Runtimes Runtimes
}

// NewItem adds an enabled item at the start of the entry's file.
func (r *Reading) NewItem(kind workspace.Kind, format, id string) Item {
	item := &workspace.Item{ID: id, Kind: kind, Format: format, Place: workspace.FileStart(r.Path), Enabled: true}
	if info, err := r.Files.Stat(r.Path); err == nil {
		item.Modified = info.ModTime()
	}
	if kind == workspace.KindJob {
		item.Job = &workspace.Job{Store: r.Path, SchedulePlace: item.Place}
	}
	r.Items = append(r.Items, item)
	return Item{item}
}

// Open reads the entry's file, or records why it cannot: on its item if it has one yet, else on the file.
func (r *Reading) Open(limit int64) *source.File {
	file, err := r.Files.Read(r.Path, limit)
	switch {
	case err == nil:
	case errors.Is(err, fs.ErrNotExist) && !paths.IsDanglingLink(r.Path):
		r.Items = nil // it vanished since the walk
	case len(r.Items) == 0:
		r.Problems.Add(Unreadable(r.Path, err))
	default:
		r.Items[0].Unread = true
		r.Items[0].Problems.Add(Unreadable(r.Path, err))
	}
	return file
}

// Skip records why the file is not checked. It returns true, since the file was recognised.
func (r *Reading) Skip(reason string) bool {
	r.Skipped = append(r.Skipped, reports.Skipped{Path: r.Path, Reason: reason})
	return true
}

// Skipf is Skip with a format.
func (r *Reading) Skipf(format string, args ...any) { r.Skip(fmt.Sprintf(format, args...)) }

// Report records a finding about the file as a whole.
func (r *Reading) Report(broken *rule.Rule, place workspace.Place, message string) *workspace.Finding {
	return r.Problems.Add(Problem(broken, place, message))
}

// Unreadable is the finding for a file that could not be read.
func Unreadable(path string, err error) workspace.Finding {
	finding := Problem(rule.FileUnreadable, workspace.FileStart(path), "Could not be read: "+files.Cause(err).Error())
	if tooLarge := new(files.TooLargeError); errors.As(err, &tooLarge) {
		finding.Rule, finding.Message = rule.FileTooLarge, "Was not checked: "+err.Error()
	} else if errors.Is(err, fs.ErrNotExist) {
		finding.Message = "Could not be read: it is a symlink to something that does not exist"
	}
	return finding
}

// Problem is a finding that its message tells from others of its rule.
func Problem(broken *rule.Rule, place workspace.Place, message string) workspace.Finding {
	return workspace.Finding{Rule: broken, Severity: broken.Severity, Place: place, Message: message, Key: withoutDigits(message)}
}

// withoutDigits keeps a fingerprint steady when a line number or a count in the message changes.
func withoutDigits(text string) string {
	return strings.Map(func(r rune) rune {
		if r >= '0' && r <= '9' {
			return -1
		}
		return r
	}, text)
}
