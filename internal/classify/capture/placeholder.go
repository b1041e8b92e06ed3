package capture

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
)

var (
	// slot is a place that a template leaves to be filled in, whatever it holds.
	slot = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?s)\{\{.*?\}\}|\{%.*?%\}|<%.*?%>|<!--.*?-->|\$\{[^}\n]*\}|\{[\pL_][\pL\pN_. -]*\}|\$[A-Z_]{3,}|%[A-Z_]{3,}%|_{3,}`)
	})
	// invitation is what a template says to its writer. Brackets alone prove nothing: "[call the dentist]" is a capture.
	invitation = sync.OnceValue(func() *regexp.Regexp {
		const (
			thing = `(?:tasks?|notes?|text|titles?|ideas?|thoughts?|descriptions?|content|` +
				`items?|captures?|requests?|details|summary|date|name|todos?|messages?)`
			verb   = `(?:add|insert|enter|write|type|put|paste|describe|capture|jot down|fill in|replace (?:this |me )?with)`
			owned  = `(?:(?:your|the|an?|new|first|quick|short|brief|action) )*(?:` + thing + ` )?` + thing
			inSlot = `(?:(?:` + verb + ` )?` + owned + `(?: goes| go)?(?: here| below)?|` +
				`(?:insert|enter|describe|fill in|your) [^\]>)\n]*|placeholder|todo|tbd)`
			onALine = `(?:(?:` + verb + ` )?` + owned + ` (?:go |goes )?(?:here|below)|(?:write|type|start typing)(?: something)? here|placeholder(?: text)?|` +
				`lorem ipsum.*|tbd|todo|untitled|replace (?:this|me)(?: (?:text )?with your .*)?)`
		)
		return regexp.MustCompile(`(?i)[\[<(] ?` + inSlot + `[. …]*[\]>)]|(?:^|: )[-*_>#\[\]\d. ]*` + onALine + `[*_.…! ]*$`)
	})
	// frame is what stands around a slot: a short heading or label, a list mark, a box to tick.
	frame = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^[-*>#\d. ]*(?:\[[ x]?\] *)?[*_]*(?:(?:\pL+ )?\pL+[*_]*:|(?:quick |daily |new |next |action )?` +
			`(?:capture|inbox|tasks?|notes?|ideas?|to-?dos?|title|summary|details|context|steps|items|description|date|tags)\b)?`)
	})
)

// isOnlyPlaceholders reports whether text is a template that nobody filled in.
func isOnlyPlaceholders(text string) bool {
	if len(text) > scoredBytes {
		return false
	}
	const mark = "\x00"
	found := false
	for line := range strings.Lines(slot().ReplaceAllString(text, mark)) {
		line = invitation().ReplaceAllStringFunc(strings.TrimSpace(line), func(match string) string {
			if strings.HasPrefix(match, ":") {
				return ":" + mark
			}
			return mark
		})
		found = found || strings.Contains(line, mark)
		if strings.ContainsFunc(frame().ReplaceAllString(line, ""), func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
			return false
		}
	}
	return found
}
