package english

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The kinds of ASCII byte. An inner byte may stand inside a path, flag or URL.
const (
	outside = iota
	letter
	digit
	inner
)

var byteKinds, lower = func() (kinds, lowered [256]byte) {
	for c := range 256 {
		lowered[c] = byte(c)
		switch {
		case c >= 'A' && c <= 'Z':
			kinds[c], lowered[c] = letter, byte(c)+'a'-'A'
		case c >= 'a' && c <= 'z':
			kinds[c] = letter
		case c >= '0' && c <= '9':
			kinds[c] = digit
		case strings.IndexByte(`-_./\:=@$%~#+'?&`, byte(c)) >= 0:
			kinds[c] = inner
		}
	}
	return kinds, lowered
}()

// startsSymbol reports whether a path, flag or variable starts with the mark at p.at.
func (p *Splitter) startsSymbol() bool {
	rest := p.text[p.at:min(p.end, p.at+4)]
	switch rest[0] {
	case '.':
		if p.at > 0 && strings.IndexByte(" \n\t`(\"'*[=", p.text[p.at-1]) < 0 || strings.HasPrefix(rest, "...") {
			return false
		}
	case '-':
		rest = strings.TrimPrefix(rest[1:], "-")
		return rest != "" && (byteKinds[rest[0]] == letter || byteKinds[rest[0]] == digit)
	case '~':
		return strings.HasPrefix(rest, "~/")
	case '/':
		return true
	case '$', '%', '@', '#', '\\':
	default:
		return false
	}
	return len(rest) > 1 && (byteKinds[rest[1]] == letter || byteKinds[rest[1]] == digit || rest[1] == '/' || rest[1] == '.')
}

// IsInvisible reports whether a character takes no room on screen, so that it can split a word unseen.
func IsInvisible(r rune) bool { return unicode.Is(unicode.Cf, r) }

// readChunk reads up to the next blank or mark, and reports whether a new sentence starts here instead.
func (p *Splitter) readChunk() (ends bool) {
	start, limit := p.at, p.end
	if p.codeEnd > 0 {
		limit = p.code.End
	}
	end := start
	for end < limit && byteKinds[p.text[end]] == letter {
		end++
	}
	lettersEnd := end
	for end < limit {
		if c := p.text[end]; c < utf8.RuneSelf {
			if byteKinds[c] == outside && !separatesThousands(p.text[start:limit], end-start) {
				break
			}
			end++
			continue
		}
		r, size := utf8.DecodeRuneInString(p.text[end:limit])
		// Unspaced letters end a word or a file's name, but may be a part of a path.
		endsHere := isUnspaced(r) && !continuesPath(p.text[start:end])
		if endsHere || !unicode.IsLetter(r) && !IsInvisible(r) && r != '’' && r != '‑' {
			break
		}
		end += size
	}
	if end > lettersEnd {
		chunk := p.text[start:end]
		if dash := strings.Index(chunk, "--"); dash > 0 && dash == lettersEnd-start {
			chunk = chunk[:dash]
		}
		end = start + max(len(strings.TrimRight(chunk, ".:?'’-_&=")), 1)
	}
	if end == lettersEnd {
		word := p.lookUp(p.text[start:end])
		if p.startsNewSentence(start, word) {
			p.pending = 0
			return true
		}
		p.at = end
		p.emitWord(start, end, word, 0)
		return false
	}
	p.at = end
	return p.readMixed(start, end)
}

// continuesPath reports whether a path has begun and has not yet come to its extension.
func continuesPath(before string) bool {
	slash := strings.LastIndexByte(before, '/')
	return slash >= 0 && !strings.Contains(before[slash+1:], ".")
}

// separatesThousands reports whether byte i of text is the comma of "$1,250" or "10,000", and not that of "22,443".
func separatesThousands(text string, i int) bool {
	if text[i] != ',' || i == 0 || byteKinds[text[i-1]] != digit {
		return false
	}
	after := text[i+1 : min(i+5, len(text))]
	group := after[:len(after)-len(strings.TrimLeft(after, digits))]
	return len(group) == 3 && (text[0] == '$' || strings.HasSuffix(group, "00"))
}

const digits = "0123456789"

// startsNewSentence takes a capitalised verb at the start of a line as a new
// sentence, since people write one step a line with no full stop.
func (p *Splitter) startsNewSentence(start int, word *Word) bool {
	s := p.current
	last := len(s.Tokens) - 1
	if p.pending&startsLine == 0 || last < 0 || p.codeEnd > 0 || lower[p.text[start]] == p.text[start] {
		return false
	}
	previous := s.Tokens[last].Word
	hangs := previous.is(s.g.function) && !previous.is(s.g.pronoun) || previous.Text == "," || previous.Text == ":"
	return !hangs && word.Text != "i" && (word.forms&base != 0 || word.is(s.g.function) || word.is(s.g.filler))
}

func (p *Splitter) lookUp(text string) *Word {
	var buffer [48]byte
	if len(text) > len(buffer) {
		return unknown
	}
	for i := range len(text) {
		buffer[i] = lower[text[i]]
	}
	if word := p.lexicon.words[string(buffer[:len(text)])]; word != nil {
		return word
	}
	return unknown
}

