package sweep

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/wording/english"
	"github.com/sweepd/sweepd/internal/wording/passage"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/reports"
)

// reading is what a Reviewer is given at once: one item's own texts in a file, or the parts of a file that some job goes through.
type reading struct {
	name      string
	documents []workspace.Document
	// isOwn marks the texts of a launching item, of which no part is passed by.
	isOwn  bool
	body   string
	pieces []piece
	// fault is why there is no body.
	fault error
}

// piece is a stretch of a text, and where it stands in the body.
type piece struct {
	stretch
	document workspace.Document
	text     *workspace.Text
	at       int
}

// stretch is a run of lines that the same jobs go through.
type stretch struct {
	english.Range
	spot passage.Spot
	// printed are the words that a script only shows.
	printed []english.Range
}

var errChanged = errors.New("the file changed during the sweep")

// readings lists the text on the launchers' paths. What the rules cannot read comes first and scripts last, since calls are limited.
func (l *library) readings(launchers []*workspace.Item) []*reading {
	readings := l.groupDocuments(launchers)
	texts := l.cache.textsOf(readings)
	s := l.cache.scanner()
	defer l.cache.scanners.Put(s)
	for _, r := range readings {
		r.assemble(s, texts, l.ws.Routes)
	}
	slices.SortStableFunc(readings, func(a, b *reading) int { return cmp.Compare(a.rank(), b.rank()) })
	return readings
}

func (r *reading) rank() int {
	switch {
	case slices.ContainsFunc(r.documents, func(d workspace.Document) bool { return d.Foreign }):
		return 0
	case r.isOwn:
		return 1
	case !isCode(r.documents[0].Role):
		return 2
	}
	return 3
}

func isCode(role workspace.Role) bool { return role == workspace.Script || role == workspace.Program }

func (l *library) groupDocuments(launchers []*workspace.Item) (readings []*reading) {
	type key struct {
		owner *workspace.Item
		path  string
	}
	launches, groups := map[*workspace.Item]bool{}, map[key]*reading{}
	for _, item := range launchers {
		launches[item] = true
	}
	for _, document := range l.ws.Documents {
		isOwn := launches[document.Owner]
		isOnAPath := isOwn || len(l.ws.Routes[document.Scan]) > 0
		// The rules read a command line in any language, and the prompt in it is a text of its own.
		isCommandLine := isOwn && isCode(document.Role) && document.Path == document.Owner.Place.Path
		hasWording := document.Role != workspace.Data && !document.Blank && !isCommandLine
		if !isOnAPath || !hasWording {
			continue
		}
		if l.bounds.excludes(document.Path) {
			l.skipped = append(l.skipped, reports.Skipped{Path: document.Path, Reason: "it lies outside the roots, so the model was not sent it"})
			continue
		}
		k := key{document.Owner, document.Path}
		if groups[k] == nil {
			groups[k] = &reading{name: workspace.Relative(l.base, document.Path), isOwn: isOwn}
			if readings = append(readings, groups[k]); isOwn {
				groups[k].name = document.Owner.ID
			}
		}
		groups[k].documents = append(groups[k].documents, document)
	}
	return readings
}

// assemble joins the stretches that at least one job goes through, so that a shared file takes one call.
func (r *reading) assemble(s *scanner, texts map[*workspace.Scan]*workspace.Text, routes map[*workspace.Scan][]workspace.Route) {
	var body strings.Builder
	for _, document := range r.documents {
		text := texts[document.Scan]
		if text == nil {
			r.fault = errChanged
			return
		}
		stretches := []stretch{{Range: english.Range{End: len(text.Content)}}}
		if !r.isOwn {
			stretches = slices.DeleteFunc(s.stretches(*text), func(part stretch) bool {
				return !slices.ContainsFunc(routes[document.Scan], func(route workspace.Route) bool { return route.Passes(part.spot) })
			})
		}
		if body.Len() > 0 {
			body.WriteString("\n\n")
		}
		for _, part := range stretches {
			r.pieces = append(r.pieces, piece{part, document, text, body.Len()})
			body.WriteString(text.Content[part.Start:part.End])
		}
	}
	r.body = body.String()
}

// stretches cuts a text wherever it takes something else for a job to come there.
func (s *scanner) stretches(text workspace.Text) []stretch {
	stretches := []stretch{{}}
	s.orderReader.IsPrompt = false
	_, passages := s.open(s.orderReader, text)
	for p := range passages {
		if len(p.Tokens) == 0 {
			continue
		}
		first := p.Tokens[0]
		current := &stretches[len(stretches)-1]
		if spot := p.SpotAt(first.Start); spot != current.spot {
			current.End = max(current.Start, cutBefore(text.Content, first.Start, p.Line.End > 0))
			stretches = append(stretches, stretch{Range: english.Range{Start: current.End}, spot: spot})
			current = &stretches[len(stretches)-1]
		}
		for _, token := range p.Tokens {
			if p.IsPrinted(token.Start) {
				current.printed = append(current.printed, english.Range{Start: token.Start, End: token.End})
			}
		}
	}
	stretches[len(stretches)-1].End = len(text.Content)
	return stretches
}

// cutBefore is the start of the line at offset, or for code that of the fence which opens right above it.
func cutBefore(content string, offset int, inCode bool) int {
	start := strings.LastIndexAny(content[:offset], "\r\n") + 1
	above := strings.LastIndexAny(strings.TrimRight(content[:start], "\r\n"), "\r\n") + 1
	line := strings.TrimLeft(content[above:start], " \t>")
	if opensFence := strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~"); inCode && opensFence {
		return above
	}
	return start
}

// locate finds a concern in its own text. It returns nil for one that lies nowhere, or starts in what a script prints.
func (r *reading) locate(concern Concern) (from *piece, start, end int) {
	i := slices.IndexFunc(r.pieces, func(p piece) bool { return p.at <= concern.Start && concern.Start < p.at+p.End-p.Start })
	if i < 0 || concern.End < concern.Start {
		return nil, 0, 0
	}
	from = &r.pieces[i]
	start, end = from.Start+concern.Start-from.at, min(from.Start+concern.End-from.at, from.End)
	if slices.ContainsFunc(from.printed, func(word english.Range) bool { return word.Start <= start && start < word.End }) {
		return nil, 0, 0
	}
	return from, start, end
}
