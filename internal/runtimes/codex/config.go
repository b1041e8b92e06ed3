package codex

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/disk/paths"
	"github.com/sweepd/sweepd/internal/runtimes/permit"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/source"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/text/words"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/reports"
)

// config holds the keys of a config.toml that sweepd uses.
type config struct {
	Model              string `toml:"model"`
	Profile            string `toml:"profile"`
	SandboxMode        string `toml:"sandbox_mode"`
	DefaultPermissions string `toml:"default_permissions"`
	ApprovalsReviewer  string `toml:"approvals_reviewer"`
	WorkspaceWrite     struct {
		NetworkAccess *bool    `toml:"network_access"`
		WritableRoots []string `toml:"writable_roots"`
	} `toml:"sandbox_workspace_write"`
	Projects map[string]struct {
		TrustLevel string `toml:"trust_level"`
	} `toml:"projects"`
	Skills struct {
		Config []skillSwitch `toml:"config"`
	} `toml:"skills"`
}

type skillSwitch struct {
	Name    string `toml:"name"`
	Path    string `toml:"path"`
	Enabled *bool  `toml:"enabled"`
}

// layer is one source of settings.
type layer struct {
	config
	// approvalPolicy is empty where it is a table.
	approvalPolicy string
	// name is a file's path, or words for the command line.
	name string
	// fault is where a file stops being one that Codex can load.
	fault *workspace.Place
	// root is nil for flags, whose place is start.
	root  *tree.Node
	start workspace.Place
}

const (
	readOnly       = "read-only"
	workspaceWrite = "workspace-write"
	fullAccess     = "danger-full-access"
	systemHome     = "/etc/codex"
)

func readLayer(tracker *files.Tracker, path string) *layer {
	file, err := tracker.Read(path, files.MaxMarkdown)
	if err != nil {
		return nil
	}
	l := &layer{name: path, start: workspace.FileStart(path)}
	l.decode(file.Whole())
	return l
}

func (l *layer) decode(text source.Text) {
	l.root, _ = tree.TOML(text)
	l.approvalPolicy = l.root.Get("approval_policy").String()
	// The decoder's own words are left out, since they may quote a token.
	if err := toml.Unmarshal([]byte(text.Content), &l.config); err != nil {
		place := l.start
		if broken := new(toml.DecodeError); errors.As(err, &broken) {
			place.Line, place.Column = broken.Position()
		}
		l.fault = &place
	}
}

func (l *layer) placeOf(key string) workspace.Place {
	if n := l.root.Get(key); n != nil {
		return reader.SettingPlace(l.name, n)
	}
	return l.start
}

// setup is the settings that one job runs under.
type setup struct {
	// home is CODEX_HOME and dir the working folder. Either may be unknown, and then is empty.
	home, dir string
	// layers are in order of precedence.
	layers []*layer
	// ignored are the project's files, if it is not trusted.
	ignored []*layer
	// ruleDirs hold the rules files in force.
	ruleDirs  []string
	isTrusted bool
	// homeSeen is false where the user's own settings may exist and not be here.
	homeSeen bool
}

// readSetup reads the project's files, the user's and the system's. user is nil if there is none, or it is not loaded.
func readSetup(tracker *files.Tracker, home, dir string, user *layer, trustsAnew bool) *setup {
	s := &setup{home: home, dir: dir, homeSeen: user != nil || tracker.Exists(permit.Join(home, "auth.json"))}
	level := ""
	if user != nil {
		for folder, project := range user.Projects {
			if at := paths.Expand(folder, home); at == dir || at == permit.GitRoot(tracker, dir) && level == "" {
				level = project.TrustLevel
			}
		}
	}
	s.isTrusted = level == "trusted" || trustsAnew && level == ""
	for _, folder := range permit.UpToGitRoot(tracker, dir) {
		own := filepath.Join(folder, ".codex")
		switch project := readLayer(tracker, filepath.Join(own, "config.toml")); {
		case own == home:
		case s.isTrusted:
			s.layers, s.ruleDirs = append(s.layers, project), append(s.ruleDirs, filepath.Join(own, "rules"))
		case project != nil:
			s.ignored = append(s.ignored, project)
		}
	}
	s.layers = append(s.layers, user, readLayer(tracker, filepath.Join(systemHome, "config.toml")))
	s.layers = slices.DeleteFunc(s.layers, func(l *layer) bool { return l == nil })
	s.ruleDirs = append(s.ruleDirs, permit.Join(home, "rules"), filepath.Join(systemHome, "rules"))
	return s
}

