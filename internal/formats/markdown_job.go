package formats

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/text/frontmatter"
	"github.com/sweepd/sweepd/internal/text/source"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/schedule"
	"github.com/sweepd/sweepd/reports"
)

// page is a markdown file with its front matter parsed.
type page struct {
	path   string
	file   *source.File
	layout frontmatter.Layout
	keys   *tree.Node
	fault  *tree.SyntaxError
}

func parsePage(path string, file *source.File) *page {
	p := &page{path: path, file: file}
	p.layout, p.keys, p.fault = frontmatter.Parse(file)
	return p
}

// texts are the body and whatever stands above or inside the front matter. No word of the file goes unchecked.
func (p *page) texts(bodyRole workspace.Role) []workspace.Text {
	texts := []workspace.Text{{Text: p.file.Slice(p.layout.Body, len(p.file.Text)), Path: p.path, Role: bodyRole}}
	if p.layout.Found && strings.TrimSpace(p.file.Text[:p.layout.Open]) != "" {
		texts = append(texts, workspace.Text{Text: p.file.Slice(0, p.layout.Open), Path: p.path, Role: workspace.Note})
	}
	if p.layout.Found {
		texts = append(texts, workspace.Text{Text: p.file.Slice(p.layout.Start, p.layout.End), Path: p.path, Role: workspace.Data})
	}
	return texts
}

// faultFinding reports broken front matter under rule, or under file/too-large if it is only too big.
func (p *page) faultFinding(rule string) workspace.Finding {
	place := faultPlace(p.path, p.file.Whole(), p.fault)
	if p.fault.OverLimit {
		return problem("file/too-large", reports.Error, place, "The front matter was not checked: "+p.fault.Message)
	}
	return problem(rule, reports.Error, place, "The front matter is not valid YAML: "+workspace.Clip(p.fault.Message, 200))
}

// markdownJob reads the entry as a job with the keys that most formats share. The page is nil if the file is unreadable.
func (r *reading) markdownJob(format, id string) (*workspace.Item, *page) {
	item := r.newItem(workspace.KindJob, format, id)
	item.Editable = true
	file := r.open(item, files.MaxMarkdown)
	if file == nil {
		return item, nil
	}
	p := parsePage(r.Path, file)
	keys := p.keys
	if p.fault != nil && (format != "claudeclaw" || p.fault.OverLimit) { // ClaudeClaw reads by line, not as YAML
		finding := p.faultFinding("file/unreadable")
		finding.Help = "Mend the front matter; a value with a colon, or one that starts with * or @, needs quotes. Until then the scheduler may skip this job."
		item.Problems = append(item.Problems, finding)
	}
	item.ID = cmp.Or(keys.Get("id").String(), id)
	item.Name = keys.Get("title", "name").String()
	item.Enabled = keys.Get("enabled").Bool(true) && !keys.Get("disabled", "paused").Bool(false)
	item.Attended = keys.Get("attended").Bool(false)
	item.Model = keys.Get("model", "engine.model", "execution.model").String()
	item.Labels = keys.Get("labels").Strings()
	item.Texts = p.texts(workspace.Prompt)
	addText(item, keys.Get("systemPrompt"), workspace.Note)
	addText(item, keys.Get("prompt"), workspace.Note)
	declare(item, keys.Get("skills", "skill"), workspace.ToSkill)

	job := item.Job
	job.Store, job.Timeout = r.dir(), timeoutOf(keys)
	job.Exempt = keys.Get("is_system").Bool(false)
	job.HasWork = keys.Get("skills", "skill").Strings() != nil || keys.Get("prompt").String() != ""
	job.Ends = timeOf(keys.Get("expires", "expires_at", "schedule.until"))
	job.Variant = flatten(keys.Get("skills", "skill")) + flatten(keys.Get("prompt"))
	job.Commands.Advice = "Edit the file."
	worksInDeclared(item, keys.Get("workspaceRoot", "cwd", "workdir"), r.Root)
	return item, p
}

// readScheduledMarkdown reads the markdown of any tool that keeps a schedule in front matter.
func readScheduledMarkdown(r *reading) bool {
	const headSize = 4 << 10
	head, err := r.files.Head(r.Path, headSize)
	format, layout := r.scheduledFormat(), frontmatter.Locate(head)
	isScheduled := (layout.Found || layout.Unclosed) && namesSchedule(head[layout.Open:cmp.Or(layout.End, len(head))])
	if err != nil && format == "markdown" || !isScheduled && (format != "cline" || r.name() == "readme.md") && err == nil {
		return false
	}
	if r.ancestor("_archive") != "" && r.nearRoot(r.ancestor("_archive"), 0) {
		return r.skip("archived")
	}
	if r.isCopied(up(r.Path, 2)) || isPutAway(r.parent(1)) {
		return r.skip(copiedReason)
	}
	id := strings.TrimSuffix(r.stem(), ".cron")
	if r.name() == "cron.md" {
		id = filepath.Base(r.dir())
	}
	item, p := r.markdownJob(format, id)
	if p == nil {
		return true
	}
	readScheduleKeys(item, p.keys)
	item.Job.OnEvent = format == "cline"
	// A blog post may have "schedule: next spring". Outside a known place, only something like a schedule makes a job.
	spelt := p.keys.Get("schedule", "cron")
	if format == "markdown" && item.Job.Schedule == nil && !looksLikeCron(flatten(spelt)) && spelt.Get("kind") == nil {
		r.Items = nil
		return false
	}
	item.Job.Dirs = append(item.Job.Dirs, r.dir(), r.Root)
	item.Job.SkillDirs = append(item.Job.SkillDirs, skillHomes(r.Root)...)
	item.Job.CommandDirs = append(item.Job.CommandDirs, commandHomes(r.Root)...)
	if mode := p.keys.Get("mode"); format == "cline" && mode.Lower() == "yolo" {
		addProblem(item, "trigger/permission-bypass", reports.Error, at(item, mode), "Runs in Cline's yolo mode, which approves every tool call")
	} else if format == "cline" && mode == nil {
		addProblem(item, "trigger/permission-bypass", reports.Info, item.Place, "Names no mode, so Cline runs it in yolo mode, which approves every tool call")
	}
	if s := item.Job.Schedule; format == "pickle-bot" && s != nil {
		requireGap(item, s, "pickle-bot")
	}
	return true
}

