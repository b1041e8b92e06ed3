package sweep

import (
	"github.com/sweepd/sweepd/internal/classify"
	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/text/frontmatter"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/reports"
)

// rateFollowed rates the hardest page that a job is sent to, where its prompt does little more than send it there.
func (c *cache) rateFollowed(ws *workspace.Workspace, b *bounds) {
	ws.Ratings = map[*workspace.Item]*reports.Capability{}
	for _, document := range ws.Documents {
		var rating *reports.Capability
		for _, route := range ws.Routes[document.Scan] {
			own := route.From.Classification.Capability
			isOneStep := route.Via.Before != nil && route.Via.Before.Before == nil
			isPage := document.Role <= workspace.Note && isOneStep
			if !isPage || own == nil || !own.PointsOn || b.excludes(document.Path) {
				continue
			}
			if rating == nil {
				rating = c.ratePage(ws.Base, document.Path)
			}
			if known := ws.Ratings[route.From]; rating.Rated() && (known == nil || rating.Rank() > known.Rank()) {
				ws.Ratings[route.From] = rating
			}
		}
	}
}

func (c *cache) ratePage(base, path string) *reports.Capability {
	text := ""
	if file, err := files.NewTracker(c.overlay).Read(path, files.MaxMarkdown); err == nil {
		text = file.Text[frontmatter.Locate(file.Text).Body:]
	}
	return classify.Followed(workspace.Relative(base, path), text)
}
