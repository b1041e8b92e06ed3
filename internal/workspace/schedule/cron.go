package schedule

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/robfig/cron/v3"
)

// Seconds says where a dialect puts a sixth field.
type Seconds int

// The places of the seconds field.
const (
	NoSeconds Seconds = iota
	SecondsFirst
	SecondsLast
)

// Dialect is what one scheduler accepts in a cron expression.
type Dialect struct {
	Seconds Seconds
	// Names allows JAN and MON; Macros allows @daily and the like.
	Names, Macros bool
	// Extensions allows ?, L, W and # in the day fields, and a leading + that demands both days.
	Extensions bool
	// Prefixes allows "@every 5m" and a leading CRON_TZ=.
	Prefixes bool
	// Vixie marks two rules of that cron: a day field that starts with * does not
	// make the two alternatives, and a step needs a range or a * before it.
	Vixie bool
}

// Lenient is for schedulers whose dialect is unknown: it takes what any common one takes.
var Lenient = Dialect{Seconds: SecondsFirst, Names: true, Macros: true, Extensions: true, Prefixes: true}

var macros = map[string]string{
	"@yearly": "0 0 1 1 *", "@annually": "0 0 1 1 *", "@monthly": "0 0 1 * *", "@weekly": "0 0 * * 0",
	"@daily": "0 0 * * *", "@midnight": "0 0 * * *", "@hourly": "0 * * * *",
}

// Cron parses a cron expression in the given dialect.
func Cron(text string, dialect Dialect) (*Schedule, error) {
	fields := strings.Fields(text)
	text = strings.Join(fields, " ")
	var zone *time.Location
	if len(fields) > 0 && dialect.Prefixes {
		if key, name, ok := strings.Cut(fields[0], "="); ok && (key == "CRON_TZ" || key == "TZ") {
			var err error
			if zone, err = Zone(name); err != nil {
				return nil, err
			}
			fields = fields[1:]
		}
	}
	if len(fields) > 0 && strings.HasPrefix(fields[0], "@") {
		name := strings.ToLower(fields[0])
		if name == "@every" && dialect.Prefixes {
			period, err := Duration(strings.Join(fields[1:], " "))
			if err != nil {
				return nil, err
			}
			return Interval(period, time.Time{})
		}
		expansion, known := macros[name]
		if !known || !dialect.Macros || len(fields) > 1 {
			return nil, fmt.Errorf("this scheduler has no shorthand %q", strings.Join(fields, " "))
		}
		fields = strings.Fields(expansion)
	}
	fields, err := sixFields(fields, dialect)
	if err != nil {
		return nil, err
	}
	s, err := fromFields(fields, dialect)
	if err != nil {
		return nil, err
	}
	s.Text, s.Zone = text, zone
	return s, nil
}

// sixFields puts seconds first, adding them where the expression has none.
func sixFields(fields []string, dialect Dialect) ([]string, error) {
	switch {
	case len(fields) == 5:
		return append([]string{"0"}, fields...), nil
	case len(fields) == 6 && dialect.Seconds == SecondsFirst:
		return fields, nil
	case len(fields) == 6 && dialect.Seconds == SecondsLast:
		return append([]string{fields[5]}, fields[:5]...), nil
	case dialect.Seconds == NoSeconds:
		return nil, fmt.Errorf("it has %d fields; this scheduler takes 5 (minute hour day month weekday)", len(fields))
	}
	return nil, fmt.Errorf("it has %d fields; this scheduler takes 5 (minute hour day month weekday) or 6", len(fields))
}

const (
	second = iota
	minute
	hour
	monthDay
	month
	weekday
)

var (
	fieldNames  = [6]string{"second", "minute", "hour", "day", "month", "weekday"}
	fieldRanges = [6]string{"0-59", "0-59", "0-23", "1-31", "1-12", "0-7"}
	cronParser  = cron.NewParser(cron.Second | cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow)
	listShape   = sync.OnceValue(func() *regexp.Regexp {
		const item = `(\*|\w+(-\w+)?)(/\d+)?`
		return regexp.MustCompile(`^` + item + `(,` + item + `)*$`)
	})
)