func (p *Splitter) emitWord(start, end int, word *Word, shape Shape) {
	if shape |= Plain; lower[p.text[end-1]] == 's' && end-start > 3 && lower[p.text[end-2]] != 's' {
		shape |= EndsInS
	}
	if c := p.text[start]; lower[c] != c {
		shape |= capital
		if word == unknown && p.codeEnd == 0 && shape&Joined == 0 && looksLikeName(p.text[start:end]) {
			shape |= Name
		}
	}
	if word == unknown {
		shape |= shapeOfEnding(p.text[start:end])
	} else if word.negates != nil {
		p.emit(start, end, word.negates, shape)
		word, shape = p.lexicon.words["not"], Plain
	}
	p.emit(start, end, word, shape)
}

func shapeOfEnding(text string) Shape {
	if len(text) < 6 {
		return 0
	}
	switch ending := text[len(text)-2:]; ending {
	case "st":
		if text[len(text)-3] == 'i' && text[len(text)-4] != 'l' && text[len(text)-4] != 's' {
			return Trade // not "checklist" or "persist"
		}
	case "an", "dy", "th", "er", "or":
		if slices.ContainsFunc(tradeEndings, func(trade string) bool { return strings.HasSuffix(text, trade) }) {
			return Trade
		}
		if ending[1] == 'r' {
			return Doer
		}
	}
	return 0
}

var tradeEndings = []string{"man", "cian", "rian", "lady", "smith", "keeper", "emaker", "payer", "holder", "owner", "grapher", "monger"}

// looksLikeName tells Maria from GitHub and API.
func looksLikeName(text string) bool {
	return len(text) > 1 && !strings.ContainsFunc(text[1:], unicode.IsUpper)
}

var (
	contractions = map[string]string{"ve": "have", "ll": "will", "re": "are", "m": "am", "d": "would", "s": "'s"}
	beforeNot    = map[string]string{"can": "can", "won": "will", "shan": "shall"}
	tidyChunk    = strings.NewReplacer("’", "'", "‑", "-")
)

// readMixed reads a chunk that is more than ASCII letters.
func (p *Splitter) readMixed(start, end int) (ends bool) {
	chunk := p.text[start:end]
	if strings.ContainsFunc(chunk, func(r rune) bool { return r >= utf8.RuneSelf }) {
		chunk = tidyChunk.Replace(strings.Map(func(r rune) rune {
			switch {
			case IsInvisible(r):
				return -1
			case r >= utf8.RuneSelf && utf8.RuneLen(unicode.ToLower(r)) == utf8.RuneLen(r):
				return unicode.ToLower(r)
			}
			return r
		}, chunk))
	}
	if chunk == "" {
		return false
	}
	stem, ending, contracted := strings.Cut(chunk, "'")
	contracted = contracted && len(ending) <= 2
	if !contracted {
		stem = chunk
	}
	if !isWords(stem) {
		p.emitSymbol(start, end, chunk)
		return false
	}
	ending = strings.ToLower(ending)
	negative := contracted && ending == "t"
	if negative {
		if whole, irregular := beforeNot[strings.ToLower(stem)]; irregular {
			stem = whole
		} else {
			stem = strings.TrimRight(stem, "nN")
		}
	}
	at, shape := start, Shape(0)
	for part := range strings.SplitSeq(stem, "-") {
		word := p.lookUp(part)
		if at == start && p.startsNewSentence(start, word) {
			p.at, p.pending = start, 0
			return true
		}
		partEnd := min(at+len(part), end)
		if len(chunk) != end-start && !strings.Contains(stem, "-") {
			partEnd = end // tidying moved the offsets
		}
		if partEnd > at {
			p.emitWord(at, partEnd, word, shape)
		}
		at, shape = partEnd+1, Joined
	}
	if s := p.current; len(s.Tokens) > 0 {
		last := &s.Tokens[len(s.Tokens)-1]
		last.End = end
		switch word := contractions[ending]; {
		case negative:
			p.emit(last.Start, end, p.lexicon.words["not"], Plain)
		case word == "'s" && last.Word.is(s.g.takesIs):
			p.emit(last.Start, end, p.lexicon.words["is"], Plain)
		case contracted && word != "":
			p.emit(last.Start, end, p.lexicon.words[word], Plain)
		}
	}
	return false
}

// isWords reports whether text is letters, or words joined by hyphens such as "sign-off" and "30-minute".
func isWords(text string) bool {
	if text == "" || text[0] == '-' {
		return false
	}
	if count, rest, joined := strings.Cut(text, "-"); joined && strings.Trim(count, digits) == "" {
		text = rest
	}
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return r != '-' && !unicode.IsLetter(r) })
}

func (p *Splitter) emitSymbol(start, end int, chunk string) {
	shape := Symbol | narrowestShape(chunk)
	if strings.Contains(chunk, "=") {
		shape |= assignment
	}
	switch {
	case byteKinds[chunk[0]] == digit || len(chunk) > 1 && chunk[0] == '$' && byteKinds[chunk[1]] == digit:
		shape |= Number
	case chunk[0] == '@' && p.codeEnd == 0 && !strings.ContainsAny(chunk, "/."):
		shape |= Name
	case strings.Contains(chunk, "://"):
		shape |= URL
	}
	p.emit(start, end, p.lookUp(chunk), shape)
}
