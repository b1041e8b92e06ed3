package source

import (
	"sort"
	"strings"
)

// Cut is the part of the text from start to end.
func (t Text) Cut(start, end int) Text {
	cut := Text{Content: t.Content[start:end], File: t.File, anchors: []anchor{{0, t.Offset(start)}}}
	first := sort.Search(len(t.anchors), func(i int) bool { return t.anchors[i].content > start })
	for _, a := range t.anchors[first:] {
		if a.content >= end {
			break
		}
		cut.anchors = append(cut.anchors, anchor{a.content - start, a.file})
	}
	return cut
}

// Builder puts a text together from pieces of one file, each of which keeps its place.
type Builder struct {
	content strings.Builder
	file    *File
	anchors []anchor
}

// Copy appends a piece of the file.
func (b *Builder) Copy(t Text) {
	b.file = t.File
	for _, a := range t.anchors {
		b.anchors = append(b.anchors, anchor{b.content.Len() + a.content, a.file})
	}
	b.content.WriteString(t.Content)
}

// Put appends content that the file does not spell. All of it stands at an offset of t.
func (b *Builder) Put(content string, t Text, offset int) {
	b.file = t.File
	for i := range len(content) {
		b.anchors = append(b.anchors, anchor{b.content.Len() + i, t.Offset(offset)})
	}
	b.content.WriteString(content)
}

// Text is what has been appended.
func (b *Builder) Text() Text {
	return Text{Content: b.content.String(), File: b.file, anchors: b.anchors}
}

// Replace returns the text with each span, a start and an end in order, replaced by what with returns for it.
func (t Text) Replace(spans [][]int, with func(old string) string) Text {
	var b Builder
	at := 0
	for _, span := range spans {
		b.Copy(t.Cut(at, span[0]))
		b.Put(with(t.Content[span[0]:span[1]]), t, span[0])
		at = span[1]
	}
	b.Copy(t.Cut(at, len(t.Content)))
	return b.Text()
}
