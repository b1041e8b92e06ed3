package claude

import (
	"cmp"
	"errors"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/source"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/text/words"
	"github.com/sweepd/sweepd/internal/workspace"
)

// settings are the keys that sweepd uses, and common ones whose wrong type voids the file.
type settings struct {
	Permissions struct {
		Allow                 ruleTexts `json:"allow"`
		Ask                   ruleTexts `json:"ask"`
		Deny                  ruleTexts `json:"deny"`
		DefaultMode           string    `json:"defaultMode"`
		DisableBypass         string    `json:"disableBypassPermissionsMode"`
		AdditionalDirectories []string  `json:"additionalDirectories"`
	} `json:"permissions"`
	Hooks struct {
		PreToolUse        []hookGroup `json:"PreToolUse"`
		PermissionRequest []hookGroup `json:"PermissionRequest"`
	} `json:"hooks"`
	Sandbox struct {
		Enabled   *bool `json:"enabled"`
		AutoAllow *bool `json:"autoAllowBashIfSandboxed"`
	} `json:"sandbox"`
	Env struct {
		DisableCron jsontext.Value `json:"CLAUDE_CODE_DISABLE_CRON"`
		Model       jsontext.Value `json:"ANTHROPIC_MODEL"`
	} `json:"env"`
	Model            string            `json:"model"`
	SkillOverrides   map[string]string `json:"skillOverrides"`
	DisableAllHooks  bool              `json:"disableAllHooks"`
	ManagedRulesOnly bool              `json:"allowManagedPermissionRulesOnly"`

	CleanupPeriodDays          float64  `json:"cleanupPeriodDays"`
	IncludeCoAuthoredBy        bool     `json:"includeCoAuthoredBy"`
	AlwaysThinkingEnabled      bool     `json:"alwaysThinkingEnabled"`
	EnableAllProjectMcpServers bool     `json:"enableAllProjectMcpServers"`
	OutputStyle                string   `json:"outputStyle"`
	StatusLine                 struct{} `json:"statusLine"`
}

type hookGroup struct {
	Matcher string `json:"matcher"`
	Hooks   []struct {
		Command string `json:"command"`
	} `json:"hooks"`
}

// ruleTexts is a list of rules. An entry that is no text spoils only itself.
type ruleTexts []string

func (list *ruleTexts) UnmarshalJSON(data []byte) error {
	var entries []jsontext.Value
	err := json.Unmarshal(data, &entries)
	for _, entry := range entries {
		var text string
		if json.Unmarshal(entry, &text) == nil {
			*list = append(*list, text)
		}
	}
	return err
}

// scope is where settings come from. An earlier one wins.
type scope uint8

const (
	managedScope scope = iota
	flagScope
	localScope
	projectScope
	userScope
)

// layer is one source of settings.
type layer struct {
	settings
	scope scope
	// name is a file's path, or words for the command line.
	name string
	// anchor is where a path rule with one leading slash starts.
	anchor string
	// fault says why Claude Code passes over the whole file. Its settings are then those that it was meant to have.
	fault      string
	faultPlace workspace.Place
	// untrusted marks a project's file whose grants are ignored.
	untrusted bool
	// root is nil for flags, whose place is start.
	root  *tree.Node
	start workspace.Place
}

const modes = "default manual acceptEdits plan auto dontAsk bypassPermissions"

// readLayer returns nil if there is no such file.
func readLayer(tracker *files.Tracker, path string, from scope, anchor string) *layer {
	if path == "" {
		return nil
	}
	file, err := tracker.Read(path, files.MaxMarkdown)
	if err != nil || strings.TrimSpace(file.Text) == "" {
		return nil
	}
	l := &layer{scope: from, name: path, anchor: anchor, start: workspace.FileStart(path)}
	l.decode(file.Whole())
	return l
}

func (l *layer) decode(text source.Text) {
	root, lax, fault := tree.JSON(text)
	l.root = root
	if broken := cmp.Or(fault, lax); broken != nil {
		at := text.Position(broken.Offset)
		l.fault, l.faultPlace = "is not strict JSON", workspace.Place{Path: l.name, Line: at.Line, Column: at.Column}
		if fault == nil {
			l.fault += ", as it has a comment, a trailing comma or the like"
		}
		l.Permissions.Allow = nil
		for _, entry := range root.Get("permissions.allow").Items() {
			l.Permissions.Allow = append(l.Permissions.Allow, entry.String())
		}
		return
	}
	err := json.Unmarshal([]byte(text.Content), &l.settings, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	key := ""
	if wrong := new(json.SemanticError); errors.As(err, &wrong) {
		key = cmp.Or(strings.ReplaceAll(strings.TrimPrefix(string(wrong.JSONPointer), "/"), "/", "."), "its top level")
	} else if mode := l.Permissions.DefaultMode; mode != "" && !words.Listed(modes, mode) {
		key = "permissions.defaultMode"
	}
	if key != "" {
		l.fault, l.faultPlace = "has an invalid value for "+workspace.Clip(key, 80), l.placeOf(key)
		l.faultPlace.Excerpt = nil
	}
}

// placeOf locates a setting, such as "permissions.defaultMode".
func (l *layer) placeOf(key string) workspace.Place {
	if n := l.root.Get(key); n != nil {
		return reader.SettingPlace(l.name, n)
	}
	return l.start
}
