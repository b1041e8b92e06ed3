package reader

import (
	"cmp"
	"strings"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/text/frontmatter"
	"github.com/sweepd/sweepd/internal/text/source"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
)

// Page is a markdown file with its front matter parsed.
type Page struct {
	Path   string
	File   *source.File
	Layout frontmatter.Layout
	Keys   *tree.Node
	Fault  *tree.SyntaxError
}

// ParsePage parses the front matter of a file.
func ParsePage(path string, file *source.File) *Page {
	p := &Page{Path: path, File: file}
	p.Layout, p.Keys, p.Fault = frontmatter.Parse(file)
	return p
}

// Texts are the body and whatever stands above or inside the front matter. No word of the file goes unchecked.
func (p *Page) Texts(bodyRole workspace.Role) []workspace.Text {
	texts := []workspace.Text{{Text: p.File.Slice(p.Layout.Body, len(p.File.Text)), Path: p.Path, Role: bodyRole, FrontMatter: p.Keys}}
	if p.Layout.Found && strings.TrimSpace(p.File.Text[:p.Layout.Open]) != "" {
		texts = append(texts, workspace.Text{Text: p.File.Slice(0, p.Layout.Open), Path: p.Path, Role: workspace.Note})
	}
	if p.Layout.Found {
		texts = append(texts, workspace.Text{Text: p.File.Slice(p.Layout.Start, p.Layout.End), Path: p.Path, Role: workspace.Data})
	}
	return texts
}

// FaultFinding reports broken front matter under a rule, or under file/too-large if it is only too big.
func (p *Page) FaultFinding(broken *rule.Rule) workspace.Finding {
	place := FaultPlace(p.Path, p.File.Whole(), p.Fault)
	if p.Fault.OverLimit {
		return Problem(rule.FileTooLarge, place, "The front matter was not checked: "+p.Fault.Message)
	}
	return Problem(broken, place, "The front matter is not valid YAML: "+workspace.Clip(p.Fault.Message, 200))
}

// MarkdownJob reads the entry as a job with the keys that most formats share. The page is nil if the file is unreadable.
func (r *Reading) MarkdownJob(format, id string) (Item, *Page) {
	item := r.NewItem(workspace.KindJob, format, id)
	item.Editable = true
	file := r.Open(files.MaxMarkdown)
	if file == nil {
		return item, nil
	}
	p := ParsePage(r.Path, file)
	keys := p.Keys
	if p.Fault != nil {
		item.Problems.Add(p.FaultFinding(rule.FileUnreadable)).
			Help = "Fix the front matter; a value with a colon, or one that starts with * or @, needs quotes. Until then the scheduler may skip this job."
	}
	item.ID = cmp.Or(keys.Get("id").String(), id)
	item.Name = keys.Get("title", "name").String()
	item.Enabled = keys.Get("enabled").Bool(true) && !keys.Get("disabled", "paused").Bool(false)
	item.Attended = keys.Get("attended").Bool(false)
	item.Model = keys.Get("model", "engine.model", "execution.model").String()
	item.Labels = keys.Get("labels").Strings()
	item.Texts = p.Texts(workspace.Prompt)
	item.AddText(keys.Get("systemPrompt"), workspace.Note)
	item.AddText(keys.Get("prompt"), workspace.Note)
	item.Declare(keys.Get("skills", "skill"), workspace.ToSkill)

	job := item.Job
	job.Store, job.Timeout = r.Dir(), TimeoutOf(keys)
	job.Exempt = keys.Get("is_system").Bool(false)
	job.HasWork = keys.Get("skills", "skill").Strings() != nil || keys.Get("prompt").String() != ""
	job.Ends = TimeOf(keys.Get("expires", "expires_at", "schedule.until"))
	job.Variant = Flatten(keys.Get("skills", "skill")) + Flatten(keys.Get("prompt"))
	job.Commands.Advice = "Edit the file."
	item.WorksInDeclared(keys.Get("workspaceRoot", "cwd", "workdir"), r.Root)
	return item, p
}
