package timers

import (
	"path/filepath"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/sweepd/sweepd/internal/text/source"
	"github.com/sweepd/sweepd/internal/text/words"
	"github.com/sweepd/sweepd/internal/workspace"
)

// setting is one assignment, with its continuation lines joined.
type setting struct {
	// name is the section and the key, such as "Timer.OnCalendar".
	name, path string
	value      source.Text
}

func (s setting) String() string { return s.value.Content }

func (s setting) isSet() bool { return s.value.Content != "" }

func (s setting) place() workspace.Place {
	return workspace.PlaceIn(s.path, s.value, 0, len(s.value.Content))
}

// unit is the settings of a unit's file, and then of its drop-ins.
type unit []setting

// parseUnit keeps the place of every value, which go-systemd's parser does not.
func parseUnit(path string, file *source.File) (settings unit) {
	var section string
	joined := &source.Builder{}
	for start := 0; start < len(file.Text); {
		end, next := source.LineEnd(file.Text, start)
		line := file.Slice(start, end)
		start = next
		if content := strings.TrimSpace(line.Content); strings.HasPrefix(content, "#") || strings.HasPrefix(content, ";") {
			continue
		}
		if backslashes := len(line.Content) - len(strings.TrimRight(line.Content, `\`)); backslashes%2 == 1 && next < len(file.Text) {
			joined.Copy(line.Cut(0, len(line.Content)-1))
			joined.Put(" ", line, len(line.Content)-1)
			continue
		}
		joined.Copy(line)
		line, joined = trim(joined.Text()), &source.Builder{}
		if key, _, isAssignment := strings.Cut(line.Content, "="); strings.HasPrefix(line.Content, "[") {
			section = strings.Trim(line.Content, "[]")
		} else if isAssignment {
			settings = append(settings, setting{section + "." + strings.TrimSpace(key), path, trim(line.Cut(len(key)+1, len(line.Content)))})
		}
	}
	return settings
}

func trim(t source.Text) source.Text {
	start := len(t.Content) - len(strings.TrimLeftFunc(t.Content, unicode.IsSpace))
	return t.Cut(start, start+len(strings.TrimSpace(t.Content)))
}

// list returns the settings with one of the names. An empty one resets the list.
func (u unit) list(names string) (found []setting) {
	for _, s := range u {
		switch {
		case !words.Listed(names, s.name):
		case s.isSet():
			found = append(found, s)
		default:
			found = nil
		}
	}
	return found
}

// last returns the setting that counts among those with one of the names.
func (u unit) last(names string) setting {
	found := append([]setting{{}}, u.list(names)...)
	return found[len(found)-1]
}

// unitName is "report@north.timer" taken apart.
type unitName struct {
	prefix, instance, suffix string
	isTemplated              bool
}

func nameOf(file string) unitName {
	name := unitName{suffix: filepath.Ext(file)}
	name.prefix, name.instance, name.isTemplated = strings.Cut(strings.TrimSuffix(file, name.suffix), "@")
	return name
}

func (n unitName) stem() string {
	if n.isTemplated {
		return n.prefix + "@" + n.instance
	}
	return n.prefix
}

func (n unitName) String() string { return n.stem() + n.suffix }

func (n unitName) template() unitName {
	n.instance = ""
	return n
}

var spanUnits = map[string]time.Duration{
	"us usec": time.Microsecond, "ms msec": time.Millisecond, "s sec second seconds": time.Second, "m min minute minutes": time.Minute,
	"h hr hour hours": time.Hour, "d day days": 24 * time.Hour, "w week weeks": 7 * 24 * time.Hour,
	"M month months": 2629800 * time.Second, "y year years": 31557600 * time.Second,
}

// timeSpan reads "90" or "1h 30min". It is 0 for "infinity".
func timeSpan(text string) (span time.Duration, ok bool) {
	const longest = float64(200 * 365 * 24 * time.Hour)
	if text == "infinity" {
		return 0, true
	}
	var total float64
	for rest := text; rest != ""; {
		afterNumber := strings.TrimLeft(rest, "0123456789.")
		count, err := strconv.ParseFloat(strings.TrimSuffix(rest, afterNumber), 64)
		afterNumber = strings.TrimSpace(afterNumber)
		afterUnit := strings.TrimLeftFunc(afterNumber, unicode.IsLetter)
		name, size := strings.TrimSuffix(afterNumber, afterUnit), time.Duration(0)
		for names, length := range spanUnits {
			if words.Listed(names, name) || name == "" && length == time.Second {
				size = length
			}
		}
		if total += count * float64(size); err != nil || size == 0 || total > longest {
			return 0, false
		}
		rest = strings.TrimSpace(afterUnit)
	}
	return time.Duration(total), text != ""
}
