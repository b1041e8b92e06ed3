package sweep

import (
	"crypto/sha256"
	"fmt"
	"hash/maphash"
	"slices"
	"strconv"
	"strings"

	"github.com/sweepd/sweepd/detectors"
	"github.com/sweepd/sweepd/internal/text/markdown"
	"github.com/sweepd/sweepd/internal/text/source"
	"github.com/sweepd/sweepd/internal/wording/passage"
	"github.com/sweepd/sweepd/internal/wording/reference"
	"github.com/sweepd/sweepd/internal/workspace"
	"github.com/sweepd/sweepd/internal/workspace/directive"
	"github.com/sweepd/sweepd/internal/workspace/rule"
	"github.com/sweepd/sweepd/reports"
	"github.com/sweepd/sweepd/triggers"
)

// mostMatches is how many matches of one rule are listed for one text; mostReferences how many references are followed.
const (
	mostMatches    = 300
	mostReferences = 5000
)

// scanner reduces texts to scans. It keeps buffers, so each goroutine needs its own.
type scanner struct {
	matcher *triggers.Matcher
	*readers
	examples  passage.Examples
	directive *directive.Directive
	// quotesAreLive is for the directive, which is written as a quote and meant as an order.
	quotesAreLive bool
	// cache is where the scanner came from, if it came from one.
	cache *cache
}

// readers hold a scanner's buffers. A prompt's gist needs every sentence, so promptReader skips no block.
type readers struct {
	reader, promptReader, orderReader *passage.Reader
	references                        []reference.Found
}

func newReaders(matcher *triggers.Matcher) *readers {
	r := &readers{reader: matcher.NewReader(), promptReader: matcher.NewReader(), orderReader: matcher.NewReader()}
	r.reader.SkipsDullBlocks, r.promptReader.IsPrompt = true, true
	return r
}

// scanAll scans the texts of one item or file. owner may be nil.
func (s *scanner) scanAll(texts []workspace.Text, owner *workspace.Item) (scans []*workspace.Scan) {
	seen := map[matchKey]bool{}
	// Prompts go first: the same place seen again as a script or as data adds nothing.
	slices.SortStableFunc(texts, func(a, b workspace.Text) int { return int(a.Role) - int(b.Role) })
	for i, text := range texts {
		matches, scan := s.scan(text, owner)
		matches = slices.DeleteFunc(matches, func(m triggers.Match) bool {
			key := matchKey{m.Rule, text.File, text.Offset(m.Start)}
			repeated := seen[key] || text.Role == workspace.Script && insidePrompt(texts[:i], text, m.Start)
			seen[key] = true
			return repeated
		})
		for _, m := range matches {
			finding := workspace.Finding{
				Rule: rule.Wording(m.Rule), Message: m.Message, Help: m.Help, Reason: m.Reason,
				Place: workspace.PlaceIn(text.Path, text.Text, m.Start, m.End), Key: sentenceKey(text.Content[m.SentenceStart:m.SentenceEnd]),
			}
			scan.Matches = append(scan.Matches, workspace.Match{Finding: finding, Proviso: m.Proviso, Spot: m.Spot, Literal: m.Pattern == ""})
		}
		if text.Role != workspace.Data || len(scan.Matches) > 0 {
			scans = append(scans, scan)
		}
	}
	return scans
}

type matchKey struct {
	rule   string
	file   *source.File
	offset int
}

// insidePrompt reports whether an offset of a script lies in a prompt that the script gives an agent.
func insidePrompt(earlier []workspace.Text, script workspace.Text, offset int) bool {
	at := script.Offset(offset)
	return slices.ContainsFunc(earlier, func(t workspace.Text) bool {
		return t.Role != workspace.Script && t.File == script.File && t.Offset(0) <= at && at < t.Offset(len(t.Content))
	})
}

var plainSentence = strings.NewReplacer("*", "", "’", "'", ">", "")

// sentenceKey is the same for a sentence however it is wrapped, emphasised or saved. It is a hash, so it reveals no credential.
func sentenceKey(sentence string) string {
	sum := sha256.Sum256([]byte(strings.Join(strings.Fields(plainSentence.Replace(sentence)), " ")))
	return string(sum[:12])
}

