// Package generic knows the tools that differ only in details: those that keep a schedule in front matter, and plain agent CLIs.
package generic

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/disk/paths"
	"github.com/sweepd/sweepd/internal/runtimes/commandline"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/frontmatter"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/text/words"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/reports"
)

// Runtime stands for Cline, eve, ClaudeClaw, pickle-bot and their like.
var Runtime = reader.Runtime{
	Homes:   func() []string { return []string{paths.InHome("", ".agents"), paths.InHome("", ".cline", "cron")} },
	Formats: []reader.Format{{What: "markdown with a schedule", Fits: reader.Entry.IsMarkdown, Read: readScheduledMarkdown}},
	Programs: map[string]reader.Program{
		"opencode":     {CLI: commandline.CLI{Headless: "run", Valued: "-m --model --agent -s --session", Chores: "auth upgrade serve --version --help"}},
		"copilot":      {CLI: commandline.CLI{PromptFlags: "-p --prompt", Starters: "-p --prompt", Valued: "--model --allow-tool --deny-tool --add-dir"}},
		"cursor-agent": {CLI: commandline.CLI{Headless: "-p --print", Valued: "-m --model --output-format", Chores: "login update --version --help"}},
	},
}

// readScheduledMarkdown reads the markdown of any tool that keeps a schedule in front matter.
func readScheduledMarkdown(r *reader.Reading) bool {
	const headSize = 4 << 10
	head, err := r.Files.Head(r.Path, headSize)
	format, layout := scheduledFormat(r.Entry), frontmatter.Locate(head)
	isScheduled := (layout.Found || layout.Unclosed) && namesSchedule(head[layout.Open:cmp.Or(layout.End, len(head))])
	isJobByPlace := format == "cline" && r.Name() != "readme.md" || err != nil && format != "markdown"
	if !isScheduled && !isJobByPlace {
		return false
	}
	if r.Ancestor("_archive") != "" && r.NearRoot(r.Ancestor("_archive"), 0) {
		return r.Skip("archived")
	}
	if r.IsCopied(paths.Up(r.Path, 2)) || reader.IsPutAway(r.Parent(1)) {
		return r.Skip(reader.CopiedReason)
	}
	id := strings.TrimSuffix(r.Stem(), ".cron")
	if r.Name() == "cron.md" {
		id = filepath.Base(r.Dir())
	}
	item, p := r.MarkdownJob(format, id)
	if p == nil {
		return true
	}
	if format == "claudeclaw" && p.Fault != nil && !p.Fault.OverLimit {
		item.Problems = nil // it reads by line, not as YAML
	}
	item.ReadScheduleKeys(p.Keys)
	item.Job.HasEnabledKey = words.Listed("markdown cline claudeclaw", format)
	item.Job.OnEvent = format == "cline"
	item.Job.MayBeNote = format == "markdown" && p.Keys.Get("enabled") == nil && isLikeANote(r.Entry, p.Keys)
	// A blog post may have "schedule: next spring". Outside a known place, only something like a schedule makes a job.
	spelt := p.Keys.Get("schedule", "cron")
	if format == "markdown" && item.Job.Schedule == nil && !looksLikeCron(reader.Flatten(spelt)) && spelt.Get("kind") == nil {
		r.Items = nil
		return false
	}
	item.Job.Dirs = append(item.Job.Dirs, r.Dir(), r.Root)
	item.Job.Skills.Dirs = append(item.Job.Skills.Dirs, reader.SkillHomes(r.Root)...)
	item.Job.Skills.CommandDirs = append(item.Job.Skills.CommandDirs, reader.CommandHomes(r.Root)...)
	if mode := p.Keys.Get("mode"); format == "cline" && mode.Lower() == "yolo" {
		item.Report(rule.PermissionBypass, item.At(mode), "Runs in Cline's yolo mode, which approves every tool call")
	} else if format == "cline" && mode == nil {
		item.Report(rule.PermissionBypass, item.Place, "Names no mode, so Cline runs it in yolo mode, which approves every tool call").As(reports.Info)
	}
	if s := item.Job.Schedule; format == "pickle-bot" && s != nil {
		item.RequireGap(s, "pickle-bot")
	}
	return true
}

func isLikeANote(e reader.Entry, keys *tree.Node) bool {
	folder := strings.ToLower(e.Parent(1))
	isAmongJobs := slices.ContainsFunc([]string{"cron", "job", "task", "schedul"}, func(stem string) bool { return strings.Contains(folder, stem) })
	return !isAmongJobs && keys.Get("title", "tags", "aliases", "date", "created", "updated", "author") != nil
}

func looksLikeCron(text string) bool {
	return strings.ContainsAny(text, "*@") || len(strings.Fields(text)) >= 4 && strings.Trim(strings.Join(strings.Fields(text)[:2], ""), "0123456789,-/") == ""
}

func scheduledFormat(e reader.Entry) string {
	switch {
	case e.Ancestor(".cline") != "" && slices.Contains([]string{"cron", "events"}, e.Parent(1)):
		return "cline"
	case e.Parent(1) == "jobs" && (e.Parent(2) == "claudeclaw" || e.Parent(3) == "agents"):
		return "claudeclaw"
	case e.Name() == "cron.md":
		return "pickle-bot"
	case e.Ancestor("schedules") != "" && strings.EqualFold(filepath.Base(paths.Up(e.Ancestor("schedules"), 1)), "agent"):
		return "eve"
	}
	return "markdown"
}

func namesSchedule(frontMatter string) bool {
	for line := range strings.FieldsFuncSeq(frontMatter, func(r rune) bool { return r == '\n' || r == '\r' }) {
		key, _, _ := strings.Cut(line, ":")
		if key = strings.TrimRight(key, " "); strings.EqualFold(key, "schedule") || strings.EqualFold(key, "cron") {
			return true
		}
	}
	return false
}
