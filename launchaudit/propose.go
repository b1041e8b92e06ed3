package launchaudit

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/repair"
	"github.com/sweepd/sweepd/internal/text/frontmatter"
	"github.com/sweepd/sweepd/internal/text/markdown"
	"github.com/sweepd/sweepd/internal/text/secret"
	"github.com/sweepd/sweepd/internal/text/source"
	"github.com/sweepd/sweepd/internal/wording/shell"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/reports"
)

// proposal is a change worked out on a file as it is now, or the reason why there is none.
type proposal struct {
	change        Change
	safety        reports.Safety
	diff          string
	body, command string
	note          string
	obstacle      string
}

var purposes = map[workspace.Fix]string{
	workspace.InsertDirective:      "Insert the directive at the start of the prompt.",
	workspace.UpdateDirective:      "Replace the old directive with the current one.",
	workspace.DeduplicateDirective: "Keep one current copy of the directive.",
	workspace.DropBOM:              "Drop the byte order mark, which hides the skill from some loaders.",
	workspace.QuoteDescription:     "Quote the description, which breaks the YAML as it stands.",
	workspace.RenameSkillFile:      "Rename the file to SKILL.md.",
	workspace.Requeue:              "Move the item back to pending. First check that no worker still has it, and what it has already done.",
	workspace.DisableJob:           "Set enabled: false.",
}

func (p proposal) fill(action *reports.Action, fix workspace.Fix, base string) {
	if isDirectiveFix(fix) {
		if slices.Contains(action.Rules, rule.DirectiveOutdated.ID) {
			fix = workspace.UpdateDirective
		}
		action.Kind, action.Reason = string(fix), purposes[fix]
	}
	action.Body, action.Command = p.body, cmp.Or(p.command, action.Command)
	switch {
	case p.safety != "":
		action.Kind, action.Safety, action.Reason = string(fix), p.safety, purposes[fix]
		action.Diff, action.SHA256 = p.diff, p.change.SHA256
		if p.change.MoveTo != "" {
			action.MoveTo = workspace.Relative(base, p.change.MoveTo)
		}
	case p.obstacle != "":
		action.Reason += " " + p.obstacle
	}
	action.Reason = strings.TrimSpace(action.Reason + " " + p.note)
}

func (p *Planner) propose(item *Item, fix workspace.Fix) proposal {
	if !item.Editable {
		if isDirectiveFix(fix) {
			return p.proposeForStore(item)
		}
		return proposal{}
	}
	proposed, err := p.proposeForFile(item, fix)
	if err != nil {
		return proposal{obstacle: "sweepd cannot do this itself: " + files.Cause(err).Error() + "."}
	}
	return proposed
}

func (p *Planner) proposeForFile(item *Item, fix workspace.Fix) (proposal, error) {
	path := item.Place.Path
	if _, _, err := repair.Locate(p.Roots, path); err != nil {
		return proposal{}, err
	}
	file, err := files.NewTracker(nil).Read(path, files.MaxMarkdown)
	if err != nil {
		return proposal{}, err
	}
	proposed := proposal{safety: reports.Safe, change: Change{Path: path, SHA256: repair.Hash(file.Bytes())}}
	change := &proposed.change
	switch fix {
	case workspace.DropBOM:
		change.DropBOM = true
	case workspace.QuoteDescription:
		change.Edits, err = frontmatter.QuoteDescription(file)
	case workspace.RenameSkillFile:
		change.MoveTo = filepath.Join(filepath.Dir(path), "SKILL.md")
	case workspace.Requeue:
		proposed.safety, change.MoveTo, change.Requeues = reports.Review, filepath.Join(item.Queue.PendingDir, filepath.Base(path)), RequeueKey(p.Base, item)
	case workspace.DisableJob:
		if !item.Job.HasEnabledKey {
			return proposal{}, nil
		}
		proposed.safety = reports.Review
		change.Edits, err = frontmatter.Disable(file)
	default:
		err = p.editDirective(&proposed, file)
		change.MayBeCopy = item.Job.MayBeCopy
		if fix == workspace.InsertDirective && item.Job.MayBeNote {
			proposed.safety, proposed.note = reports.Review, proposed.note+"Only its schedule marks this file as a job, so check that it is one. "
		}
	}
	if err == nil {
		_, err = file.Splice(change.Edits)
	}
	if err == nil && change.MoveTo != "" {
		err = checkFree(path, change.MoveTo)
	}
	if err != nil {
		return proposal{}, err
	}
	edited := source.Apply(file.Text, change.Edits)
	proposed.diff = p.diff(change, file.Text, edited)
	if job := item.Job; job != nil {
		proposed.setBody(edited[frontmatter.Locate(edited).Body:])
		if proposed.note += job.Commands.AfterEdit; job.MayBeCopy {
			proposed.note += "The scheduler may keep its own copy of this job; if so, make the same change there (the new text is in this action's body)."
		}
	}
	return proposed, nil
}

