package pattern

import "github.com/sweepd/sweepd/internal/wording/english"

// Coverage tells which tokens of one sentence lie within a match. However often it is asked,
// it tries a pattern once at each token. Its zero value is ready for use.
type Coverage struct{ patterns map[*Pattern]*covered }

// covered is what is known of one pattern, for the tokens before tried.
type covered struct {
	tried  int
	tokens []bool
}

// Covers reports whether some match of p includes token i. s must be the same in every call.
func (c *Coverage) Covers(p *Pattern, s *english.Sentence, i int) bool {
	if c.patterns == nil {
		c.patterns = map[*Pattern]*covered{}
	}
	known := c.patterns[p]
	if known == nil {
		known = &covered{}
		c.patterns[p] = known
	}
	for opening := p.opening(); known.tried <= i; known.tried++ {
		if !opening.allows(&s.Tokens[known.tried]) {
			continue
		}
		hit, ok := p.MatchAt(s, known.tried)
		if !ok {
			continue
		}
		if known.tokens == nil {
			if !p.HoldsAround(s) {
				known.tried = len(s.Tokens)
				break
			}
			known.tokens = make([]bool, len(s.Tokens))
		}
		for k := known.tried; k < hit.End; k++ {
			known.tokens[k] = true
		}
	}
	return known.tokens != nil && known.tokens[i]
}