func (s *scanner) scan(text workspace.Text, owner *workspace.Item) ([]triggers.Match, *workspace.Scan) {
	at := text.Position(0)
	scan := &workspace.Scan{Path: text.Path, Role: text.Role, Start: workspace.Place{Path: text.Path, Line: at.Line, Column: at.Column}}
	kept := keeper{counts: map[string]int{}}
	kept.add(triggers.InBytes(text.Content))
	references := s.references[:0]
	limits, find := limits{text: text, scan: scan}, reference.In
	if s.isIdlePage(text, owner) {
		find, scan.Followed = reference.Links, s.cache.followedAt(scan.Start)
	}
	if text.Role != workspace.Data {
		isOwnPrompt := text.Role == workspace.Prompt && owner != nil && owner.Skill == nil
		reader := s.reader
		if isOwnPrompt || text.Handed {
			reader = s.promptReader
		}
		doc, passages := s.open(reader, text)
		var buffer []triggers.Match
		for p := range passages {
			// The last few matches go in too, since a long line of code comes as several passages.
			recent := kept.matches[max(len(kept.matches)-4, 0):]
			buffer = s.matcher.InPassage(append(buffer[:0], recent...), p)
			kept.add(buffer[len(recent):])
			references = limits.addReferences(find, references, p)
			limits.checkLine(p)
		}
		if doc != nil {
			scan.Foreign = reader.IsForeign()
			s.describe(scan, text, doc, owner)
		}
		if reader.IsPrompt {
			scan.Gist = s.matcher.Gist(passages)
			triggers.Excuse(kept.matches, scan.Gist)
		}
	}
	s.references = references
	s.noteOrders(scan, text, owner)
	if scan.References = placeReferences(text, references); len(text.References) > 0 {
		scan.References = slices.Concat(text.References, scan.References)
	}
	for _, m := range kept.firstDropped {
		severity := reports.Warning
		if m.Reason != "" {
			severity = reports.Info
		}
		scan.Problems = append(scan.Problems, workspace.Finding{
			Rule: rule.FileTooLarge, Severity: severity, Place: workspace.PlaceIn(text.Path, text.Text, m.Start, m.End), Key: m.Rule + m.Reason,
			Message: fmt.Sprintf("%s matches %d times; only the first %d are listed", m.Rule, kept.counts[countKey(m)], mostMatches),
		})
	}
	slices.SortStableFunc(kept.matches, func(a, b triggers.Match) int { return a.Start - b.Start })
	return kept.matches, scan
}

// open starts the walk of a text. The document is nil for a script.
func (s *scanner) open(reader *passage.Reader, text workspace.Text) (*markdown.Document, passage.Walk) {
	switch text.Role {
	case workspace.Script:
		return nil, reader.Script(text.Content, passage.Shell)
	case workspace.Program:
		return nil, reader.Script(text.Content, passage.Program)
	}
	doc := markdown.Parse(text.Content)
	if s.quotesAreLive {
		doc = doc.Unquoted()
	}
	return doc, reader.Markdown(doc, s.examples)
}

// keeper caps the matches of each rule. Examples are counted apart, so that they cannot crowd out an instruction.
type keeper struct {
	matches, firstDropped []triggers.Match
	counts                map[string]int
}

func countKey(m triggers.Match) string {
	if m.Reason != "" {
		return m.Rule + " suppressed"
	}
	return m.Rule
}

func (k *keeper) add(matches []triggers.Match) {
	for _, m := range matches {
		k.counts[countKey(m)]++
		if count := k.counts[countKey(m)]; count <= mostMatches {
			k.matches = append(k.matches, m)
		} else if count == mostMatches+1 {
			k.firstDropped = append(k.firstDropped, m)
		}
	}
}

// digestSeed is for digests that are compared only within one process.
var digestSeed = maphash.MakeSeed()

// describe records what is known of a markdown text as a whole.
func (s *scanner) describe(scan *workspace.Scan, text workspace.Text, doc *markdown.Document, owner *workspace.Item) {
	content := text.Content
	lineAt := func(offset int) workspace.Place {
		end, _ := source.LineEnd(content[:min(len(content), offset+200)], min(offset, len(content)))
		return workspace.PlaceIn(text.Path, text.Text, offset, end)
	}
	limits := limits{text: text, scan: scan}
	for _, offset := range firstOf(doc.UnclosedFences, mostUnclosedFences, &limits, "fences that never close") {
		scan.Problems.Add(workspace.NewFinding(rule.FileUnclosedFence, lineAt(offset), "This code fence never closes"))
	}
	if doc.TooDeepAt != markdown.None {
		scan.Problems.Add(workspace.NewFinding(rule.FileTooLarge, lineAt(doc.TooDeepAt),
			fmt.Sprintf("Lists or quotes nest more than %d deep, so the file was not fully checked", markdown.MaxDepth)))
	}
	if doc.CutAt != markdown.None {
		scan.Problems.Add(workspace.NewFinding(rule.FileTooLarge, lineAt(doc.CutAt),
			fmt.Sprintf("There are more than %d lines and list items, so the rest of the file was not checked", markdown.MaxBlocks)))
	}
	switch {
	case text.Role != workspace.Prompt || owner == nil:
	case owner.Job == nil:
		scan.Digest = strconv.FormatUint(maphash.String(digestSeed, strings.ReplaceAll(content, "\r", "")), 16)
	default:
		if s.directive != nil {
			copies := s.directive.Find(content, doc)
			for _, c := range firstOf(copies, mostMatches, &limits, "copies of the directive") {
				scan.Directives = append(scan.Directives, workspace.DirectiveCopy{Place: workspace.PlaceIn(text.Path, text.Text, c.Start, c.MarkerEnd), Current: c.Current})
			}
			content = directive.Without(content, copies)
		}
		scan.Blank, scan.SendsQuestion = workspace.IsBlank(markdown.WithLineBreaks(content)), detectors.SendsQuestion(content)
		scan.Digest = sentenceKey(content)
	}
}