func looksLikeCron(text string) bool {
	return strings.ContainsAny(text, "*@") || len(strings.Fields(text)) >= 4 && strings.Trim(strings.Join(strings.Fields(text)[:2], ""), "0123456789,-/") == ""
}

func (e Entry) scheduledFormat() string {
	switch {
	case e.ancestor(".cline") != "" && slices.Contains([]string{"cron", "events"}, e.parent(1)):
		return "cline"
	case e.parent(1) == "jobs" && (e.parent(2) == "claudeclaw" || e.parent(3) == "agents"):
		return "claudeclaw"
	case e.name() == "cron.md":
		return "pickle-bot"
	case e.ancestor("schedules") != "" && strings.EqualFold(filepath.Base(up(e.ancestor("schedules"), 1)), "agent"):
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

// requireGap reports a schedule with runs less than five minutes apart. Gaps are uneven, so many are sampled.
func requireGap(item *workspace.Item, s *schedule.Schedule, scheduler string) {
	const shortest = 5 * 60
	runs := s.Upcoming(item.Modified.UTC(), 200)
	for i := 1; i < len(runs); i++ {
		if gap := runs[i].Sub(runs[i-1]); gap.Seconds() < shortest {
			addProblem(item, "schedule/invalid", reports.Error, item.Job.SchedulePlace,
				"The schedule has runs "+schedule.ShortDuration(gap)+" apart; "+scheduler+" needs at least 5 minutes")
			return
		}
	}
}

func isLoopFile(e Entry) bool { return e.name() == "loop.md" && e.parent(1) == ".claude" }

func readLoopFile(r *reading) bool {
	const cutAt = 25_000
	item, p := r.markdownJob("claude-loop", "loop")
	worksIn(item.Job, up(r.Path, 2))
	item.Job.OnEvent = true
	if p != nil && len(p.file.Bytes()) > cutAt {
		addProblem(item, "store/invalid", reports.Warning, workspace.PlaceIn(r.Path, p.file.Whole(), cutAt, cutAt+1),
			"Claude Code cuts loop.md at 25,000 bytes, so the agent never sees the text from here on").Help = "Shorten the prompt, or move detail into a file that it links to."
	}
	return true
}

func isHeartbeatFile(e Entry) bool {
	return e.name() == "heartbeat.md" && !e.nearRoot(e.ancestor("docs", "doc", "templates"), 0)
}

func readHeartbeatFile(r *reading) bool {
	if r.isCopied(r.dir()) {
		return r.skip(copiedReason)
	}
	// In lower case it is a note about heartbeats, unless it lies in an agent's workspace on a disk that ignores case.
	if !strings.HasPrefix(filepath.Base(r.Path), "HEARTBEAT") && !r.files.Exists(filepath.Join(r.dir(), "AGENTS.md")) {
		return false
	}
	item, p := r.markdownJob("heartbeat", "heartbeat")
	worksIn(item.Job, r.dir())
	// A checklist with nothing on it is how people switch the heartbeat off.
	item.Job.HasWork = true
	if p != nil && workspace.IsBlank(p.file.Text[p.layout.Body:]) {
		item.Enabled = false
	}
	r.readOpenClawHeartbeat(item)
	return true
}

func isGoal(e Entry) bool { return isMarkdown(e) && e.nearRoot(e.ancestor("goals"), 1) }

func readGoal(r *reading) bool {
	goals := r.ancestor("goals")
	id := strings.TrimSuffix(r.Path[len(goals)+1:], filepath.Ext(r.Path))
	if slices.Contains(strings.Split(strings.ToLower(id), "/"), "_archive") {
		return r.skip("archived")
	}
	if r.isCopied(up(goals, 1)) {
		return r.skip(copiedReason)
	}
	if r.name() == "goal.md" && r.dir() != goals {
		id = filepath.Dir(id)
	}
	item := r.newItem(workspace.KindGoal, "goal", id)
	if file := r.open(item, files.MaxMarkdown); file != nil {
		item.Texts = parsePage(r.Path, file).texts(workspace.Note)
	}
	return true
}

// ReadLinked reads a file that a job links to or runs.
func ReadLinked(tracker *files.Tracker, path string, isScript bool) Unit {
	r := &reading{Entry: Entry{Path: path}, files: tracker}
	switch file := r.open(nil, files.MaxMarkdown); {
	case file == nil:
	case isScript:
		r.Texts = r.scriptTexts(file.Whole())
	default:
		r.Texts = parsePage(path, file).texts(workspace.Note)
	}
	return r.Unit
}
