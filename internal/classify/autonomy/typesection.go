package autonomy

import (
	"regexp"
	"strings"
	"sync"
)

// The inline form is sought in the whole text before the block form.
var typeForms = sync.OnceValue(func() []*regexp.Regexp {
	const heading = `(?m)^[ \t]*(#{1,6}[ \t]*type)[ \t]*`
	return []*regexp.Regexp{
		regexp.MustCompile(heading + `:[ \t]*(afk|hitl)\b`),
		regexp.MustCompile(heading + `\r?\n(?:[ \t]*\r?\n)*[ \t]*(afk|hitl)[ \t]*\r?$`),
	}
})

// typeSection reads the legacy "## Type" section of a lower-case description.
func typeSection(folded string) (Class, span) {
	if !strings.Contains(folded, string(AFK)) && !strings.Contains(folded, string(HITL)) {
		return "", span{}
	}
	for _, form := range typeForms() {
		if at := form.FindStringSubmatchIndex(folded); at != nil {
			if folded[at[4]:at[5]] == string(AFK) {
				return AFK, span{at[2], at[5]}
			}
			return HITL, span{at[2], at[5]}
		}
	}
	return "", span{}
}
