package sweep

import (
	"context"
	"strings"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/reports"
)

// Introduced returns the warnings and errors that writing content to path would bring upon that file's jobs. It writes nothing.
// Unlike Gate it leaves out what they have already, so that one job of a store can be fixed while another is still broken.
func (s *Sweeper) Introduced(ctx context.Context, request Request, path string, content []byte) ([]reports.Finding, error) {
	path = s.throughRoot(path)
	known := map[string]bool{}
	if file, err := files.NewTracker(nil).Read(path, files.MaxStore); err == nil {
		if _, err := s.unknownFindings(ctx, request, path, file.Bytes(), known); err != nil {
			return nil, err
		}
	}
	return s.unknownFindings(ctx, request, path, content, known)
}

// unknownFindings returns the findings on a file that are not yet known for each job that they involve, and makes them known.
func (s *Sweeper) unknownFindings(ctx context.Context, request Request, path string, content []byte, known map[string]bool) ([]reports.Finding, error) {
	request.candidates = files.Overlay{path: content}
	result, err := s.Run(ctx, request)
	if err != nil {
		return nil, err
	}
	shownPath := workspace.Relative(s.cfg.Base(), path)
	var unknown []reports.Finding
	for _, f := range result.Report.Findings {
		var keys []string
		for _, i := range f.Involved {
			if item := result.Report.Items[i]; item.Path == shownPath {
				keys = append(keys, f.Fingerprint+item.ID)
			}
		}
		if len(keys) == 0 && f.Path == shownPath {
			keys = []string{f.Fingerprint}
		}
		isNew := false
		// How earlier runs went is not the doing of this change.
		if f.Severity != reports.Info && !strings.HasPrefix(f.Rule, "run/") {
			for _, key := range keys {
				isNew, known[key] = isNew || !known[key], true
			}
		}
		if isNew {
			unknown = append(unknown, f)
		}
	}
	return unknown, nil
}
