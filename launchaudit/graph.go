// Package launchaudit answers, for each job, whether it will start, finish alone
// and stay within bounds: the launch graph, health, the gate's verdict and the repair plan.
package launchaudit

import (
	"strings"

	"github.com/sweepd/sweepd/internal/repair"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/directive"
	"github.com/sweepd/sweepd/reports"
)

// These name the types that this package's functions take and return.
type (
	// Workspace is everything that one sweep read.
	Workspace = workspace.Workspace
	// Item is a job, goal, queue item or skill.
	Item = workspace.Item
	// Finding is a finding before it is given its form in a report.
	Finding = workspace.Finding
	// Document is a text and the item that it belongs to.
	Document = workspace.Document
	// Text is a piece of an item.
	Text = workspace.Text
	// Directive is the owner's standing policy.
	Directive = directive.Directive
	// Change is an edit or a move of one file.
	Change = repair.Change
)

// Library gives the graph the files that it follows references to.
type Library interface {
	// Open returns the documents of a file, reading it if need be. A folder or a data file exists but has none.
	Open(path string) (documents []Document, exists bool)
	Exists(path string) bool
	// Skills returns the main files of the skills that go by a name, and of archived ones that did.
	Skills(name string) (live, archived []string)
	// Folders lists the folders in dir.
	Folders(dir string) []string
}

// Link follows what each launching item reaches and records the routes in ws.
// It returns findings for the references that lead nowhere.
func Link(ws *Workspace, launchers []*Item, library Library) []Finding {
	ws.Routes, ws.Unchecked = map[*workspace.Scan][]workspace.Route{}, map[*Item][]reports.Unchecked{}
	var findings []Finding
	w := walk{seen: map[visit]bool{}}
	for _, item := range launchers {
		clear(w.seen)
		w = walk{ws: ws, library: library, from: item, job: item.Job, seen: w.seen, queue: w.queue[:0]}
		if w.job == nil {
			w.job = &workspace.Job{Dirs: []string{ws.Base}}
		}
		w.run()
		w.checkPermissions()
		findings = append(findings, w.findings...)
	}
	return append(findings, deadLinks(ws, library)...)
}

// walk is the breadth-first search from one item, so that each chain is a shortest one.
type walk struct {
	ws       *Workspace
	library  Library
	from     *Item
	job      *workspace.Job
	seen     map[visit]bool
	queue    []step
	findings workspace.Findings
	// skillDirs are the folders of the skills reached so far, whose files a job may name as the skill does.
	skillDirs []string
	// texts and loaded are the prose and the skills that the job's own agent reads.
	texts  []reachedText
	loaded []workspace.SkillUse
}

// step is a text whose references are still to be followed.
type step struct {
	owner      *Item
	references []workspace.Reference
	route      workspace.Route
	isScript   bool
	// pastScript marks a text that a script leads to, which is for another agent than the job's.
	pastScript bool
}

// visit is a text and, for a script, its arguments, which decide what it does.
type visit struct {
	scan *workspace.Scan
	args string
}

func (w *walk) run() {
	own := workspace.Route{From: w.from, Via: &workspace.Chain{Path: w.from.Place.Path}, Whole: true}
	w.queue = append(w.queue, step{owner: w.from, references: w.from.References, route: own})
	for _, scan := range w.from.Scans {
		w.seen[visit{scan: scan}] = true
		route := own
		route.Via = own.Via.To(scan.Path)
		w.queue = append(w.queue, step{owner: w.from, references: scan.References, route: route, isScript: scan.Role == workspace.Script})
		w.texts = append(w.texts, reachedText{Document{Scan: scan, Owner: w.from}, route})
	}
	for next := 0; next < len(w.queue); next++ {
		at := w.queue[next]
		for _, reference := range at.references {
			if !reference.Mentioned && at.route.Passes(reference.Spot) {
				for _, document := range w.resolve(at, reference) {
					w.enter(document, at, reference)
				}
			}
		}
	}
}

func (w *walk) enter(document Document, from step, reference workspace.Reference) {
	// A gist is kept only of a prompt, such as one that a script holds.
	route := workspace.Route{From: w.from, Via: from.route.Via.To(document.Path), Whole: reference.Prompt || document.Gist != nil}
	isScript := document.Role == workspace.Script
	if isScript {
		route.Args = reference.Args
	}
	if key := (visit{document.Scan, strings.Join(route.Args, " ")}); !w.seen[key] {
		w.seen[key] = true
		w.ws.Routes[document.Scan] = append(w.ws.Routes[document.Scan], route)
		pastScript := from.pastScript || from.isScript || reference.Target == workspace.ToScript
		w.queue = append(w.queue, step{document.Owner, w.referencesOf(document, route), route, isScript, pastScript})
		if !pastScript && w.job.Policy != nil {
			w.read(reachedText{document, route}, reference)
		}
		if document.Foreign {
			w.leaveUnchecked(reports.Wording, w.show(document.Path)+", which it follows, is not in English")
		}
	}
}

func (w *walk) referencesOf(document Document, route workspace.Route) []workspace.Reference {
	if document.Followed == nil {
		return document.References
	}
	followed := document.Followed()
	for _, problem := range followed.Problems {
		problem.Owner = document.Owner
		tie(w.findings.Add(problem), route)
	}
	return followed.References
}

func (w *walk) read(text reachedText, reference workspace.Reference) {
	w.texts = append(w.texts, text)
	if reference.Target != workspace.ToSkill && reference.Target != workspace.ToSlash {
		return
	}
	use := workspace.SkillUse{SkillIndex: w.library, Reference: reference, Path: text.Path}
	if text.Owner != nil && text.Owner.Skill != nil {
		use.Skill = text.Owner
	}
	w.loaded = append(w.loaded, use)
}