func checkFree(from, to string) error {
	target, err := os.Lstat(to)
	if err != nil {
		return nil //nolint:nilerr // whatever is wrong with the name, the move itself will say
	}
	if origin, err := os.Lstat(from); err == nil && os.SameFile(origin, target) {
		return nil // a disk that ignores case
	}
	return fmt.Errorf("%s is already there, and nothing is ever overwritten", filepath.Base(to))
}

func (p *proposal) setBody(body string) {
	if p.body = secret.Redact(body); p.body != body {
		p.note = "Credentials are masked in the body, so do not paste it as it is. "
	}
}

func (p *Planner) diff(change *Change, before, after string) string {
	from, to := workspace.Relative(p.Base, change.Path), workspace.Relative(p.Base, cmp.Or(change.MoveTo, change.Path))
	if change.MoveTo != "" {
		return fmt.Sprintf("diff --git a/%s b/%s\nrename from %[1]s\nrename to %[2]s\n", from, to)
	}
	if change.DropBOM {
		before = "\uFEFF" + before
	}
	return udiff.Unified("a/"+from, "b/"+to, secret.Redact(before), secret.Redact(after))
}

func (p *Planner) editDirective(proposed *proposal, file *source.File) error {
	layout, _, fault := frontmatter.Parse(file)
	if layout.Unclosed || fault != nil && fault.OverLimit {
		return errors.New("its front matter is broken")
	}
	if end, _ := source.LineEnd(file.Text, 0); strings.TrimSpace(file.Text[:end]) == "+++" {
		return errors.New("it opens with TOML front matter, which sweepd does not read")
	}
	edits, certain, err := p.directiveEdits(file.Text[layout.Body:], file.Newline())
	if err != nil {
		return err
	}
	for i := range edits {
		edits[i].Start, edits[i].End = edits[i].Start+layout.Body, edits[i].End+layout.Body
	}
	if layout.Found && source.LineStart(file.Text, layout.Body) != layout.Body {
		edits[0].New = file.Newline() + edits[0].New // the file ends right after "---"
	}
	if after := frontmatter.Locate(source.Apply(file.Text, edits)); after.Found != layout.Found || after.End != layout.End {
		return errors.New("the directive would be taken for front matter")
	}
	if proposed.change.Edits = edits; !certain {
		proposed.safety = reports.Review
		proposed.note = "Where the old text ends is uncertain, so check that the diff removes all of it and nothing of the job's own. "
	}
	return nil
}

// directiveEdits works out the edits to a body and checks their result.
func (p *Planner) directiveEdits(body, newline string) ([]source.Edit, bool, error) {
	edits, certain := p.Directive.Edits(body, p.Directive.Find(body, markdown.Parse(body)), newline)
	if len(edits) == 0 {
		return nil, false, errors.New("the file changed during the sweep")
	}
	for _, edit := range edits {
		removed := body[edit.Start:edit.End]
		// Taken as live text, since a quoted directive binds the agent all the same.
		live := strings.TrimLeft(strings.ReplaceAll(removed, "\n>", "\n"), "> ")
		for _, match := range p.Matcher.Check(live) {
			if match.Reason == "" && !strings.Contains(squeeze(p.Directive.Text), squeeze(live[match.SentenceStart:match.SentenceEnd])) {
				return nil, false, errors.New("the old directive holds an approval step or a risky instruction, and sweepd never edits those")
			}
		}
	}
	edited := source.Apply(body, edits)
	if copies := p.Directive.Find(edited, markdown.Parse(edited)); len(copies) != 1 || !copies[0].Current {
		return nil, false, errors.New("the result would not carry exactly one directive outside code")
	}
	after := p.openMatches(edited)
	for sentence := range p.openMatches(body) {
		if !after[sentence] {
			return nil, false, errors.New("the edit would hide a trigger or stall finding")
		}
	}
	return edits, certain, nil
}

func squeeze(text string) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(text, ">", " ")), " ")
}

func (p *Planner) openMatches(body string) map[string]bool {
	open := map[string]bool{}
	for _, match := range p.Matcher.Check(body) {
		if match.Reason == "" {
			open[match.Rule+squeeze(body[match.Start:match.End])] = true
		}
	}
	return open
}

// proposeForStore gives the new prompt and the runtime's own command. The store itself is never touched.
func (p *Planner) proposeForStore(item *Item) proposal {
	proposed := proposal{obstacle: "The job is in its runtime's own store, which sweepd never edits. " + item.Job.Commands.Advice}
	prompt, ok := p.Prompt(item)
	if !ok {
		return proposed
	}
	edits, certain, err := p.directiveEdits(prompt.Content, "\n")
	if err != nil {
		return proposed
	}
	proposed.setBody(source.Apply(prompt.Content, edits))
	if setPrompt := item.Job.Commands.SetPrompt; setPrompt != nil && proposed.note == "" {
		proposed.command = shell.Quote(append(slices.Clone(setPrompt), proposed.body))
	}
	if !certain {
		proposed.note += "Where the old text ends is uncertain, so check that the body has lost nothing of the job's own."
	}
	return proposed
}
