package directive

import (
	"slices"
	"sort"
	"strings"

	"github.com/sweepd/sweepd/internal/text/source"
)

// paragraphEnd returns the end of the last line of the paragraph, or of its quoted lines, that holds offset at.
func (f finder) paragraphEnd(at int, quoted bool) int {
	for {
		end, next := source.LineEnd(f.body, at)
		nextEnd, _ := source.LineEnd(f.body, next)
		line := strings.TrimSpace(f.body[next:nextEnd])
		if strings.Trim(line, "> ") == "" || quoted != strings.HasPrefix(line, ">") {
			return end
		}
		at = next
	}
}

// withLaterParagraphs extends an unknown old copy over the paragraphs after it that read like the directive.
func (f finder) withLaterParagraphs(end int, quoted bool) int {
	for range strings.Count(strings.ReplaceAll(f.directive.Text, "\n>\n", "\n\n"), "\n\n") {
		i := sort.Search(len(f.words), func(i int) bool { return f.words[i].start >= end })
		if i == len(f.words) || f.opensCopy(i) {
			break
		}
		further := f.paragraphEnd(f.words[i].start, quoted)
		if !f.directive.resembles(f.body[end:further]) {
			break
		}
		end = further
	}
	return end
}

// isWholeQuote reports whether an unknown old copy is a quote that stands alone, in the directive's own shape.
// Any other may hold the job's own words.
func (f finder) isWholeQuote(label marker, c Copy) bool {
	const slack = 12
	current, old := f.directive.Text, f.body[c.Start:c.End]
	_, next := source.LineEnd(f.body, c.End)
	nextEnd, _ := source.LineEnd(f.body, next)
	below := strings.TrimSpace(f.body[next:nextEnd])
	standsAlone := below == "" || endsSentence(old) && !strings.HasPrefix(below, ">")
	if !standsAlone || !strings.HasPrefix(current, ">") || len(split(f.body[c.MarkerEnd:c.End])) > len(strings.Fields(current))*3/2+slack {
		return false
	}
	// A job may well use a one-word label, such as "Note", for a quote of its own.
	isCommonWord := len(slices.DeleteFunc(slices.Clone(label.words), func(w string) bool { return w == ":" })) == 1
	isAllThereIs := strings.TrimSpace(f.body[:c.Start]+f.body[c.End:]) == ""
	if (isAllThereIs || isCommonWord && strings.TrimSpace(f.body[:c.Start]) != "") && !f.directive.resembles(f.body[c.MarkerEnd:c.End]) {
		return false
	}
	for sentence := range strings.SplitSeq(f.body[c.MarkerEnd:c.End], ". ") {
		if strings.Contains(strings.ToLower(sentence), "this job") && !f.directive.resembles(sentence) {
			return false
		}
	}
	lines := strings.FieldsFunc(old, func(r rune) bool { return r == '\n' || r == '\r' })
	for i := 1; i < len(lines); i++ {
		if endsSentence(lines[i-1]) && !f.directive.resembles(lines[i]) {
			return false
		}
	}
	return true
}

func endsSentence(text string) bool {
	text = strings.TrimRight(text, " *_")
	return text != "" && strings.ContainsAny(text[len(text)-1:], ".!)")
}

// resembles reports whether at least half of a text's longer words are the directive's.
func (d *Directive) resembles(text string) bool {
	shared, words := 0, longWords(text)
	for _, w := range words {
		if slices.Contains(d.vocabulary, w) {
			shared++
		}
	}
	return shared > 0 && 2*shared >= len(words)
}

func longWords(text string) (words []string) {
	const longestFiller = 3
	for _, w := range split(strings.ToLower(text)) {
		if bare := strings.Trim(w.text, `.,;!?()"'`); len(bare) > longestFiller {
			words = append(words, bare)
		}
	}
	return words
}