// first returns the winning value of a setting, and the layer that has it.
func (s *setup) first(value func(*layer) string) (string, *layer) {
	for _, l := range s.layers {
		if found := value(l); found != "" {
			return found, l
		}
	}
	return "", nil
}

func (s *setup) sandbox() (string, *layer) {
	return s.first(func(l *layer) string { return l.SandboxMode })
}

// apply gives a job its model, and reports the settings that stop Codex, do nothing, or switch its sandbox off.
func (s *setup) apply(r *reader.Reading, item reader.Item, certainty reports.Severity) {
	if model, from := s.first(func(l *layer) string { return l.Model }); from != nil {
		permit.InheritModel(item.Item, model, "model in "+filepath.Base(from.name))
	}
	refuse := func(l *layer, place workspace.Place, message string) {
		r.Forecast(item, rule.LaunchRefused, place, message+", so Codex stops at its start", l.name).As(certainty)
	}
	for _, l := range s.layers {
		if l.fault != nil {
			refuse(l, *l.fault, "The settings are not valid TOML, or have a value of the wrong type")
		}
		if l.Profile != "" {
			refuse(l, l.placeOf("profile"), "A top-level profile key is no longer accepted")
		}
	}
	if policy, from := s.first(func(l *layer) string { return l.approvalPolicy }); from != nil && !words.Listed("on-request on-failure never", policy) {
		refuse(from, from.placeOf("approval_policy"), fmt.Sprintf("approval_policy cannot be %q", workspace.Clip(policy, 40)))
	}
	switch mode, from := s.sandbox(); {
	case mode == fullAccess && from.root != nil:
		item.Report(rule.PermissionBypass, from.placeOf("sandbox_mode"), "sandbox_mode switches Codex's sandbox off")
	case !slices.Contains([]string{"", readOnly, workspaceWrite, fullAccess}, mode):
		refuse(from, from.placeOf("sandbox_mode"), fmt.Sprintf("There is no sandbox mode %q", workspace.Clip(mode, 40)))
	}
	for _, l := range s.ignored {
		if s.homeSeen || item.Job.Disposable {
			item.Report(rule.LaunchSettingIgnored, l.start, "Codex ignores this file, since the project is not marked as trusted in the user's config.toml").
				Help = "If you trust the project, start Codex there once and say so."
		}
	}
}

// skills says where Codex looks, and which skills its settings switch off.
func (s *setup) skills(tracker *files.Tracker, userHome string, dirs []string) workspace.Skills {
	found := workspace.Skills{Closed: true, Bundled: strings.Fields("imagegen openai-docs plugin-creator skill-creator skill-installer")}
	for _, dir := range dirs {
		for _, folder := range permit.UpToGitRoot(tracker, dir) {
			found.Dirs = append(found.Dirs, filepath.Join(folder, ".agents", "skills"), filepath.Join(folder, ".codex", "skills"))
		}
	}
	found.Dirs = append(found.Dirs, permit.Join(userHome, ".agents", "skills"), permit.Join(s.home, "skills"), permit.Join(s.home, "plugins"),
		filepath.Join(systemHome, "skills"))
	var switches []skillSwitch
	for _, l := range s.layers {
		switches = append(switches, l.Skills.Config...)
	}
	home := s.home
	found.Withholds = func(use workspace.SkillUse) *workspace.Finding {
		i := slices.IndexFunc(switches, func(entry skillSwitch) bool {
			path := paths.Expand(cmp.Or(entry.Path, "none"), home)
			return entry.Name == use.Reference.Name || path == use.Path || path == filepath.Dir(use.Path)
		})
		if i < 0 || switches[i].Enabled == nil || *switches[i].Enabled {
			return nil
		}
		message := fmt.Sprintf("skills.config in Codex's config.toml switches the skill %q off", use.Reference.Name)
		return new(workspace.NewFinding(rule.LaunchSkillUnavailable, workspace.Place{}, message))
	}
	return found
}
