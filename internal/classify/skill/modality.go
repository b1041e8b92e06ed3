package skill

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/sweepd/sweepd/internal/text/tree"
)

// Modality is how a skill is started and talked to.
type Modality string

const (
	oneShot        Modality = "synchronous_oneshot"
	streaming      Modality = "streaming"
	conversational Modality = "conversational_session"
	reviewGated    Modality = "review_gated"
	scheduled      Modality = "scheduled"
	eventTriggered Modality = "event_triggered"
	heartbeat      Modality = "heartbeat"
	realtimeMedia  Modality = "realtime_media"
)

var modalities = []Modality{oneShot, streaming, conversational, reviewGated, scheduled, eventTriggered, heartbeat, realtimeMedia}

const (
	inferredWarning = "Axis 5 inferred — no explicit modality signals found"
	// enoughSupport is the weight from which cues establish a modality.
	enoughSupport = 3
	// shortSkill is the size in bytes under which all of a body is about the skill itself.
	shortSkill = 2500
)

type modalityAxis struct {
	axis[Modality]
	secondary []Modality
	explicit  bool
	warnings  []string
}

// support is the case for one modality.
type support struct {
	modality Modality
	weight   float64
	why      string
	// secondaryOnly holds until a cue that can make the modality primary is found.
	secondaryOnly bool
}

func findModality(source *Source, d *document, runtime string) modalityAxis {
	declared, why, warnings := declaredModalities(source, d.front)
	if len(declared) > 0 {
		return modalityAxis{axis[Modality]{declared[0], 1, why}, declared[1:], true, warnings}
	}
	found := modalityAxis{warnings: append(warnings, inferredWarning)}
	if d.inCode("thread_id") > 0 && d.inCode("checkpointer") == 0 {
		found.warnings = append(found.warnings, "thread_id is used with no checkpointer — the session will not be remembered")
	}
	supports := rank(append(d.proseSupport(), runtimeSupport(source, d, runtime)...), runtime)
	found.axis = axis[Modality]{oneShot, 0.8, "one request and one answer: nothing says that it is run in another way"}
	if len(supports) > 0 && !supports[0].secondaryOnly {
		found.axis = axis[Modality]{supports[0].modality, min(0.9, 0.5+float64(int(supports[0].weight))/20), supports[0].why}
		supports = supports[1:]
	}
	for _, s := range supports {
		found.secondary = append(found.secondary, s.modality)
	}
	return found
}

// declaredModalities reads the explicit signals, which are final.
func declaredModalities(source *Source, front *tree.Node) (declared []Modality, why string, warnings []string) {
	add := func(modality Modality, signal string) {
		if !slices.Contains(declared, modality) {
			declared, why = append(declared, modality), cmp.Or(why, "declared by "+signal)
		}
	}
	for _, key := range []string{"modality", "secondary_modalities"} {
		value := spelling(front, key)
		for line := range strings.Lines(value) {
			line, _, _ = strings.Cut(line, "#")
			for _, word := range strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t\r\n,+[]\"'", r) }) {
				if i := slices.Index(modalities, Modality(strings.ReplaceAll(strings.ToLower(word), "-", "_"))); i >= 0 {
					add(modalities[i], "`"+key+":` in the front matter")
				} else if word != "-" {
					warnings = append(warnings, fmt.Sprintf("%s: %q is not one of the eight modalities and was ignored", key, word))
				}
			}
		}
	}
	for _, f := range append(source.instructions(), source.definitions()...) {
		for _, key := range []string{"activeHours", "isolatedSession"} {
			if holdsKey(f.text, key) {
				add(heartbeat, "`"+key+":`")
			}
		}
	}
	return declared, why, warnings
}

// holdsKey searches from the key's capital letter, which is much rarer than its first.
func holdsKey(text, key string) bool {
	capital := strings.IndexFunc(key, unicode.IsUpper)
	return occurs(text, key[capital:], func(before, after string) bool {
		return strings.HasSuffix(before, key[:capital]) && strings.HasPrefix(strings.TrimPrefix(after, `"`), ":")
	})
}

// proseSupport weighs the general cues. One counts only if it says how the
// skill itself is run, which gets less likely the longer and more didactic the text.
func (d *document) proseSupport() []support {
	factors := [zoneCount]float64{2, 1, 1.5, 1.5}
	if d.bytes > shortSkill {
		factors = [zoneCount]float64{1.5, 0.5, 0.2, 0.15}
	}
	own := [zoneCount]float64{1, 1, 1, 1}
	if d.isAboutBuilding() || d.weigh(teaches, [zoneCount]float64{inHeading: 1}) > 1 || d.bytes > shortSkill && d.calls.sourceFences >= 3 {
		factors, own = [zoneCount]float64{}, [zoneCount]float64{1, 1, 0.4, 0.4}
	}
	var supports []support
	for _, m := range modalityTopics {
		if weight := d.weigh(m.mention, factors) + d.weigh(m.own, own); weight >= enoughSupport {
			supports = append(supports, support{modality: m.modality, weight: weight, why: "it says " + cmp.Or(d.cite(m.own), d.cite(m.mention))})
		}
	}
	return supports
}

// rank merges the supports for each modality and orders them, the primary first.
func rank(supports []support, runtime string) []support {
	var merged []support
	for _, s := range supports {
		if i := slices.IndexFunc(merged, func(m support) bool { return m.modality == s.modality }); i < 0 {
			merged = append(merged, s)
		} else {
			merged[i].weight += s.weight
			merged[i].secondaryOnly = merged[i].secondaryOnly && s.secondaryOnly
		}
	}
	slices.SortStableFunc(merged, func(a, b support) int {
		return cmp.Or(cmp.Compare(when(a.secondaryOnly, 1), when(b.secondaryOnly, 1)), cmp.Compare(b.weight, a.weight))
	})
	precedence := [][2]Modality{{heartbeat, eventTriggered}, {conversational, reviewGated}}
	if runtime == letta {
		precedence = append(precedence, [2]Modality{conversational, heartbeat})
	}
	for _, pair := range precedence {
		ahead := slices.IndexFunc(merged, func(s support) bool { return s.modality == pair[0] && !s.secondaryOnly })
		if ahead > 0 && merged[0].modality == pair[1] {
			merged[0], merged[ahead] = merged[ahead], merged[0]
		}
	}
	return merged
}
