// Package launchaudit answers, for each job, whether it will start, finish alone
// and stay within bounds: the launch graph, health, the gate's verdict and the repair plan.
package launchaudit

import (
	"slices"

	"github.com/sweepd/sweepd/internal/workspace"
)

// Library gives the graph the files that it follows references to.
type Library interface {
	// Open returns the documents of a file, reading it if need be. A folder or a data file exists but has none.
	Open(path string) (documents []workspace.Document, exists bool)
	Exists(path string) bool
	// Skills returns the main files of the skills that go by a name, and of archived ones that did.
	Skills(name string) (live, archived []string)
	// Folders lists the folders in dir.
	Folders(dir string) []string
}

// Link follows what each launching item reaches and records the routes in ws.
// It returns findings for the references that lead nowhere.
func Link(ws *workspace.Workspace, launchers []*workspace.Item, library Library) []workspace.Finding {
	ws.Routes = map[*workspace.Scan][]workspace.Route{}
	var findings []workspace.Finding
	for _, item := range launchers {
		w := walk{ws: ws, library: library, from: item, job: item.Job, seen: map[*workspace.Scan]bool{}}
		if w.job == nil {
			w.job = &workspace.Job{Dirs: []string{ws.Base}}
		}
		w.run()
		findings = append(findings, w.findings...)
	}
	return append(findings, deadLinks(ws, library)...)
}

// walk is the breadth-first search from one item, so that each chain is a shortest one.
type walk struct {
	ws       *workspace.Workspace
	library  Library
	from     *workspace.Item
	job      *workspace.Job
	seen     map[*workspace.Scan]bool
	queue    []step
	findings []workspace.Finding
	// skillDirs are the folders of the skills reached so far, whose files a job may name as the skill does.
	skillDirs []string
}

// step is a text whose references are still to be followed.
type step struct {
	owner      *workspace.Item
	references []workspace.Reference
	via        []string
}

func (w *walk) run() {
	own := []string{w.from.Place.Path}
	w.queue = []step{{w.from, w.from.References, own}}
	for _, scan := range w.from.Scans {
		w.seen[scan] = true
		w.queue = append(w.queue, step{w.from, scan.References, extend(own, scan.Path)})
	}
	for len(w.queue) > 0 {
		at := w.queue[0]
		w.queue = w.queue[1:]
		for _, reference := range at.references {
			for _, document := range w.resolve(at, reference) {
				if w.seen[document.Scan] {
					continue
				}
				w.seen[document.Scan] = true
				via := extend(at.via, document.Path)
				w.ws.Routes[document.Scan] = append(w.ws.Routes[document.Scan], workspace.Route{From: w.from, Via: via})
				w.queue = append(w.queue, step{document.Owner, document.References, via})
			}
		}
	}
}

func extend(via []string, path string) []string {
	if via[len(via)-1] == path {
		return via
	}
	return append(slices.Clip(via), path)
}
