// Package formats recognises each runtime's files and reads them into items.
// It is the only package that knows runtimes by name.
package formats

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/text/source"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/reports"
)

// format is one kind of file. fits goes by place alone; read may still find that the content is something else.
type format struct {
	what string
	fits func(Entry) bool
	read func(*reading) (recognised bool)
}

// all lists the formats in the order in which they are tried.
var all = []format{
	{"cron.d/ and goals/*/crons/ jobs", isWorkspaceJob, readWorkspaceJob},
	{"queue/<state>/ items", isQueueFile, readQueueFile},
	{"Claude Code scheduled tasks", isDesktopTask, readDesktopTask},
	{"SKILL.md", isSkillFile, readSkill},
	{"", isInSkill, readSkillDocument},
	{"loop.md", isLoopFile, readLoopFile},
	{"HEARTBEAT.md", isHeartbeatFile, readHeartbeatFile},
	{"GitHub agentic workflows", isWorkflow, readWorkflow},
	{"markdown with a schedule", isMarkdown, readScheduledMarkdown},
	{"goals/", isGoal, readGoal},
	{"OpenClaw and Hermes job stores", isJSON, readJSONStore},
	{"", isOpenClawDatabase, readOpenClawDatabase},
	{"Codex automations", isCodexAutomation, readCodexAutomation},
	{"Beads exports", isJSONLines, readBeads},
	{"crontabs", isCrontab, readCrontab},
}

// LookedFor names what a sweep looks for.
func LookedFor() (names []string) {
	for _, f := range all {
		if f.what != "" {
			names = append(names, f.what)
		}
	}
	return names
}

// Entry is a file that a walk came upon.
type Entry struct {
	Path string
	// Root is the folder that was walked, or the folder of a root that is one file.
	Root string
	// SkillDir is the nearest folder, at or above the file, that has a SKILL.md.
	SkillDir string
	// IsRoot marks a file that was named as a root, and so is tried as a crontab whatever its name.
	IsRoot bool
}

// MayHoldItems reports, from the place alone, whether the file is worth reading.
func (e Entry) MayHoldItems() bool {
	return slices.ContainsFunc(all, func(f format) bool { return f.fits(e) })
}

// IsSkill reports whether the file is a skill's main file.
func (e Entry) IsSkill() bool {
	return isSkillFile(e) && !isWorkspaceJob(e) && !isDesktopTask(e) && !isQueueFile(e)
}

// IsPartOfSkill reports whether the file is a skill or markdown inside one.
func (e Entry) IsPartOfSkill() bool {
	return e.IsSkill() || isInSkill(e) && !isWorkspaceJob(e) && !isDesktopTask(e) && !isQueueFile(e)
}

// IsSkillFileName reports whether a base name is SKILL.md in any case.
func IsSkillFileName(name string) bool { return strings.EqualFold(name, "SKILL.md") }

// Unit is what one file holds.
type Unit struct {
	Items []*workspace.Item
	// Texts belong to the skill around the file.
	Texts    []workspace.Text
	Problems []workspace.Finding
	Skipped  []reports.Skipped
	// Supersedes lists files whose items this one holds in a fuller form.
	Supersedes []string
}

// reading is the state of reading one entry.
type reading struct {
	Entry
	Unit
	files *files.Tracker
}

// Read reads an entry. Whatever is wrong with the file is in the unit's problems.
func Read(tracker *files.Tracker, entry Entry) Unit {
	r := &reading{Entry: entry, files: tracker}
	for _, f := range all {
		if f.fits(entry) && f.read(r) {
			break
		}
	}
	return r.Unit
}

// newItem adds an enabled item at the start of the entry's file.
func (r *reading) newItem(kind workspace.Kind, format, id string) *workspace.Item {
	item := &workspace.Item{ID: id, Kind: kind, Format: format, Place: workspace.FileStart(r.Path), Enabled: true}
	if info, err := r.files.Stat(r.Path); err == nil {
		item.Modified = info.ModTime()
	}
	if kind == workspace.KindJob {
		item.Job = &workspace.Job{Store: r.Path, SchedulePlace: item.Place}
	}
	r.Items = append(r.Items, item)
	return item
}

// open reads the entry's file, or records on item, which may be nil, why it cannot.
func (r *reading) open(item *workspace.Item, limit int64) *source.File {
	file, err := r.files.Read(r.Path, limit)
	switch {
	case err == nil:
	case errors.Is(err, fs.ErrNotExist) && !isDanglingLink(r.Path):
		r.Items = nil // it vanished since the walk
	case item == nil:
		r.Problems = append(r.Problems, Unreadable(r.Path, err))
	default:
		item.Unread, item.Problems = true, append(item.Problems, Unreadable(r.Path, err))
	}
	return file
}

func (r *reading) skip(reason string) bool {
	r.Skipped = append(r.Skipped, reports.Skipped{Path: r.Path, Reason: reason})
	return true
}

// Unreadable is the finding for a file that could not be read.
func Unreadable(path string, err error) workspace.Finding {
	finding := problem("file/unreadable", reports.Error, workspace.FileStart(path), "Could not be read: "+files.Cause(err).Error())
	if tooLarge := new(files.TooLargeError); errors.As(err, &tooLarge) {
		finding.Rule, finding.Message = "file/too-large", "Was not checked: "+err.Error()
	} else if errors.Is(err, fs.ErrNotExist) {
		finding.Message = "Could not be read: it is a symlink to something that does not exist"
	}
	return finding
}

func problem(rule string, severity reports.Severity, place workspace.Place, message string) workspace.Finding {
	return workspace.Finding{Rule: rule, Severity: severity, Place: place, Message: message, Key: withoutDigits(message)}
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

func addProblem(item *workspace.Item, rule string, severity reports.Severity, place workspace.Place, message string) *workspace.Finding {
	item.Problems = append(item.Problems, problem(rule, severity, place, message))
	return &item.Problems[len(item.Problems)-1]
}

func (r *reading) dir() string { return filepath.Dir(r.Path) }

// IsWorkspaceJob reports whether the file is a markdown job under cron.d or a goal.
func (e Entry) IsWorkspaceJob() bool { return isWorkspaceJob(e) }

// CandidatePlace is where, under a workspace, a new task with this content would be kept.
func CandidatePlace(name, content string) string {
	stem := strings.TrimSuffix(name, filepath.Ext(name))
	record, _, fault := tree.JSON(textOf(content))
	switch {
	case fault != nil || !record.Is(tree.Map):
		return filepath.Join("cron.d", stem+".md")
	case record.Get("jobs", "tasks") != nil:
		return filepath.Join("cron", "jobs.json")
	}
	return filepath.Join("queue", "pending", stem+".json")
}
