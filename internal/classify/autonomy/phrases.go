package autonomy

import (
	"regexp"
	"strings"
	"sync"
)

// A phrase is literal and blind to negation on purpose: a wrong HITL is seen and corrected.
type phrase struct {
	// keyword is in every match, so the pattern runs only on text that holds it.
	keyword string
	pattern func() *regexp.Regexp
}

type phraseGroup struct {
	class   Class
	meaning string
	phrases []phrase
}

var phraseGroups = sync.OnceValue(func() []phraseGroup {
	const target = `(?:infrastructure|infra|server|cluster)`
	return []phraseGroup{
		{HITL, "a person is needed", []phrase{
			newPhrase("human", `requires? (?:a )?human|human (?:sign-?off|approval|judgement|decision)`),
			newPhrase("manual ", `manual (?:step|action|intervention)`),
			newPhrase("visual", `visual(?:ly)? (?:review|inspect|verify)`),
			newPhrase("stakeholder ", `stakeholder (?:sign-?off|approval)`),
			newPhrase("credential", `credentials? (?:setup|rotation|provisioning)`),
			newPhrase("secret", `secrets? (?:setup|rotation|provisioning)`),
			newPhrase("provisioning", `provisioning\b(?s:.{0,40})\b`+target+`|`+target+`\b(?s:.{0,40})\bprovisioning`),
			newPhrase("provision", `provision\b[^.]{0,40}\b`+target),
		}},
		{AFK, "no person is needed", []phrase{
			newPhrase("no human ", `no human (?:action|input|review|intervention|judgement)`),
		}},
		{AFK, "a machine can check the result", []phrase{
			newPhrase("machine-checkable", `machine-checkable`),
			newPhrase("automated ", `automated (?:tests?|checks?|verification)`),
		}},
	}
})

func newPhrase(keyword, pattern string) phrase {
	return phrase{keyword, sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b(?:` + pattern + `)\b`) })}
}

func (g phraseGroup) find(folded string) (span, bool) {
	for _, phrase := range g.phrases {
		if !strings.Contains(folded, phrase.keyword) {
			continue
		}
		if at := phrase.pattern().FindStringIndex(folded); at != nil {
			return span{at[0], at[1]}, true
		}
	}
	return span{}, false
}
