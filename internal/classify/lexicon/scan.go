package lexicon

import "slices"

// Hit is one match of one pattern.
type Hit[T any] struct {
	Meaning T
	// Pattern numbers the pattern within its lexicon, to tell a repeat from new evidence.
	Pattern    int
	Start, End int
}

// A word's key is its characters as a number in this base: exact up to eleven, a hash beyond.
const (
	keyBase   = 41
	firstCode = 1
	digitCode = 28
	numberKey = 40
)

// codes gives each byte of a word its digit in the key, and every other byte 0.
var codes = func() (table [256]uint8) {
	for i := range uint8(26) {
		table['a'+i], table['A'+i] = firstCode+i, firstCode+i
	}
	table['_'] = digitCode - 1
	for i := range uint8(10) {
		table['0'+i] = digitCode + i
	}
	return table
}()

func keyOf(spelling string) (key uint64) {
	if spelling == "#" {
		return numberKey
	}
	for i := range len(spelling) {
		key = key*keyBase + uint64(codes[spelling[i]])
	}
	return key
}

// A partial is a pattern that has matched up to, but not including, step next.
type partial struct {
	next  int32
	gap   int8
	start int
}

// Scan calls visit for each match, in the order in which the matches end.
func (l *Lexicon[T]) Scan(text string, visit func(Hit[T])) {
	var store [2][12]partial
	open, spare := store[0][:0], store[1][:0]
	opensClause := true
	for i := 0; i < len(text); {
		code := codes[text[i]]
		if code == 0 {
			if text[i] != ' ' {
				clause, sentence := boundary(text, i)
				opensClause = opensClause || clause
				if sentence {
					open = open[:0]
				}
			}
			i++
			continue
		}
		start, key := i, uint64(code)
		for i++; i < len(text) && codes[text[i]] != 0; i++ {
			key = key*keyBase + uint64(codes[text[i]])
		}
		if code >= digitCode {
			key = numberKey
		}
		id := l.slotFor(key).word
		if id == 0 && len(open) == 0 {
			opensClause = false
			if i < len(text) && text[i] == ' ' {
				i++
			}
			continue
		}
		w := &l.words[id]
		spare = spare[:0]
		for _, p := range open {
			if slices.Contains(w.continues, p.next) {
				spare = l.advance(spare, p.next, p.start, i, visit)
			} else if p.gap > 0 {
				p.gap--
				spare = append(spare, p)
			}
		}
		for _, first := range w.starts {
			if opensClause || !l.steps[first].opensClause {
				spare = l.advance(spare, first, start, i, visit)
			}
		}
		open, spare = spare, open
		opensClause = w.joins
	}
}

// advance moves past a step that matched, to a hit or to the pattern's next step.
func (l *Lexicon[T]) advance(open []partial, matched int32, start, end int, visit func(Hit[T])) []partial {
	if s := l.steps[matched]; s.last {
		visit(Hit[T]{l.meanings[s.pattern], int(s.pattern), start, end})
		return open
	}
	return append(open, partial{matched + 1, l.steps[matched+1].gap, start})
}

// boundary says what the punctuation at offset i ends. A lone line end may be mere wrapping.
func boundary(text string, i int) (clause, sentence bool) {
	next := byte(' ')
	if i+1 < len(text) {
		next = text[i+1]
	}
	switch text[i] {
	case '.', '!', '?', ';':
		return next <= ' ', next <= ' '
	case '\n':
		return true, codes[next] == 0 && next != ' ' || codes[next] >= digitCode
	case ',', ':', '|':
		return true, false
	}
	return false, false
}

// CountWords counts the words of text as Scan sees them.
func CountWords(text string) (count int) {
	for i := range len(text) {
		if codes[text[i]] != 0 && (i == 0 || codes[text[i-1]] == 0) {
			count++
		}
	}
	return count
}
