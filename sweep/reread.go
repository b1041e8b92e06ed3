package sweep

import (
	"slices"

	"github.com/sweepd/sweepd/internal/disk/files"
	"github.com/sweepd/sweepd/internal/runtimes"
	"github.com/sweepd/sweepd/internal/runtimes/reader"
	"github.com/sweepd/sweepd/internal/workspace"
)

// textsOf reads again the texts that the readings were scanned from, each file once. One that is no longer there is nil.
func (c *cache) textsOf(readings []*reading) map[*workspace.Scan]*workspace.Text {
	texts := map[*workspace.Scan]*workspace.Text{}
	for _, r := range readings {
		for _, document := range r.documents {
			texts[document.Scan] = nil
		}
	}
	isWanted := func(scan *workspace.Scan) bool { _, wanted := texts[scan]; return wanted }
	// Scans were made in order of role, so texts that begin at one place pair off in turn.
	pair := func(scans []*workspace.Scan, again []workspace.Text) {
		taken := make([]bool, len(again))
		for _, scan := range scans {
			for i := range again {
				if !taken[i] && isSourceOf(&again[i], scan) {
					if taken[i] = true; isWanted(scan) {
						texts[scan] = &again[i]
					}
					break
				}
			}
		}
	}
	for key, u := range c.current {
		holdsWanted := func(item *workspace.Item) bool { return slices.ContainsFunc(item.Scans, isWanted) }
		if !slices.ContainsFunc(u.scans, isWanted) && !slices.ContainsFunc(u.Items, holdsWanted) {
			continue
		}
		again := key.read(files.NewTracker(c.overlay))
		pair(u.scans, again.Texts)
		for i, item := range u.Items {
			if len(again.Items) == len(u.Items) && (len(u.Items) == 1 || again.Items[i].ID == item.ID) {
				pair(item.Scans, again.Items[i].Texts)
			}
		}
	}
	return texts
}

func isSourceOf(text *workspace.Text, scan *workspace.Scan) bool {
	at := text.Position(0)
	beginsThere := at.Line == scan.Start.Line && at.Column == scan.Start.Column
	return text.Path == scan.Path && text.Role == scan.Role && beginsThere
}

func (key unitKey) read(tracker *files.Tracker) reader.Unit {
	if key.linked {
		return runtimes.ReadLinked(tracker, key.Path, key.script)
	}
	return runtimes.Read(tracker, key.Entry)
}
