package claude

import (
	"bytes"
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/disk/paths"
	"github.com/sweepd/sweepd/internal/runtimes/permit"
	"github.com/sweepd/sweepd/internal/workspace"
)

// session is the kind of session that runs a job, which decides what becomes of a call that needs approval.
type session uint8

const (
	headless session = iota
	desktop
	// openSession is one that a person started, with flags and approvals that are on no disk.
	openSession
)

var managedDirs = []string{"/etc/claude-code", "/Library/Application Support/ClaudeCode"}

// setup is the settings that one job runs under.
type setup struct {
	session session
	// config is the user's .claude folder and dir the working folder. Either may be unknown, and then is empty.
	config, dir string
	// layers are in order of precedence, void ones included.
	layers []*layer
	// ownMode is the mode that the job itself names.
	ownMode string
	trust   trust
	// homeSeen is false where the user's own settings may exist and not be here, as in a copy of a project.
	homeSeen bool
}

type trust uint8

const (
	trustUnknown trust = iota
	trusted
	untrusted
)

func readSetup(tracker *files.Tracker, kind session, config, dir string) *setup {
	s := &setup{session: kind, config: config, dir: dir}
	for _, managed := range managedDirs {
		dropIns := permit.FilesIn(tracker, filepath.Join(managed, "managed-settings.d"), ".json")
		slices.Reverse(dropIns)
		for _, path := range append(dropIns, filepath.Join(managed, "managed-settings.json")) {
			s.add(readLayer(tracker, path, managedScope, dir))
		}
	}
	project := cmp.Or(permit.GitRoot(tracker, dir), dir)
	s.trust = trustOf(tracker, config, project)
	needsTrust := kind == headless && s.trust != trusted
	for _, folder := range slices.Compact([]string{project, dir}) {
		if local := s.add(readLayer(tracker, permit.Join(folder, ".claude", "settings.local.json"), localScope, folder)); local != nil {
			local.untrusted = needsTrust && (config == "" || isTracked(tracker, project, local.name))
		}
	}
	if path := permit.Join(dir, ".claude", "settings.json"); filepath.Dir(path) != config {
		if shared := s.add(readLayer(tracker, path, projectScope, dir)); shared != nil {
			shared.untrusted = needsTrust
		}
	}
	user := s.add(readLayer(tracker, permit.Join(config, "settings.json"), userScope, config))
	s.homeSeen = user != nil || s.trust != trustUnknown || tracker.Exists(filepath.Join(filepath.Dir(config), ".local", "bin", "claude"))
	return s
}

// add places a layer by its scope, after those of the same one.
func (s *setup) add(l *layer) *layer {
	if l != nil {
		s.layers = append(s.layers, l)
		slices.SortStableFunc(s.layers, func(a, b *layer) int { return int(a.scope) - int(b.scope) })
	}
	return l
}

// trustOf reads nothing but the trust marks from a file that also holds the user's login.
func trustOf(tracker *files.Tracker, config, project string) trust {
	if config == "" {
		return untrusted
	}
	var state struct {
		Projects map[string]struct {
			Trusted bool `json:"hasTrustDialogAccepted"`
		} `json:"projects"`
	}
	home := config
	if filepath.Base(config) == ".claude" && !tracker.Exists(filepath.Join(config, ".claude.json")) {
		home = filepath.Dir(config)
	}
	file, err := tracker.Read(filepath.Join(home, ".claude.json"), files.MaxStore)
	if err != nil || json.Unmarshal([]byte(file.Text), &state, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)) != nil {
		return trustUnknown
	}
	for folder, marks := range state.Projects {
		if marks.Trusted && paths.Expand(folder, home) == project {
			return trusted
		}
	}
	return untrusted
}

// isTracked looks for a path in git's index, which spells paths out in its usual versions.
func isTracked(tracker *files.Tracker, project, path string) bool {
	if !tracker.Exists(filepath.Join(project, ".git", "index")) {
		return false
	}
	index, _ := files.ReadIn(filepath.Join(project, ".git"), "index", files.MaxStore)
	return bytes.Contains(index, []byte(workspace.Relative(project, path)+"\x00"))
}

// first returns the winning value of a setting, and the layer that has it.
func (s *setup) first(value func(*layer) string) (string, *layer) {
	for _, l := range s.layers {
		if found := value(l); found != "" && l.fault == "" {
			return found, l
		}
	}
	return "", nil
}

// any returns the first layer in force of which is holds, or nil.
func (s *setup) any(is func(*layer) bool) *layer {
	if i := slices.IndexFunc(s.layers, func(l *layer) bool { return l.fault == "" && is(l) }); i >= 0 {
		return s.layers[i]
	}
	return nil
}

const bypassMode = "bypassPermissions"

func (l *layer) isOfProject() bool { return l.scope == localScope || l.scope == projectScope }

// mode returns the permission mode, which is empty if nothing names one, and the layer that sets it unless the job does.
func (s *setup) mode() (string, *layer) {
	mayBypass := s.any(func(l *layer) bool { return l.Permissions.DisableBypass == "disable" }) == nil
	if s.ownMode != "" && (s.ownMode != bypassMode || mayBypass) {
		return s.ownMode, nil
	}
	return s.first(func(l *layer) string {
		if l.Permissions.DefaultMode == bypassMode && (l.isOfProject() || !mayBypass) {
			return ""
		}
		return l.Permissions.DefaultMode
	})
}

func (s *setup) inheritModel(item *workspace.Item) {
	if model, from := s.first(func(l *layer) string { return strings.Trim(string(l.Env.Model), `"`) }); from != nil {
		permit.InheritModel(item, model, "env.ANTHROPIC_MODEL in "+from.shortName())
	}
	if model, from := s.first(func(l *layer) string { return l.Model }); from != nil {
		permit.InheritModel(item, model, "model in "+from.shortName())
	}
}

func (l *layer) shortName() string {
	if !filepath.IsAbs(l.name) {
		return l.name
	}
	return [...]string{"managed ", "", "the project's ", "the project's ", "the user's "}[l.scope] + filepath.Base(l.name)
}

func isOn(value string) bool {
	return slices.Contains([]string{"1", "true", "yes", "on"}, strings.ToLower(strings.Trim(value, `"`)))
}
