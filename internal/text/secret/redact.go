package secret

// Redact masks whatever has the shape of a credential or stands in the place of one, which is more than Find returns.
// The result has the same length in bytes and the same lines, so offsets into text still hold.
func Redact(text string) string { return mask(text, append(Find(text), suspects(text)...)) }

// RedactFound is Redact for just what Find returns. It is for text that goes into a fingerprint, which must not
// change when masking grows wider. Pass such text through Redact before it is shown.
func RedactFound(text string) string { return mask(text, Find(text)) }

func mask(text string, spans []Span) string {
	if len(spans) == 0 {
		return text
	}
	masked := []byte(text)
	for _, span := range spans {
		for i := span.Start; i < span.End; i++ {
			if masked[i] != '\n' && masked[i] != '\r' {
				masked[i] = '*'
			}
		}
	}
	return string(masked)
}

// suspects returns what is masked without being reported. The spans may overlap.
func suspects(text string) []Span {
	s := search{text: text}
	for at := 0; at < len(text); {
		if !isTokenByte[text[at]] {
			s.passMark(at)
			at++
			continue
		}
		if last := len(s.spans) - 1; last >= 0 && s.spans[last].Start <= at && at < s.spans[last].End {
			at = s.spans[last].End
			continue
		}
		start := at
		at = s.skip(at, len(text), isToken)
		s.atShape(start, at)
		s.atAddress(at)
		s.atCommand(start, at)
		s.atName(start, at)
		s.atRandomWord(start, at)
		s.previous = text[start:at]
	}
	return s.spans
}

// search goes through a text word by word. Each of its at methods is given a word, and masks what that word introduces.
type search struct {
	text  string
	spans []Span
	// previous is the word before, and passwordFlag that of the program whose arguments are being read.
	previous     string
	passwordFlag flag
}

// longestValue bounds each look ahead, so that the search takes linear time. A longer value is masked to the end of its word.
const longestValue = 1 << 10

func (s *search) mask(start, end int) {
	if start < end {
		s.spans = append(s.spans, Span{Start: start, End: end})
	}
}

// skip returns the first offset from at up to limit whose byte does not fit.
func (s *search) skip(at, limit int, fits func(byte) bool) int {
	for limit = min(limit, len(s.text)); at < limit && fits(s.text[at]); {
		at++
	}
	return at
}

// ahead is the rest of the line from at, within the bound.
func (s *search) ahead(at int) string {
	return s.text[at:s.skip(at, at+longestValue, func(c byte) bool { return c != '\n' && c != '\r' })]
}
