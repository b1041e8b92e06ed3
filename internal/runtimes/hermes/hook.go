package hermes

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/disk/paths"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/words"
	"github.com/sweepd/sweepd/internal/workspace/schedule"
)

// Hook reads a pre_tool_call call.
func Hook(call reader.ToolCall) ([]reader.Proposal, error) {
	if words.Listed("cronjob cronjob_manage", call.Tool) {
		return proposeJob(call)
	}
	if !words.Listed("write_file patch", call.Tool) {
		return nil, nil
	}
	var input struct {
		reader.Replacement
		Path    string `json:"path"`
		Content string `json:"content"`
		Patch   string `json:"patch"`
	}
	switch err := call.Decode(&input); {
	case call.Tool == "write_file":
		return []reader.Proposal{call.Writes(input.Path, input.Content)}, err
	case input.Patch == "":
		return []reader.Proposal{call.Edits(input.Path, input.Replacement)}, err
	default:
		return patchedFiles(call, input.Patch), err
	}
}

// patchedFiles lists the files of a patch. Hermes applies one loosely, so what it leaves is not known.
func patchedFiles(call reader.ToolCall, patch string) (proposals []reader.Proposal) {
	for line := range strings.Lines(patch) {
		kind, name, _ := strings.Cut(strings.TrimSpace(line), ": ")
		if kind == "*** Move File" {
			_, name, _ = strings.Cut(name, " -> ")
		}
		if slices.Contains([]string{"*** Add File", "*** Update File", "*** Move File", "*** Move to"}, kind) {
			proposal := call.Edits(name)
			proposal.Unknown = errors.New("what a patch of several files leaves in a job's file cannot be worked out")
			proposals = append(proposals, proposal)
		}
	}
	return proposals
}

// jobFields is a job's record. Its values stay undecoded, since all that the hook does is to lay the call's over them.
type jobFields map[string]jsontext.Value

func (f jobFields) text(key string) (value string) {
	_ = json.Unmarshal(f[key], &value) // anything but text counts as none
	return value
}

func (f jobFields) set(key string, value any) { f[key], _ = json.Marshal(value) }

func proposeJob(call reader.ToolCall) ([]reader.Proposal, error) {
	var given jobFields
	if err := call.Decode(&given); err != nil {
		return nil, err
	}
	action := strings.ToLower(strings.TrimSpace(given.text("action")))
	if !words.Listed("create update resume", action) {
		return nil, nil
	}
	home := paths.InHome("HERMES_HOME", ".hermes")
	if profile := filepath.Join(home, "profiles", call.Profile); paths.IsFileName(call.Profile) && files.NewTracker(nil).Exists(profile) {
		home = profile
	}
	path := filepath.Join(home, "cron", "jobs.json")
	jobs := storedJobs(path)
	wanted := given.text("job_id")
	jobs = slices.DeleteFunc(jobs, func(job jobFields) bool { return job == nil })
	at := slices.IndexFunc(jobs, func(job jobFields) bool {
		return wanted != "" && (job.text("id") == wanted || strings.EqualFold(job.text("name"), wanted))
	})
	switch {
	case action == "create":
		at, jobs = len(jobs), append(jobs, jobFields{})
		jobs[at].set("id", "the new job")
		jobs[at].set("prompt", "")
		jobs[at].set("deliver", "local")
		jobs[at].set("schedule", storedSchedule(given.text("schedule"), call.Now))
	case at < 0:
		return nil, fmt.Errorf("the job to %s was not found in %s", action, path)
	case action == "resume":
		for key := range strings.FieldsSeq("enabled state paused_at paused_reason next_run_at") {
			delete(jobs[at], key)
		}
	case given.text("schedule") != "":
		jobs[at].set("schedule", storedSchedule(given.text("schedule"), call.Now))
	}
	jobs[at].take(given)
	content, err := json.Marshal(struct {
		Jobs []jobFields `json:"jobs"`
	}{jobs}, json.Deterministic(true))
	return []reader.Proposal{{Path: path, Content: content, Root: home}}, err
}

func (f jobFields) take(given jobFields) {
	for key := range strings.FieldsSeq("name prompt skill skills script no_agent monitor_script workdir enabled_toolsets") {
		if value, ok := given[key]; ok && value.Kind() != 'n' {
			f[key] = value
		}
	}
	// Hermes fills in the origin of a job itself.
	if deliver := given.text("deliver"); deliver != "" && !strings.Contains(deliver, "origin") {
		f.set("deliver", deliver)
	}
	var model jobFields
	_ = json.Unmarshal(given["model"], &model) // it is a name or an object
	if name := cmp.Or(given.text("model"), model.text("model")); name != "" {
		f.set("model", name)
	}
}

// storedJobs returns none for a store that is missing or in an unusual form.
func storedJobs(path string) []jobFields {
	var store struct {
		Jobs []jobFields `json:"jobs"`
	}
	file, err := files.NewTracker(nil).Read(path, files.MaxStore)
	if err != nil || json.Unmarshal([]byte(file.Text), &store) != nil && json.Unmarshal([]byte(file.Text), &store.Jobs) != nil {
		return nil
	}
	return store.Jobs
}

type scheduleRecord struct {
	Kind    string `json:"kind"`
	Expr    string `json:"expr,omitempty"`
	RunAt   string `json:"run_at,omitempty"`
	Minutes int    `json:"minutes,omitzero"`
}

// storedSchedule turns the tool's text into the store's form. Hermes checks a phrase itself, so one stands in as daily.
func storedSchedule(text string, now time.Time) scheduleRecord {
	text = strings.TrimSpace(text)
	length, recurs := strings.CutPrefix(strings.ToLower(text), "every ")
	period, _ := schedule.Duration(strings.TrimPrefix(length, "in "))
	_, notATime := schedule.Time(text, time.Local)
	switch {
	case period > 0 && recurs:
		return scheduleRecord{Kind: "interval", Minutes: int(period.Minutes())}
	case period > 0:
		return scheduleRecord{Kind: "once", RunAt: now.Add(period).Format(time.RFC3339)}
	case len(strings.Fields(text)) >= 5 && strings.ContainsAny(text[:1], "*0123456789"):
		return scheduleRecord{Kind: "cron", Expr: text}
	case notATime == nil:
		return scheduleRecord{Kind: "once", RunAt: text}
	}
	return scheduleRecord{Kind: "interval", Minutes: 24 * 60}
}
