// Package directive finds the owner's standing policy in a job's prompt, and works out the edits that bring it up to date.
package directive

import (
	"slices"
	"strings"

	"github.com/sweepd/sweepd/internal/text/markdown"
	"github.com/sweepd/sweepd/internal/text/source"
)

// Directive is the current policy text, with what is known of earlier ones.
type Directive struct {
	// Text has "\n" line ends and no blank lines around it.
	Text   string
	Marker string

	// wordings are the words of the current text and of earlier ones, the longest first.
	wordings []wording
	markers  []marker
	// vocabulary holds the longer words of Text, by which an unknown old copy is recognised.
	vocabulary []string
}

type wording struct {
	words   []string
	current bool
}

type marker struct {
	words []string
	// anywhere is false for a label without a colon, which counts only at the start of a line.
	anywhere bool
	// former marks the label of an earlier text. It may be a common word, so a copy under it is never certain.
	former bool
}

// Tidy gives a directive file's body the form in which it is kept and copied.
func Tidy(body string) string {
	body = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(body)
	return strings.TrimRight(body[source.LineStart(body, len(body)-len(strings.TrimLeft(body, " \t\n"))):], " \t\n")
}

// New describes the directive with the given tidy text. An empty label means the one that opens the text.
func New(text, label string, retired, earlier []string) *Directive {
	d := &Directive{Text: text, Marker: label, vocabulary: longWords(text), wordings: []wording{{texts(split(text)), true}}}
	if label == "" {
		first, _, _ := strings.Cut(text, "\n")
		before, _, hasColon := strings.Cut(first, ":")
		d.Marker = strings.Trim(before, "#>*_ \t")
		if words := texts(split(before)); hasColon && len(words) > 0 {
			d.markers = append(d.markers, marker{words: append(words, ":"), anywhere: true})
		} else {
			d.markers = append(d.markers, marker{words: words})
		}
	}
	for _, named := range append([]string{label}, retired...) {
		d.markers = append(d.markers, marker{words: texts(split(named)), anywhere: true})
	}
	d.markers = slices.DeleteFunc(d.markers, func(m marker) bool { return len(m.words) == 0 })
	const fewestWords = 4 // less is a file caught half typed
	for _, old := range earlier {
		if words := texts(split(old)); len(words) >= fewestWords && !slices.Equal(words, d.wordings[0].words) {
			d.wordings = append(d.wordings, wording{words, false})
			if colon := slices.Index(words, ":"); colon > 0 && colon <= fewestWords {
				d.markers = append(d.markers, marker{words: words[:colon+1], former: true})
			}
		}
	}
	slices.SortStableFunc(d.wordings, func(a, b wording) int { return len(b.words) - len(a.words) })
	return d
}

// Copy is one place where a body carries the directive or its marker.
type Copy struct {
	Start, End int
	// MarkerEnd is where the part that is worth pointing at ends.
	MarkerEnd int
	Current   bool
	// Certain is true when the copy is known to end at End, and to hold nothing of the job's own.
	Certain bool
}

// Find returns the copies in a body. One inside code is an example and does not count.
func (d *Directive) Find(body string, doc *markdown.Document) (copies []Copy) {
	f := finder{body: body, words: split(body), directive: d}
	blocks := doc.Blocks
	for i := 0; i < len(f.words); i++ {
		at := f.words[i].start
		for len(blocks) > 0 && blocks[0].End <= at {
			blocks = blocks[1:]
		}
		if len(blocks) > 0 && blocks[0].Kind == markdown.Code && blocks[0].Start <= at {
			continue
		}
		if found, ok := f.copyAt(i); ok {
			copies = append(copies, found)
			for i+1 < len(f.words) && f.words[i+1].start < found.End && (found.Current || !f.opensCopy(i+1)) {
				i++
			}
			if last := &copies[len(copies)-1]; i+1 < len(f.words) && f.words[i+1].start < last.End {
				last.End = f.words[i].end
			}
		}
	}
	return copies
}

// Without returns body less the copies whose extent is certain.
func Without(body string, copies []Copy) string {
	var edits []source.Edit
	for _, c := range copies {
		if c.Certain {
			edits = append(edits, source.Edit{Start: c.Start, End: c.End})
		}
	}
	return source.Apply(body, edits)
}
