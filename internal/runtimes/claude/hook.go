package claude

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/disk/paths"
	"github.com/sweepd/sweepd/internal/runtimes/permit"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/workspace/schedule"
)

// Hook reads a PreToolUse call.
func Hook(call reader.ToolCall) ([]reader.Proposal, error) {
	var input struct {
		reader.Replacement
		Path    string               `json:"file_path"`
		Content string               `json:"content"`
		Edits   []reader.Replacement `json:"edits"`
	}
	switch {
	case call.Tool == "CronCreate":
		return proposeTask(call)
	case strings.HasSuffix(call.Tool, "__create_scheduled_task"), strings.HasSuffix(call.Tool, "__update_scheduled_task"):
		return proposeDesktopTask(call)
	case call.Tool == "Write":
		err := call.Decode(&input)
		return []reader.Proposal{call.Writes(input.Path, input.Content)}, err
	case call.Tool == "Edit" || call.Tool == "MultiEdit":
		err := call.Decode(&input)
		return []reader.Proposal{call.Edits(input.Path, append(input.Edits, input.Replacement)...)}, err
	}
	return nil, nil
}

// proposeTask adds the task to the project's store. One that lasts only for the session is judged alike.
func proposeTask(call reader.ToolCall) ([]reader.Proposal, error) {
	task := struct {
		ID        string `json:"id"`
		Cron      string `json:"cron"`
		Prompt    string `json:"prompt"`
		Recurring bool   `json:"recurring"`
		CreatedAt int64  `json:"createdAt"`
	}{Recurring: true}
	if err := call.Decode(&task); err != nil {
		return nil, err
	}
	task.ID, task.CreatedAt = "the new task", call.Now.UnixMilli()
	var store struct {
		Tasks []jsontext.Value `json:"tasks"`
	}
	path := filepath.Join(call.Dir, ".claude", "scheduled_tasks.json")
	if file, err := files.NewTracker(nil).Read(path, files.MaxStore); err == nil && json.Unmarshal([]byte(file.Text), &store) != nil {
		store.Tasks = nil
	}
	record, err := json.Marshal(task)
	if err != nil {
		return nil, err
	}
	store.Tasks = append(store.Tasks, record)
	content, err := json.Marshal(store)
	return []reader.Proposal{{Path: path, Content: content, Root: call.Dir}}, err
}

func proposeDesktopTask(call reader.ToolCall) ([]reader.Proposal, error) {
	var task struct {
		ID     string  `json:"taskId"`
		Prompt *string `json:"prompt"`
		Cron   string  `json:"cronExpression"`
	}
	if err := call.Decode(&task); err != nil {
		return nil, err
	}
	if _, err := schedule.Cron(cmp.Or(task.Cron, "0 0 * * *"), schedule.Dialect{Names: true}); err != nil {
		return nil, fmt.Errorf("its schedule is not valid: %w", err)
	}
	config := paths.InHome("CLAUDE_CONFIG_DIR", ".claude")
	switch {
	case task.Prompt == nil && strings.HasSuffix(call.Tool, "__update_scheduled_task"):
		return nil, nil
	case task.Prompt == nil || !paths.IsFileName(task.ID):
		return nil, errors.New("the task has no prompt or no usable taskId")
	}
	content := fmt.Sprintf("---\nname: %q\n---\n%s\n", task.ID, *task.Prompt)
	return []reader.Proposal{{Path: permit.Join(config, "scheduled-tasks", task.ID, "SKILL.md"), Content: []byte(content), Root: config}}, nil
}
