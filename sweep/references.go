package sweep

import (
	"strings"
	"sync"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/text/secret"
	"github.com/sweepd/sweepd/internal/wording/passage"
	"github.com/sweepd/sweepd/internal/wording/reference"
	"github.com/sweepd/sweepd/internal/workspace"
)

// finder appends the references of a passage.
type finder func([]reference.Found, *passage.Passage) []reference.Found

// isIdlePage reports whether a text is part of a skill or a goal. Most are on no job's path, and of those only the links are needed.
func (s *scanner) isIdlePage(text workspace.Text, owner *workspace.Item) bool {
	isOfAPage := owner == nil || owner.Job == nil && owner.Queue == nil
	isProse := text.Role <= workspace.Note && !text.Handed
	return isOfAPage && isProse && s.cache != nil
}

// followedAt returns what finds all the references of the part of a page that begins at start, the first time that a job comes to it.
func (c *cache) followedAt(start workspace.Place) func() *workspace.Scan {
	return sync.OnceValue(func() *workspace.Scan {
		scan := &workspace.Scan{}
		c.again(start, func(s *scanner, text workspace.Text) {
			var found []reference.Found
			limits := limits{text: text, scan: scan}
			s.orderReader.IsPrompt = false
			_, passages := s.open(s.orderReader, text)
			for p := range passages {
				found = limits.addReferences(reference.In, found, p)
			}
			scan.References = placeReferences(text, found)
		})
		return scan
	})
}

// again reads the part of a page that begins at start once more, since a sweep keeps no text.
func (c *cache) again(start workspace.Place, visit func(*scanner, workspace.Text)) {
	file, err := files.NewTracker(c.overlay).Read(start.Path, files.MaxMarkdown)
	if err != nil {
		return
	}
	s := c.scanner()
	defer c.scanners.Put(s)
	for _, text := range reader.ParsePage(start.Path, file).Texts(workspace.Note) {
		if text.Position(0).Line == start.Line && text.Role == workspace.Note {
			visit(s, text)
			return
		}
	}
}

func placeReferences(text workspace.Text, found []reference.Found) []workspace.Reference {
	placed, placeAt := make([]workspace.Reference, 0, len(found)), workspace.Placer(text.Path, text.Text, len(found))
	for _, f := range found {
		f.Name, f.Place = strings.Clone(secret.RedactFound(f.Name)), workspace.Place{Path: text.Path}
		if f.Required || f.Target == workspace.ToSkill || f.Target == workspace.ToSlash {
			f.Place = placeAt(f.Start, f.End)
		}
		placed = append(placed, f.Reference)
	}
	return placed
}
