package sweep

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"syscall"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/disk/state"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/frontmatter"
	"github.com/sweepd/sweepd/internal/text/source"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/directive"
	"github.com/sweepd/sweepd/reports"
)

// readDirective loads the directive and has its own text checked, or says why the directive check is off.
func (s *Sweeper) readDirective(lib *library, memory *state.Memory) {
	settings := s.cfg.Directive
	skip := func(why string) {
		lib.skipped = append(lib.skipped, reports.Skipped{Path: settings.File, Reason: why + ", so the directive check was skipped"})
	}
	var text string
	file, err := s.readSetting(settings.File, files.MaxMarkdown)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		skip("there is no directive file")
	case err != nil:
		lib.ws.Problems = append(lib.ws.Problems, reader.Unreadable(settings.File, err))
		skip("the directive file could not be read")
		lib.byPath[settings.File] = nil
	default:
		body := file.Slice(frontmatter.Locate(file.Text).Body, len(file.Text))
		if text = directive.Tidy(body.Content); text == "" {
			skip("the directive file is empty")
			break
		}
		scanner := s.cache.scanner()
		scanner.quotesAreLive = true
		lib.ws.Directive = scanner.scanAll([]workspace.Text{{Text: body, Path: settings.File, Role: workspace.Note}}, nil)[0]
		lib.ws.Documents = append(lib.ws.Documents, workspace.Document{Scan: lib.ws.Directive})
		lib.byPath[settings.File] = nil
	}

	earlier := slices.DeleteFunc(slices.Clone(memory.Directives), func(old string) bool { return old == text })
	if key := fmt.Sprintf("%q %q", text, earlier); key != s.directiveKey {
		s.directiveKey, s.directive, s.planner = key, nil, nil
		if s.cache.directiveEpoch++; text != "" {
			s.directive = directive.New(text, settings.Marker, settings.RetiredMarkers, earlier)
		}
	}
}

// readSetting reads a file that the settings name, or that is there by default.
func (s *Sweeper) readSetting(path string, limit int64) (*source.File, error) {
	if err := s.cfg.CheckPath(path); err != nil {
		return nil, err
	}
	return files.NewTracker(s.cache.overlay).Read(path, limit)
}

// unconfirmed returns the repaired jobs whose files nobody has written since.
func unconfirmed(ws *workspace.Workspace, memory *state.Memory) map[string]bool {
	paths := map[string]bool{}
	for _, item := range ws.Items {
		if repaired, ok := memory.Unconfirmed[workspace.Relative(ws.Base, item.Place.Path)]; ok && repaired.Equal(item.Modified) {
			paths[item.Place.Path] = true
		}
	}
	return paths
}