func fromFields(fields []string, dialect Dialect) (*Schedule, error) {
	var spec cronSpec
	if dialect.Extensions {
		fields[weekday], spec.bothDays = strings.CutPrefix(fields[weekday], "+")
	}
	restricted := 0
	for i, field := range fields {
		isDay := i == monthDay || i == weekday
		if isDay && dialect.Extensions && field == "?" {
			field = "*"
		}
		if isDay && field != "*" && (!dialect.Vixie || !strings.HasPrefix(field, "*")) {
			restricted++
		}
		if !dialect.Names && strings.ContainsFunc(field, func(r rune) bool { return r >= '?' }) {
			return nil, fmt.Errorf("the %s field %q has a name or a letter; this scheduler takes numbers only", fieldNames[i], field)
		}
		if dialect.Vixie && slices.ContainsFunc(strings.Split(field, ","), isBareStep) {
			return nil, fmt.Errorf("the %s field %q has a step with no range before it", fieldNames[i], field)
		}
		if isDay && dialect.Extensions {
			field = spec.takeSpecialDays(i, field)
		}
		var err error
		if spec.bits[i], err = fieldBits(i, field); err != nil {
			return nil, fmt.Errorf("the %s field %q is not valid (it takes %s, lists, ranges and steps)", fieldNames[i], fields[i], fieldRanges[i])
		}
	}
	spec.bothDays = spec.bothDays || restricted < 2
	return &Schedule{Key: fmt.Sprintf("%x %v %v", spec.bits, spec.bothDays, spec.special), EitherDay: !spec.bothDays, next: spec.next}, nil
}

func isBareStep(item string) bool {
	return strings.Contains(item, "/") && !strings.ContainsAny(item, "*-")
}

// fieldBits has the cron library read one field, after mending what it refuses or lets through.
func fieldBits(index int, field string) (uint64, error) {
	if field == "" {
		return 0, nil // it held special days only
	}
	if !listShape().MatchString(field) {
		return 0, errors.New("malformed")
	}
	if index == weekday {
		field = sundayAsZero(field)
	}
	fields := []string{"*", "*", "*", "*", "*", "*"}
	fields[index] = field
	parsed, err := cronParser.Parse(strings.Join(fields, " "))
	if err != nil {
		return 0, err
	}
	spec := parsed.(*cron.SpecSchedule)
	const starBit = 1 << 63
	return [6]uint64{spec.Second, spec.Minute, spec.Hour, spec.Dom, spec.Month, spec.Dow}[index] &^ starBit, nil
}

// sundayAsZero rewrites a weekday list for a library that knows Sunday only as 0.
func sundayAsZero(field string) string {
	items := strings.Split(field, ",")
	for i, item := range items {
		span, stepText, hasStep := strings.Cut(item, "/")
		from, to, isRange := strings.Cut(span, "-")
		first, known := weekdayNumber(from)
		switch {
		case !isRange && from == "7":
			items[i] = "0"
		case isRange && known && (to == "7" || strings.EqualFold(to, "sun") && first > 0):
			step := 1
			if hasStep {
				step, _ = strconv.Atoi(stepText)
			}
			var days []string
			for day := first; day <= 7 && step > 0; day += min(step, 8) {
				days = append(days, strconv.Itoa(day%7))
			}
			if days != nil {
				items[i] = strings.Join(days, ",")
			}
		}
	}
	return strings.Join(items, ",")
}

func weekdayNumber(text string) (int, bool) {
	if number, err := strconv.Atoi(text); err == nil {
		return number, number >= 0 && number <= 7
	}
	for day := time.Sunday; day <= time.Saturday; day++ {
		if name := day.String(); len(text) >= 3 && strings.HasPrefix(strings.ToLower(name), strings.ToLower(text)) {
			return int(day), true
		}
	}
	return 0, false
}
