package schedule

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"
)

var randomField = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^r(?:\((\d+)-(\d+)\))?(/\d+)?$`) })

type croniterReader struct {
	cronSpec
	fieldCount int
	isRandom   bool
}

func croniterFields(fields []string) (*Schedule, error) {
	if len(fields) < 5 || len(fields) > 7 {
		return nil, wrongCount(fields, ", 6 with seconds last, or 7 with the year after them")
	}
	r := croniterReader{fieldCount: len(fields)}
	if len(fields) == 5 {
		r.add(second, 0)
	}
	for i, field := range []int{minute, hour, monthDay, month, weekday, second, year}[:len(fields)] {
		if err := r.field(field, strings.ToLower(fields[i])); err != nil {
			return nil, badField(field, fields[i], err)
		}
	}
	isNth := func(special specialDay) bool { return special.field == weekday }
	if slices.ContainsFunc(r.special, isNth) && r.bits[weekday] != 0 && !r.hasAll(weekday) {
		return nil, badField(weekday, fields[4], errors.New("mixes plain weekdays with counted ones"))
	}
	isOpen := func(field int, text, other string) bool {
		return text == "*" || text == "?" || r.hasAll(field) && strings.Contains(other, "*")
	}
	r.bothDays = isOpen(monthDay, fields[2], fields[4]) || isOpen(weekday, fields[4], fields[2])
	s := r.schedule()
	s.Inexact = r.isRandom
	return s, nil
}

// croniterBounds differ from the common ones in the week, which ends on 6, and in the years.
func croniterBounds(field int) (low, high int) {
	switch field {
	case weekday:
		return 0, 6
	case year:
		return 1970, 2099
	}
	return lowest[field], highest[field]
}

func (r *croniterReader) field(field int, text string) error {
	if text == "?" && (field == monthDay || field == weekday) {
		text = "*"
	}
	if parts := randomField().FindStringSubmatch(text); parts != nil {
		// Any value stands for the one that croniter draws.
		r.isRandom = true
		if text = cmp.Or(parts[1], "1"); parts[3] != "" {
			text = strings.TrimSuffix(text+"-"+parts[2], "-") + parts[3]
		}
	}
	if day, ok := digits(strings.Trim(text, "w")); field == monthDay && strings.Count(text, "w") == 1 {
		if !ok || !isInRange(field, day) {
			return errors.New("has a W that does not stand alone with one day, as in 15W")
		}
		r.addMonthDay('W', day)
		return nil
	}
	for item := range strings.SplitSeq(text, ",") {
		if err := r.item(field, item); err != nil {
			return err
		}
	}
	return nil
}

func (r *croniterReader) item(field int, item string) error {
	nth := -1
	switch days, count, isCounted := strings.Cut(item, "#"); {
	case item == "*":
		r.addAll(field)
		return nil
	case field == monthDay && item == "l":
		r.addMonthDay('L', 31)
		return nil
	case field != weekday:
	case isCounted:
		isNumberRange := strings.Contains(days, "-") && strings.ContainsAny(days, "0123456789")
		if nth, _ = digits(count); nth < 1 || nth > 5 || isNumberRange {
			return errors.New("counts weekdays otherwise than as in 1#2 or mon-fri#5")
		}
		item = days
	case strings.HasPrefix(item, "l"):
		if _, ok := digits(item[1:]); ok {
			item, nth = item[1:], 0
		}
	}
	values, err := r.values(field, item)
	for _, value := range values {
		if nth >= 0 {
			r.addNthWeekday(value, nth)
		} else {
			r.add(field, value)
		}
	}
	return err
}

func (r *croniterReader) value(field int, text string) (int, bool) {
	value, ok := fieldValue(field, text)
	if field == weekday && value == 7 && r.fieldCount == 5 {
		value = 0
	} else if field == monthDay && value == 0 && r.fieldCount == 6 {
		value = 1
	}
	low, high := croniterBounds(field)
	return value, ok && value >= low && value <= high
}

// values expands one item. A range that runs backwards wraps round, and one that ends where it starts is the whole cycle.
func (r *croniterReader) values(field int, item string) (values []int, err error) {
	low, high := croniterBounds(field)
	span, stepText, hasStep := strings.Cut(item, "/")
	from, to, isRange := strings.Cut(span, "-")
	first, ok := r.value(field, from)
	last, step := high, 1
	if span == "*" {
		first, ok = low, true
	}
	if isRange && (field != monthDay || to != "l") && ok {
		last, ok = r.value(field, to)
	}
	if hasStep && ok {
		step, ok = digits(stepText)
	}
	switch {
	case !ok || step == 0:
		return nil, errMalformed
	case !isRange && !hasStep:
		return []int{first}, nil
	case first == last:
		first, last = low, high
	case first > last:
		last += high - low + 1
	}
	for value := first; value <= last; value += step {
		values = append(values, low+(value-low)%(high-low+1))
	}
	return values, nil
}
