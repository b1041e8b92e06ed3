package english

import (
	"iter"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// longestSentence, in tokens, bounds the cost of matching one.
const longestSentence = 160

// Splitter cuts text into sentences. It reuses its buffers, so each goroutine needs its own.
type Splitter struct {
	lexicon *Lexicon
	pair    [2]Sentence

	text     string
	at, end  int
	current  *Sentence
	code     Range
	codeEnd  int
	quoteEnd int
	pending  Shape
	// unmatched has a bit for each length of backtick run that has no closer left.
	unmatched uint64
}

// NewSplitter returns a Splitter that knows the lexicon's words.
func (l *Lexicon) NewSplitter() *Splitter { return &Splitter{lexicon: l} }

// Sentences yields the sentences of text[within.Start:within.End], reading through emphasis, links and wrapped lines.
func (p *Splitter) Sentences(text string, within Range) iter.Seq[*Sentence] {
	return func(yield func(*Sentence) bool) {
		p.text, p.at, p.end = text, within.Start, within.End
		p.code, p.codeEnd, p.quoteEnd, p.pending, p.unmatched = Range{}, 0, 0, 0, 0
		var previous *Sentence
		for turn := 0; p.at < p.end; {
			s := &p.pair[turn]
			*s = Sentence{Text: text, Tokens: s.Tokens[:0], Links: s.Links[:0], Previous: previous, g: &p.lexicon.g, clauses: s.clauses[:0]}
			p.current = s
			for p.at < p.end && len(s.Tokens) < longestSentence && !p.step() {
			}
			if len(s.Tokens) == 0 {
				continue
			}
			if previous != nil {
				previous.Previous = nil
			}
			if !yield(s) {
				return
			}
			previous, turn = s, 1-turn
		}
	}
}

// step reads what stands at p.at and reports whether it ends the sentence.
func (p *Splitter) step() (ends bool) {
	if p.codeEnd > 0 && p.at >= p.code.End {
		p.at, p.code, p.codeEnd = max(p.at, p.codeEnd), Range{}, 0
		return false
	}
	c := p.text[p.at]
	switch {
	case c == ' ' || c == '\t':
		p.at++
	case byteKinds[c] == letter || byteKinds[c] == digit || p.startsSymbol():
		return p.readChunk()
	case c == '\n':
		p.at++
		p.pending |= startsLine
	case c >= utf8.RuneSelf:
		return p.readRune()
	case c == '\x1b':
		p.at += colourCodeSize(p.text[p.at:p.end])
	case p.codeEnd > 0:
		p.at++
	default:
		return p.readMark(c)
	}
	return false
}

// colourCodeSize is the length of the terminal escape, such as ESC[31m, that text starts with.
func colourCodeSize(text string) int {
	rest, ok := strings.CutPrefix(text[1:], "[")
	if rest = strings.TrimLeft(rest, digits+";"); !ok || rest == "" {
		return 1
	}
	return len(text) - len(rest) + 1
}

func (p *Splitter) readMark(c byte) (ends bool) {
	rest := p.text[p.at:p.end]
	switch c {
	case '`':
		p.openCode()
	case '.', '!', '?':
		return p.readStop(c)
	case ',', ';', ':', '(', ')':
		p.punctuation(string(c), 1)
	case '"':
		p.readQuote(1, `"`)
	case '\'':
		p.readQuote(1, "'")
	case '&':
		p.emit(p.at, p.at+1, p.lexicon.words["and"], 0)
		p.at += len(rest) - len(strings.TrimLeft(rest, "&"))
	case '|':
		p.emit(p.at, p.at+1, unknown, Symbol)
		p.at++
	case '-', '=':
		if strings.HasPrefix(rest, "-->") {
			p.at += len("-->")
			return true
		}
		size := max(1, len(rest)-len(strings.TrimLeft(rest, "-=>")))
		if c == '=' && size == 1 || len(p.current.Tokens) == 0 {
			p.at += size
		} else {
			p.punctuation("-", size)
		}
	case '[':
		p.at++
		if len(rest) > 2 && rest[2] == ']' && rest[1]|0x20 == 'x' {
			p.at += 2
		}
	case ']':
		p.readLink(rest)
	case '<':
		return p.readTag(rest)
	default:
		p.at++
	}
	return false
}

func (p *Splitter) readRune() (ends bool) {
	r, size := utf8.DecodeRuneInString(p.text[p.at:p.end])
	switch {
	case isUnspaced(r):
		p.emit(p.at, p.at+size, p.lookUp(p.text[p.at:p.at+size]), 0)
		p.at += size
	case unicode.IsLetter(r):
		return p.readChunk()
	case p.codeEnd > 0, r == '–' && p.at > 0 && unicode.IsDigit(rune(p.text[p.at-1])): // "steps 7–8" is a range, not a break
		p.at += size
	case r == '，':
		p.punctuation(",", size)
	case strings.ContainsRune("—–→⇒➜", r):
		p.punctuation("-", size)
	case strings.ContainsRune("❌🚫✗✘", r), r == '⛔' && !opensWithCheckpoint(p.text[p.at+size:p.end]):
		p.emit(p.at, p.at+size, p.lexicon.words["never"], 0)
		p.at += size
		p.punctuation(":", 0)
	case unicode.Is(unicode.Sc, r):
		p.emit(p.at, p.at+size, p.lexicon.words["money"], Symbol)
		p.at += size
	case r == '“':
		p.readQuote(size, "”")
	case r == '‘':
		p.readQuote(size, "’")
	default:
		p.at += size
		return r == '。' || r == '•' || r == '…'
	}
	return false
}

// opensWithCheckpoint tells "⛔ STOP: ask first", where the sign calls for attention, from "⛔ ask first", where it forbids.
func opensWithCheckpoint(text string) bool {
	text = strings.TrimLeft(text, " *_\ufe0f")
	labels := []string{"STOP", "HALT", "CHECKPOINT", "GATE", "BLOCKING", "MANDATORY"}
	return slices.ContainsFunc(labels, func(label string) bool { return strings.HasPrefix(text, label) })
}

func (p *Splitter) readStop(c byte) (ends bool) {
	s := p.current
	if c == '?' {
		p.punctuation("?", 1)
	} else {
		p.at++
	}
	last := len(s.Tokens) - 1
	if c == '.' && last >= 0 && s.Tokens[last].Word.is(s.g.abbreviation) {
		return false
	}
	if p.at >= p.quoteEnd {
		return p.at >= p.end || p.text[p.at] != '`'
	}
	// Inside a quotation only the closing stop counts, and only before a capital.
	after := strings.TrimLeft(p.text[p.quoteEnd:p.end], " \n*")
	return p.quoteEnd-p.at <= len("”") && after != "" && after[0] >= 'A' && after[0] <= 'Z'
}

func (p *Splitter) readQuote(size int, closer string) {
	const longestQuote = 400
	opens := p.at >= p.quoteEnd && (p.at == 0 || byteKinds[p.text[p.at-1]] != letter && byteKinds[p.text[p.at-1]] != digit)
	p.at += size
	for from, limit := p.at, min(p.end, p.at+longestQuote); opens; {
		i := strings.Index(p.text[from:limit], closer)
		if i < 0 {
			return
		}
		if from += i + len(closer); from >= p.end || byteKinds[p.text[from]] != letter {
			p.quoteEnd = from
			return
		}
	}
}

func (p *Splitter) openCode() {
	run := func(at int) int { return p.end - at - len(strings.TrimLeft(p.text[at:p.end], "`")) }
	size := run(p.at)
	p.at += size
	if size > 63 || p.unmatched&(1<<size) != 0 {
		return
	}
	for from := p.at; ; from += run(from) {
		i := strings.IndexByte(p.text[from:p.end], '`')
		if i < 0 {
			p.unmatched |= 1 << size
			return
		}
		if from += i; run(from) == size {
			p.code, p.codeEnd = Range{p.at, from}, from+size
			return
		}
	}
}

func (p *Splitter) readLink(rest string) {
	const longestLink = 1000
	p.at++
	if !strings.HasPrefix(rest, "](") {
		return
	}
	depth := 0
	for i := 1; i < min(len(rest), longestLink) && rest[i] != '\n' && rest[i] != '['; i++ {
		switch rest[i] {
		case '(':
			depth++
		case ')':
			if depth--; depth == 0 {
				p.current.Links = append(p.current.Links, Range{p.at + 1, p.at + i - 1})
				p.at += i
				return
			}
		}
	}
}

// readTag steps over a tag without attributes. A comment, a break or a tag that starts a line ends the sentence.
func (p *Splitter) readTag(rest string) (ends bool) {
	if strings.HasPrefix(rest, "<!--") {
		p.at += len("<!--")
		return true
	}
	end := strings.IndexAny(rest[1:min(len(rest), 40)], "<> \n:@")
	if end < 1 || rest[1+end] != '>' {
		p.at++
		return false
	}
	p.at += end + 2
	return p.pending&startsLine != 0 || strings.HasPrefix(rest, "<br") || strings.HasPrefix(rest, "<li") || strings.HasPrefix(rest, "</p")
}

func (p *Splitter) punctuation(text string, size int) {
	p.emit(p.at, p.at+size, p.lexicon.words[text], Punctuation)
	p.at += size
}

func (p *Splitter) emit(start, end int, word *Word, shape Shape) {
	if p.codeEnd > 0 {
		shape |= InCode
	}
	if start < p.quoteEnd {
		shape |= Quoted
	}
	p.current.Tokens = append(p.current.Tokens, Token{Range{start, end}, word, shape | p.pending, p.code})
	p.pending = 0
}

var grammarOnly = sync.OnceValue(NewLexicon)

// Sentences yields the sentences of text as written, each with the blanks before it and the mark that ends it.
func Sentences(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		splitter, start := grammarOnly().NewSplitter(), 0
		for range splitter.Sentences(text, Range{End: len(text)}) {
			if !yield(text[start:splitter.at]) {
				return
			}
			start = splitter.at
		}
	}
}

// CutSentence splits text after its first sentence.
func CutSentence(text string) (first, rest string) {
	for first := range Sentences(text) {
		return first, text[len(first):]
	}
	return text, ""
}
