package schedule

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/robfig/cron/v3"
)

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
	parse := dialect.fields
	if parse == nil {
		parse = dialect.commonFields
	}
	s, err := parse(fields)
	if err != nil {
		return nil, err
	}
	s.Text, s.Zone = text, zone
	return s, nil
}

func (dialect Dialect) commonFields(fields []string) (*Schedule, error) {
	switch {
	case len(fields) == 5:
		return fromFields(append([]string{"0"}, fields...), dialect)
	case !dialect.Seconds:
		return nil, wrongCount(fields, "")
	case len(fields) == 6:
		return fromFields(fields, dialect)
	}
	return nil, wrongCount(fields, " or 6")
}

func wrongCount(fields []string, others string) error {
	return fmt.Errorf("it has %d fields; this scheduler takes 5 (minute hour day month weekday)%s", len(fields), others)
}

const (
	second = iota
	minute
	hour
	monthDay
	month
	weekday
	year
)

var (
	cronParser = cron.NewParser(cron.Second | cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow)
	listShape  = sync.OnceValue(func() *regexp.Regexp {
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
		if isDay && field != "*" {
			restricted++
		}
		if !dialect.Names && strings.ContainsFunc(field, func(r rune) bool { return r >= '?' }) {
			return nil, fmt.Errorf("the %s field %q has a name or a letter; this scheduler takes numbers only", fieldNames[i], field)
		}
		if isDay && dialect.Extensions {
			field = spec.takeSpecialDays(i, field)
		}
		var err error
		if spec.bits[i], err = fieldBits(i, field); err != nil {
			return nil, badField(i, fields[i], errMalformed)
		}
	}
	spec.bothDays = spec.bothDays || restricted < 2
	return spec.schedule(), nil
}

// fieldBits has the cron library read one field, after mending what it refuses or lets through.
func fieldBits(index int, field string) (uint64, error) {
	if field == "" {
		return 0, nil // it held special days only
	}
	if field == "*" {
		return wholeFields()[index], nil
	}
	return parseField(index, field)
}

// wholeFields spares the parser the commonest field.
var wholeFields = sync.OnceValue(func() (bits [6]uint64) {
	for index := range bits {
		bits[index], _ = parseField(index, "*")
	}
	return bits
})

func parseField(index int, field string) (uint64, error) {
	if !listShape().MatchString(field) {
		return 0, errMalformed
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
