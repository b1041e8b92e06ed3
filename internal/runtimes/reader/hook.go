package reader

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/disk/paths"
)

// ToolCall is what a runtime gives its pre-tool hook.
type ToolCall struct {
	Tool    string         `json:"tool_name"`
	Input   jsontext.Value `json:"tool_input"`
	Dir     string         `json:"cwd"`
	Profile string         `json:"profile"`
	Now     time.Time      `json:"-"`
}

// Proposal is a file as a tool call would leave it.
type Proposal struct {
	Path    string
	Content []byte
	// Root is the folder to judge it in, unless the user names one.
	Root string
	// IsAnyFile marks the work of a general file tool, which matters only if the file holds jobs.
	IsAnyFile bool
	// Unknown says why the content cannot be worked out.
	Unknown error
}

// Hook returns the files that a call would write, and none for a call that can neither create nor change a job.
type Hook func(ToolCall) ([]Proposal, error)

// Decode reads the call's arguments.
func (c ToolCall) Decode(into any) error {
	if err := json.Unmarshal(c.Input, into, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)); err != nil {
		return fmt.Errorf("the arguments of %s are not of the form that sweepd knows", c.Tool)
	}
	return nil
}

// Replacement is an edit of a file by a tool.
type Replacement struct {
	Old string `json:"old_string"`
	New string `json:"new_string"`
	All bool   `json:"replace_all"`
}

// Writes is the proposal of a file tool that writes a whole file.
func (c ToolCall) Writes(name, content string) Proposal {
	return Proposal{Path: paths.Expand(name, c.Dir), Content: []byte(content), Root: c.Dir, IsAnyFile: true}
}

// Edits is the proposal of a file tool that replaces text.
func (c ToolCall) Edits(name string, edits ...Replacement) Proposal {
	proposal, content := c.Writes(name, ""), ""
	if file, err := files.NewTracker(nil).Read(proposal.Path, files.MaxMarkdown); err == nil {
		content = strings.ReplaceAll(file.Text, "\r\n", "\n")
	}
	for _, edit := range edits {
		if !strings.Contains(content, edit.Old) {
			proposal.Unknown = errors.New("the text to replace is not in the file letter for letter")
		}
		count := 1
		if edit.All && edit.Old != "" {
			count = -1
		}
		content = strings.Replace(content, edit.Old, edit.New, count)
	}
	proposal.Content = []byte(content)
	return proposal
}
