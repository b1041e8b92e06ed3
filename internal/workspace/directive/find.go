package directive

import (
	"slices"
	"strings"
	"unicode"

	"github.com/sweepd/sweepd/internal/text/source"
)

// word is a run of text between blanks, less emphasis and quote marks. A colon is a word of its own.
type word struct {
	text       string
	start, end int
}

var plain = strings.NewReplacer("*", "", "_", "", "’", "'", "‘", "'", "“", `"`, "”", `"`)

func split(text string) (words []word) {
	for at := 0; at < len(text); {
		at = len(text) - len(strings.TrimLeftFunc(text[at:], func(r rune) bool { return r == '>' || unicode.IsSpace(r) }))
		size := strings.IndexFunc(text[at:], func(r rune) bool { return r == ':' || unicode.IsSpace(r) })
		if size < 0 {
			size = len(text) - at
		} else if size == 0 {
			size = len(text[at:]) - len(strings.TrimLeft(text[at+1:], "*_"))
		}
		if cleaned := plain.Replace(text[at : at+size]); strings.Trim(cleaned, "#") != "" {
			words = append(words, word{cleaned, at, at + size})
		}
		at += size
	}
	return words
}

func texts(words []word) []string {
	out := make([]string, len(words))
	for i, w := range words {
		out[i] = w.text
	}
	return out
}

type finder struct {
	body      string
	words     []word
	directive *Directive
}

func (f finder) has(i int, want []string, equal func(a, b string) bool) bool {
	fits := len(want) > 0 && i+len(want) <= len(f.words)
	return fits && slices.EqualFunc(f.words[i:i+len(want)], want, func(w word, text string) bool { return equal(w.text, text) })
}

// markerAt returns the marker that starts at word i. It has no words if there is none.
func (f finder) markerAt(i int) marker {
	sameLabel := func(a, b string) bool {
		return strings.EqualFold(strings.TrimRight(a, ".,"), strings.TrimRight(b, ".,"))
	}
	for _, m := range f.directive.markers {
		if !f.has(i, m.words, sameLabel) {
			continue
		}
		if !m.anywhere && f.runsOn(i, len(m.words)) {
			continue
		}
		// Inside a sentence, only the label as the owner spelt it counts.
		if _, opensLine := f.lineStart(i); opensLine || m.anywhere && f.words[i].text == m.words[0] {
			return m
		}
	}
	return marker{}
}

// runsOn reports whether the words from i, few enough to be a title, merely begin a longer line.
func (f finder) runsOn(i, count int) bool {
	const longestTitle = 4
	next := i + count
	if count > longestTitle || next >= len(f.words) || f.words[next].text == ":" || f.words[next-1].text == ":" || endsSentence(f.words[next-1].text) {
		return false
	}
	_, opensLine := f.lineStart(next)
	return !opensLine && !strings.Contains(f.body[source.LineStart(f.body, f.words[i].start):f.words[i].start], "#")
}

func (f finder) opensCopy(i int) bool {
	_, opensLine := f.lineStart(i)
	return opensLine && f.markerAt(i).words != nil
}

// lineStart returns where word i's line starts, if only quote or heading marks come before the word, and else the word's own start.
func (f finder) lineStart(i int) (at int, opensLine bool) {
	before := strings.TrimRight(f.body[:f.words[i].start], " \t>#")
	if before == "" || strings.HasSuffix(before, "\n") || strings.HasSuffix(before, "\r") {
		return len(before), true
	}
	return f.words[i].start, false
}

func (f finder) copyAt(i int) (Copy, bool) {
	k := slices.IndexFunc(f.directive.wordings, func(w wording) bool { return f.has(i, w.words, func(a, b string) bool { return a == b }) })
	label := f.markerAt(i)
	size := len(label.words)
	if k < 0 && size == 0 {
		return Copy{}, false
	}
	start, opensLine := f.lineStart(i)
	quoted := strings.Contains(f.body[start:f.words[i].start], ">")
	found := Copy{Start: start, MarkerEnd: f.words[i+max(size, 1)-1].end}
	if k >= 0 {
		known := f.directive.wordings[k]
		next := i + len(known.words)
		found.End, found.Current, found.Certain = f.words[next-1].end, known.current, true
		goesOn := quoted && next < len(f.words) && f.words[next].start < f.paragraphEnd(found.End, true) && !f.opensCopy(next)
		if lineEnd, _ := source.LineEnd(f.body, found.End); strings.Trim(f.body[found.End:lineEnd], " \t*_") == "" {
			found.End = len(strings.TrimRight(f.body[:lineEnd], " \t"))
		} else if !found.Current {
			found.Certain = false
		}
		if goesOn {
			// More words in the directive's own quote change what it says.
			found.End, found.Current, found.Certain = f.paragraphEnd(found.End, true), false, false
		}
		return found, true
	}
	found.End = f.paragraphEnd(found.MarkerEnd, quoted)
	found.Certain = quoted && opensLine && !label.former && f.isWholeQuote(label, found)
	if end := f.withLaterParagraphs(found.End, quoted); end != found.End {
		found.End, found.Certain = end, false
	}
	return found, true
}
