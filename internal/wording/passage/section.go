package passage

import (
	"slices"
	"strings"
	"unicode"

	"github.com/sweepd/sweepd/internal/text/markdown"
	"github.com/sweepd/sweepd/internal/wording/english"
)

// Spot says what it takes for a job that uses a file to come to one passage of it. The zero value is on every job's path.
type Spot struct {
	// Aside marks a section beside the workflow, such as setup, troubleshooting or one topic of a handbook.
	Aside bool
	// Topics has a line of stems for each heading above. A job that names most of a line goes through the section all the same.
	Topics string
	// Flags, between blanks, are the arguments of which one must be passed to the script.
	Flags string
}

// Each is the start of a word in a heading.
var (
	// chores are passed by unless they are the job's work, and asides always.
	chores = strings.Fields("setup install maintenance upgrad migrat recovery troubleshoot debug onboarding")
	asides = strings.Split(`set up,setting up,prerequisite,requirement,dependencies,getting started,first time,first run,one time,initializ,initialis,`+
		`configuration,configuring,authentication,uninstall,pitfall,gotcha,caveat,known issue,common issue,common mistake,common error,common problem,`+
		`limitation,faq,reference,resources,see also,related,further reading,example,interactive,manual mode,manual run,maintaining,extending,adding,`+
		`customiz,contributing,changelog,history,lessons,tips,cheat sheet,when to use,roadmap,future`, ",")
	workflows = strings.Split(`workflow,step,phase,stage,procedure,process,instruction,task,execution,run,usage,how to,how it works,what to do,`+
		`quick start,pipeline,flow,checklist,protocol,routine,cron,schedul,daily,nightly,weekly,output,deliver,final,finish`, ",")
)

// handbookSections is where a page stops being one procedure. Past it, a section must show that it is the job's.
const handbookSections = 6

// SpotAt places an offset of the passage in its file.
func (p *Passage) SpotAt(offset int) Spot {
	r := p.reader
	if r.language == Shell {
		return Spot{Flags: strings.Join(r.outlined().FlagsFor(offset), " ")}
	}
	block := &r.doc.Blocks[p.block]
	if block.LeadIn != markdown.None && isLabel(p.LeadIn()) {
		if spot := spotUnder(wordsOf(p.LeadIn())); spot.Aside {
			return spot
		}
	}
	at := block.Heading
	if block.Kind == markdown.Heading {
		at = p.block
	}
	var above [][]string
	for ; at != markdown.None && !r.isTitle(at); at = r.doc.Blocks[at].Heading {
		words := r.wordsAt(at)
		if spot := spotUnder(words); spot.Aside {
			return spot
		}
		above = append(above, words)
	}
	if above == nil || slices.ContainsFunc(above, isWorkflow) || r.sections() < handbookSections {
		return Spot{}
	}
	return Spot{Aside: true, Topics: r.topicsOf(above)}
}

func (r *Reader) isTitle(heading int) bool { return heading == 0 && r.doc.Blocks[0].Level == 1 }

func (r *Reader) wordsAt(heading int) []string {
	return wordsOf(r.doc.Text[r.doc.Blocks[heading].Start:r.doc.Blocks[heading].End])
}

// sections counts the sections right under the title.
func (r *Reader) sections() int {
	if r.sectionCount == 0 {
		for _, block := range r.doc.Blocks {
			if block.Kind == markdown.Heading && (block.Heading == markdown.None || r.isTitle(block.Heading)) {
				r.sectionCount++
			}
		}
	}
	return r.sectionCount
}

// topicsOf leaves out the words of the title, which any job that uses the page may have.
func (r *Reader) topicsOf(headings [][]string) string {
	var title []string
	var topics strings.Builder
	if r.isTitle(0) {
		title = r.wordsAt(0)
	}
	for _, words := range headings {
		for _, word := range words {
			if len(word) > 3 && !slices.Contains(title, word) {
				topics.WriteString(english.Stem(word) + " ")
			}
		}
		topics.WriteString("\n")
	}
	return topics.String()
}

// isLabel reports whether a paragraph is a heading in all but its markup: "**Setup:**".
func isLabel(text string) bool {
	return strings.Count(text, " ") < 3 && strings.HasSuffix(strings.TrimRight(text, "*_ \n"), ":")
}

func wordsOf(heading string) []string {
	return strings.FieldsFunc(strings.ToLower(heading), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func hasWordStart(words, starts []string) bool {
	text := " " + strings.Join(words, " ")
	return slices.ContainsFunc(starts, func(start string) bool { return strings.Contains(text, " "+start) })
}

func isWorkflow(words []string) bool {
	if len(words) > 3 {
		words = words[:1] // in a long heading, any other word is a part of its topic
	}
	return hasWordStart(words, workflows) || len(words) > 0 && unicode.IsDigit(rune(words[0][0]))
}

func spotUnder(words []string) Spot {
	isStep := len(words) > 0 && (words[0] == "step" || words[0] == "phase") && !hasWordStart(words, []string{"first", "one time"})
	if isStep || hasWordStart(words, []string{"non interactive"}) {
		return Spot{}
	}
	for _, word := range words {
		if hasWordStart([]string{word}, chores) {
			return Spot{Aside: true, Topics: english.Stem(word)}
		}
	}
	return Spot{Aside: hasWordStart(words, asides)}
}
