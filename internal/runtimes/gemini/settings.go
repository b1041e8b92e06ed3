package gemini

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/disk/paths"
	"github.com/sweepd/sweepd/internal/runtimes/permit"
	"github.com/sweepd/sweepd/internal/text/tree"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/reports"
)

const systemHome = "/etc/gemini-cli"

// layer holds the keys of one settings.json that sweepd uses. A flag that is not set is nil.
type layer struct {
	path                       string
	Model                      string
	Allowed, Excluded, Core    []string
	DisabledSkills             []string
	SkillsEnabled, FolderTrust *bool
	ForbidsYolo                bool
}

// setup is the settings that one job runs under.
type setup struct {
	permit.Site
	// own is the user's .gemini folder, empty on a machine that is made for the run.
	own string
	// layers are in order of precedence.
	layers    []*layer
	isTrusted bool
	// homeSeen is false where the user's own settings may exist and not be here.
	homeSeen bool
}

func readSetup(site permit.Site) *setup {
	s := &setup{Site: site, own: permit.Join(cmp.Or(site.PathIn("GEMINI_CLI_HOME"), site.Home), ".gemini")}
	s.homeSeen = s.Files.Exists(s.own)
	system, user := s.readLayer(filepath.Join(systemHome, "settings.json")), s.readLayer(permit.Join(s.own, "settings.json"))
	defaults := s.readLayer(filepath.Join(systemHome, "system-defaults.json"))
	checksTrust := cmp.Or(system.FolderTrust, user.FolderTrust, defaults.FolderTrust, new(true))
	s.isTrusted = !*checksTrust || s.trustsFolder()
	s.layers = []*layer{system, user, defaults}
	if project := filepath.Join(s.Folder, ".gemini"); project != s.own {
		// An untrusted folder stops the run, which is its own finding. What follows is judged as if it were trusted.
		s.layers = slices.Insert(s.layers, 1, s.readLayer(filepath.Join(project, "settings.json")))
	}
	return s
}

// readLayer reports a file that stops Gemini. Comments are allowed there.
func (s *setup) readLayer(path string) *layer {
	file, err := s.Files.Read(path, files.MaxMarkdown)
	if err != nil {
		return &layer{}
	}
	root, lax, fault := tree.JSON(file.Whole())
	if fault == nil && lax != nil && strings.HasPrefix(file.Text[lax.Offset:], ",") {
		fault = lax
	}
	if fault != nil {
		at := file.Whole().Position(fault.Offset)
		s.Forecast(s.Item, rule.LaunchRefused, workspace.Place{Path: path, Line: at.Line, Column: at.Column},
			"The settings are not valid JSON, so gemini stops at its start", path)
	}
	flag := func(key string) *bool {
		if n := root.Get(key); n != nil {
			return new(n.Bool(true))
		}
		return nil
	}
	return &layer{
		path: path, Model: root.Get("model.name", "model").String(), DisabledSkills: root.Get("skills.disabled").Strings(),
		Allowed: root.Get("tools.allowed").Strings(), Excluded: root.Get("tools.exclude").Strings(), Core: root.Get("tools.core").Strings(),
		SkillsEnabled: flag("skills.enabled"), FolderTrust: flag("security.folderTrust.enabled"), ForbidsYolo: root.Get("security.disableYoloMode").Bool(false),
	}
}

func (s *setup) trustFile() string {
	return cmp.Or(s.PathIn("GEMINI_CLI_TRUSTED_FOLDERS_PATH"), permit.Join(s.own, "trustedFolders.json"))
}

// trustsFolder goes by the longest path that covers the folder.
func (s *setup) trustsFolder() bool {
	const variable = "GEMINI_CLI_TRUST_WORKSPACE"
	environment, _ := s.Files.Head(permit.Join(s.own, ".env"), 64<<10)
	if s.Has("--skip-trust") || s.Variable(variable) == "true" || strings.Contains(environment, variable+"=true") {
		return true
	}
	var levels map[string]string
	if file, err := s.Files.Read(s.trustFile(), files.MaxMarkdown); err != nil || json.Unmarshal([]byte(file.Text), &levels) != nil {
		return false
	}
	longest := ""
	for spelt, level := range levels {
		folder := paths.Expand(spelt, s.Home)
		if level == "TRUST_PARENT" {
			folder = filepath.Dir(folder)
		}
		isLonger := len(spelt) > len(longest) || len(spelt) == len(longest) && spelt > longest
		if files.IsUnder(folder, s.Folder) && isLonger {
			longest = spelt
		}
	}
	return strings.HasPrefix(levels[longest], "TRUST_")
}

func (s *setup) checkTrust() {
	switch {
	case s.isTrusted || s.Call.NeedsTerminal:
	case !s.homeSeen && !s.Item.Job.Disposable:
		s.Item.LeaveUnchecked(reports.Permissions, "Gemini's settings were not found, so it is not known whether its folder is trusted")
	default:
		found := s.Forecast(s.Item, rule.LaunchRefused, s.Place(), "gemini exits in a folder that trustedFolders.json does not list as trusted", s.trustFile())
		if found.Help = "If you trust the job's folder, start gemini there once and say so."; !s.Files.Exists(s.trustFile()) {
			found.As(reports.Warning)
		}
	}
}
