// Package runtimes lists the runtimes that sweepd knows, and hands each file to the one that recognises it.
package runtimes

import (
	"os"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/runtimes/actions"
	"github.com/sweepd/sweepd/internal/runtimes/beads"
	"github.com/sweepd/sweepd/internal/runtimes/claude"
	"github.com/sweepd/sweepd/internal/runtimes/codex"
	"github.com/sweepd/sweepd/internal/runtimes/cron"
	"github.com/sweepd/sweepd/internal/runtimes/crond"
	"github.com/sweepd/sweepd/internal/runtimes/gemini"
	"github.com/sweepd/sweepd/internal/runtimes/generic"
	"github.com/sweepd/sweepd/internal/runtimes/ghaw"
	"github.com/sweepd/sweepd/internal/runtimes/hermes"
	"github.com/sweepd/sweepd/internal/runtimes/launch"
	"github.com/sweepd/sweepd/internal/runtimes/launchd"
	"github.com/sweepd/sweepd/internal/runtimes/openclaw"
	"github.com/sweepd/sweepd/internal/runtimes/queue"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/runtimes/skill"
	"github.com/sweepd/sweepd/internal/runtimes/timers"
	"github.com/sweepd/sweepd/internal/text/words"
	"github.com/sweepd/sweepd/internal/workspace"
)

// all is in the order in which files are offered.
var all = reader.Runtimes{
	crond.Jobs, queue.Runtime, claude.Runtime, skill.Runtime, openclaw.Runtime, hermes.Runtime, ghaw.Runtime,
	generic.Runtime, crond.Goals, codex.Runtime, gemini.Runtime, beads.Runtime,
	timers.Runtime, launchd.Runtime, actions.Runtime, cron.Runtime,
}

var formats = func() (list []reader.Format) {
	for _, runtime := range all {
		list = append(list, runtime.Formats...)
	}
	return append(list, reader.Format{What: "runtimes' job stores", Fits: isJSON, Read: readStore})
}()

// LookedFor names what a sweep looks for.
func LookedFor() (names []string) {
	for _, format := range formats {
		if format.What != "" {
			names = append(names, format.What)
		}
	}
	return names
}

// Installed lists the folders of the runtimes that this user has.
func Installed() (dirs []string) {
	for _, runtime := range all {
		if runtime.Homes != nil {
			dirs = append(dirs, runtime.Homes()...)
		}
	}
	return slices.DeleteFunc(dirs, func(dir string) bool {
		info, err := os.Stat(dir)
		return err != nil || !info.IsDir()
	})
}

// BuiltInCommands are the names for which "/name" needs no file in some runtime.
func BuiltInCommands() (names []string) {
	for _, runtime := range all {
		names = append(names, strings.Fields(runtime.BuiltIn)...)
	}
	return names
}

// MayHoldItems reports, from the place alone, whether the file is worth reading.
func MayHoldItems(e reader.Entry) bool {
	return slices.ContainsFunc(formats, func(format reader.Format) bool { return format.Fits(e) })
}

// IsSkill reports whether the file is a skill's main file, and not a job of that name.
func IsSkill(e reader.Entry) bool { return e.IsSkillFile() && IsSkillPage(e) }

// IsSkillPage reports whether the file is a skill's main file or one of its other pages, and so holds no job.
func IsSkillPage(e reader.Entry) bool {
	first := slices.IndexFunc(formats, func(format reader.Format) bool { return format.Fits(e) })
	return first >= 0 && formats[first].OfSkill
}

// Read reads an entry. Whatever is wrong with the file is in the unit's problems.
func Read(tracker *files.Tracker, entry reader.Entry) reader.Unit {
	r := &reader.Reading{Entry: entry, Files: tracker, Runtimes: all}
	for _, format := range formats {
		if format.Fits(entry) && format.Read(r) {
			break
		}
	}
	return r.Unit
}

// ReadLinked reads a file that a job links to or runs.
func ReadLinked(tracker *files.Tracker, path string, isScript bool) reader.Unit {
	r := &reader.Reading{Entry: reader.Entry{Path: path}, Files: tracker, Runtimes: all}
	switch file := r.Open(files.MaxMarkdown); {
	case file == nil:
	case isScript:
		r.Texts = launch.ScriptTexts(r, file.Whole())
	default:
		r.Texts = reader.ParsePage(path, file).Texts(workspace.Note)
	}
	return r.Unit
}

// IsRunLog reports whether a runtime appends to this file all through a run.
// A change to it is worth a look now and then, not a sweep each time.
func IsRunLog(path string) bool {
	e := reader.Entry{Path: path}
	if e.HasExtension(".jsonl") && !words.Listed(".beads runs", e.Parent(1)) {
		return true
	}
	isDatabase := strings.Contains(e.Name(), ".sqlite") || strings.Contains(e.Name(), ".db")
	return isDatabase || e.HasExtension(".log") || strings.HasPrefix(e.Name(), "ticker_")
}
