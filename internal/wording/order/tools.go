package order

import (
	"strings"

	"github.com/sweepd/sweepd/internal/text/words"
	"github.com/sweepd/sweepd/internal/wording/english"
	"github.com/sweepd/sweepd/internal/wording/passage"
)

// guardedTools are those that a runtime may withhold, and whose names are no ordinary words.
const guardedTools = "web_search web_fetch web_extract google_web_search execute_code WebSearch WebFetch"

// toolsIn reads "Use web_search to find the price" and "Call `mcp__stock__list`".
func toolsIn(p *passage.Passage) (found []Found) {
	for i := 1; i < len(p.Tokens); i++ {
		first := i
		for p.Has(i+1, english.Joined) {
			i++
		}
		at := english.Range{Start: p.Tokens[first].Start, End: p.Tokens[i].End}
		name := p.Text[at.Start:at.End]
		isOfAServer := strings.HasPrefix(name, "mcp__") && strings.Count(name, "__") > 1 && !strings.HasSuffix(name, "_")
		if (isOfAServer || words.Listed(guardedTools, name)) && ordersTool(p, first) {
			found = append(found, placed(p, Found{Command: name, Range: at, Kind: Tool}))
		}
	}
	return found
}

// readsIn reads "Read references/sizes.md" and "Follow ~/notes/steps.md", for the files that may lie outside the job's folder.
func readsIn(p *passage.Passage) (found []Found) {
	for i := 1; i < len(p.Tokens); i++ {
		name := p.Spelling(i)
		folder, _, isPath := strings.Cut(name, "/")
		isElsewhere := isPath && (folder == "" || words.Listed("~ references assets templates", folder)) && isDocument(name)
		if isElsewhere && says(p, i-1, i, "read open load follow") && p.Mood(i-1) == english.Order && p.Judge(english.Order, false) == "" {
			found = append(found, placed(p, Found{Command: name, Range: p.Tokens[i].Range, Kind: Read}))
		}
	}
	return found
}

func ordersTool(p *passage.Passage, i int) bool {
	verb := i - 1
	if says(p, verb, i, "the your") {
		verb--
	}
	start, _ := p.ClauseAt(i)
	isUsed := says(p, verb, verb+1, "use call invoke run") && p.Mood(verb) == english.Order
	isMeans := says(p, verb, verb+1, "with using via") && p.Mood(start) == english.Order && p.UseMood(i) != english.Prohibition
	return (isUsed || isMeans) && !says(p, i-3, i, examples) && p.Judge(english.Order, false) == ""
}
